"""What follows from the rules. This is ordinary Python, run once for a set of them."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from sim.games.diced_veggies.rules import (
    CROPS,
    LOT_SIZE,
    MOST_DICE,
    MOST_LOTS,
    MOST_PLOTS,
    WEATHER_FACES,
    Draft,
    Face,
    Rules,
    SellerStandsFor,
)
from sim.kernel import InputError

Piles = tuple[int, ...]  # The plants of each crop in a harvest, from the fewest up.
Prices = tuple[int, ...]  # By the size of the lot.
ALL_PILES = combinations_with_replacement(range(MOST_DICE + 1), CROPS)
NUMBER = {piles: n for n, piles in enumerate(p for p in ALL_PILES if sum(p) <= MOST_DICE)}


def derive(rules: Rules) -> None:
    rules.tray_size = rules.crop_dice + rules.labour_dice
    if rules.tray_size > MOST_DICE:
        raise InputError(
            f"crop_dice and labour_dice come to {rules.tray_size}, and a tray holds at most "
            f"{MOST_DICE}"
        )
    rules.weeks = rules.months * rules.weeks_a_month
    rules.weeks_a_tray = rules.weeks_a_month if rules.draft == Draft.MONTHLY else 1
    rules.dry_chance = 1 - rules.rainy_faces / WEATHER_FACES
    rules.are_sellers_sold = rules.seller_stands_for == SellerStandsFor.HARVESTED_CROP
    wages = [rules.planter_wage, rules.grower_wage, rules.harvester_wage, rules.seller_wage]
    rules.wage[Face.PLANTER :] = wages
    same = 0, rules.one_crop, rules.two_same, rules.three_same, rules.four_same
    different = 0, rules.one_crop, rules.two_different, rules.three_different, rules.four_different
    rules.same_price[:], rules.different_price[:] = same, different

    rules.with_pile[:] = pile_additions()
    rules.best_sale[:] = best_sales(
        same, different, rules.seller_wage, rules.are_sellers_sold, rules.seller_only_lots
    )
    reckon_takings(rules)
    for week in range(1, rules.weeks + 1):
        weeks_left = rules.weeks - week
        dice = int(weeks_left // rules.weeks_a_tray * rules.crop_dice)
        steps = 3 if rules.same_week else min(weeks_left, 3)
        rules.plants_to_come[week] = plants_from(dice, steps)


def reckon_takings(rules: Rules) -> None:
    sales = np.asarray(rules.best_sale[rules.lots])
    for plants in range(LOT_SIZE + 1):
        sale, wage = sales[number_of([0, 0, 0, plants])], rules.harvester_wage * (plants > 1)
        for sellers in range(MOST_DICE + 1):
            coins = rules.takings[sellers][plants]
            coins.alone = rules.dry_chance * sale[0] - wage
            coins.with_sellers = rules.dry_chance * (sale[sellers] - sales[0][sellers]) - wage


def number_of(piles: list[int]) -> int:
    """0 for a harvest too large to be."""
    return NUMBER.get(tuple(sorted(piles)), 0)


@cache
def pile_additions() -> list[list[int]]:
    return [
        [number_of([fewest + count, *others]) for count in range(MOST_DICE + 1)]
        for fewest, *others in NUMBER
    ]


@cache
def best_sales(
    same: Prices, different: Prices, wage: int, are_sold: bool, alone: bool
) -> list[list[list[int]]]:
    """The best sale of n lots is the best of any one lot, with the best n - 1 from what is left."""
    first_lots = np.array(
        [
            (harvest, left, sellers, prices[crops + sellers] - sellers * wage)
            for piles, harvest in NUMBER.items()
            for left, crops, prices in set(crops_for_a_lot(piles, same, different))
            for sellers in range(LOT_SIZE - crops + 1 if are_sold else 1)
            if crops > 0 or alone
        ]
    )
    best = np.zeros((MOST_LOTS + 1, len(NUMBER), MOST_DICE + 1), int)
    for lots in range(1, MOST_LOTS + 1):
        for held in range(MOST_DICE + 1):
            harvest, left, sellers, profit = first_lots[first_lots[:, 2] <= held].T
            np.maximum.at(
                best[lots, :, held], harvest, profit + best[lots - 1, left, held - sellers]
            )
    return list(best.tolist())


def crops_for_a_lot(
    piles: Piles, same: Prices, different: Prices
) -> Iterator[tuple[int, int, Prices]]:
    """Each way to take them: the harvest that is left, how many were taken, and their prices."""
    grown = [crop for crop in range(CROPS) if piles[crop]]
    for crop in range(CROPS):
        for count in range(min(piles[crop], LOT_SIZE) + 1):
            yield number_of([n - count * (c == crop) for c, n in enumerate(piles)]), count, same
    for count in range(len(grown) + 1):
        for crops in combinations(grown, count):
            yield number_of([n - (c in crops) for c, n in enumerate(piles)]), count, different


@cache
def plants_from(dice: int, steps: int) -> list[list[float]]:
    """By seeds and grown plants: how many so many crop dice bring to harvest, on average.

    The plants nearest to harvest come first, and there is time only for those within `steps`.
    """
    seeds, grown = np.indices((MOST_PLOTS + 1, MOST_PLOTS + 1))
    plants: NDArray[np.float64] = np.zeros(seeds.shape)
    for matching in range(dice + 1):
        chance = math.comb(dice, matching) * (CROPS - 1) ** (dice - matching) / CROPS**dice
        left = np.full(seeds.shape, matching)
        for needs, waiting in list(enumerate((grown, seeds, left), 1))[:steps]:
            finished = np.minimum(waiting, left // needs)
            plants += chance * finished
            left = left - needs * finished
    return list(plants.tolist())
