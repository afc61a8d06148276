"""The sbatch scripts when Slurm lets them down. Its commands are mocks here."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "experiments"
pytestmark = pytest.mark.skipif(
    not (shutil.which("bash") and shutil.which("timeout")), reason="no bash"
)
JOB = {
    "SLURM_ARRAY_JOB_ID": "7",
    "SLURM_ARRAY_TASK_ID": "0",
    "SLURM_ARRAY_TASK_COUNT": "2",
    "SLURM_ARRAY_TASK_MAX": "1",
    "SLURM_CPUS_PER_TASK": "1",
    "SLURM_JOB_NUM_NODES": "1",
    "SLURM_MEM_PER_CPU": "3000",
}
SCHEDULER = 'echo \'"tcp://127.0.0.1:1"\' > "${@: -1}"; exec sleep 100'


def job(script, *arguments, **commands):
    Path("bin").mkdir()
    for name, body in commands.items():
        Path("bin", name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        Path("bin", name).chmod(0o755)
    env = JOB | {"PATH": f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", SCRIPTS / script, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


def test_shard_0_is_played_even_if_the_merge_cannot_be_submitted():
    mocks = {"sbatch": "exit 1", "squeue": "exit 1", "playtest": 'echo "$@"'}
    done = job("job-array.sbatch", "my run", "pig", **mocks)
    assert (done.returncode, done.stdout) == (0, "run pig --shard 0/2 --out my run-shards/0\n")
    assert r"playtest merge --out my\ run -- my\ run-shards/*/" in done.stderr


def test_the_merge_gets_the_limits_of_the_array():
    mocks = {"sbatch": 'echo "$@"', "squeue": "echo 30:00", "playtest": ""}
    options = job("job-array.sbatch", "run", "pig", **mocks).stdout.split()
    assert {"--time=30:00", "--mem-per-cpu=3000"} <= set(options)


@pytest.mark.parametrize(
    ("mocks", "status", "said"),
    [
        ({"srun": "exit 1"}, 1, "there are no workers"),
        ({"srun": "exit 0"}, 1, "there are no workers"),
        ({"dask": "exit 1"}, 1, "did not start"),
        ({"playtest": "exit 2"}, 2, ""),
        ({"playtest": "exit 0"}, 0, ""),
    ],
)
def test_a_dask_job_ends_when_any_of_its_parts_does(mocks, status, said):
    usual = {"dask": SCHEDULER, "srun": "exec sleep 100", "playtest": "exec sleep 100"}
    done = job("dask-cluster.sbatch", "run", "pig", **usual | mocks)
    assert (done.returncode, said in done.stderr) == (status, True)
