"""A report leads with what was asked, or with what changed most, and is brief about it."""

import re
from pathlib import Path

import masks
import pytest
from support import playtest, run, words

import sim
from sim.config.request import request_of
from sim.reporting.caveats import cautions_on
from sim.reporting.document import document_of

pytestmark = pytest.mark.xdist_group("masks")
IDLE = "a_rule_with_a_very_long_name_that_changes_nothing"


@pytest.fixture(autouse=True)
def with_masks(install, monkeypatch):
    monkeypatch.setattr("sim.execution.worker.is_brief", lambda *_: False)
    install(masks.MASKS, masks.default)


def played(**options):
    return run("masks", **{"games": 1000, **options})


def first_answer(results):
    return " ".join(repr(results).split("\n\n")[1].split())


def test_what_is_asked_comes_first_with_its_picture_and_a_yes_or_no_is_a_percentage():
    results = played(sweep={"wolf_wins": [0.2, 0.8], "wool": [10, 90]}, ask="Wolf won")
    rates = results.games.groupby("condition")["wolf_won"].mean()
    assert first_answer(results).startswith("The wolf wins: how does that change?")
    assert f"highest at {rates.max():.1%}" in first_answer(results)
    page = results.report().read_text("utf-8")
    card = page[page.index('class="pictured"') :].partition("</figure>")[0]
    assert card.count("<h2>") == 1 and 'alt="The wolf wins"' in card and "to trust it" in card
    assert "--ask wolf_won" in page


def test_asking_changes_neither_the_games_nor_the_folder_and_is_stored(undrawn):
    plain = played(sweep={"wool": [10, 20]})
    Path("masks.toml").write_text('game = "masks"\nask = "silver bell"\n[sweep]\nwool = [10, 20]')
    done = playtest("run", "masks.toml", "--games", 1000)
    assert "already stored" in done.stderr
    assert sim.load(plain.out).summary() == plain.summary()
    assert first_answer(sim.load(plain.out)).startswith("Times a player takes Silver Bell")
    assert (
        "Wool gathered: how" in playtest("run", "masks.toml", "--games", 9, "--ask", "wool").stdout
    )


@pytest.mark.parametrize(
    ("ask", "message"),
    [("wolf_wun", 'Did you mean "wolf_won"'), ("bubble", "Choose from"), (["wool"], "one name")],
)
def test_what_cannot_be_asked_is_refused_before_anything_is_played(ask, message):
    with pytest.raises(sim.InputError, match=message):
        played(ask=ask)
    assert not Path("results").exists()


def test_what_these_games_cannot_answer_is_said():
    assert 'nothing to say of "bots"' in words(played(games=20, ask="bots"))
    assert 'nothing to say of "margin"' in words(played(games=20, ask="margin", trace=0))


@pytest.mark.parametrize(
    ("sweep", "opening"),
    [
        ({"wool": [10, 20], "wolf_wins": [0.25, 0.26]}, "Wool gathered"),
        ({"wool": [10, 11], "wolf_wins": [0.25, 0.45]}, "The wolf wins"),
        ({IDLE: [0, 1]}, "What changes most against the baseline"),
    ],
)
def test_unasked_it_leads_with_what_changed_most(sweep, opening):
    assert first_answer(played(rules={"no_wolf": 1}, sweep=sweep)).startswith(opening)


def test_a_cell_within_its_noise_gets_no_colour():
    results = played(sweep={"wolf_wins": [0.5, 0.9], "wool": [10, 11, 12]})
    (image,) = document_of(results._comparison).picture.axes[0].images
    assert image.get_array().mask.tolist() == [[True] * 3, [False] * 3]


def test_many_named_settings_make_a_sorted_figure_and_short_answers():
    wool = {"e": 50, "a": 10, "f": 60, "c": 30, "b": 20, "d": 40}
    variants = {name: {"rules": {"wool": amount}} for name, amount in wool.items()}
    document = document_of(played(games=200, variants=variants, ask="wool")._comparison)
    assert [tick.get_text() for tick in document.picture.axes[0].get_yticklabels()] == [*"fedcba"]
    for answer in document.answers:
        text = " ".join([answer.headline, *answer.details])
        assert len(re.findall(r"\.( |$)", text)) <= 2 and text.count('"') <= 8


def test_seats_with_no_verdict_get_no_answer_and_no_figure():
    results = played(games=200, bots=["default", "random"], sweep={"wool": [10, 20]})
    assert "seat" not in words(results).lower().replace("one bot in every seat", "")
    sections = document_of(results._comparison).sections
    seats = [section for section in sections if section.title.startswith("Seats")]
    assert seats and all(section.folded and not section.charts for section in seats)


def test_the_terminal_gives_every_swept_value_whole():
    said = repr(played(games=5, sweep={IDLE: [123_456, 654_321], "wool": [111, 222]}))
    assert re.search(rf"{IDLE} +wool", said) and re.search(r"\n3 +654321 +222 ", said)


def test_how_far_the_bots_can_be_trusted_stands_in_the_first_answer():
    assert "Only random play" in first_answer(played(games=20, bots="random"))
    assert "may misplay changed rules" in first_answer(played(games=20, rules={"wool": 3}))
    weak = run(bots=["hold_at:total=2", "hold_at:total=20"], seating="mixes", games=400)
    assert "hold_at:total=20 clearly beats hold_at:total=2," in first_answer(weak)


@pytest.mark.parametrize(
    ("game", "expansion", "stand_in"),
    [
        ("isle-of-skye", {"adjacency_scrolls": "on"}, "new_tiles"),
        ("mombasa", {"cooked_books": True}, "cooked,"),
    ],
)
def test_only_a_stand_in_that_is_in_play_gets_a_caution(game, expansion, stand_in):
    base, expanded = (request_of(game, {"rules": rules}).manifest for rules in ({}, expansion))
    assert stand_in not in " ".join(cautions_on([base]))
    assert stand_in in " ".join(cautions_on([base, expanded]))
    assert bool(cautions_on([base])) == (game == "mombasa")
