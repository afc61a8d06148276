"""The conformance test is only as good as its referee, so each kind of cheat must be caught."""

import pytest
import toys
from support import play
from toys import GUESS, guess_with, peeker, says

from sim import PlayError
from sim.games import tulpenmania
from sim.kernel import bot, offer


@bot()
def meddler(state, rules, moves, knobs, rng):
    state.right[state.to_move] += 1
    return 0


@bot()
def forger(state, rules, moves, knobs, rng):
    moves.move[0] = 9
    return 9


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("cheat", "complaint"),
    [(peeker, "cannot see"), (meddler, "changed the state"), (forger, "changed the list")],
)
def test_a_cheating_bot_is_caught(cheat, complaint, compiled, monkeypatch):
    if compiled:  # Or the uncompiled replay could do the catching.
        monkeypatch.setattr("sim.engine.match.Match.fault", lambda _, e, *__: PlayError(str(e)))
    with pytest.raises(PlayError, match=complaint):
        play(GUESS, [cheat] * 2, 20, compiled=compiled, checked=True)


def check(state, rules):
    if state.turns == 3:
        raise AssertionError("too many turns")


def leaky_moves(state, rules, moves):
    offer(moves, 0)
    offer(moves, 1 + 256 * state.coin)


def restless_moves(state, rules, moves):
    state.coin = 1 - state.coin
    toys.list_moves(state, rules, moves)


def lost_turn(state, rules, move, luck):
    state.to_move = rules.players


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        ({"check": check}, r"test_referee.py, line \d+: too many turns"),
        ({"list_moves": leaky_moves}, "a redeal changed the legal moves"),
        ({"list_moves": restless_moves}, "list_moves changed the state"),
        ({"play_move": lost_turn}, "leaves to_move at 2"),
    ],
)
def test_a_faulty_game_is_caught(parts, complaint):
    with pytest.raises(PlayError, match=complaint):
        play(guess_with(**parts), [says] * 2, 20, compiled=False, checked=True)


def test_a_look_at_a_rivals_hand_is_caught_in_tulpenmania():
    @bot()
    def nosy(state, rules, moves, knobs, rng):
        return moves.move[min(state.players[1 - state.to_move].hand[0], 1)]

    with pytest.raises(PlayError, match="cannot see"):
        play(tulpenmania.GAME, [nosy] * 2, 3, compiled=False, checked=True)
