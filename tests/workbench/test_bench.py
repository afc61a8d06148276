"""What the workbench remembers, plays and says, with no browser."""

import queue
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from pig_solver import hold_at, win_rates
from support import near, run, wait_until

import sim
from sim import Estimate
from sim.workbench import figures
from sim.workbench.answers import Answers, Cell, Figure
from sim.workbench.edition import Change
from sim.workbench.runner import Runner
from sim.workbench.watching import Watched, turning_points


def runner_for(bench, post=lambda action: action()):
    return Runner(bench.request, bench.scratch.name, post)


def changes(bench):
    return bench.edition.changes(bench.baseline, bench.settings)


def reloaded(bench):
    bench.follow_edits()
    wait_until(bench.reloading.done)
    bench.follow_edits()


def test_cancelled_work_shows_nothing_even_if_it_is_already_on_its_way(bench_of):
    posted, shown, is_posted = queue.Queue(), [], threading.Event()
    runner = runner_for(bench_of("pig"), posted.put)
    runner.start(lambda: (runner.show(shown.append, "old"), is_posted.set()), shown.append)
    assert is_posted.wait(300)
    runner.start(lambda: runner.show(shown.append, "new"), shown.append)
    for _ in range(2):
        posted.get(timeout=300)()
    assert shown == ["new"]


def test_intervals_narrow_as_games_come_in_and_end_as_those_of_a_plain_run(bench_of):
    bench = bench_of("pig", games=3000)
    bench.settings = bench.settings.with_rule("head_start", 9)
    options, request = bench.options_for(bench.in_hand()), bench.asking(bench.in_hand())()
    stages = [stage.results.summary()["conditions"] for stage in runner_for(bench).stages(request)]
    widths = [each[1]["seats"][0]["high"] - each[1]["seats"][0]["low"] for each in stages]
    assert widths[2:] and widths == sorted(widths, reverse=True)
    assert stages[-1] == run(jobs=1, **options).summary()["conditions"]


def test_a_learned_bot_says_that_it_adapts_and_the_saved_file_agrees(bench_of, monkeypatch):
    notes = {}  # In the place of the cache's, which may hold this training already.
    monkeypatch.setattr("sim.learning.weights_cache.recall", notes.get)
    monkeypatch.setattr("sim.learning.weights_cache.note", notes.__setitem__)
    bench, said = bench_of("pig", games=300, bots="learned:training=0.01"), []
    bench.settings = bench.settings.with_rule("target", 30)
    bench.keep("Short")
    runner = runner_for(bench)
    runner.reporter.report = said.append
    *_, stage = runner.stages(bench.asking(bench.side_by_side())())
    assert any("learned is adapting" in status.line and status.share for status in said)
    assert (
        stage.results.summary()["conditions"] == run(bench.save(), jobs=1).summary()["conditions"]
    )


def test_a_seat_has_no_change_when_the_number_of_players_differs(bench_of):
    bench = bench_of("pig", games=100)
    bench.settings = replace(bench.settings, players=3).with_bot(0, "random")
    *_, stage = runner_for(bench).stages(bench.asking(bench.in_hand())())
    answers = Answers(bench.edition, stage, "ending", "")
    seats, bots, _ = answers.figures
    assert [list(row) for row in seats.rows.values()] == [[0, 1], [0, 1], [1]]
    assert not any(cell.change for row in seats.rows.values() for cell in row.values())
    assert "only when one bot plays them all" in figures.headline(seats, answers)
    assert list(bots.rows) == ["default", "random"]
    assert answers.picked.rows["Target reached"][1].estimate.value == 1


def test_rounding_never_hides_that_a_change_is_clear():
    def told(*change):
        return figures.change(Cell(Estimate(0, 0, 0), Estimate(*change)), Figure("", {}, ""))

    assert told(0.13, 0.02, 0.24) == "+0.13 ± 0.11"
    assert told(-0.13, -0.33, 0.07) == "−0.1 ± 0.2"


def test_the_watched_game_is_the_stored_one_and_its_curve_starts_at_the_exact_odds(bench_of):
    bench = bench_of("pig", games=100, bots="hold_at", rules={"target": 30, "head_start": 10})
    runner = runner_for(bench)
    *_, stage = runner.stages(bench.asking(bench.in_hand())())
    watched = Watched(runner, stage, bench.settings, "longest")
    games, seats = stage.results.games, stage.results.seats.set_index("game").loc[watched.number]
    assert watched.turns[-1].round == games["rounds"].max()
    assert sum(len(turn.moves) for turn in watched.turns) == games["moves"][watched.number]
    assert watched.turns[-1].position == "Scores: {:.0f}, {:.0f}".format(*seats["score"])
    *_, (chances, playouts) = watched.curves()
    first, *_, last = chances["Seat 1"].values()
    assert near(first.value, win_rates([hold_at(20)] * 2, 30, head_start=10)[0], playouts)
    assert tuple(last) == (seats["win"].iloc[0],) * 3


def test_only_a_swing_that_is_sure_is_a_turning_point():
    def curve(values, reach):
        return {turn: Estimate(v, v - reach, v + reach) for turn, v in enumerate(values)}

    own = [0.5, 0.52, 0.2, 0.25, 0.9]
    for reach, found in ((0.02, [("B", 2), ("A", 4)]), (0.2, [("A", 4)])):
        chances = {"A": curve(own, reach), "B": curve([1 - v for v in own], reach)}
        assert [(point.who, point.turn) for point in turning_points(chances)] == found
    assert [point.turn for point in turning_points({"The table": curve(own, 0.02)})] == [2, 4]


def test_a_baseline_is_read_as_a_run_reads_it(bench_of, fair):
    Path("mine.csv").write_text("name,points,guild\nHam,3,bakers\n")
    typed = {"Purse": [1, 2, 2], "cards": "mine.csv", "cards.ham.Points": "5", "may swap": "no"}
    bots = ["default:least=2", "default:least=4", "wild=random"]
    bench = bench_of(fair, players=3, rules=typed, bots=bots)
    variant = bench.baseline.as_variant()
    assert variant["bots"] == [
        "default=default:least=2",
        "default 2=default:least=4",
        "wild=random",
    ]
    values = bench.edition.values(bench.baseline)
    assert (values["purse"], values["may_swap"]) == ([1, 2, 2], False)
    assert values["cards"] == [{"name": "Ham", "points": 5, "guild": "bakers"}]


def test_a_seats_rule_waits_while_the_seat_is_empty(bench_of, fair):
    bench = bench_of(fair, players=3)
    bench.settings = replace(bench.settings.with_rule("purse@3", 5), players=2)
    assert changes(bench) == [Change("Players", "3", "2")]
    bench.settings = replace(bench.settings, players=3)
    assert changes(bench) == [Change("Purse, seat 3", "0", "5")]
    bench.settings = bench.settings.with_rule_of(bench.baseline, "purse")
    assert changes(bench) == []


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"name,points,guild\nHam,many,bakers\n", '"../new.csv", row 2, column points must be a'),
        (b"name,points,guild\n" + b" " * 10**6, "over the limit of 1,000,000 bytes"),
        (b"", '"../new.csv" has no header row'),
    ],
    ids=["bad cell", "too large", "empty"],
)
def test_a_bad_upload_is_refused_under_its_own_name(bench_of, fair, contents, message):
    bench = bench_of(fair)
    with pytest.raises(sim.InputError, match=message):
        bench.upload("cards", "../new.csv", contents)
    assert bench.settings == bench.baseline


def test_names_are_not_shared_and_files_are_not_overwritten(bench_of):
    bench = bench_of("pig")
    bench.keep("Try 2")
    bench.keep("  ")
    for name in ("try_2", "baseline", "bell\a"):
        with pytest.raises(sim.InputError, match="Choose another"):
            bench.keep(name)
    assert list(bench.kept) == ["Try 2", "Try 3"]
    assert [bench.save().name for _ in range(2)] == ["pig-tries.toml", "pig-tries-2.toml"]


def test_an_edit_keeps_the_settings_that_still_fit(bench_of, fair):
    bench = bench_of(fair)
    bench.settings = bench.settings.with_rule("cards.Pie.points", 9).with_rule("days", 2)
    bench.keep("Mine")
    cards = Path("fair.csv").read_text()
    Path("fair.csv").write_text(cards.replace("Axe,4", "Axe,four"))
    reloaded(bench)
    assert 'row 5, column points must be a number, not "four"' in bench.mistake
    assert len(changes(bench)) == 2

    Path("fair.csv").write_text(cards.replace("Pie", "Tart"))
    reloaded(bench)
    assert (bench.mistake, changes(bench)) == ("", [Change("Days", "4", "2")])
    assert "dropped" in bench.news and "cards.Pie.points" in bench.kept["Mine"].rules


def test_a_table_is_never_played_otherwise_than_it_is_shown(bench_of, fair):
    Path("mine.csv").write_text("name,points,guild\nHam,3,bakers\n")
    bench = bench_of(fair, rules={"cards": "mine.csv"})
    Path("mine.csv").write_text("name,points,guild\nHam,,bakers\n")
    reloaded(bench)
    assert "column points is empty" in bench.mistake
    Path("mine.csv").write_text("name,points,guild\nHam,12,bakers\n")
    assert bench.edition.values(bench.settings)["cards"][0]["points"] == 3
    with pytest.raises(sim.InputError, match="has changed"):
        bench.asking(bench.in_hand())()
    reloaded(bench)
    assert bench.edition.values(bench.settings)["cards"][0]["points"] == 12
    bench.asking(bench.in_hand())()


def test_a_mistake_that_shows_only_in_play_leaves_the_last_good_game(bench_of, fair):
    bench, source = bench_of(fair), Path(fair).read_text()
    edition = bench.edition
    Path(fair).write_text(source.replace("state.to_move += 1", "state.to_mov += 1"))
    reloaded(bench)
    assert bench.edition is edition
    assert bench.mistake.startswith("fair.py, line ") and '"to_mov"' in bench.mistake
