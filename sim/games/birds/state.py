"""A position of Birds of Pair o' Dice, and the questions that rules and bots alike ask of it."""

from enum import IntEnum
from typing import Annotated

from sim.games.birds.rules import POOLS, Rules
from sim.kernel import BaseState, detail_of, move_of

SEATS = 5
NO_DIE = 0
NOBODY = -1


class Move(IntEnum):
    """The four kinds that take a pair say which: see `taking`. A gain leads to one of the last
    three."""

    PASS = 0
    GAIN = 1
    ADVANCE = 2
    PAY_TO_GAIN = 3
    PAY_TO_ADVANCE = 4
    SAVE = 5
    BUY_DICE = 6  # With the pool.
    BUY_TOKEN = 7


class Ending(IntEnum):
    ALL_BIRDS_SIGHTED = 0


class Roll:
    """What is left of one player's two dice in a pool. A single die is the `high` one."""

    high: int
    low: int


class Ledger:
    """What the report counts. No rule reads it."""

    actions: int
    gained: int
    paid_to_rivals: int
    paid_by_rivals: int
    spent: int
    lost: int  # Over the top of the influence track.
    tokens_bought: int
    privileged_rounds: int
    first_bought: int  # A pool.
    first_bought_in: int  # A round, or 0.
    last_sighted: int  # A pool.


class Player:
    influence: int
    owns: Annotated[list[bool], POOLS]
    rolls: Annotated[list[Roll], POOLS]
    marker: Annotated[list[int], POOLS]
    spaces: int  # That the four markers have moved in all.
    ledger: Ledger


class State(BaseState):
    players: Annotated[list[Player], SEATS]
    token_holder: int
    token_is_on_board: bool  # Otherwise it lies in front of its holder's board.
    may_spend: bool  # The player to move has just gained influence.
    skipped: int  # Players in a row.


def taking(pool: int, own: int, owner: int, other: int, is_paid: bool) -> int:
    """The move that pairs a player's `own` die with the `other`, which is the `owner`'s."""
    gains = Move.PAY_TO_GAIN if is_paid else Move.GAIN
    advances = Move.PAY_TO_ADVANCE if is_paid else Move.ADVANCE
    kind = advances if is_mixed(own, other) else gains
    return move_of(kind, own << 5 | other << 10) | source_of(pool, owner)


def source_of(pool: int, owner: int) -> int:
    """The part of such a move that says where the other die comes from."""
    return move_of(0, pool | owner << 2)


def pair_of(move: int) -> tuple[int, int, int, int]:
    """The pool, the player's own die, the other die's owner, and that die."""
    detail = detail_of(move)
    return detail & 3, detail >> 5 & 31, detail >> 2 & 7, detail >> 10


def is_mixed(one: int, other: int) -> bool:
    """One die is odd and one even, so the pair moves a marker and gains nothing."""
    return (one ^ other) & 1 == 1


def gain_from(rules: Rules, one: int, other: int) -> int:
    gain = (one + other) // 2 * (rules.doubles_multiplier if one == other else 1)
    return 0 if is_mixed(one, other) else gain


def advance_from(player: Player, rules: Rules, pool: int, one: int, other: int) -> int:
    """The lower die. Ruling: a marker stops at the end of its track."""
    spaces = min(min(one, other), spaces_to_go(player, rules, pool))
    return spaces if is_mixed(one, other) else 0


def spaces_to_go(player: Player, rules: Rules, pool: int) -> int:
    return rules.tracks[pool].length - player.marker[pool]


def pools_in_play(player: Player) -> int:
    """The set of those in which a player has a die left."""
    pools = 0
    for pool in range(POOLS):
        pools |= (player.rolls[pool].high != NO_DIE) << pool
    return pools


def next_privileged(state: State, rules: Rules) -> int:
    """Who would have privilege if a round began now. Ruling: any tie for most influence leaves
    the token where it is, even with a player outside the tie."""
    most, richest = -1, NOBODY
    for seat in range(rules.players):
        influence = state.players[seat].influence
        if influence >= most:
            most, richest = influence, seat if influence > most else NOBODY
    return state.token_holder if state.token_is_on_board or richest == NOBODY else richest
