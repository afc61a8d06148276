"""A position of Diced Veggies, and the questions that rules and bots alike ask of it."""

from enum import IntEnum
from typing import Annotated

from sim.games.diced_veggies.moves import (
    count_in,
)
from sim.games.diced_veggies.rules import CROPS, FACES, Face, Rules
from sim.kernel import BaseState, left_of

SEATS = 5


class Phase(IntEnum):
    DRAFTING = 0
    PLANTING = 1
    GROWING = 2
    HARVESTING = 3
    SELLING = 4


class Ledger:
    """What the report counts. No rule reads it."""

    sellers_rolled: int
    hired: Annotated[list[int], FACES]  # Wages paid, by the labourer's face.
    harvested: Annotated[list[int], CROPS]
    dice_unused: int  # Crop dice.
    sales: int  # Before wages.
    sales_with_sellers: int
    washed_out: int


class Player:
    coins: int
    rolled: Annotated[list[int], FACES]  # The dice in front of them, still to be picked.
    pick: int  # A face. It is hidden, and still among those, until everyone has picked.
    tray: Annotated[list[int], FACES]
    seeds: Annotated[list[int], CROPS]
    grown: Annotated[list[int], CROPS]
    open_plots: int
    harvest: Annotated[list[int], CROPS]  # Set aside for this week's market.
    ledger: Ledger


class Turn:
    just_planted: int  # A handful: see `moves.py`.
    just_grown: int
    lots_sold: int


class State(BaseState):
    """`round` is the week."""

    phase: Phase
    picks_made: int  # By everyone, in this draft.
    turn: Turn
    drafts: int
    is_tray_ending: bool  # No week is left for the dice in the trays but this one.
    rained: bool  # At the latest market.
    rainy_weeks: int
    players: Annotated[list[Player], SEATS]


def right_of(rules: Rules, seat: int) -> int:
    return seat - 1 if seat > 0 else rules.players - 1


def is_own_pick(state: State) -> bool:
    return state.picks_made % 2 == 0


def tray_held_by(state: State, rules: Rules, seat: int) -> int:
    """Whose tray is in front of a seat. The first pass is to the left, so from the right."""
    if is_own_pick(state):
        return seat
    return right_of(rules, seat) if state.picks_made % 4 == 1 else left_of(rules, seat)


def labourer_for(phase: int) -> int:
    return Face.PLANTER + phase - Phase.PLANTING


def sellers_for_sale(rules: Rules, player: Player) -> int:
    return player.tray[Face.SELLER] * rules.are_sellers_sold


def harvest_number(rules: Rules, player: Player, sold: int) -> int:
    """The row of `rules.best_sale` for a player's harvest, less a handful."""
    harvest = 0
    for crop in range(CROPS):
        harvest = rules.with_pile[harvest][player.harvest[crop] - count_in(sold, crop)]
    return harvest
