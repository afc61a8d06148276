"""A position of Busy Bees, and the questions that rules and bots alike ask of it."""

from enum import IntEnum
from typing import Annotated

from sim.games.busy_bees.hives import Hive
from sim.games.busy_bees.meadow import DRONE, Meadow, adjoin
from sim.games.busy_bees.rules import Rules
from sim.kernel import BaseState

SEATS = 2


class Move(IntEnum):
    # The draft, with the handful of dice that is kept.
    KEEP = 0
    REROLL = 1

    # The play, or what is done instead.
    COLLECT = 2  # With the square.
    FLY = 3
    REPLANT = 4
    ATTACK = 5
    WILD_BATTLE = 6
    IDLE = 7

    # The answer to an Idle Bee.
    OPTIONAL_BATTLE = 8
    LET_BE = 9

    # The steps that carry out a play, or a victor's roll.
    PLACE = 10  # With the spot in the hive.
    REPLACE = 11  # With the spot that is given up.
    TAKE = 12  # With the spot in the rival's hive.
    TAKE_NOTHING = 13
    PUT_BACK = 14  # With the square.
    UPROOT = 15  # With the square.
    SOW = 16  # With the new flower.
    MOVE_OWN_BEE = 17  # These three with the square.
    MOVE_RIVAL = 18
    MOVE_DRONE = 19
    MOVE_NO_BEE = 20


class Phase(IntEnum):
    DRAFTING = 0
    PLAYING = 1
    ANSWERING = 2  # An Idle Bee.
    BATTLING = 3
    PLACING = 4
    TAKING = 5
    PUTTING_BACK = 6
    UPROOTING = 7
    SOWING = 8
    FLYING = 9
    MOVING_A_BEE = 10  # As a victor.


class Ending(IntEnum):
    HIVE_COMPLETE = 0


class Ledger:
    """What the report counts. No rule reads it."""

    squares_at_start: int  # Around the bee.
    collected: int
    flights: int
    attacks: int
    idle_turns: int
    battles_won: int
    flowers_lost: int
    setbacks: int


class Player:
    hive: Hive
    draft: int  # A handful.
    wild_battles: int
    was_chased: bool  # By the drone, since its last draft. Only the words read these two.
    chased_to: int
    ledger: Ledger


class Turn:
    seat: int  # Whose turn it is, whoever is to move.
    rerolls_left: int
    honeycombs: int  # On the Flying die.
    flower: int  # The one in hand, while it is placed, put back or replanted.
    square: int  # The one that is being replanted.
    has_battled: bool
    was_tied: bool  # The last drafts of this battle.
    drone_has_chased: bool


class State(BaseState):
    """A round is a turn for each seat."""

    phase: Phase
    turn: Turn
    meadow: Meadow
    players: Annotated[list[Player], SEATS]


def rival_of(seat: int) -> int:
    return 1 - seat


def bee_moved(kind: int, seat: int) -> int:
    """The bee that a seat's move of this kind moves."""
    if kind == Move.MOVE_OWN_BEE:
        return seat
    return rival_of(seat) if kind == Move.MOVE_RIVAL else DRONE


def alike(state: State, rules: Rules, seat: int) -> int:
    """The largest group of like flowers in a seat's draft."""
    return rules.handfuls[state.players[seat].draft].alike


def bees_adjoin(state: State) -> bool:
    return adjoin(state.meadow.bee[0], state.meadow.bee[1])
