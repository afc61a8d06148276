"""Sizing up the table: what each point card is worth, how long is left, and what a caravan is."""

from sim.games.century.cards import affordable
from sim.games.century.cubes import (
    COLOURS,
    YELLOW,
    count,
    cube,
    held,
    missing,
    trimmed,
    weigh,
    worth,
)
from sim.games.century.rules import MOST_OF_A_COLOUR, SharedRules
from sim.games.century.table import Coin, Table, banked_points, coin_at, cube_points
from sim.kernel import Moves, detail_of, left_of
from sim.kernel.bits import includes
from strategies.century.knobs import PLACES, Knobs, Targets

WORTH_A_TURN = 3  # That a caravan usually gains.
PATIENCE = 15  # Rounds with no claim, after which it will give up anything for one.
STUCK_SHARE = 0.05  # Of their worth, that it then gives to cubes.
OUT_OF_REACH = 1e100  # The remoteness of a card that is worth nothing to it.
LEAST_PROFIT = 0.5  # Of a claim, so that no row of cheap cards stalls the table.


def size_up(knobs: Knobs, table: Table, rules: SharedRules, most_turns: int) -> None:
    """Note how long is left and what cubes are worth. `size_up_targets` comes next."""
    claims = table.players[table.to_move].claims
    if claims != knobs.claims:
        knobs.claims, knobs.claimed_in = claims, table.round
    knobs.is_stuck = table.round > max(knobs.claimed_in, knobs.build_for) + PATIENCE
    knobs.limit, knobs.cube_points = rules.caravan_limit, rules.cube_points
    knobs.turns_left = min(turns_left(knobs, table, rules), float(most_turns))
    for colour in range(COLOURS):
        own = knobs.level * (colour + 1) + knobs.bulk + knobs.as_fuel[colour]
        knobs.in_play[colour] = STUCK_SHARE * own if knobs.is_stuck else own
    knobs.would_end = claims + 1 == rules.goal and most_turns > 1 and not knobs.is_stuck


def size_up_targets(knobs: Knobs, table: Table, rules: SharedRules) -> None:
    targets = knobs.targets
    lead = lead_of(table, rules) - knobs.caution if knobs.would_end else 0.0
    note_costs(targets, table, rules)
    for place in range(targets.count):
        card, coin = table.points.cards[place], coin_at(table, place)
        cost = int(targets.cost[place])
        more = rules.gold_points * (coin == Coin.GOLD) + rules.silver_points * (coin == Coin.SILVER)
        points = targets.points[place] = rules.point_cards[card].points + more
        profit = max(points + knobs.per_card - knobs.outlay * worth(cost), LEAST_PROFIT)
        ending = 0.0
        if knobs.would_end:
            wins = lead + points - cube_points(cost, rules) / 2 > 0
            ending = knobs.closing if wins else -knobs.reluctance
        scored = knobs.cube_points * (count(cost) - held(cost, YELLOW))
        targets.profit[place] = (profit if table.round > knobs.build_for else -profit) + ending
        targets.last_profit[place] = points - scored + ending
        targets.outlay[place], targets.last_outlay[place] = priced(cost, knobs.in_play), scored
    size_up_threats(knobs, table, rules)


def note_costs(targets: Targets, table: Table, rules: SharedRules) -> None:
    has_changed, targets.count = targets.count != table.points.length, table.points.length
    for place in range(targets.count):
        cost = rules.cost[table.points.cards[place]]
        has_changed |= cost != targets.cost[place]
        targets.cost[place] = cost
    if has_changed:
        for colour in range(COLOURS):
            for cubes in range(MOST_OF_A_COLOUR + 1):
                targets.payable[colour][cubes] = 0
            for place in range(targets.count):
                targets.payable[colour][held(targets.cost[place], colour)] |= 1 << place
            for cubes in range(MOST_OF_A_COLOUR):
                targets.payable[colour][cubes + 1] |= targets.payable[colour][cubes]


def size_up_threats(knobs: Knobs, table: Table, rules: SharedRules) -> None:
    targets, seat = knobs.targets, table.to_move
    for place in range(PLACES):
        targets.lacking[place] = count(targets.cost[place])
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        cubes = table.players[seat].cubes
        for place in range(PLACES):
            lacking = count(missing(cubes, targets.cost[place]))
            targets.lacking[place] = min(targets.lacking[place], lacking)
    for place in range(targets.count):
        risk = knobs.threat / (1 + targets.lacking[place] * targets.lacking[place])
        targets.safety[place] = (1 - knobs.haste) * (1 - risk)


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


def imagine_turn(knobs: Knobs, turn: int) -> None:
    """Set the worths for a turn, counted from 0. As the end nears, they become plain points."""
    future = knobs.future = min(max(knobs.turns_left - turn - 1, 0.0) / knobs.fade, 1.0)
    knobs.turn = turn
    knobs.care = 0.0 if knobs.is_stuck else future
    knobs.plenty, knobs.glut_loss = knobs.ample * knobs.level, future * (1 - knobs.glut)
    for colour in range(COLOURS):
        at_the_end = knobs.cube_points * (colour != YELLOW)
        knobs.cube_worth[colour] = future * knobs.in_play[colour] + (1 - future) * at_the_end
    targets, pull = knobs.targets, future * knobs.pull
    for place in range(PLACES):
        targets.chance[place] = 1.0
    for _ in range(turn):
        for place in range(PLACES):
            targets.chance[place] *= targets.safety[place]
    for place in range(PLACES):
        imagine_claim(targets, place, future, pull)


def imagine_claim(targets: Targets, place: int, future: float, pull: float) -> None:
    """If the card has gone by then, it still has the cubes."""
    profit = targets.chance[place] * targets.profit[place]
    last_profit = targets.chance[place] * targets.last_profit[place]
    in_play, at_the_end = targets.outlay[place] + profit, targets.last_outlay[place] + last_profit
    targets.prize[place] = future * in_play + (1 - future) * at_the_end
    targets.drift[place] = at_the_end - in_play
    profit = future * profit + (1 - future) * last_profit
    targets.remoteness[place] = 1 / max(pull * targets.safety[place] * profit, 1 / OUT_OF_REACH)


def priced(cubes: int, each: list[float]) -> float:
    total = 0.0
    for colour in range(COLOURS):
        total += each[colour] * held(cubes, colour)
    return total


def useful_worth(knobs: Knobs, cubes: int) -> float:
    """Beyond what the next point cards take, cubes mostly get in the way."""
    total = priced(cubes, knobs.cube_worth)
    return total - knobs.glut_loss * max(total - knobs.plenty, 0.0)


def nearness(knobs: Knobs, cubes: int, open: int, places: int) -> float:
    """What it is worth to be this near the best of the open point cards in so many places.

    It compares the reciprocals of the worths, and so divides only once.
    """
    targets, distance, least = knobs.targets, knobs.distance, OUT_OF_REACH
    for place in range(places):  # A place with no card is never open.
        gap = weigh(missing(cubes, int(targets.cost[place])), 2, 3, 4, 5)
        remoteness = targets.remoteness[place] * (1 + distance * gap)
        least = min(least, remoteness if includes(open, place) else OUT_OF_REACH)
    return 1 / least


def appraise(knobs: Knobs, cubes: int, open: int) -> float:
    return useful_worth(knobs, cubes) + nearness(knobs, cubes, open, knobs.targets.count)


def all_targets(knobs: Knobs) -> int:
    return (1 << int(knobs.targets.count)) - 1


def claimable(knobs: Knobs, cubes: int) -> int:
    """The places whose cards these cubes can pay for, open or not."""
    return affordable(knobs.targets.payable, cubes)


def after_claim(knobs: Knobs, cubes: int, place: int) -> int:
    cost = int(knobs.targets.cost[place])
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
