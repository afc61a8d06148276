"""The quick ways of adding up, against pandas' plain ones."""

import numpy as np
import pandas as pd
import pytest

from sim.stats import distributions
from sim.stats.sums import FEW, by_copy, each_copy, sums


@pytest.mark.parametrize("seats", [["a"], ["a", "b"], ["b", "a", "b"], ["a", "a"]])
@pytest.mark.parametrize("odd_one", [None, "bot", "game"])
def test_games_that_are_all_alike_add_up_as_any_others(seats, odd_one):
    game = np.arange(7, 7 + 2 * FEW).repeat(len(seats))
    score = np.random.default_rng(1).integers(0, 9, len(game))
    rows = pd.DataFrame({"game": game, "bot": pd.Categorical(seats * 2 * FEW, ["a", "b"])})
    rows = rows.assign(score=score, some=np.where(score, score, np.nan))
    if odd_one:
        rows.loc[len(rows) - 1, odd_one] = {"bot": "a" if seats[-1] == "b" else "b", "game": 7}[
            odd_one
        ]
    with by_copy(True):
        tally = sums(rows, ["score", "some"], ["bot"])
    for summed, own in ((tally, rows), (each_copy(tally)[1], rows[rows["game"] // 2 % 3 == 1])):
        for name in ("score", "some"):
            for bot, of_bot in own.groupby("bot", observed=True):
                x, n = (of_bot.groupby("game")[name].agg(how) for how in ("sum", "count"))
                expected = [(n > 0).sum(), n.sum(), n @ n, x.sum(), x @ n, x @ x]
                assert summed.loc[name, bot].tolist()[:6] == expected


@pytest.mark.parametrize(
    "values", [[3, -2, 3], [True, False, True], [2.0, 0.5, 2.0], [1.0, np.nan], [9, 10**9], [-1.0]]
)
def test_values_of_any_kind_are_counted(values):
    counted = distributions.histogram(distributions.counts({"x": values}, ["x"]), "x")
    assert counted.to_dict() == pd.Series(values, dtype=float).value_counts().to_dict()
