"""Bots head to head, and their ranking."""

import numpy as np
import pytest
from pig_solver import at_random, hold_at, win_rates
from support import near, run, words
from toys import THROWS, says

from sim.analysis.bots import unbeaten_mix


def test_head_to_head_and_every_seating_match_the_solver():
    policies = {"a": hold_at(20), "b": hold_at(8), "c": at_random}
    results = run(bots=["a=hold_at", "b=hold_at:total=8", "c=random"], games=60_000)
    seatings = results.win_rates(by=["seating", "seat"]).query("seat == 1").set_index("seating")
    assert len(seatings) == 6
    for row in results.head_to_head().itertuples():
        first = win_rates([policies[row.bot], policies[row.rival]])[0]
        second = win_rates([policies[row.rival], policies[row.bot]])[1]
        assert near(seatings["win"][f"{row.bot} | {row.rival}"], first, 10_000)
        assert near(row.ahead, (first + second) / 2, 20_000)
        assert row.beats == (row.bot < row.rival)
    assert results.ranking()[["bot", "tier", "mix"]].to_numpy().tolist() == [
        ["a", 1, 1],
        ["b", 2, 0],
        ["c", 3, 0],
    ]


def test_at_a_larger_table_every_two_seats_are_a_meeting():
    results = run(bots=["a=hold_at", "b=random"], players=4, seating="mixes", games=500)
    pairs = results.seats.merge(results.seats, on="game").query("bot_x == 'a' and bot_y == 'b'")
    expected = (0.5 + np.sign(pairs["rank_y"] - pairs["rank_x"]) / 2).mean()
    assert results.head_to_head()["ahead"].tolist() == pytest.approx([expected, 1 - expected])


def test_a_cycle_has_no_best_bot_and_copies_of_one_bot_tilt_nothing(install):
    install(THROWS, says)
    throws = {"rock": 0, "paper": 1, "scissors": 2, "stone": 0, "pebble": 0, "quitter": 3}
    results = run(
        "throws",
        bots=[f"{name}=says:number={n}" for name, n in throws.items()],
        games=3000,
        report=True,
    )
    ranking = results.ranking().set_index("bot")
    assert results.win_rates(by="bot").set_index("bot")["win"].idxmax() == "paper"
    assert ranking["tier"].to_dict() == dict.fromkeys(throws, 1) | {"quitter": 2}
    assert ranking["rating"].tolist() == pytest.approx([0.5] * 5 + [0])
    assert ranking["mix"][["paper", "scissors"]].tolist() == pytest.approx([1 / 3, 1 / 3])
    assert "No bot is best: paper beats rock beats scissors beats paper." in words(results)


def test_the_mix_of_an_uneven_cycle_is_the_textbooks():
    """Each gets the share of the edge between the other two."""
    edge = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert unbeaten_mix(edge) == pytest.approx([3 / 6, 2 / 6, 1 / 6])
