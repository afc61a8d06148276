"""What follows from the tables. This is ordinary Python, run once for a set of rules."""

from itertools import product
from statistics import fmean

from sim.games.birds.rules import Pool, Rules
from sim.games.birds.state import gain_from, is_mixed, taking
from sim.kernel import InputError


def derive(rules: Rules) -> None:
    refuse_unplayable(rules)
    rules.spaces = sum(track.length for track in rules.tracks)
    rules.most_sides = max(dice.sides for dice in rules.dice)
    for one, other in pairs_of(rules.most_sides):
        rules.gain[one][other] = gain_from(rules, one, other)
        rules.step[one][other] = min(one, other) * is_mixed(one, other)
        rules.paying[one][other] = taking(0, one, 0, other, True)
    for dice in rules.dice:
        pairs = pairs_of(dice.sides)
        dice.usual_move = fmean(min(pair) for pair in pairs if is_mixed(*pair))
        dice.usual_income = fmean(gain_from(rules, *pair) for pair in pairs)


def pairs_of(sides: int) -> list[tuple[int, int]]:
    return list(product(range(1, sides + 1), range(1, sides + 1)))


def refuse_unplayable(rules: Rules) -> None:
    first, top = rules.dice[Pool.D6], rules.most_influence
    if first.price != 0:
        raise InputError(f'dice: everyone starts with "{first.name}", so its price must be 0')
    if max(rules.starting_influence) > top:
        raise InputError(f"starting_influence must be no more than most_influence ({top})")
    for dice, track in zip(rules.dice, rules.tracks, strict=True):
        if dice.price > top:
            raise InputError(
                f'nobody could win: "{dice.name}" costs {dice.price}, and most_influence is {top}'
            )
        if str(track.name).lower() != str(dice.name).lower():
            raise InputError(
                f'tracks has "{track.name}" where dice has "{dice.name}". '
                "Give both tables the same rows, in the same order"
            )
