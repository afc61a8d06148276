"""What this process may use of its machine."""

import os
import re
from contextlib import suppress
from pathlib import Path

import psutil

# Slurm, PBS and Torque, Grid Engine, LSF. The first that is set counts.
GRANTED_CORES = (
    *("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"),
    *("NCPUS", "PBS_NUM_PPN", "NSLOTS", "LSB_DJOB_NUMPROC"),
)
CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def cores() -> int:
    """Count the cores allowed by the affinity, the container's limits and any job queue."""
    from joblib import cpu_count

    granted = [count for name in GRANTED_CORES if (count := count_in(os.environ.get(name)))]
    return min([int(cpu_count()), *granted[:1]])


def memory() -> int:
    """Give the bytes of memory allowed by the machine, the container and any job queue."""
    limits: list[int] = [psutil.virtual_memory().total]
    limits.append(count_in(os.environ.get("SLURM_MEM_PER_NODE")) * 2**20)
    limits.append(count_in(os.environ.get("SLURM_MEM_PER_CPU")) * 2**20 * cores())
    with suppress(ImportError):
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    for path in CONTAINER_LIMITS:
        with suppress(OSError):
            limits.append(count_in(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0)


def count_in(text: str | None) -> int:
    """Read a whole number, and give 0 for anything else."""
    return int(text) if text and re.fullmatch(r"\s*[0-9]{1,20}\s*", text) else 0
