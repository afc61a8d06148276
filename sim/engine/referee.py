"""The checks that the play loop makes in a refereed job. It plays the same games without them."""

from typing import Any

from sim.jit import hooks
from sim.kernel.game import GAME_OVER, Function, kept_apart
from sim.kernel.moves import Moves
from sim.records.operations import copy_record, copy_words, same


@kept_apart
def inspect(play: Any, rules: Any) -> None:
    """Raise if a position breaks the game's `check`, or if `list_moves` changes it."""
    state = play.state
    if state.to_move != GAME_OVER and not 0 <= state.to_move < rules.players:
        raise ValueError("to_move is neither a seat nor GAME_OVER")
    hooks.check(state, rules)
    if state.to_move != GAME_OVER:
        copy_record(play.spare, state)
        list_spare_moves(play, rules)
        if not same(play.spare, state):
            raise ValueError("list_moves changed the state")


@kept_apart
def decide(play: Any, rules: Any, knobs: Any) -> Any:
    """Ask the bot for its move, and raise if it peeked or changed what it was shown."""
    state, mover = play.state, play.state.to_move
    seat = play.seats[mover]
    if not redeal_keeps_moves(play, rules):
        raise ValueError("a redeal changed the legal moves")
    copy_record(play.real_moves, play.moves)
    blind = blind_choice(play, rules, knobs)
    copy_record(play.spare, state)
    move = hooks.call_bot(seat.bot, state, rules, play.moves, knobs[mover], seat.rng)
    if not same(play.spare, state):
        raise ValueError("a bot changed the state")
    if not same_moves(play.real_moves, play.moves):
        raise ValueError("a bot changed the list of moves")
    if move != blind:
        raise ValueError("a bot chose differently after a redeal: it uses what its seat cannot see")
    return move


def redeal_keeps_moves(play: Any, rules: Any) -> bool:
    """Put a redealt copy of the state in `play.spare`, and tell if it has the same legal moves."""
    copy_record(play.spare, play.state)
    hooks.redeal(play.spare, rules, play.state.to_move, play.referee_rng)
    hooks.check(play.spare, rules)
    list_spare_moves(play, rules)
    play.real_moves.count = 0
    hooks.list_moves(play.state, rules, play.real_moves)
    is_same_seat = bool(play.spare.to_move == play.state.to_move)
    return is_same_seat and same_moves(play.spare_moves, play.real_moves)


def blind_choice(play: Any, rules: Any, knobs: Any) -> Any:
    """Ask the bot about `play.spare`, with a copy of its luck and of its memory.

    This is the check for peeking: a bot that does not peek then chooses the same in the real game.
    """
    mover = play.state.to_move
    seat = play.seats[mover]
    copy_record(play.spare_rng, seat.rng)
    copy_knobs(knobs, rules.players, mover, seat.words)
    spare = knobs[rules.players]
    return hooks.call_bot(seat.bot, play.spare, rules, play.moves, spare, play.spare_rng)


def copy_knobs(knobs: Any, spare: int, mover: int, words: int) -> None:
    copy_words(knobs[spare], knobs[mover], words)


def list_spare_moves(play: Any, rules: Any) -> None:
    play.spare_moves.count = 0
    hooks.list_moves(play.spare, rules, play.spare_moves)


def same_moves(one: Moves, other: Moves) -> bool:
    agree = one.count == other.count
    for index in range(one.count):
        agree &= one.move[index] == other.move[index]
    return agree


# A build that is never refereed swaps these in, and so compiles none of the above.


def inspect_nothing(play: Any, rules: Any) -> None: ...


def decide_nothing(play: Any, rules: Any, knobs: Any) -> Any:
    return 0


NO_REFEREE: dict[Function, Function] = {inspect: inspect_nothing, decide: decide_nothing}
