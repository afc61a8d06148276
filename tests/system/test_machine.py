from types import SimpleNamespace

import pytest

from sim.system import machine


@pytest.mark.parametrize(
    ("granted", "cores"),
    [
        ({}, 16),
        ({"SLURM_CPUS_PER_TASK": "3", "SLURM_CPUS_ON_NODE": "12"}, 3),
        ({"SLURM_CPUS_ON_NODE": "12"}, 12),
        ({"NSLOTS": "5"}, 5),
        ({"NCPUS": "64"}, 16),
        ({"LSB_DJOB_NUMPROC": "many"}, 16),
    ],
)
def test_a_job_keeps_to_the_cores_that_it_was_granted(granted, cores, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    for name in machine.GRANTED_CORES:
        monkeypatch.setenv(name, granted.get(name, ""))
    assert machine.cores() == cores


def test_memory_is_the_machines_own(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=12345))
    assert machine.memory() == 12345
