"""The numbers and rulings of Diced Veggies. The rulebook gives every figure: none is a stand-in."""

from enum import IntEnum
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, printed, ruling

CROPS = 4  # The faces of a crop die, and of a labour die.
FACES = 2 * CROPS
WEATHER_FACES = 6
LOT_SIZE = 4  # The largest.
MOST_DICE = 12  # In a tray.
MOST_PLOTS = 12
MOST_LOTS = 3
MOST_MONTHS = MOST_WEEKS_A_MONTH = 6
HARVESTS = 155  # The ways to split up to MOST_DICE plants into four piles or fewer.


class Face(IntEnum):
    CORN = 0
    TOMATOES = 1
    SQUASH = 2
    ASPARAGUS = 3
    PLANTER = 4
    GROWER = 5
    HARVESTER = 6
    SELLER = 7


class Draft(IntEnum):
    WEEKLY = 0
    MONTHLY = 1


class SellerStandsFor(IntEnum):
    CROP_DIE = 0
    HARVESTED_CROP = 1


class Coins:
    """What some plants of one crop can be expected to bring in."""

    alone: float
    with_sellers: float  # Less what those would clear by themselves.


class Rules(BaseRules):
    months: int = printed(3, "Months in the game", 1, MOST_MONTHS)
    weeks_a_month: int = printed(4, "Weeks in a month", 1, MOST_WEEKS_A_MONTH)
    starting_coins: PerSeat[int] = printed(5, "Coins to start with", 0, 1000)
    crop_dice: int = printed(5, "Crop dice that each player rolls", 1, MOST_DICE)
    labour_dice: int = printed(4, "Labour dice that each player rolls", 0, MOST_DICE - 1)
    plots: int = printed(9, "Spaces in a garden", 1, MOST_PLOTS)

    planter_wage: int = printed(1, "Coins to plant more than one seed of a crop", 0, 100)
    grower_wage: int = printed(1, "Coins to grow more than one plant of a crop", 0, 100)
    harvester_wage: int = printed(1, "Coins to harvest more than one plant of a crop", 0, 100)
    seller_wage: int = printed(1, "Coins for each Seller that is used", 0, 100)

    rainy_faces: int = printed(
        2, "Faces of the weather die that rain the market out", 0, WEATHER_FACES
    )
    lots: int = printed(2, "Lots that a player may sell at a market", 1, MOST_LOTS)
    one_crop: int = printed(2, "Coins for a crop by itself", 0, 100)
    two_different: int = printed(5, "Coins for two different crops", 0, 100)
    two_same: int = printed(7, "Coins for two of the same crop", 0, 100)
    three_different: int = printed(7, "Coins for three different crops", 0, 100)
    three_same: int = printed(10, "Coins for three of the same crop", 0, 100)
    four_different: int = printed(10, "Coins for four different crops", 0, 100)
    four_same: int = printed(15, "Coins for four of the same crop", 0, 100)

    draft: Draft = ruling(
        Draft.WEEKLY, "Dice are rolled and drafted every week, or one tray must last a month"
    )
    same_week: bool = ruling(True, "A plant may be planted, grown and harvested in one week")
    seller_stands_for: SellerStandsFor = ruling(
        SellerStandsFor.CROP_DIE,
        "A Seller stands in for a crop die in the garden, as the rulebook words it, or for a "
        "harvested crop in a lot, as that sentence's place among the rules of selling suggests",
    )
    seller_only_lots: bool = ruling(
        True, "Where a Seller is a harvested crop, a lot may be made of Sellers alone"
    )

    # Derived.
    weeks: int
    weeks_a_tray: int
    tray_size: int
    dry_chance: float
    are_sellers_sold: bool  # They stand in for harvested crops.
    wage: Annotated[list[int], FACES]  # By the labourer's face.
    same_price: Annotated[list[int], LOT_SIZE + 1]  # By the size of the lot.
    different_price: Annotated[list[int], LOT_SIZE + 1]

    # All crops sell alike, so a harvest is known by the sizes of its piles. Each has a number,
    # and 0 is the empty one. [harvest][plants]: the harvest with a pile of another crop added.
    with_pile: Annotated[list[list[int]], HARVESTS, MOST_DICE + 1]
    # [lots][harvest][Sellers]: the most coins that they can clear.
    best_sale: Annotated[list[list[list[int]]], MOST_LOTS + 1, HARVESTS, MOST_DICE + 1]
    # [Sellers][plants]: from a harvest of one crop, allowing for rain and any Harvester's wage.
    takings: Annotated[list[list[Coins]], MOST_DICE + 1, LOT_SIZE + 1]
    # [week][seeds][grown]: the plants of one crop that a player's later rolls should bring in.
    plants_to_come: Annotated[
        list[list[list[float]]],
        MOST_MONTHS * MOST_WEEKS_A_MONTH + 1,
        MOST_PLOTS + 1,
        MOST_PLOTS + 1,
    ]
