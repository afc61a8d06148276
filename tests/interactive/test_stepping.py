"""Games stepped from Python, and by a person, are the games of a run."""

import io
import re

import numpy as np
import pytest
from support import near, player, rules_for, run
from toys import GUESS, guess_with

import sim
from sim.engine.narration import in_common, tell
from sim.games.pig import Move
from sim.kernel import move_of, offer
from sim.plugins.registry import installed_games


def by_seat(results, column):
    return results.seats.pivot(index="game", columns="seat", values=column).to_numpy()


def test_a_table_has_the_luck_of_that_game_of_a_run():
    stored = run(bots=["hold_at", "random"], seating="fixed", games=9, seed=4)
    table = sim.Table("pig", seed=4, number=8, bots=[None, "random"])
    while moves := table.moves():
        table.play("roll" if table.state.turn_total < 20 and Move.ROLL in moves else Move.HOLD)
    assert table.scores == by_seat(stored, "score")[8].tolist()
    assert table.wins == by_seat(stored, "win")[8].tolist()
    assert f"Won by seat {table.wins.index(1) + 1}" in str(table)


def test_a_table_shows_its_moves_and_refuses_others():
    table = sim.Table("pig", rules={"head_start": 7})
    assert repr(table.moves()) == "[holds on 0, rolls on 0]"
    assert str(table) == "Round 1. Seat 1 to move.\n  | Scores: 0, 7"
    assert table.hint() == Move.ROLL
    for move in (5, "fly"):
        with pytest.raises(sim.InputError, match="not a legal move"):
            table.play(move)
    table.play("Holds on 0")
    assert (table.state.to_move, table.wins) == (1, [0, 0])


def test_a_view_hides_what_a_redeal_changes():
    table = sim.Table("tulpenmania", players=2)
    own, rival = re.findall(r"holds (.*); has", str(table))
    assert re.findall(r"holds (.*); has", table.view()) == [own, "?"] != [own, rival]
    assert "coin: ?\n  | turns: 0" in sim.Table(GUESS).view()


def test_only_words_that_all_the_texts_share_are_shown():
    assert in_common(["holds a, b; 3k", "holds c; 3k", "holds a, d, e; 3k"]) == "holds ?; 3k"
    assert in_common(["holds; 3k", "holds a; 3k"]) == "holds?; 3k"


def typed(monkeypatch, capsys, lines, *game, **options):
    monkeypatch.setattr("sys.stdin", io.StringIO(lines))
    sim.play(*game, **options)
    return capsys.readouterr().out


def test_a_person_plays_a_game_to_its_end(monkeypatch, capsys):
    shown = typed(monkeypatch, capsys, "h\nwhat\n" + "1\n" * 99, "pig", seat=2, bots="hold_at")
    assert "hold_at in seat 1, you in seat 2" in shown
    assert "Hint: 2. rolls on 0" in shown
    assert "Seat 2 (you) holds on 0" in shown
    assert re.search(r"Won by seat 1.\n  \| Scores: 1\d\d, 0\n$", shown)


@pytest.mark.parametrize("game", installed_games().values(), ids=installed_games())
def test_a_person_can_take_a_seat_at_every_game(game, monkeypatch, capsys):
    shown = typed(monkeypatch, capsys, "h\n" + "1\n" * 4, game.name, seat=2)
    assert "Hint: " in shown
    assert "Seat 2 (you) " in shown
    assert game.redeal is None or game.tell_in_public


def test_a_person_sees_neither_hidden_things_nor_secret_moves(monkeypatch, capsys):
    shown = typed(monkeypatch, capsys, "1\nq\n", GUESS, players=2, bots="random")
    assert re.findall("coin: (.*)", shown) == ["?", "?"]
    assert "  Seat 2 (random) moves\n" in shown


def play_out(batch):
    while not batch.is_over.all():
        batch.play(batch.states.turn_total < 20)


@pytest.mark.parametrize("rival", [None, "random", "mcts:simulations=8"])
def test_a_batch_plays_the_games_of_a_run_and_then_the_next(rival):
    stored = run(bots=["hold_at", rival or "hold_at"], seating="fixed", games=100, seed=4)
    batch = sim.Batch("pig", 50, seed=4, bots=[None, rival])
    for games in (slice(50), slice(50, 100)):
        assert not batch.wins.any()
        play_out(batch)
        assert batch.numbers.tolist() == list(range(100))[games]
        assert np.array_equal(batch.scores, by_seat(stored, "score")[games])
        assert np.array_equal(batch.wins, by_seat(stored, "win")[games])
        assert (batch.moves() == -1).all()
        batch.restart()


def test_an_illegal_move_changes_no_game_of_a_batch():
    batch = sim.Batch("pig", 3)
    with pytest.raises(sim.InputError, match=r"7 is not a legal move in row 2, which has \[0, 1\]"):
        batch.play([1, 1, 7])
    with pytest.raises(sim.InputError, match="3 whole numbers"):
        batch.play([1, 1])
    assert not batch.states.turn_total.any()
    assert not batch.states.to_move.any()


def lengthening(state, rules, moves):
    for detail in range(2 + 5 * state.turns):
        offer(moves, move_of(0, detail))


def test_a_batch_lists_every_move_however_many_and_hides_what_is_hidden(monkeypatch):
    monkeypatch.setattr("sim.verification.checks.quick_check", lambda *_: None)
    batch = sim.Batch(guess_with(list_moves=lengthening), 400, players=2)
    for count in (2, 7, 12, 17):
        assert batch.moves().tolist() == [[move_of(0, n) for n in range(count)]] * 400
        seen = batch.views()
        assert near((seen.coin == batch.states.coin).mean(), 0.5, 400)
        assert np.array_equal(seen.right, batch.states.right)
        batch.play(0)
    assert batch.is_over.all()


def test_what_chance_did_is_told_after_the_move(monkeypatch, capsys):
    game = guess_with(tell_outcome=lambda state, rules, move: f"so far {[state.turns]}")
    shown = typed(monkeypatch, capsys, "1\nq\n", game, players=2, bots="random")
    assert "(you) heads (so far [1])\n  Seat 2 (random) moves (so far [2])\n" in shown
    assert "(so far [4])" in tell(game, rules_for(game, 1), [player(game, "random")], 1, 0)


def test_a_replay_tells_what_a_step_of_the_rules_did():
    def tell_count(before, after, rules):
        return f"{before.turns} became {after.turns} of {rules.turns}" * (after.turns % 2)

    game = guess_with(tell_steps={GUESS.play_move: tell_count})
    told = tell(game, rules_for(game, 1), [player(game, "random")], 1, 0)
    assert re.findall(r"\n    (.*)\n  Seat 1", told) == ["0 became 1 of 4", "2 became 3 of 4"]
