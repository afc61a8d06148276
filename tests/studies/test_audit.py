"""Each planted flaw is found, and the fair game is left alone."""

import json
import re
import shlex
from dataclasses import replace

import orchard
import pytest
from support import playtest

import sim
from sim.kernel import bot, knob, stand_in

pytestmark = pytest.mark.xdist_group("orchard")


@pytest.fixture(autouse=True)
def with_the_orchard(install):
    install(*orchard.PARTS)


def audit(game="orchard", **options):
    return sim.audit(game, **{"games": 6000, "progress": False, "report": False, **options})


def flagged(found, verdicts=("flaw", "suspect")):
    return found.findings[found.findings["verdict"].isin(verdicts)]


def command(line):
    done = playtest(*shlex.split(line)[1:], "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("game", ["orchard", "bare"])
def test_the_fair_game_has_no_flaw_but_the_ruling_that_matters(game):
    found = audit(game, games=6000 if game == "orchard" else 1500)
    (answer,) = flagged(found)["answer"]
    assert answer.startswith("The ruling first_seat_tax matters")
    assert found.findings["answer"].str.contains("late_apples hardly matters").any()
    assert found.findings["topic"].nunique() == 8
    assert ("learned it by playing" in " ".join(repr(found).split())) == (game == "bare")
    if game == "orchard":
        assert flagged(found, ["undecided"]).empty


def test_a_favoured_seat_is_found_at_each_size_of_table_and_its_command_repeats_it(undrawn):
    flaws = flagged(audit(only="seats", rules={"start@2": 3}))
    assert sorted(flaws["answer"].str[:15]) == ["With 2 players ", "With 3 players "]
    assert flaws["answer"].str.contains("towards seat 2").all()
    three = flaws[flaws["answer"].str.startswith("With 3")].iloc[0]
    (again,) = command(three["command"])["conditions"]
    assert again["seats"][1]["win"] - 1 / 3 == pytest.approx(three["size"])


@pytest.mark.parametrize("game", ["orchard", "bare"])
def test_a_dominant_move_is_found(game):
    answers = flagged(audit(game, only="options", rules={"left_bonus": 8}), ["flaw"])["answer"]
    assert answers.iloc[0].startswith('The move "left" is dominant')


def test_a_dominant_house_bot_is_found(install):
    install(*orchard.PARTS, orchard.muddled)
    found = audit(only="strategies", rules={"left_bonus": 5})
    assert flagged(found)["answer"].str.contains("does is dominant: no reply beats").any()
    assert flagged(audit(only="strategies")).empty


@pytest.mark.parametrize("game", ["orchard", "bare"])
def test_a_move_never_worth_taking_is_found(game):
    (answer,) = flagged(audit(game, only="options", rules={"may_nap": True}))["answer"]
    assert answer.startswith('The move "nap" is useless')


def test_an_unwanted_move_at_the_edge_of_a_game_is_worth_a_look_and_no_flaw():
    found = audit(only="options", rules={"may_nap": True, "first_nap": 6})
    (nap,) = flagged(found).itertuples()
    assert nap.verdict == "suspect"
    assert nap.answer.startswith(
        'The move "nap" is never worth taking. It comes up in 16.7% of choices'
    )


def test_a_findings_command_repeats_its_size(undrawn):
    findings = audit(only="options").findings
    left = findings[findings["answer"].str.startswith('The move "left"')].iloc[0]
    again = {c["settings"]["variant"]: c for c in command(left["command"])["conditions"]}
    assert again["never left"]["bots"][0]["difference"]["win"] == pytest.approx(left["size"])
    assert "takes it 58." in left["answer"]  # 21 of the 36 pairs of baskets.


def figures_in(summary):
    """Every win rate that a run's summary gives: as it is, less its share, and as a difference."""
    for condition in summary["conditions"]:
        yield condition["unfinished"] / condition["games"]
        for entry in [*condition["seats"], *condition["bots"]]:
            yield from (entry["win"], entry["win"] - condition["fair_share"])
            yield (entry.get("difference") or {}).get("win")
        won = condition["when_won"]
        yield from (entry["win"] - won["fair_share"] for entry in won["seats"])


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("orchard", {"players": 3, "rules": {"stalls": 10, "max_moves": 99, "start@2": 1}}),
        ("together", {"rules": {"needed": 48}}),
        ("solo", {}),
    ],
)
def test_every_findings_command_gives_its_figure(game, options, undrawn):
    findings = audit(game, games=300, seed=5, **options).findings.dropna(subset="size")
    assert findings["topic"].nunique() >= 6
    for line, own in findings.groupby("command"):
        again = command(line)
        if "findings" in again:
            figures = [finding["size"] for finding in again["findings"]]
        else:
            shape = sim.load(again["out"])._comparison.first.shape
            figures = [*figures_in(again), *(shape.clear_leaders["win"] if shape else [])]
        for finding in own.itertuples():
            assert pytest.approx(finding.size, abs=1e-9) in figures, finding.answer


@bot(orchard.BARE)
def default(state, rules, moves, knobs, rng):
    """It naps if it may, and otherwise takes the right basket."""
    return moves.move[moves.count - 1]


def test_seats_that_only_the_learner_finds_tilted_have_its_figure_and_command(install, undrawn):
    """Seat 1 has a prize for more apples than a bot that naps can gather."""
    install(replace(orchard.BARE, score=score_with_a_prize), default)
    found = audit("bare", only="seats", players=2, rules={"may_nap": True}, games=20_000)
    (suspect,) = flagged(found).itertuples()
    assert "Between learned bots" in suspect.answer and "learned" in suspect.command
    (again,) = command(suspect.command)["conditions"]
    assert again["seats"][0]["win"] - 0.5 == pytest.approx(suspect.size)
    assert "fine" not in set(found.findings["verdict"])


def score_with_a_prize(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.apples[seat]
    scores.points[0] += 20 * (state.apples[0] > 40)


class Lean:
    lean: int = knob(6, "Apples that it adds to the left basket", 0, 6)


@bot(orchard.BARE)
def leaner(state, rules, moves, knobs: Lean, rng):
    return orchard.Move.LEFT if state.left + knobs.lean >= state.right else orchard.Move.RIGHT


def test_a_leader_is_not_dominant_if_it_loses_to_its_own_knobs(install):
    """With the bonus, always to go left beats the others, and loses to taking the fuller basket."""
    install(leaner, default)
    found = audit("bare", only="strategies", rules={"left_bonus": 1}, games=3000)
    (finding,) = flagged(found).itertuples()
    assert finding.verdict == "suspect"
    assert re.search(r"The best reply, leaner:lean=[01], gains", finding.answer)


def watch_baskets(state, rules, move, trace):
    for item in range(3):
        trace.picks[state.to_move][item].offered += item < 2
    trace.picks[state.to_move][0].taken += 1
    trace.picks[state.to_move][3].taken += state.round == 1 and state.left == state.right
    trace.picks[state.to_move][3].offered += state.round == 1


def test_items_that_nobody_took_or_everybody_did_leave_the_finding_undecided(install):
    names = ["basket", "ladder", "rake", "twins"]
    install(replace(orchard.ORCHARD, watch=watch_baskets, items=lambda rules: names))
    findings = audit(only="pieces", tolerance=6).findings
    undecided = " ".join(findings.loc[findings["verdict"] == "undecided", "answer"])
    assert "Never on offer, so not judged: rake." in undecided
    assert re.search(r"no other choice: basket and twins\.", undecided)
    assert "Nothing is too strong" not in " ".join(findings["answer"])


class InventedBonus(orchard.Rules):
    left_bonus: int = stand_in(0, "More apples in every left basket", 0, 10)


def test_a_stand_in_that_changes_only_which_bot_wins_matters(install):
    install(replace(orchard.ORCHARD, rules=InventedBonus))
    findings = audit(only="gaps").findings
    (bonus,) = findings[findings["answer"].str.contains("left_bonus")].itertuples()
    assert bonus.verdict == "suspect"
    assert bonus.answer.startswith("The stand-in left_bonus matters to which way of playing wins")


def test_with_no_house_bots_no_gap_is_called_fine():
    findings = audit("solo", only="gaps", games=300).findings
    assert findings["answer"].str.contains("late_apples hardly matters between default").any()
    assert "fine" not in set(findings["verdict"])


def test_a_stall_is_found_with_its_size():
    (stall,) = flagged(audit(only="pace", rules={"stalls": 3, "max_moves": 99})).itertuples()
    assert stall.answer.startswith("It can stall")
    assert stall.low < 0.03 < stall.high


def test_an_endless_game_with_no_bots_is_a_stall_and_is_not_called_luck(brief_training):
    found = audit("bare", rules={"stalls": 100, "max_moves": 1000}, games=300, players=2)
    (answer,) = flagged(found)["answer"]
    assert answer.startswith("It can stall: 100.0%")


def test_a_runaway_is_found():
    (answer,) = flagged(audit(only="pace", rules={"first_prize": 50}))["answer"]
    assert answer.startswith("The winner is known early")


@pytest.mark.parametrize("game", ["orchard", "bare"])
def test_a_game_of_pure_luck_is_found(game):
    (answer,) = flagged(audit(game, only="skill", rules={"is_blind": True}))["answer"]
    assert answer.startswith("Luck decides")


def test_a_strong_faction_is_found_and_called_an_association():
    (answer,) = flagged(audit(only="pieces", rules={"wasp_bonus": 4}))["answer"]
    assert answer.startswith("The clan wasps may be too strong")
    assert "association" in answer


@pytest.mark.parametrize(("game", "rules"), [("together", {"needed": 48}), ("solo", {})])
def test_a_table_that_does_not_compete_is_judged_by_its_wins_or_else_its_points(game, rules):
    found = audit(game, rules=rules | {"may_nap": True}, games=3000)
    flaws = flagged(found, ["flaw"])["answer"]
    assert [answer[:25] for answer in flaws] == ['The move "nap" is useless']
    assert ("percent of the usual score" in flaws.iloc[0]) == (game == "solo")


def test_an_audit_repeats_on_any_number_of_cores_and_opens_again():
    one, two = (audit(games=300, jobs=jobs, out=f"on-{jobs}") for jobs in (1, 2))
    assert one.findings.drop(columns="command").equals(two.findings.drop(columns="command"))
    assert not flagged(one, ["undecided"]).empty
    assert "Left undecided" in repr(one)
    assert sim.load("on-1").summary() == one.summary() == audit(games=300, out="on-1").summary()
    assert {path.suffix for path in sim.load("on-1").export("files")} == {".csv", ".svg", ".png"}
    assert sim.load(next(one.out.glob("usual-*"))).games.shape[0] == 300
    with pytest.raises(sim.InputError, match="other options or code"):
        audit(games=300, out="on-1", seed=2)


def test_an_audit_that_is_cut_short_says_so(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("sim.studies.runs.play_request", interrupt)
    with pytest.raises(KeyboardInterrupt):
        audit(out="cut")
    assert sim.load("cut").partial
    assert "Partial" in repr(sim.load("cut"))
