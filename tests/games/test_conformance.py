"""What must hold of every game. A new game joins by existing.

The checked build's referee does the watching: after every move it asks the game's own `check`,
and it asks every bot twice, once after a redeal. `tests/kernel/test_referee.py` shows it at work.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support import player, rules_for, same_rows

from sim.engine.match import Match
from sim.engine.narration import tell
from sim.plugins.registry import bots_of, find_game, installed_games
from sim.verification import checks

GAMES = 200
KNOBS = {"mcts": {"simulations": 2, "horizon": 3}}
PLAYTHROUGHS = Path(__file__).parent / "playthroughs"


@cache
def readings(game):
    """The usual rules, then each other choice of each switch."""
    return [{}, *checks.readings(find_game(game.name))]


def case(game, *values):
    name = "-".join(map(str, [game.name, *values]))
    return pytest.param(game, *values, id=name, marks=pytest.mark.xdist_group(game.name))


def counts(game):
    return range(game.players[0], game.players[1] + 1)


def is_picked(game, players, rules):
    """The usual rules get the full test at every size of table, and each other reading at one."""
    sizes = counts(game)
    return not rules or players == sizes[readings(game).index(rules) % len(sizes)]


ALL = installed_games().values()
each_game = pytest.mark.parametrize("game", [case(game) for game in ALL])
each_table = pytest.mark.parametrize(
    ("game", "players", "rules"),
    [case(game, n, rules) for game in ALL for n in counts(game) for rules in readings(game)],
)


def match_of(game, players, rules, **build):
    bots = [player(game, name, **KNOBS.get(name, {})) for name in bots_of(game)]
    return Match(game, rules_for(game, players, rules), bots, **build)


def mixed_seating(game, players, games):
    return np.random.default_rng(1).integers(len(bots_of(game)), size=(games, players))


@each_table
def test_every_bot_plays_by_the_rules(game, players, rules, request):
    is_brief = not is_picked(game, players, rules) and not request.config.getoption("--thorough")
    match, games = match_of(game, players, rules, checked=True), GAMES // 10 if is_brief else GAMES
    alone = [np.full((games // 4, players), bot) for bot in range(len(match.players))]
    rows = match.play(1, 0, np.vstack([mixed_seating(game, players, games), *alone]), traced=True)

    finished, wins = rows.games["finished"] == 1, rows.seats["win"]
    assert finished.any()
    assert (rows.games["moves"][~finished] == match.rules[0].max_moves).all()
    assert not wins[~finished].any()
    assert (rows.seats["rank"][wins > 0] == 1).all()
    if game.cooperative:
        assert (wins == wins[:, :1]).all()
    else:
        assert wins[finished].sum(axis=1) == pytest.approx(1)

    assert (rows.items["taken"] <= rows.items["offered"]).all()
    last = rows.rounds[rows.rounds["round"] == rows.games["rounds"][rows.rounds["game"]]]
    assert np.array_equal(last["score"], rows.seats["score"].ravel())
    assert len(rows.rounds) == rows.games["rounds"].sum() * players


@each_table
def test_compiled_and_uncompiled_games_agree(game, players, rules, request):
    if not is_picked(game, players, rules):
        request.getfixturevalue("thorough")
    seating = mixed_seating(game, players, 1 if rules else 3)
    if rules or players != game.default_players:  # The search is slow uncompiled.
        seating[seating == list(bots_of(game)).index("mcts")] = 0
    compiled = match_of(game, players, rules, checked=True).play(2, 7, seating, traced=True)
    plain = match_of(game, players, rules, compiled=False).play(2, 7, seating, traced=True)
    assert same_rows(compiled, plain)


@each_game
def test_the_fast_build_plays_as_the_checked_one_does(game):
    bots = [player(game, name) for name, bot in bots_of(game).items() if bot.game]
    for players in counts(game):
        seating = np.random.default_rng(1).integers(len(bots), size=(GAMES // 2, players))
        builds = (Match(game, rules_for(game, players), bots, checked=own) for own in (False, True))
        assert same_rows(*(match.play(3, 0, seating, traced=True) for match in builds))


@each_game
def test_every_bot_copes_with_each_kind_of_move_forbidden(game):
    players, match = game.default_players, match_of(game, game.default_players, {}, checked=True)
    for kind in game.kinds:
        banned = match.varied(match.rules, [p._replace(never=(kind,)) for p in match.players])
        assert banned.play(1, 0, mixed_seating(game, players, 10)).games["moves"].all()


@each_game
def test_default_is_far_better_than_random(game):
    match, names = match_of(game, game.default_players, {}, checked=True), list(bots_of(game))
    seating = np.full((GAMES, game.default_players), names.index("random"))
    usual = match.play(1, 0, seating).seats["win"][:, 0].mean()
    seating[:, : None if game.cooperative else 1] = names.index("default")
    assert match.play(1, 0, seating).seats["win"][:, 0].mean() > usual + 0.25


@each_game
def test_a_game_cut_short_is_unfinished_and_won_by_nobody(game):
    match = match_of(game, game.default_players, {"max_moves": 3}, checked=True)
    rows = match.play(1, 0, mixed_seating(game, game.default_players, 20))
    assert (rows.games["moves"] == 3).all()
    assert not rows.games["finished"].any()
    assert not rows.seats["win"].any()


@each_game
def test_the_game_has_a_default_bot_and_says_what_it_conserves(game):
    assert bots_of(game)["default"].game
    assert game.check is not None
    assert all(bot.about for bot in bots_of(game).values())


@each_game
def test_the_playthrough_is_as_it_was_told(game, request):
    """A change of rule or bot shows as a diff. Read it, then keep it with `pytest --retell`."""
    own = [name for name, bot in bots_of(game).items() if bot.game]
    seated = [player(game, own[seat % len(own)]) for seat in range(game.default_players)]
    told = tell(game, rules_for(game, len(seated)), seated, seed=1, number=0)
    path = PLAYTHROUGHS / f"{game.name}.txt"
    if request.config.getoption("--retell"):
        path.write_text(told, encoding="utf-8")
    assert told == path.read_text(encoding="utf-8")


@each_game
def test_a_reader_finds_the_course_of_play_in_one_file(game):
    homes = {own.__module__ for own in (game.setup, game.list_moves, game.play_move, game.score)}
    package = f"sim.games.{game.name.replace('-', '_')}"
    assert homes in ({package}, {f"{package}.turns"})
