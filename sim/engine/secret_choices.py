"""How a search imagines choices that are made at the same time, and so taken seat by seat.

An early seat imagines the later choices as the rollout bot's. A late seat must imagine the earlier
ones in the same way, though `redeal` draws them at random. So a search keeps the position from
before those choices, its `anchor`, and has them made again.

The anchor is a true position, with all its secrets. It is used only if it passes `hides_enough`.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.engine.rollout_bot import ask, renew_luck
from sim.jit import hooks
from sim.kernel.chance import below, keyed, start
from sim.kernel.game import GAME_OVER, kept_apart
from sim.kernel.moves import Moves, is_offered
from sim.records.operations import copy_record, copy_words, digest

LONGEST_RUN = 64  # Moves, between a secret choice and the turn of a seat that cannot see it.
NEIGHBOURS = (
    2  # In the list of moves, with which a move is compared. Like moves are listed together.
)
NEXT_RIVAL = -1
REDEALS, PATIENCE = 16, 200  # In `hides_enough`; and replays in a row that may add nothing.
CLASSES = 7  # Into which it sorts a word's values, so that few replays can meet them all.


class Secrecy(IntEnum):
    IDLE = 0  # No other move would make any difference.
    PUBLIC = 1
    SECRET = 2


class Rewind(IntEnum):
    NEVER = 0
    AS_IT_WAS = 1  # The choices are all that is hidden.
    REDEALT = 2


class Past:
    has_anchor: bool
    count: int  # Of the search's own moves since the rivals' secret choices.
    moves: Annotated[list[int], LONGEST_RUN]


# Noticing a secret choice.


def witness(state: Any, rules: Any, knobs: Any, move: int, me: int) -> None:
    """Take note of a move that is about to be made in the real game."""
    past = knobs.past
    if state.to_move == me:
        past.has_anchor &= past.count < LONGEST_RUN
        if past.has_anchor:
            past.moves[past.count] = move
            past.count += 1
        return
    if past.count > 0:
        past.has_anchor, past.count = False, 0
    copy_record(knobs.origin, state)
    secrecy = secrecy_of(rules, knobs, move, me)
    if secrecy == Secrecy.PUBLIC:
        past.has_anchor = False
    elif secrecy == Secrecy.SECRET and not past.has_anchor:
        past.has_anchor = True
        copy_record(knobs.anchor, state)


@kept_apart
def secrecy_of(rules: Any, knobs: Any, move: int, viewer: int) -> int:
    """Tell whether, at its next turn, a viewer could mistake a move in `origin` for another."""
    others, secrecy = knobs.workspace.others, int(Secrecy.IDLE)
    copy_record(knobs.state, knobs.origin)
    list_imagined(rules, knobs, others)
    if others.count == 1:
        return secrecy
    if not reaches_viewer(rules, knobs, move, viewer):
        return int(Secrecy.PUBLIC)
    position, view = digest(knobs.state), view_of(rules, knobs)
    place = 0
    while place < others.count - 1 and others.move[place] != move:
        place += 1
    first = max(min(place - 1, others.count - NEIGHBOURS - 1), 0)
    for index in range(first, min(first + NEIGHBOURS + 1, others.count)):
        if index == place:
            continue
        if not reaches_viewer(rules, knobs, others.move[index], viewer):
            secrecy = int(Secrecy.PUBLIC)
        elif digest(knobs.state) != position:
            if view_of(rules, knobs) == view:
                return int(Secrecy.SECRET)
            secrecy = int(Secrecy.PUBLIC)
    return secrecy


def reaches_viewer(rules: Any, knobs: Any, move: int, viewer: int) -> bool:
    """Make a move in `origin`, and play on at random, with fixed luck, until the viewer's turn."""
    workspace, imagined, mover = knobs.workspace, knobs.state, knobs.origin.to_move
    copy_record(imagined, knobs.origin)
    renew_luck(workspace, rules.players, np.uint64(0))
    for _ in range(LONGEST_RUN):
        play_imagined(rules, knobs, move)
        seat = imagined.to_move
        if seat == GAME_OVER:
            return False
        if seat == viewer or (viewer == NEXT_RIVAL and seat != mover):
            return True
        list_imagined(rules, knobs, workspace.moves)
        move = workspace.moves.move[below(workspace.bot_rngs[seat], workspace.moves.count)]
    return False


# Planning one search.


def plan_for_secrets(state: Any, rules: Any, knobs: Any, move: int) -> bool:
    """Decide how worlds are to be rewound, and tell whether this is one of some secret choices."""
    workspace, past, me = knobs.workspace, knobs.past, state.to_move
    if past.has_anchor:
        copy_record(knobs.state, state)
        workspace.real_view = view_of(rules, knobs)
        for rewind in range(Rewind.AS_IT_WAS, Rewind.REDEALT + 1):
            if hides_enough(state, rules, knobs, rewind):
                workspace.rewind = rewind
                return True
        if past.count == 0:
            return True
    copy_record(knobs.origin, state)
    redeal_imagined(knobs.origin, rules, knobs, me, workspace.decision)
    return secrecy_of(rules, knobs, move, NEXT_RIVAL) == Secrecy.SECRET


def hides_enough(state: Any, rules: Any, knobs: Any, rewind: int) -> bool:
    """Tell whether random replays give each word of the state all the values that redeals give it.

    If they do not, the anchor holds a secret. If redeals never vary, they invent no choice.
    """
    key, me, unmet = knobs.workspace.decision, state.to_move, knobs.unmet
    varies = False
    for index in range(REDEALS):
        copy_record(knobs.state, state)
        redeal_imagined(knobs.state, rules, knobs, me, keyed(key, index))
        take_words(knobs)
        for word in range(len(unmet)):
            bit = 1 << knobs.words[word] % CLASSES
            unmet[word] = bit | (unmet[word] if index > 0 else 0)
            varies |= unmet[word] != bit
    patience = PATIENCE if varies else 0
    while patience > 0:
        patience, key = patience - 1, keyed(key, REDEALS)
        if try_replay(rules, knobs, me, rewind, key, False):
            take_words(knobs)
            is_met = True
            for word in range(len(unmet)):
                if unmet[word]:  # Most words are met at once.
                    bit = 1 << knobs.words[word] % CLASSES
                    patience = PATIENCE if unmet[word] & bit else patience
                    unmet[word] &= ~bit
                    is_met &= unmet[word] == 0
            if is_met:
                return True
    return False


# Making the choices again.


@kept_apart
def replay(rules: Any, knobs: Any, me: int, rewind: int, key: Any, asks_bot: bool) -> bool:
    """Play from the anchor to the present, and tell whether the result looks like the real one."""
    workspace, imagined, past, made = knobs.workspace, knobs.state, knobs.past, 0
    moves = workspace.moves
    copy_record(imagined, knobs.anchor)
    if rewind == Rewind.REDEALT:
        imagined.to_move = me  # Some redeals take it for granted.
        redeal_imagined(imagined, rules, knobs, me, keyed(key, 1))
        imagined.to_move = knobs.anchor.to_move
    renew_luck(workspace, rules.players, keyed(key, 2))
    for _ in range(2 * LONGEST_RUN):
        seat = imagined.to_move
        if seat == GAME_OVER:
            return False
        if seat == me and made == past.count:
            return bool(view_of(rules, knobs) == workspace.real_view)
        list_imagined(rules, knobs, moves)
        if seat == me:
            move, made = past.moves[made], made + 1
            if not is_offered(moves, move):
                return False
        elif asks_bot and moves.count > 1:
            move = ask(imagined, rules, moves, knobs, seat, workspace.bot_rngs[seat])
        else:
            move = moves.move[below(workspace.bot_rngs[seat], moves.count)]
        play_imagined(rules, knobs, move)
    return False


# The Python build swaps these two.


def try_replay(rules: Any, knobs: Any, me: int, rewind: int, key: Any, asks_bot: bool) -> bool:
    """Replay. As Python, it is no fault if a redeal fails out of its seat's turn."""
    return replay(rules, knobs, me, rewind, key, asks_bot)


def take_words(knobs: Any) -> None:
    """Put the imagined state in `words`."""
    copy_record(knobs.boxed[0], knobs.state)
    copy_words(knobs.words, knobs.boxed, len(knobs.words))


# The game's functions, each compiled once for all of the above.


@kept_apart
def view_of(rules: Any, knobs: Any) -> Any:
    """Hash the imagined state as its mover sees it. Fixed luck redeals all such states alike."""
    copy_record(knobs.seen, knobs.state)
    redeal_imagined(knobs.seen, rules, knobs, knobs.state.to_move, np.uint64(0))
    return digest(knobs.seen)


@kept_apart
def redeal_imagined(state: Any, rules: Any, knobs: Any, seat: int, key: Any) -> None:
    start(knobs.workspace.rng, key)
    hooks.redeal(state, rules, seat, knobs.workspace.rng)


@kept_apart
def list_imagined(rules: Any, knobs: Any, moves: Moves) -> None:
    moves.count = 0
    hooks.list_moves(knobs.state, rules, moves)
    if moves.count == 0:
        raise ValueError("a game that the search imagined is not over, but has no legal move")


@kept_apart
def play_imagined(rules: Any, knobs: Any, move: int) -> None:
    hooks.play_move(knobs.state, rules, move, knobs.workspace.luck)
