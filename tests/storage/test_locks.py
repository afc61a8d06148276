"""File systems on which `flock` fails, and holders that die or stall."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import assert_same_rows, run, wait_until

import sim
from sim.config.request import request_of
from sim.storage.chunks import Chunk
from sim.storage.drafts import ChunkFiles
from sim.storage.locks import lock_run
from sim.system import cache, files
from sim.system.files import locked

fcntl = pytest.importorskip("fcntl")
SECONDS = 1.0
KILLED_ELSEWHERE = f"""
import errno, fcntl, os, pathlib, socket, sys
def flock(*_):
    raise OSError(errno.ENOSYS, "")
fcntl.flock, socket.gethostname = flock, lambda: "another-node"
from sim.system import files
files.LEASE_SECONDS = {SECONDS}
held = [files.locked(pathlib.Path(path), 0) for path in sys.argv[1:]]
for lock in held:
    lock.__enter__()
os._exit(0)
"""


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setattr(files, "LEASE_SECONDS", SECONDS)


def break_flock(monkeypatch, code="ENOSYS"):
    def flock(*_):
        raise OSError(getattr(errno, code), os.strerror(getattr(errno, code)))

    monkeypatch.setattr(fcntl, "flock", flock)


def die_holding(*paths):
    subprocess.run([sys.executable, "-c", KILLED_ELSEWHERE, *paths], check=True)
    assert all(Path(f"{path}.lease").exists() for path in paths)


@pytest.mark.parametrize("code", ["ENOLCK", "ENOSYS", "EOPNOTSUPP"])
def test_a_run_starts_and_extends_where_flock_fails(code, monkeypatch):
    whole = run(games=60).out
    break_flock(monkeypatch, code)
    run(games=30, out="run")
    assert_same_rows(whole, run(games=60, out="run").out)


@pytest.mark.parametrize("has_flock", [False, True])
def test_a_run_resumes_after_jobs_were_killed_on_another_machine(has_flock, monkeypatch):
    run(games=30, out="run")
    die_holding("run/.lock", "run/.lock-0-20", "run/.lock-20-40")
    if not has_flock:
        break_flock(monkeypatch)
    assert len(run(games=60, out="run").games) == 60
    assert not list(Path("run").glob("*.lease"))


def test_a_living_writer_keeps_its_games_where_flock_fails(monkeypatch):
    break_flock(monkeypatch, "ENOLCK")
    with lock_run(Path("run"), request_of("pig", {}).manifest, range(30)):
        run(games=60, out="run", shard="1/2")
        with pytest.raises(sim.InputError, match="another run is writing"):
            run(games=60, out="run")


def test_a_writer_that_has_lost_its_lease_writes_no_more(monkeypatch):
    break_flock(monkeypatch)
    with lock_run(Path("run"), request_of("pig", {}).manifest, range(30)) as claim:
        Path("run/.lock-0-30.lease").unlink()
        wait_until(lambda: not claim.is_held(), 30)
        with pytest.raises(sim.PlayError, match="lost its lock"):
            claim.write(ChunkFiles(Chunk(0, 0, 30), {}))


def test_a_compile_that_was_killed_on_another_machine_holds_up_no_other(monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", ".")
    die_holding("key.lock")
    break_flock(monkeypatch)
    with cache.lock("key"):
        assert "another-node" not in Path("key.lock.lease").read_text()


def test_a_compile_that_is_stuck_is_not_waited_for_for_ever(monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", ".")
    monkeypatch.setattr(cache, "SECONDS_TO_WAIT", 0.1)
    with locked(Path("key.lock"), 0), cache.lock("key"):
        cache.write("key", b"built")
    assert cache.read("key") == b"built"
