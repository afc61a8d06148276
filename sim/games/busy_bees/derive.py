"""What follows from the rules. This is ordinary Python, run once for a set of rules."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations

from sim.games.busy_bees.hives import CORNERS, spot_of
from sim.games.busy_bees.rules import FLOWERS, Rules
from sim.kernel.bits import set_of


def derive(rules: Rules) -> None:
    rules.patterns[:] = [pattern_of(corners) for corners in permutations(range(FLOWERS), CORNERS)]
    list_handfuls(rules)


def pattern_of(corners: tuple[int, ...]) -> int:
    """A side's middle takes the flowers that are in no corner, and that of the corner opposite."""
    others = [flower for flower in range(FLOWERS) if flower not in corners]
    spots = []
    for corner, own in enumerate(corners):
        spots.append(spot_of(corner, own))
        spots += [spot_of(CORNERS + corner, flower) for flower in (own, *others)]
    return set_of(spots)


def list_handfuls(rules: Rules) -> None:
    sizes = range(rules.drafting_dice + 1)
    every = [dice for n in sizes for dice in combinations_with_replacement(range(FLOWERS), n)]
    number = {dice: index for index, dice in enumerate(every)}
    rules.first_draft, rules.handfuls_used = number[(0,) * rules.drafting_dice], len(every)
    for dice, handful in zip(every, rules.handfuls, strict=False):
        handful.size, handful.alike = len(dice), max(Counter(dice).values(), default=0)
        handful.die[: len(dice)], handful.flowers = dice, set_of(dice)
        keeps = sorted({number[kept] for n in range(len(dice)) for kept in combinations(dice, n)})
        handful.keeps[: len(keeps)], handful.keeps_count = keeps, len(keeps)
        if len(dice) < rules.drafting_dice:
            handful.plus[:] = [number[tuple(sorted((*dice, new)))] for new in range(FLOWERS)]
