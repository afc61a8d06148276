"""Sizing up the table: what each point card is worth, how long is left, and what a caravan is."""

from sim.games.century.cards import includes
from sim.games.century.cubes import YELLOW, can_pay, count, cube, held, missing, weigh, worth
from sim.games.century.rules import SharedRules
from sim.games.century.table import Coin, Table, banked_points, coin_at, cube_points
from sim.kernel import Moves, detail_of
from strategies.century.mind import Mind

WORTH_A_TURN = 3  # That a caravan usually gains.
PATIENCE = 60  # Rounds after which it ends the game even in defeat.
LEAST_PROFIT = 0.5  # Of a claim, so that no row of cheap cards stalls the table.


def size_up(mind: Mind, table: Table, rules: SharedRules, most_turns: int) -> None:
    seat = table.to_move
    player, lead = table.players[seat], lead_of(table, rules) - mind.caution
    mind.limit, mind.cube_points = rules.caravan_limit, rules.cube_points
    mind.turns_left = min(turns_left(mind, table, rules), float(most_turns))
    mind.target_count = table.points.length
    for place in range(table.points.length):
        target, card, coin = mind.targets[place], table.points.cards[place], coin_at(table, place)
        cost = target.cost = int(rules.cost[card])
        points = rules.point_cards[card].points + rules.gold_points * (coin == Coin.GOLD)
        points += rules.silver_points * (coin == Coin.SILVER)
        target.points = points
        if most_turns > 1:
            floor = mind.level * worth(cost) + mind.bulk * count(cost) + LEAST_PROFIT
            target.points = max(points + mind.per_card, floor)
            if table.round <= mind.build_for:
                target.points = 0
            elif player.claims + 1 == rules.goal and table.round < PATIENCE:
                wins = lead + points - cube_points(cost, rules) / 2 > 0
                target.points += mind.closing if wins else -mind.closing
        target.safety = (1 - mind.haste) * (
            1 - mind.threat / (1 + nearest_rival(table, rules, cost))
        )


def lead_of(table: Table, rules: SharedRules) -> int:
    """Its banked points, less the best rival's points and cubes."""
    best = -(1 << 30)
    for seat in range(rules.players):
        rival = table.players[seat]
        if seat != table.to_move:
            best = max(best, banked_points(rival, rules) + cube_points(rival.cubes, rules))
    return banked_points(table.players[table.to_move], rules) - best


def turns_left(mind: Mind, table: Table, rules: SharedRules) -> float:
    """Until whoever is nearest the end gets there. Its own last card needs no such guess."""
    soonest = mind.pace * rules.goal
    for seat in range(rules.players):
        player = table.players[seat]
        turns = mind.pace * (rules.goal - player.claims) - worth(player.cubes) / WORTH_A_TURN
        soonest = min(soonest, max(turns, 2.0 if seat != table.to_move else mind.pace))
    return soonest


def nearest_rival(table: Table, rules: SharedRules, cost: int) -> int:
    """The fewest cubes that any rival lacks, squared."""
    fewest = count(cost)
    for seat in range(rules.players):
        if seat != table.to_move:
            fewest = min(fewest, count(missing(table.players[seat].cubes, cost)))
    return fewest * fewest


def imagine_turn(mind: Mind, turn: int) -> None:
    """Set the worths for a turn, counted from 0."""
    future = mind.future = min(max(mind.turns_left - turn - 1, 0.0) / mind.fade, 1.0)
    mind.turn, mind.a_level, mind.a_cube = turn, future * mind.level, future * mind.bulk
    mind.a_point_cube = (1 - future) * mind.cube_points
    for place in range(mind.target_count):
        target = mind.targets[place]
        kept = plain_worth(mind, int(target.cost))
        profit = target.points - kept
        for _ in range(turn):
            profit *= target.safety
        target.prize = kept + profit
        target.pull = future * mind.pull * target.safety * max(profit, 0.0)


def plain_worth(mind: Mind, cubes: int) -> float:
    number = count(cubes)
    scoring = number - held(cubes, YELLOW)
    return mind.a_level * worth(cubes) + mind.a_cube * number + mind.a_point_cube * scoring


def appraise(mind: Mind, cubes: int, open: int) -> float:
    """A caravan: its cubes, and how near they come to the best of the open point cards."""
    pull, distance = 0.0, mind.distance
    for place in range(mind.target_count):
        target = mind.targets[place]
        gap = weigh(missing(cubes, int(target.cost)), 2, 3, 4, 5)
        pull = max(pull, (open >> place & 1) * target.pull / (1 + distance * gap))
    return plain_worth(mind, cubes) + pull


def all_targets(mind: Mind) -> int:
    return (1 << int(mind.target_count)) - 1


def can_claim(mind: Mind, cubes: int, open: int, place: int) -> bool:
    return includes(open, place) and can_pay(cubes, int(mind.targets[place].cost))


def spare_cube(mind: Mind, cubes: int, moves: Moves) -> int:
    """Of moves that each give up a cube, the one that it misses least."""
    best, best_value = moves.move[0], -1e9
    for index in range(moves.count):
        value = appraise(mind, cubes - cube(detail_of(moves.move[index])), all_targets(mind))
        if value > best_value:
            best, best_value = moves.move[index], value
    return best
