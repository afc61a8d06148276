"""A real scheduler and worker processes, on loopback. The workers have a folder of their own."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support import PLAYTEST, RACE, assert_same_rows, chunks_in, free_port, run, started, wait_until

import sim
from sim.storage.drafts import Drafts
from sim.storage.totals import Tally
from sim.system.origins import HOME, PACKAGES
from sim.system.threads import in_background

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("dask")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET = {"progress": False, "report": False}


class Cluster:
    def __init__(self, stack, folder, *options, **env):
        self.stack, self.folder, self.env = stack, folder, env
        self.file = folder / "scheduler.json"
        self.scheduler = self.dask(
            "scheduler", "--port=0", f"--scheduler-file={self.file}", *options
        )
        wait_until(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]

    def dask(self, *arguments, **env):
        logs = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command, env = (sys.executable, "-m", "dask", *arguments), os.environ | self.env | env
        return self.stack.enter_context(
            started(*command, *LOOPBACK, cwd=self.folder, env=env, **logs)
        )

    def worker(self, name, **env):
        return self.dask(
            "worker", self.address, "--nthreads=1", "--no-nanny", "--name", name, **env
        )


@contextmanager
def cluster_in(folder, *options, **env):
    with ExitStack() as stack:
        yield Cluster(stack, folder, *options, **env)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("workers")) as cluster:
        for name in "ab":
            cluster.worker(name)
        with distributed.Client(cluster.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
            yield client


@pytest.fixture
def bare(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("bare")) as cluster:
        yield cluster


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@contextmanager
def on_the_workers(client):
    before = tasks_done(client)
    yield
    assert tasks_done(client) > before


def test_a_run_has_the_same_rows_on_a_cluster(client):
    options = {
        "precision": 0.4,
        "sweep": {"players": [2, 3]},
        "bots": ["default:never=hold", "random"],
    }
    with on_the_workers(client):
        there = run(out="there", scheduler=client.scheduler.address, **options)
    assert there.summary() == run(out="here", **options).summary() | {"out": "there"}
    assert_same_rows("here", "there")


def test_workers_store_and_sum_up_what_they_play_or_else_send_it(client, monkeypatch):
    monkeypatch.setattr("sim.storage.totals.FEWEST_KEPT", 1)
    options = {"games": 3000, "trace": 9, "bots": "hold_at", "sweep": {"sides": [6, 8]}}
    expected, done_here = run(out="here", **options).summary()["conditions"], Counter()

    def count_calls(kind, name):
        real = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *given: done_here.update([name]) or real(*given))

    count_calls(Drafts, "store")
    count_calls(Tally, "__call__")
    assert run(out="near", scheduler=client, **options).summary()["conditions"] == expected
    assert not done_here

    with monkeypatch.context() as unshared:
        unshared.setattr(Drafts, "__reduce__", lambda _: (Drafts, (Path("unmounted/drafts"),)))
        assert run(out="far", scheduler=client, **options).summary()["conditions"] == expected
    assert done_here["store"] == chunks_in("far")
    for out in ("near", "far"):
        assert_same_rows("here", out)


def test_plugins_and_tables_are_sent_to_the_workers(client):
    Path("mine.py").write_text(RACE)
    Path("bots.py").write_text(
        "from __future__ import annotations\n"
        "import mine\n"
        "from mine import GAME\n"
        "from sim.kernel import bot, knob\n"
        "class Knobs:\n"
        "    until: int = knob(9, '')\n"
        "@bot(GAME)\n"
        "def slow(state, rules, moves, knobs: Knobs, rng):\n"
        "    return {True: mine.Move.RUN}.get(state.space[0] < knobs.until, 0)\n"
    )
    tulips = sim.new("data", "tulpenmania", "tulips", rules={"tulips.gouda.price_1": 9})
    for game, options in (
        ("race", {"plugins": "bots.py"}),
        ("tulpenmania", {"rules": {"tulips": tulips}}),
    ):
        with on_the_workers(client):
            there = run(game, games=99, out=game, scheduler=client, **options)
        assert_same_rows(there.out, run(game, games=99, **options).out)


@pytest.mark.parametrize(
    ("study", "options"),
    [
        (sim.tune, {"bots": "hold_at", "vary": "total=19..21"}),
        (sim.balance, {"vary": "head_start=4..6"}),
        (sim.audit, {"only": ["options", "skill"], "players": 2}),
    ],
)
def test_a_study_finds_the_same_on_a_cluster(study, options, client):
    with on_the_workers(client):
        there = study("pig", games=60, out="out", scheduler=client, **options, **QUIET).summary()
    shutil.rmtree("out")
    assert there == study("pig", games=60, out="out", **options, **QUIET).summary()


def test_the_trials_of_worth_train_and_play_on_the_workers(client):
    stalls, options = HOME / "benchmarks/solved/stalls.py", {"games": 200, "only": "Duck"}
    with on_the_workers(client):
        there = sim.worth(stalls, out="there", scheduler=client, **options, **QUIET)
    assert there.items.equals(sim.worth(stalls, out="here", **options, **QUIET).items)


def test_a_designers_own_study_runs_there(client):
    Path("mine.py").write_text(
        "import sim\ndef study(**options):\n    return sim.Study('pig', **options).run('one')"
    )
    with on_the_workers(client):
        assert len(run("mine.py", games=99, scheduler=client).games) == 99


def test_a_fault_on_a_worker_names_its_game(client):
    def brittle(state, rules, moves, knobs, rng):
        if state.round == 23:
            raise RuntimeError("too long")
        return int(state.turn_total < 20)

    (late,) = run(bots="hold_at", games=9000).games.query("rounds >= 23")["game"].head(1)
    with pytest.raises(sim.PlayError, match=rf"(?s)too long.*playtest replay out {late}$"):
        run(bots=[brittle], games=late + 1, out="out", scheduler=client)


def test_a_run_waits_for_a_worker_and_outlives_its_death(bare):
    options = {"games": 60_000, "trace": 9, "rules": {"target": 3000}}
    outcome, _ = in_background(lambda: run(out="there", scheduler=bare.file, **options))
    first = bare.worker("first")
    wait_until(lambda: chunks_in("there") > 2 or outcome.done())
    first.kill()
    assert not outcome.done()
    bare.worker("second")
    assert_same_rows(outcome.result(300).out, run(**options).out)


def test_a_run_stops_when_told_or_when_its_scheduler_goes(bare):
    bare.worker("only")
    command = *PLAYTEST, "run", "pig", "--games=9M", "--out=run", "--scheduler", bare.address
    for victim, status, words in ((None, 130, "interrupted"), (bare.scheduler, 1, "has gone")):
        before = chunks_in("run")
        with started(*command) as job:
            wait_until(lambda before=before: chunks_in("run") > before)
            victim.kill() if victim else job.terminate()
            last_line = job.communicate(timeout=120)[1].splitlines()[-1]
        assert (job.returncode, words in last_line) == (status, True), last_line


def test_a_worker_with_other_code_is_refused_by_name_whenever_it_joins(bare):
    for package in PACKAGES:
        shutil.copytree(HOME / package, Path("other", package))
    with Path("other/sim/games/pig/__init__.py").open("a") as file:
        file.write("\nroll = max\n")
    outcome, _ = in_background(lambda: run(games=9, out="run", scheduler=bare.address))
    wait_until(Path("run/manifest.json").exists)
    bare.worker("stray", PYTHONPATH=str(Path("other").absolute()))
    for attempt in (lambda: outcome.result(300), lambda: run(scheduler=bare.address)):
        with pytest.raises(sim.InputError, match=r"worker stray \(tcp.* refused: it has code"):
            attempt()
    assert chunks_in("run") == 0


@pytest.mark.skipif(not shutil.which("openssl"), reason="makes a certificate")
def test_dasks_own_tls_settings_are_used(tmp_path):
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -days 1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True)
    env = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        env |= {f"TLS__{role}__KEY": key, f"TLS__{role}__CERT": certificate}
    env = {f"DASK_DISTRIBUTED__COMM__{name}": value for name, value in env.items()}
    with cluster_in(tmp_path, **env) as cluster:
        cluster.worker("only")
        assert cluster.address.startswith("tls://")
        with pytest.raises(sim.InputError, match="cannot reach the scheduler"):
            run(games=9, scheduler=cluster.address)
        command = *PLAYTEST, "run", "pig", "--games=9", "--scheduler", cluster.address
        assert subprocess.run(command, env=os.environ | env, timeout=600).returncode == 0


def test_a_scheduler_that_is_not_there_is_bad_input(monkeypatch):
    monkeypatch.setattr("sim.execution.dask.SECONDS_TO_CONNECT", 1)
    with pytest.raises(sim.InputError, match="cannot reach the scheduler"):
        run(scheduler=f"127.0.0.1:{free_port()}")
    assert not list(Path().iterdir())
