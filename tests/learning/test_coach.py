"""When `learned` trains, and that its games repeat."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import assert_same_rows, playtest, run

import sim
from sim.config.experiment import experiment_of
from sim.errors import InputError
from sim.execution.coach import Coach
from sim.learning import selection, weights_cache
from sim.plugins.registry import find_game
from sim.system.progress import ProgressBar

BRIEF = "learned:training=0.01"
pytestmark = pytest.mark.xdist_group("learning")


def bot_in(results):
    return json.loads((results.out / "manifest.json").read_text())["experiment"]["bots"][0]


def weights_in(results):
    return bot_in(results)["weights"]


def forbid(monkeypatch, *plans):
    for plan in plans:
        monkeypatch.setattr(selection, plan, lambda *_, plan=plan: pytest.fail(f"it called {plan}"))


def forget(monkeypatch, untrained):
    """As on another machine."""
    untrained.clear()
    weights_cache.weights_of.cache_clear()
    monkeypatch.setattr(weights_cache, "held", {})
    monkeypatch.setattr(weights_cache, "contents_of", lambda digest: weights_cache.held.get(digest))


def test_a_seed_gives_the_same_weights_on_any_number_of_cores(quiz, untrained):
    def weights(bot, jobs):
        untrained.clear()
        return weights_in(run(quiz, bots=bot, games=6, jobs=jobs, out=f"{len(bot)}-{jobs}"))

    assert weights(BRIEF, 1) == weights(BRIEF, 2) != weights(f"{BRIEF},seed=2", 2)


def test_weights_are_kept_and_an_edit_goes_on_from_them(quiz, monkeypatch):
    first = run(quiz, bots=BRIEF, games=6)
    forbid(monkeypatch, "from_nothing")
    assert weights_in(run(quiz, bots=BRIEF, games=12, seed=5)) == weights_in(first)
    quiz.write_text(quiz.read_text().replace("    coin: int\n", "    spare: int\n    coin: int\n"))
    edited = run(quiz, bots=BRIEF, games=6)
    games = [bot_in(results)["training"]["games"] for results in (first, edited)]
    assert games[0] < games[1]


def test_some_commands_never_wait_for_training(quiz, monkeypatch):
    forbid(monkeypatch, "from_nothing", "adapted")
    assert playtest("verify", quiz).returncode == 0
    assert sim.Table(quiz, bots=["default"]).is_over
    assert len(run(quiz, bots="random", games=6).games) == 6


def test_a_run_is_replayed_and_extended_from_its_own_weights(quiz, untrained, monkeypatch):
    run(quiz, bots=BRIEF, games=40, out="whole")
    run(quiz, bots=BRIEF, games=20, out="half")
    forget(monkeypatch, untrained)
    forbid(monkeypatch, "from_nothing", "adapted")
    run(quiz, bots=BRIEF, games=40, out="half")
    assert_same_rows("whole", "half")
    forget(monkeypatch, untrained)
    replay = playtest("replay", "whole", 7, "--plugin", quiz)
    assert "The end" in replay.stdout, replay.stderr
    forget(monkeypatch, untrained)
    shutil.rmtree("whole/weights")
    assert "are missing or damaged" in playtest("replay", "whole", 7, "--plugin", quiz).stderr


def test_shards_that_train_apart_play_the_same_games(quiz, untrained):
    run(quiz, bots=BRIEF, games=40, out="whole")
    for shard in (0, 1):
        untrained.clear()
        run(quiz, bots=BRIEF, games=40, shard=f"{shard}/2", out=f"part{shard}")
    assert playtest("merge", "part0", "part1", "--out", "merged").returncode == 0
    assert_same_rows("whole", "merged")
    assert len(list(Path("merged/weights").iterdir())) == 1


def test_training_goes_on_after_a_kill(quiz, untrained, monkeypatch):
    game, stretch, parts = find_game(quiz), selection.stretch, []
    experiment = experiment_of(game, bots=BRIEF)

    def teach():
        coach = Coach(game, experiment, ProgressBar(shown=False), 1, np.zeros(1, np.int64))
        return coach.teach(experiment, experiment.bots[0], [], 10**8)

    def killed_once(*arguments):
        parts.append(arguments[-2])
        if parts == [0, 1, 2]:
            raise KeyboardInterrupt
        return stretch(*arguments)

    whole = teach()
    untrained.clear()
    monkeypatch.setattr(selection, "stretch", killed_once)
    with pytest.raises(KeyboardInterrupt):
        teach()
    assert teach() == whole
    assert parts == [0, 1, 2, 2, 3]


@pytest.mark.parametrize("harm", [lambda a: a[:-1], lambda a: a.astype(object), lambda a: a + 1])
def test_weights_that_were_tampered_with_are_refused(quiz, untrained, monkeypatch, harm):
    digest = weights_in(run(quiz, bots=BRIEF, games=6, out="run"))
    arrays = dict(np.load(file := f"run/weights/{digest}.npz"))
    np.savez(file, **arrays | {"0.weights": harm(arrays["0.weights"])})
    forget(monkeypatch, untrained)
    weights_cache.read_from(Path("run"))
    with pytest.raises(InputError, match="missing or damaged"):
        weights_cache.weights_of(digest)


def test_the_shipped_correction_needs_no_training_and_gains(monkeypatch):
    forbid(monkeypatch, "from_nothing", "adapted")
    wins = run("birds", bots=["learned", "default"], games=2400).win_rates("bot").set_index("bot")
    assert wins.loc["learned", "win"] > 0.29  # Over four standard errors above a fair share.
