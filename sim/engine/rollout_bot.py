"""The bot that plays a search's imagined games: its memories, its luck and its opinion."""

from typing import Any

from sim.engine.bridge import Notes
from sim.jit import hooks
from sim.kernel.chance import Rng, below, following, next_bits
from sim.kernel.moves import Moves, is_offered
from sim.records.operations import copy_words
from sim.records.slots import MOST_SEATS, slot_of

# After each seat's, two more `memories` of the rollout bot: a blank, and one that follows the game.
BLANK, INSTINCT = MOST_SEATS, MOST_SEATS + 1
COPY, OUTLOOK = (slot_of(Notes).places[name][0] for name in ("copy", "outlook"))


def ask(state: Any, rules: Any, moves: Moves, knobs: Any, memory: int, rng: Rng) -> int:
    """Ask the rollout bot for a move, and take a random one if its answer is not on offer."""
    if knobs.is_learned:
        next_bits(rng)  # It only reads the stream, so asked again it would never vary.
    if not knobs.is_random:
        move: int = hooks.call_bot(
            knobs.rollout_bot, state, rules, moves, knobs.memories[memory], rng
        )
        if is_offered(moves, move):
            return move
    return moves.move[below(rng, moves.count)]


def recall(knobs: Any, seat: int, memory: int) -> None:
    """Give a seat's rollout bot its knobs and a memory."""
    copy_words(knobs.memories[seat], knobs.memories[memory], knobs.rollout_words)


def renew_luck(workspace: Any, players: int, key: Any) -> Any:
    """Start a round's streams, so that a move that takes one more draw shifts no later dice.

    Give the key for the next round's.
    """
    key = restart(workspace.luck.table, key)
    for seat in range(players):
        key = restart(workspace.luck.seat[seat], key)
        key = restart(workspace.bot_rngs[seat], key)
    return key


def restart(rng: Rng, key: Any) -> Any:
    rng.counter = rng.ready = key = following(key)
    return key


# A learned bot's notes are the first words of its memory. The Python build swaps these two.


def outlook_in(memory: Any) -> Any:
    return memory[OUTLOOK]


def reset_notes(memory: Any, copy: int) -> None:
    """Say which trained copy is to play, and make it forget its outlook."""
    memory[COPY], memory[OUTLOOK] = copy, 0
