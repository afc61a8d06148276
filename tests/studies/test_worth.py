"""Planted cards and factions are found, at prices that follow from the rules of `stalls`."""

import json
import math
import shlex
from pathlib import Path

import numpy as np
import pytest
from support import playtest

import sim
from benchmarks.solved import stalls
from sim.config.factions import line_ups
from sim.kernel import bot
from sim.studies.worth import trials

pytestmark = pytest.mark.xdist_group("stalls")

PAIR = {"cards.Lock.pair": 1, "cards.Key.pair": 2, "pair_points": 8}
PAIR |= {"cards.Lock.points": 2, "cards.Key.points": 1}  # Each alone loses a point.
PLANTED = {"cards.Duck.cost": 0, "cards.Fig.cost": 7}
POINTS = {"Apple": 2, "Bread": 3, "Cheese": 4, "Duck": 5, "Eel": 6, "Fig": 4, "Lock": 4, "Key": 3}


@pytest.fixture(autouse=True)
def with_the_stalls(install):
    install(stalls.GAME, stalls.thrifty)


def worth(**options):
    usual = {"bots": "thrifty", "games": 3000, "progress": False, "report": False}
    return sim.worth("stalls", **usual | options)


def verdicts(found):
    return dict(zip(found.items["item"], found.items["verdict"], strict=True))


def test_a_cheap_card_and_a_dear_one_are_found_priced_and_mended():
    found = worth(rules=PLANTED, price="cards.cost", report=True)
    assert verdicts(found) == dict.fromkeys(POINTS, "fine") | {"Duck": "strong", "Fig": "dead"}
    items = found.items.set_index("item")
    assert list(items) == ["worth", "low", "high", "taken", "verdict", "price"]
    assert all(abs(items["price"][name] - points) <= 1 for name, points in POINTS.items())
    # It takes the Duck whenever it is one of the two cards shown, in each of eight turns.
    assert items["taken"]["Duck"] == pytest.approx(8 * (1 - (7 / 8) ** 2), abs=0.15)

    proposal = found.summary()["proposal"]
    assert proposal["is_confirmed"]
    assert set(proposal["changes"]) == {"cards.Duck.cost", "cards.Fig.cost"}
    mended = worth(rules={"cards": found.out / proposal["file"]})
    assert set(verdicts(mended).values()) == {"fine"}
    assert "price" not in mended.items
    assert sim.load(found.out).summary() == found.summary()
    page = (found.out / "report.html").read_text("utf-8")
    assert page.index('alt="Worth against cost"') == page.index('alt="')


def test_a_cards_worth_is_what_an_independent_simulation_gives():
    """Without the Duck, a seat gains 1 in a turn unless both cards are Ducks."""
    rng, games = np.random.default_rng(1), 400_000
    ducks = rng.random((2, games, 8, 2)) < 1 / 8
    free, banned = np.where(ducks[0].any(axis=2), 5, 1), np.where(ducks[1].all(axis=2), 0, 1)
    dice = rng.integers(1, 5, (2, games, 8))
    lead = (banned + dice[0]).sum(axis=1) - (free + dice[1]).sum(axis=1)
    truth = 0.5 - (np.sign(lead).mean() + 1) / 2
    (duck,) = worth(rules={"cards.Duck.cost": 0}, only="duck", games=20_000).items.itertuples()
    assert duck.low < truth < duck.high < duck.low + 0.03


def test_a_card_is_judged_beside_the_others_even_if_it_is_the_only_one_asked_about():
    """Every card gains 4 points, so a seat misses any one of them whenever it is shown alone."""
    rules = {f"cards.{name}.points": points + 3 for name, points in POINTS.items()} | {"turns": 50}
    found = worth(rules=rules, only="Duck")
    assert found.items["low"][0] > 0.05
    assert verdicts(found) == {"Duck": "fine"}


def test_a_pair_that_works_only_together_is_found_and_neither_half_is_dead():
    found = worth(rules=PAIR)
    (pair,) = found.findings.query("topic == 'pairs'")["answer"]
    assert pair.startswith("Lock and Key are worth more together than apart")
    assert "dead" not in verdicts(found).values()
    alone = verdicts(worth(rules=PAIR | {"pair_points": 0}, games=6000))
    assert alone["Lock"] == alone["Key"] == "dead"


def test_a_pair_that_the_bot_already_uses_is_found_too():
    """Each half gains a point alone, so this bot takes them, and both together gain 8 more."""
    found = worth(rules={"cards.Lock.pair": 1, "cards.Key.pair": 2, "pair_points": 8})
    assert found.findings.query("topic == 'pairs'")["answer"].iloc[0].startswith("Lock and Key")


def test_a_fair_game_raises_no_alarm_in_19_runs_of_20():
    def has_alarm(seed):
        found = worth(seed=seed, games=300)
        return bool({"flaw", "suspect"} & set(found.findings["verdict"]))

    assert sum(map(has_alarm, range(20))) <= 1


def test_a_card_that_nobody_takes_is_told_from_a_bad_one(install):
    """This bot never takes the Key, which is as good as any card, nor the dear Fig."""

    @bot(stalls.GAME)
    def keyless(state, rules, moves, knobs, rng):
        best = stalls.Move.PASS.value
        for place in range(moves.count - 1):
            card = sim.kernel.detail_of(moves.move[place])
            best = moves.move[place] if card != 7 and card != 5 else best
        return best

    install(stalls.GAME, keyless)
    found = worth(bots="keyless", rules={"cards.Fig.cost": 7}, only=["Key", "Fig"])
    assert found.items["taken"].max() == 0
    assert verdicts(found) == {"Key": "fine", "Fig": "dead"}


def test_the_learner_finds_the_planted_cards(brief_training):
    found = worth(bots=None, games=None, rules=PLANTED, only=["Duck", "Fig", "Apple"])
    assert verdicts(found) == {"Duck": "strong", "Fig": "dead", "Apple": "fine"}
    assert "even once it has adapted" in found.findings["answer"][0]


def test_a_strong_faction_is_found_whatever_the_seats_edge():
    """Sixteen dice of four sides differ by a variance of 20, and by less than a point in a tie."""
    found = worth(of="guild", rules={"masons_points": 2, "first_seat_points": 3})
    leads = (2 + 3, 2 - 3)
    truth = np.mean([(1 + math.erf(lead / math.sqrt(2 * 20))) / 2 for lead in leads])
    masons, *others = found.factions.itertuples()
    assert (masons.faction, masons.verdict) == ("masons", "strong")
    assert [other.verdict for other in others] == ["fine", "fine"]
    assert masons.win == pytest.approx(truth, abs=0.02)
    assert masons.ahead_of["bakers"][0] == pytest.approx(truth, abs=0.025)
    _, low, high = others[0].ahead_of[others[1].faction]
    assert low < 0.5 < high


@pytest.mark.parametrize("players", [2, 4])
def test_even_factions_are_left_alone_though_a_seat_is_favoured(players):
    found = worth(of="guild", players=players, rules={"first_seat_points": 4}, report=players == 2)
    assert set(found.factions["verdict"]) == {"fine"}


@pytest.mark.parametrize("seats", [1, 2, 3, 5, 8])
@pytest.mark.parametrize("count", [2, 3, 7, 12])
def test_line_ups_give_each_faction_each_seat_equally_often(count, seats):
    tables = np.array(line_ups(list(map(str, range(count))), seats, are_partners=False), int)
    assert all(len(set(np.bincount(seat, minlength=count))) == 1 for seat in tables.T)
    assert len(tables) <= max(count * count, 2 * 36)
    met = {(one, other) for table in tables for one in table for other in table if one != other}
    assert len(met) == count * (count - 1) * (seats > 1)


def test_balance_evens_the_factions_and_varies_a_whole_column(undrawn):
    options = {"bots": "thrifty", "progress": False}
    even = sim.balance(
        "stalls", vary="masons_points=-2..3", goal="guild=fair", games=30_000, **options
    )
    assert even.best == {"masons_points": 0}
    assert even.summary()["good_enough"]
    dear = sim.balance(
        "stalls", vary="cards.*.cost=0..6", goal="score=30", games=300, trials=5, **options
    )
    assert list(dear.best) == [f"cards.{name}.cost" for name in POINTS]


def test_it_resumes_where_it_stopped_and_repeats_on_any_number_of_cores(monkeypatch):
    whole, calls, perform = worth(games=200, jobs=2, out="whole"), [], trials.perform

    def counted(*arguments):
        calls.append(1)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return perform(*arguments)

    monkeypatch.setattr(trials, "perform", counted)
    with pytest.raises(KeyboardInterrupt):
        worth(games=200, jobs=1, out="cut")
    assert sim.load("cut").partial
    assert worth(games=200, jobs=1, out="cut").items.equals(whole.items)
    assert len(calls) == 1 + len(list(Path("whole/trials").iterdir()))
    with pytest.raises(sim.InputError, match="other options"):
        worth(games=200, out="cut", seed=2)


@pytest.mark.parametrize("options", [{"rules": PLANTED | PAIR}, {"of": "guild"}])
def test_cores_share_the_trials_that_train_nothing_with_the_same_outcome(options, monkeypatch):
    firsts, perform = set(), trials.perform
    monkeypatch.setattr(
        trials, "perform", lambda *given: firsts.add(given[-1].first) or perform(*given)
    )
    monkeypatch.setattr(trials, "FEWEST_MOVES", 1)
    for jobs in (1, 20):
        worth(games=500, jobs=jobs, out=str(jobs), **options)
        assert (firsts == {0}) == (jobs == 1)
    for file in Path("1/trials").iterdir():
        whole, joined = trials.read(file), trials.read(Path("20/trials", file.name))
        assert all(np.array_equal(rows, joined[name]) for name, rows in whole.items())


def test_its_command_repeats_it():
    found = worth(games=200, only=["duck+eel", "Fig"], rules=PLANTED)
    assert list(found.items["item"]) == ["Duck+Eel", "Fig"]
    done = playtest(*shlex.split(found.findings["command"][0])[1:], "--json")
    assert json.loads(done.stdout)["items"] == found.summary()["items"]


def test_the_audit_judges_items_by_their_effect(install):
    @bot(stalls.GAME)
    def default(state, rules, moves, knobs, rng):
        return stalls.thrifty(state, rules, moves, knobs, rng)

    install(stalls.GAME, default)
    rules = PLANTED | {"masons_points": 3}
    found = sim.audit(
        "stalls", only="pieces", rules=rules, games=8000, progress=False, report=False
    )
    answers = " ".join(found.findings.query("verdict in ['flaw', 'suspect']")["answer"])
    for words in ("Duck is too strong", "Fig is not worth taking", "masons is too strong"):
        assert words in answers


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"price": "cost"}, "TABLE.COLUMN"),
        ({"price": "cards.cots"}, 'Did you mean "cost"'),
        ({"price": {"Duck": "turns"}}, "cells of one column"),
        ({"only": "Duk"}, 'Did you mean "Duck"'),
        ({"of": "gild"}, 'Did you mean "guild"'),
        ({"of": "guild", "price": "cards.cost"}, "takes no --price"),
        ({"bots": ["thrifty", "random"]}, "one --bot"),
        ({"bots": "thrifty:never=Duck"}, "its own bans"),
    ],
)
def test_a_bad_question_is_refused_before_anything_is_written(options, message):
    with pytest.raises(sim.InputError, match=message):
        worth(**options)
    assert not list(Path().iterdir())


def test_a_game_with_no_items_or_factions_is_told_what_to_declare():
    with pytest.raises(sim.InputError, match=r"add taken_by=Move\.KIND"):
        sim.worth("pig")
    with pytest.raises(sim.InputError, match="PerSeat rule"):
        sim.worth("pig", of="team")


# Banning one item.


@pytest.mark.parametrize("name", ["thrifty:", "random:", "mcts:simulations=8,rollout=random,"])
def test_a_bot_never_takes_a_banned_item(name):
    bots = [f"tried={name}never=duck+Eel", "thrifty"]
    items = sim.run(
        "stalls", bots=bots, seating="fixed", games=60, progress=False, report=False
    ).items
    taken = items.groupby(["seat", "item"], observed=True)["taken"].sum()
    assert set(taken[taken == 0].index) == {(1, "Duck"), (1, "Eel")}


def test_an_item_may_have_any_name():
    Path("odd.csv").write_text(
        'name,cost,points,pair\n"Hag, the Elder",1,2,0\n+1 Coin,1,2,0\nx,1,2,0'
    )
    options = {"rules": {"cards": "odd.csv"}, "games": 20, "progress": False, "report": False}
    items = sim.run("stalls", bots="thrifty:never=+1 coin+hag, the elder", **options).items
    assert set(items.query("taken > 0")["item"]) == {"x"}
    with pytest.raises(sim.InputError, match='no kind of move or item "Duck"'):
        sim.run("stalls", bots="thrifty:never=Duck", **options)


def test_a_table_keeps_to_a_ban_of_an_item():
    table = sim.Table(
        "stalls", bots=["thrifty:never=Duck"] * 2, rules={"cards.Duck.points": 12, "turns": 50}
    )
    assert table.is_over
    assert max(table.state.points) <= 50 * (1 + 4)
    start = sim.Table("stalls", rules={"cards.Duck.points": 12, "turns": 50})
    assert start.odds(50, ["thrifty:never=Duck", "thrifty"])["win"][0] == 0
