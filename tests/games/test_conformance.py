"""What must hold of every game. A new game joins by existing.

The checked build's referee does the watching: after every move it asks the game's own `check`,
and it asks every bot twice, once after a redeal. `tests/engine/test_referee.py` shows it at work.

Switches are varied together, in a pairwise covering design: every choice of each switch meets every
choice of each other switch, and every size of table.
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from support import player, rules_for, same_rows

from sim.engine.match import Match
from sim.engine.narration import tell
from sim.learning.model import Method
from sim.learning.trainer import Trainer
from sim.learning.weights import Weights
from sim.plugins.registry import bots_of, find_game, installed_games
from sim.records.declarations import declared
from sim.verification import checks

GAMES, FEWEST_GAMES = 200, 20
KNOBS = {"mcts": {"simulations": 2, "horizon": 3}}


def counts(game):
    return range(game.players[0], game.players[1] + 1)


def switches(game):
    """Give the choices of each switch as they are declared, with the usual one first."""
    choices = {}
    for name, rule in declared(game.rules).items():
        if rule.kind is bool:
            choices[name] = [rule.default, not rule.default]
        elif rule.choices:
            choices[name] = sorted(rule.choices, key=lambda c: rule.choices[c] != rule.default)
    return choices


def readings(game):
    """Give each choice of each switch but the usual one."""
    return [(name, choice) for name, (_, *others) in switches(game).items() for choice in others]


def pairs_in(settings):
    return {(one, other) for one, other in permutations(settings, 2) if one[0] != other[0]}


def covering(factors, given):
    """Add rows to those `given`, greedily, until every two settings have been in a row together."""
    settings = {name: [(name, value) for value in values] for name, values in factors.items()}
    every = [setting for each in settings.values() for setting in each]
    missing = pairs_in(every).difference(*(pairs_in(row.items()) for row in given))
    uses = Counter()
    for pair in combinations(every, 2):
        if pair in missing:
            row = dict(pair)
            for name in [name for name in factors if name not in row]:
                gains = {s: sum((s, o) in missing for o in row.items()) for s in settings[name]}
                row[name] = max(gains, key=lambda setting: (gains[setting], -uses[setting]))[1]
            missing -= pairs_in(row.items())
            uses.update(row.items())
            yield row


@cache
def variations(game):
    """Give sizes of table with their unusual rules. The usual rules are played apart from these."""
    usual = {name: choices[0] for name, choices in switches(game).items()}
    factors = {"players": counts(game), **switches(game)}
    rows = covering(factors, [{"players": players, **usual} for players in counts(game)])
    return [(row["players"], {n: row[n] for n in usual if row[n] != usual[n]}) for row in rows]


def fewest_uses(game, tables):
    return min(sum(reading in rules.items() for _, rules in tables) for reading in readings(game))


def case(game, *values):
    name = "-".join(map(str, [game.name, *values]))
    return pytest.param(game, *values, id=name, marks=pytest.mark.xdist_group(game.name))


def tables_of(game):
    return [*((players, {}) for players in counts(game)), *variations(game)]


ALL = installed_games().values()
each_game = pytest.mark.parametrize("game", [case(game) for game in ALL])
each_table = pytest.mark.parametrize(
    ("game", "players", "rules"), [case(game, *table) for game in ALL for table in tables_of(game)]
)


def ready_bots(game):
    return [name for name in bots_of(game) if name != "learned"]


@cache
def build_of(game, **build):
    """A new match hashes all of a game's code to find its build, so the tests vary one match."""
    bots = [player(game, name, **KNOBS.get(name, {})) for name in ready_bots(game)]
    return Match(game, rules_for(game, game.default_players), bots, **build)


def match_of(game, players, rules, **build):
    match = build_of(game, **build)
    return match.varied(rules_for(game, players, rules), match.players)


def mixed_seating(game, players, games):
    """The search takes many times as long as any other bot, so it gets a third as many seats."""
    odds = np.array([1 if name == "mcts" else 3 for name in ready_bots(game)])
    return np.random.default_rng(1).choice(len(odds), (games, players), p=odds / odds.sum())


@each_game
def test_the_tables_hold_every_two_choices_together_and_each_at_every_size(game):
    choices = switches(game)
    usual = {name: each[0] for name, each in choices.items()}
    rows = [{"players": players, **usual, **rules} for players, rules in tables_of(game)]
    factors = {"players": counts(game), **choices}
    for one, other in combinations(factors, 2):
        met = {(row[one], row[other]) for row in rows}
        assert len(met) == len(factors[one]) * len(factors[other])


@each_game
def test_each_reading_can_be_chosen_alone_and_verify_tries_them_all(game):
    assert list(checks.readings(find_game(game.name))) == [dict([r]) for r in readings(game)]
    for number, (name, choice) in enumerate(readings(game)):
        players = counts(game)[number % len(counts(game))]
        match = match_of(game, players, {name: choice}, checked=True)
        assert match.play(1, 0, mixed_seating(game, players, 5)).games["moves"].all()


@each_table
def test_every_bot_plays_by_the_rules(game, players, rules, request):
    """The usual rules get `GAMES` at each size of table, and each reading as many in all."""
    match, games = match_of(game, players, rules, checked=True), GAMES
    if rules and not request.config.getoption("--thorough"):
        games = max(math.ceil(GAMES / fewest_uses(game, variations(game))), FEWEST_GAMES)
    counts = [games // (4 * players if bot.rollout else 4) + 1 for bot in match.players]
    alone = [np.full((count, players), bot) for bot, count in enumerate(counts)]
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


def is_among_first_two(game, players, rules):
    """Tell whether a variation is one of the first two that have any one of its readings."""
    earlier = variations(game)[: variations(game).index((players, rules))]
    return any(sum(r in other.items() for _, other in earlier) < 2 for r in rules.items())


@each_table
def test_compiled_and_uncompiled_games_agree(game, players, rules, request):
    """Python is slow, so it plays each reading in only two of its variations."""
    if rules and not is_among_first_two(game, players, rules):
        request.getfixturevalue("thorough")
    seating = mixed_seating(game, players, 1 if rules else 3)
    if rules or players != game.default_players or not request.config.getoption("--thorough"):
        seating[seating == ready_bots(game).index("mcts")] = 0  # It is very slow uncompiled.
    assert builds_agree(game, rules, seating)


@each_game
def test_a_search_opens_alike_compiled_and_uncompiled(game):
    seating = np.zeros((1, game.default_players), int)
    seating[0, -1] = ready_bots(game).index("mcts")
    assert builds_agree(game, {"max_moves": 120}, seating)


def builds_agree(game, rules, seating):
    builds = {"checked": True}, {"compiled": False}
    matches = (match_of(game, seating.shape[1], rules, **build) for build in builds)
    return same_rows(*(match.play(2, 7, seating, traced=True) for match in matches))


@each_game
def test_the_fast_build_plays_as_the_checked_one_does(game):
    bots = [player(game, name) for name, bot in bots_of(game).items() if bot.game]
    fast = Match(game, rules_for(game, game.default_players), bots)
    for players in counts(game):
        seating = np.random.default_rng(1).integers(len(bots), size=(GAMES // 2, players))
        rules = rules_for(game, players)
        matches = (build.varied(rules, bots) for build in (fast, build_of(game, checked=True)))
        assert same_rows(*(match.play(3, 0, seating, traced=True) for match in matches))


@each_game
def test_every_bot_copes_with_each_kind_of_move_forbidden(game):
    players, match = game.default_players, match_of(game, game.default_players, {}, checked=True)
    for kind in game.kinds:
        banned = match.varied(match.rules, [p._replace(never=(kind,)) for p in match.players])
        assert banned.play(1, 0, mixed_seating(game, players, 10)).games["moves"].all()


@each_game
def test_the_learner_plays_by_the_rules_and_does_not_peek(game):
    learner, rules = player(game, "learned"), rules_for(game, game.default_players)
    trainer = Trainer(Match(game, rules, [learner], checked=True), learner)
    copy = trainer.trained(trainer.fresh(Method.VALUE, 1), 1, 10**8, 0, 1).having(trust=0.4)
    seated = [trainer.player(Weights((copy,))), learner.base]
    match, alone = trainer.match.varied(rules, seated), np.zeros((6, game.default_players), int)
    assert not same_rows(match.play(1, 0, alone), match.play(1, 0, alone + 1))


@each_game
def test_default_is_far_better_than_random(game):
    match, names = match_of(game, game.default_players, {}, checked=True), ready_bots(game)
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
    expansion = {
        "isle-of-skye": {"adjacency_scrolls": "on"},
        "mombasa": {"cooked_books": True, "bookkeeper_majority": True},
    }.get(game.name)
    own = [name for name, bot in bots_of(game).items() if bot.game]
    seated = [player(game, own[seat % len(own)]) for seat in range(game.default_players)]
    told = tell(game, rules_for(game, len(seated), expansion), seated, seed=1, number=0)
    path = Path(__file__).parent / game.name.replace("-", "_") / "playthrough.txt"
    if request.config.getoption("--retell"):
        path.write_text(told, encoding="utf-8")
    assert told == path.read_text(encoding="utf-8")


@each_game
def test_a_reader_finds_the_course_of_play_in_one_file(game):
    homes = {own.__module__ for own in (game.setup, game.list_moves, game.play_move, game.score)}
    package = f"sim.games.{game.name.replace('-', '_')}"
    assert homes in ({package}, {f"{package}.turns"})
