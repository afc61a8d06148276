import numpy as np
import pytest
from support import play, player, rules_for, same_rows
from toys import GUESS, guess_with, says

from sim import PlayError
from sim.engine.match import Match, Stopped
from sim.games import pig
from sim.kernel import bot, offer

builds = pytest.mark.parametrize("compiled", [False, True])


def test_a_game_is_the_same_wherever_its_chunk_begins():
    together = play(pig.GAME, ["random", "default"], 100)
    alone = play(pig.GAME, ["random", "default"], 1, first=57)
    assert alone.seats.tobytes() == together.seats[57].tobytes()
    assert alone.games["moves"][0] == together.games["moves"][57]


def test_tracing_changes_no_game():
    traced, untraced = (play(pig.GAME, ["random"] * 2, 100, traced=t) for t in (True, False))
    assert traced.seats.tobytes() == untraced.seats.tobytes()


def test_a_long_game_keeps_all_its_rounds():
    rows = play(pig.GAME, ["hold_at"] * 2, 3, rules={"target": 5000}, traced=True)
    assert rows.games["rounds"].min() > 400
    for game, rounds in enumerate(rows.games["rounds"]):
        own = rows.rounds[(rows.rounds["game"] == game) & (rows.rounds["seat"] == 1)]
        assert own["round"].tolist() == list(range(1, rounds + 1))


def test_a_game_that_ends_on_its_last_allowed_move_is_finished():
    for limit, finished in ((3, False), (4, True)):
        rows = play(GUESS, [says] * 2, rules={"max_moves": limit}, compiled=False)
        assert rows.games["finished"][0] == finished


class Count:
    asked: int


@bot()
def counter(state, rules, moves, knobs: Count, rng):
    knobs.asked += 1
    if knobs.asked != 1 + state.turns // rules.players:
        raise ValueError("this memory is not its own")
    return 0


@builds
@pytest.mark.parametrize("checked", [False, True])
def test_memory_is_a_seats_own_and_starts_afresh_each_game(compiled, checked):
    rules, players = rules_for(GUESS, 2), [player(GUESS, counter)]
    match = Match(GUESS, rules, players, compiled=compiled, checked=checked)
    assert match.play(1, 0, np.zeros((3, 2))).games["moves"].tolist() == [4, 4, 4]


@builds
def test_an_illegal_move_is_a_fault(compiled):
    with pytest.raises(PlayError, match=r"not legal\n.*game 5 of seed 1, between says, says"):
        play(GUESS, [player(GUESS, says, number=2)] * 2, first=5, compiled=compiled)


def test_a_misspelt_field_is_named_with_its_line():
    def setup(state, rules, luck):
        state.cion += 1

    with pytest.raises(PlayError, match=r'test_loop.py, line \d+: State has no field "cion"'):
        play(guess_with(setup=setup), [says] * 2)


def test_no_legal_move_is_a_fault():
    with pytest.raises(PlayError, match="no legal move"):
        play(guess_with(list_moves=lambda *_: None), [says] * 2, compiled=False)


def test_too_many_moves_are_a_fault_even_in_the_fast_build():
    def list_moves(state, rules, moves):
        for move in range(2000):
            offer(moves, move)

    with pytest.raises(PlayError, match="more than 1,024 legal moves"):
        play(guess_with(list_moves=list_moves), [says] * 2)


def test_no_bot_is_asked_for_a_forced_move():
    forced = guess_with(list_moves=lambda state, rules, moves: offer(moves, 1))
    assert play(forced, [player(GUESS, says, number=7)] * 2, compiled=False).games["finished"][0]


def test_all_builds_play_the_same_games():
    fast, *others = (
        play(pig.GAME, ["random", "default", "hold_at"], 5, traced=True, compiled=c, checked=k)
        for c in (True, False)
        for k in (False, True)
    )
    assert all(same_rows(fast, other) for other in others)


def test_a_stopped_match_gives_no_rows():
    match = Match(pig.GAME, rules_for(pig.GAME, 2), [player(pig.GAME, "random")])
    match.halt()
    with pytest.raises(Stopped):
        match.play(1, 0, np.zeros((10, 2)))
