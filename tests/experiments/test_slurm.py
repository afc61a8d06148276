"""The shipped sbatch scripts, on a one-node Slurm of our own, on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import assert_same_rows, free_port, run, started, wait_until

import sim

PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin"])
PROGRAMS = "munged", "slurmctld", "slurmd", "sbatch", "dask"
SCRIPTS = Path(__file__).parents[2] / "experiments"
pytestmark = [
    pytest.mark.xdist_group("slurm"),
    pytest.mark.skipif(not all(shutil.which(p, path=PATH) for p in PROGRAMS), reason="no Slurm"),
]
CONFIGURATION = """
ClusterName=playtest
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@pytest.fixture(scope="module")
def slurm():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # Short, for a socket.
        env = os.environ | {"PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
        ports, host = [free_port(), free_port()], socket.gethostname().partition(".")[0]
        settings = {"folder": folder, "ports": ports, "host": host, "user": getpass.getuser()}
        (folder / "slurm.conf").write_text(CONFIGURATION.format(**settings))
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        log = stack.enter_context((folder / "log").open("w"))

        def daemon(*command):
            stack.enter_context(started(*command, env=env, stdout=log, stderr=log))

        def ask(*command):
            done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
            assert done.returncode == 0, (done.stderr, (folder / "log").read_text())
            return done.stdout.strip()

        files = (f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed"))
        daemon("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists, 60)
        daemon("slurmctld", "-D", "-c")
        daemon("slurmd", "-D")
        wait_until(lambda: ask("sinfo", "--noheader", "--format=%T") == "idle", 120)
        try:
            yield ask
        finally:
            ask("scancel", "--partition=all")
            wait_until(lambda: not ask("squeue", "--noheader"), 120)


def submit(slurm, *arguments):
    """Gives the jobs' logs, once all have ended."""
    slurm("sbatch", *map(str, arguments))
    wait_until(lambda: not slurm("squeue", "--noheader"), 600, every=0.5)
    return {log.name: log.read_text() for log in Path().glob("playtest-*.log")}


def test_a_job_array_and_its_merge_store_the_whole_run(slurm):
    script, options = SCRIPTS / "job-array.sbatch", ["pig", "--games=30k", "--set", "sides=8"]
    logs = submit(slurm, "--array=0-1", script, "my run", *options)
    (merge,) = (text for name, text in logs.items() if "merge" in name)
    assert "Pig: 30,000 games" in merge, logs
    assert not sim.load("my run").partial
    assert_same_rows("my run", run(games=30_000, rules={"sides": 8}).out)


def test_a_dask_cluster_in_one_allocation_stores_the_whole_run(slurm):
    logs = submit(slurm, SCRIPTS / "dask-cluster.sbatch", "run", "pig", "--games=30k", "--out=run")
    assert "Report: run/report.html" in "".join(logs.values()), logs
    assert_same_rows("run", run(games=30_000).out)
