from dataclasses import replace

import pytest
from support import run

import sim
from sim.games import pig
from sim.kernel import Breakdown

FIGURES = [
    Breakdown("Wins by length", "rounds", "win", "Half, always."),
    Breakdown("Score by bot", "bot", "score"),
    Breakdown("Endings", "ending"),
    Breakdown("Who finishes", "finished"),
    Breakdown("Lengths", "rounds"),
    Breakdown("Moves by score", "score", "moves"),
]


def test_a_games_own_figures_match_its_rows_and_reach_the_page(install):
    install(replace(pig.GAME, figures=FIGURES))
    results = run(games=2000, trace=300, rules={"max_moves": 120})
    rows = results.seats.merge(results.games)
    company = rows.groupby("game")["bot"].transform(lambda bots: "+".join(sorted(set(bots))))
    alone, mixed = rows[company == "default"], rows[company == "default+hold_at"]
    wins, scores, endings, finishes, lengths, _ = results._comparison.first.breakdowns

    expected = alone.groupby("rounds")["win"].mean().to_dict()
    assert wins.tables["all default"]["mean"].to_dict() == pytest.approx(expected)
    expected = mixed.groupby("bot", observed=True)["score"].mean().to_dict()
    assert scores.tables["mixed tables"]["mean"].to_dict() == pytest.approx(expected)
    share = pytest.approx(1 - alone["finished"].mean())
    assert endings.tables["all default"]["mean"]["unfinished"] == share
    assert finishes.tables["all default"]["mean"]["no"] == share
    expected = (mixed["rounds"].value_counts() / 2).to_dict()
    assert lengths.tables["mixed tables"]["count"].to_dict() == expected

    page = results.report().read_text("utf-8")
    assert all(f'alt="{figure.title}"' in page for figure in FIGURES)
    assert "Half, always." in page


def test_a_figure_of_no_column_is_refused(install):
    install(replace(pig.GAME, figures=[Breakdown("Wins", "ronuds", "win")]))
    with pytest.raises(sim.InputError, match=r'no column "ronuds" for the figure "Wins". Did you'):
        run(games=1)
