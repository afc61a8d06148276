"""After any fault, the finished run holds exactly the rows of an undisturbed one.

Damaged chunks and foreign folders are in `tests/storage/test_store.py`, a damaged cache in
`tests/jit/test_build.py`, and a bot that raises in `tests/execution/test_replay.py`.
"""

import json
import os
import signal
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import (
    PLAYTEST,
    assert_same_rows,
    chunks_in,
    playtest,
    playtest_process,
    run,
    started,
    wait_until,
)

import sim
from sim.storage.locks import lock_study
from sim.studies.tune import Tuning

resource = pytest.importorskip("resource", reason="sends signals and sets limits")
GAMES, LONG = 80_000, {"rules": {"target": 3000}, "trace": 9}  # Time enough to be stopped.


def test_a_run_that_is_stopped_or_killed_again_and_again_resumes_and_extends():
    command = *PLAYTEST, "run", "pig", "--games", GAMES, "--set=target=3000", "--trace=9"
    for sent, jobs in ((signal.SIGINT, 1), (signal.SIGTERM, 6), (signal.SIGKILL, 6)):
        before = chunks_in("run")
        with started(*command, "--out=run", "--jobs", jobs) as job:
            wait_until(lambda before=before: chunks_in("run") > before + 1)
            job.send_signal(sent)
            said = job.communicate(timeout=120)[1]
        if sent != signal.SIGKILL:
            assert (job.returncode, "The same command goes on" in said) == (130, True)
    with pytest.warns(UserWarning, match="partial"):
        assert sim.load("run").games["game"].is_unique

    (drafts,) = Path("run").glob(".drafts-*")
    assert_same_rows(*(run(games=GAMES + 99, out=out, **LONG).out for out in ("run", "whole")))
    assert not drafts.exists()


def test_a_search_that_would_take_days_stops_when_told():
    bot = "mcts:simulations=1M,caution=10"
    with started(*PLAYTEST, "run", "pig", "--bot", bot, "--set=target=9999", "--out=run") as job:
        wait_until(Path("run/items/schema.parquet").exists)
        time.sleep(1)
        job.terminate()
        assert "interrupted" in job.communicate(timeout=60)[1]
    assert job.returncode == 130


def test_a_full_disk_is_a_clear_fault_and_the_run_resumes():
    run(out="run", games=10, trace=10)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = playtest_process(
        "run", "pig", "--games=60k", "--trace=10", "--out=run", preexec_fn=little_room
    )
    assert done.returncode == 1
    assert done.stderr.endswith("Once that is mended, the same command goes on from here\n")
    assert not list(Path("run").glob(".drafts-*"))
    assert_same_rows(*(run(out=out, games=60_000, trace=10).out for out in ("run", "whole")))


@pytest.mark.parametrize("cache", [{"PLAYTEST_CACHE": "empty"}, {"HOME": os.devnull}])
def test_shards_start_together_in_one_folder_on_an_empty_or_unwritable_cache(cache):
    unset = "PLAYTEST_CACHE", "XDG_CACHE_HOME"
    env = {name: value for name, value in os.environ.items() if name not in unset} | cache
    command = *PLAYTEST, "run", "pig", "--games=99", "--bot=hold_at", "--out=all", "--shard"
    with ExitStack() as stack:
        jobs = [stack.enter_context(started(*command, f"{n}/2", env=env)) for n in range(2)]
        said = [job.communicate(timeout=600)[1] for job in jobs]
    assert [job.returncode for job in jobs] == [0, 0], said
    assert_same_rows("all", run(games=99, bots="hold_at").out)


def test_a_search_resumes_from_its_last_trial(monkeypatch):
    options = {"bots": "hold_at", "vary": "total=10..29", "games": 2000, "report": False}
    options["jobs"] = 1
    losses, real = [], Tuning.loss

    def loss(self, games, results):
        losses.append(real(self, games, results))
        if len(losses) == stop_at:
            raise KeyboardInterrupt
        return losses[-1]

    monkeypatch.setattr(Tuning, "loss", loss)
    stop_at = None
    whole, undisturbed = sim.tune("pig", out="whole", **options), len(losses)
    stop_at = undisturbed + 12
    with pytest.raises(KeyboardInterrupt):
        sim.tune("pig", out="run", **options)
    (journal,) = Path("run").glob(".trials-*")
    journal.write_text(journal.read_text() + '\n{"cut sh')
    resumed = sim.tune("pig", out="run", **options)
    assert len(losses) == 2 * undisturbed + 1
    assert resumed.summary() == whole.summary() | {"out": "run"}
    assert_same_rows("whole", "run")


def test_a_second_study_in_one_folder_is_refused():
    Path("study").mkdir()
    with lock_study(Path("study")):
        for study in (sim.audit, sim.tune):
            with pytest.raises(sim.InputError, match="another run is writing"):
                study("pig", out="study")


def test_an_interrupted_study_says_that_it_is_partial_and_resumes(undrawn):
    Path("mine.py").write_text(
        "import os, sim\n"
        "def study(**options):\n"
        "    lab = sim.Study('pig', **options)\n"
        "    lab.run('first')\n"
        "    assert os.path.exists('room')\n"
        "    lab.run('second', seed=2)\n"
        "    return lab.finish()\n"
    )
    with pytest.raises(sim.PlayError):
        run("mine.py", games=99, out="study")
    assert json.loads(playtest("report", "study", "--json").stdout)["partial"]
    stored = {path: path.stat().st_mtime_ns for path in Path("study").glob("first-*/*/c*")}
    Path("room").touch()
    assert not run("mine.py", games=99, out="study").partial
    assert stored == {path: path.stat().st_mtime_ns for path in stored} != {}
