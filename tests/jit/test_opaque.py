"""One build of the engine serves every user's game, and an edit compiles only what it changed."""

from typing import Annotated

import pytest
import toys
from support import play, player, rules_for, same_rows
from toys import GUESS, guess_with, says

from sim.engine.match import Match
from sim.jit import build, opaque
from sim.kernel import BaseRules, column, printed

pytestmark = pytest.mark.xdist_group("builds")
SEARCH = [says, "mcts"]


class Notes:
    first: int
    second: int


class Longer(toys.State):
    more: Annotated[list[int], 100]


class Vast(toys.State):
    more: Annotated[list[int], opaque.LEAST_ROOM]


class NotesFirst(toys.State, Notes):
    """Python puts the fields of the last base class first."""


class OtherRules(BaseRules):
    prize: int = printed(3, "Unused", 1, 9)
    turns: int = printed(6, "Guesses in a game", 1, 100)


class Columns:
    turns: int = column("Guesses made")
    right: int = column("Guesses that were right")


def measure_seat(state, rules, seat, row: Columns):
    row.turns, row.right = state.turns, state.right[seat]


def counting_setup(state, rules, luck):
    """It would count on from the last game, if the end of the state were not cleared."""
    state.more[-1] += 1
    state.right[0] = state.more[-1]


def doubled_score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = 2 * state.right[seat]


@pytest.fixture
def asked(monkeypatch):
    """The keys that are sought in the cache, once GUESS is ready in this process."""
    play(GUESS, SEARCH)
    keys, cached = [], build.cached
    monkeypatch.setattr(build, "cached", lambda key, *rest: keys.append(key) or cached(key, *rest))
    return keys


def engine_keys(keys):
    return {key for key in keys if key not in build.addresses}


def test_an_edit_compiles_one_function_and_the_referee_nothing(asked):
    edited = guess_with(score=doubled_score)
    plain, doubled = (play(game, [says, says], 20) for game in (GUESS, edited))
    assert (doubled.seats["score"] == 2 * plain.seats["score"]).all()
    assert len(set(asked) - engine_keys(asked)) == 1
    asked.clear()
    assert same_rows(play(edited, [says, says], 20, checked=True), doubled)
    assert asked == []


def test_other_fields_rules_and_columns_need_no_other_engine(asked, monkeypatch):
    monkeypatch.setattr(build, "compile_anew", None)
    parts = {"measure_seat": measure_seat, "setup": counting_setup}
    game = guess_with(state=Longer, rules=OtherRules, **parts)
    rows = play(game, SEARCH, 3, traced=True)
    assert (rows.seat_columns["turns"] == 6).all()
    assert (rows.seat_columns["right"] == rows.seats["score"]).all()
    assert same_rows(rows, play(game, SEARCH, 3, traced=True, compiled=False))


@pytest.mark.parametrize(
    "game", [guess_with(state=Vast, setup=counting_setup), guess_with(state=NotesFirst)]
)
def test_a_state_that_the_usual_engine_cannot_hold_plays_as_in_python(game):
    assert same_rows(*(play(game, [says, says], 5, compiled=build) for build in (True, False)))


def test_a_long_run_compiles_its_rules_in_and_other_rules_are_not_affected(monkeypatch):
    monkeypatch.setattr("sim.engine.match.LONG_PLAY", -1)
    match, seating = Match(GUESS, rules_for(GUESS, 2), [player(GUESS, says)]), [[0, 0]] * 5
    for turns in (3, 7):
        match = match.varied(rules_for(GUESS, 2, {"turns": turns}), match.players)
        rows = match.play(1, 0, seating)
        assert match.own_loop not in (None, match.builds.loop)
        assert (rows.games["moves"] == turns).all()
        assert same_rows(rows, play(GUESS, [says] * 2, 5, rules={"turns": turns}, compiled=False))
