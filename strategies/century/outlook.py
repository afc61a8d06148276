"""Sizing up the table: what each point card is worth, how long is left, and what a caravan is."""

from sim.games.century.cubes import (
    COLOURS,
    YELLOW,
    can_pay,
    count,
    cube,
    held,
    missing,
    trimmed,
    weigh,
    worth,
)
from sim.games.century.rules import POINT_ROW, SharedRules
from sim.games.century.table import Coin, Table, banked_points, coin_at, cube_points
from sim.kernel import Moves, detail_of
from strategies.century.knobs import PLACES, Knobs, Target

WORTH_A_TURN = 3  # That a caravan usually gains.
PATIENCE = 15  # Rounds with no claim, after which it will give up anything for one.
STUCK_SHARE = 0.05  # Of their worth, that it then gives to cubes.
LEAST_PROFIT = 0.5  # Of a claim, so that no row of cheap cards stalls the table.


def size_up(knobs: Knobs, table: Table, rules: SharedRules, most_turns: int) -> None:
    lead = lead_of(table, rules) - knobs.caution
    claims = table.players[table.to_move].claims
    if claims != knobs.claims:
        knobs.claims, knobs.claimed_in = claims, table.round
    knobs.is_stuck = table.round > max(knobs.claimed_in, knobs.build_for) + PATIENCE
    would_end = claims + 1 == rules.goal and most_turns > 1
    knobs.limit, knobs.cube_points = rules.caravan_limit, rules.cube_points
    knobs.turns_left = min(turns_left(knobs, table, rules), float(most_turns))
    for colour in range(COLOURS):
        own = knobs.level * (colour + 1) + knobs.bulk + knobs.as_fuel[colour]
        knobs.in_play[colour] = STUCK_SHARE * own if knobs.is_stuck else own
    knobs.target_count = table.points.length
    for place in range(table.points.length):
        target, card, coin = knobs.targets[place], table.points.cards[place], coin_at(table, place)
        cost = knobs.costs[place] = int(rules.cost[card])
        more = rules.gold_points * (coin == Coin.GOLD) + rules.silver_points * (coin == Coin.SILVER)
        target.points = rules.point_cards[card].points + more
        profit = max(target.points + knobs.per_card - knobs.outlay * worth(cost), LEAST_PROFIT)
        target.profit = profit if table.round > knobs.build_for else -profit
        target.ending = 0.0
        if would_end and not knobs.is_stuck:
            wins = lead + target.points - cube_points(cost, rules) / 2 > 0
            target.ending = knobs.closing if wins else -knobs.reluctance
        risk = knobs.threat / (1 + fewest_lacking(table, rules, cost) ** 2)
        target.safety = (1 - knobs.haste) * (1 - risk)


def lead_of(table: Table, rules: SharedRules) -> int:
    """Its banked points, less the best rival's points and cubes."""
    best = -(1 << 30)
    for seat in range(rules.players):
        rival = table.players[seat]
        if seat != table.to_move:
            best = max(best, banked_points(rival, rules) + cube_points(rival.cubes, rules))
    return banked_points(table.players[table.to_move], rules) - best


def turns_left(knobs: Knobs, table: Table, rules: SharedRules) -> float:
    """Until whoever is nearest the end gets there. Its own last card needs no such guess."""
    soonest = knobs.pace * rules.goal
    for seat in range(rules.players):
        player = table.players[seat]
        turns = knobs.pace * (rules.goal - player.claims) - worth(player.cubes) / WORTH_A_TURN
        soonest = min(soonest, max(turns, 2.0 if seat != table.to_move else knobs.pace))
    return knobs.pace * rules.goal if knobs.is_stuck else soonest


def fewest_lacking(table: Table, rules: SharedRules, cost: int) -> int:
    """The fewest cubes that any rival lacks."""
    fewest = count(cost)
    for seat in range(rules.players):
        if seat != table.to_move:
            fewest = min(fewest, count(missing(table.players[seat].cubes, cost)))
    return fewest


def imagine_turn(knobs: Knobs, turn: int) -> None:
    """Set the worths for a turn, counted from 0. As the end nears, they become plain points."""
    future = knobs.future = min(max(knobs.turns_left - turn - 1, 0.0) / knobs.fade, 1.0)
    knobs.turn = turn
    knobs.care = 0.0 if knobs.is_stuck else future
    knobs.plenty, knobs.glut_loss = knobs.ample * knobs.level, future * (1 - knobs.glut)
    for colour in range(COLOURS):
        at_the_end = knobs.cube_points * (colour != YELLOW)
        knobs.cube_worth[colour] = future * knobs.in_play[colour] + (1 - future) * at_the_end
    for place in range(knobs.target_count):
        imagine_claim(knobs, knobs.targets[place], int(knobs.costs[place]))


def imagine_claim(knobs: Knobs, target: Target, cost: int) -> None:
    """If the card has gone by then, it still has the cubes."""
    future, chance = knobs.future, 1.0
    for _ in range(knobs.turn):
        chance *= target.safety
    scored = knobs.cube_points * (count(cost) - held(cost, YELLOW))
    profit = chance * (target.profit + target.ending)
    last_profit = chance * (target.points - scored + target.ending)
    in_play, at_the_end = priced(cost, knobs.in_play) + profit, scored + last_profit
    target.prize, target.drift = future * in_play + (1 - future) * at_the_end, at_the_end - in_play
    profit = future * profit + (1 - future) * last_profit
    target.pull = future * knobs.pull * target.safety * max(profit, 0.0)


def priced(cubes: int, each: list[float]) -> float:
    total = 0.0
    for colour in range(COLOURS):
        total += each[colour] * held(cubes, colour)
    return total


def useful_worth(knobs: Knobs, cubes: int) -> float:
    """Beyond what the next point cards take, cubes mostly get in the way."""
    total = priced(cubes, knobs.cube_worth)
    return total - knobs.glut_loss * max(total - knobs.plenty, 0.0)


def nearness(knobs: Knobs, cubes: int, open: int) -> float:
    """What it is worth to be this near the best of the open point cards."""
    targets, distance, pull = knobs.targets, knobs.distance, 0.0
    for place in range(POINT_ROW):  # A place with no card is never open.
        gap = weigh(missing(cubes, int(knobs.costs[place])), 2, 3, 4, 5)
        pull = max(pull, (open >> place & 1) * targets[place].pull / (1 + distance * gap))
    return pull


def appraise(knobs: Knobs, cubes: int, open: int) -> float:
    return useful_worth(knobs, cubes) + nearness(knobs, cubes, open)


def all_targets(knobs: Knobs) -> int:
    return (1 << int(knobs.target_count)) - 1


def claimable(knobs: Knobs, cubes: int) -> int:
    """The places whose cards these cubes can pay for, open or not."""
    places = 0
    for place in range(PLACES):
        places |= int(can_pay(cubes, int(knobs.costs[place]))) << place
    return places


def after_claim(knobs: Knobs, cubes: int, place: int) -> int:
    cost = int(knobs.costs[place])
    if knobs.discards_before_claim:
        return trimmed(cubes - cost, int(knobs.limit) - count(cost))
    return cubes - cost


def levelled(knobs: Knobs, cubes: int) -> int:
    """When it is stuck, it gives up the cubes of which it has most, and not the cheapest."""
    while count(cubes) > knobs.limit:
        most = YELLOW
        for colour in range(COLOURS):
            most = colour if held(cubes, colour) > held(cubes, most) else most
        cubes -= cube(most)
    return cubes


def spare_cube(knobs: Knobs, cubes: int, moves: Moves) -> int:
    """Of moves that each give up a cube, the one that it misses least."""
    best, best_value = moves.move[0], -1e9
    for index in range(moves.count):
        colour = int(detail_of(moves.move[index]))
        value = appraise(knobs, cubes - cube(colour), all_targets(knobs))
        value += knobs.is_stuck * held(cubes, colour)
        if value > best_value:
            best, best_value = moves.move[index], value
    return best
