"""The chances from a position, against exact ones."""

from dataclasses import replace

import pytest
from pig_solver import at_random, hold_at, win_rates
from support import near
from toys import GUESS

import sim
from sim.kernel import bot


def test_the_odds_of_a_position_that_is_set_up_are_the_exact_ones():
    table = sim.Table("pig", bots=[None, "random"])
    table.state.score[1] = 70
    odds = table.odds(games=20_000, bots=["hold_at", "random"])
    assert list(odds) == ["seat", "win", "low", "high"] and list(odds["seat"]) == [1, 2]
    truths = win_rates([hold_at(20), at_random], head_start=70)
    for row, truth in zip(odds.itertuples(), truths, strict=True):
        assert near(row.win, truth, 20_000)
        assert row.high - row.low == pytest.approx(
            3.92 * (truth * (1 - truth) / 20_000) ** 0.5, 0.05
        )
    assert table.odds(500).equals(table.odds(500, ["default", "random"]))


def test_asking_leaves_the_game_as_it_would_have_gone():
    def story(asks):
        table, positions = sim.Table("pig", bots=[None, "random"], rules={"target": 20}), []
        while not table.is_over:
            if asks:
                table.odds(2)
            table.play(table.hint())
            positions.append(str(table))
        assert table.odds().to_numpy()[:, 1:].tolist() == [[win] * 3 for win in table.wins]
        return positions

    assert story(asks=True) == story(asks=False)


def test_moves_already_made_count_towards_the_limit():
    table = sim.Table("pig", rules={"max_moves": 2, "target": 2})
    assert near(table.odds(2000, "hold_at")["win"][0], 5 / 6, 2000)  # It rolls, and then holds.
    table.play("hold")
    assert table.odds(2000, "hold_at")["win"].sum() == 0


@bot()
def heads(state, rules, moves, knobs, rng):
    return 0


def uncompilable_setup(state, rules, luck):
    state.coin = int(f"{state.coin}")


def test_a_seat_does_not_know_what_a_redeal_changes(install):
    """One guess of heads decides the game: right wins it, and wrong shares it."""
    install(game := replace(GUESS, name="slow guess", setup=uncompilable_setup), heads)
    table = sim.Table(game, players=2, rules={"turns": 1})
    for coin, truth in ((0, 1), (1, 0.5)):
        table.state.coin = coin
        assert table.odds(200, "heads")["win"][0] == truth
        assert near(2 * table.odds(400, "heads", seen_by=1)["win"][0] - 1, 0.5, 400)


def test_bad_questions_and_positions_are_refused():
    table = sim.Table("pig")
    for options in ({"games": 0}, {"seen_by": 3}, {"bots": ["random"] * 3}, {"bots": "nobody"}):
        with pytest.raises(sim.InputError):
            table.odds(**options)
    table.state.to_move = 40
    with pytest.raises(sim.InputError, match="to_move"):
        table.odds()
