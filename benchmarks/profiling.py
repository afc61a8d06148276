"""Where the kernel's time goes in a game's default run: `python -m benchmarks.profiling GAME`.

It needs Linux, `perf` and `llvm-addr2line`. A function's share includes all that is inlined in it.
"""

import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import timing
from sim.system import cache

SECONDS, MOST_SHOWN = 3, 45
Stack = list[tuple[str, str]]  # Each function and line, from the innermost out.


def samples(game: str, scratch: Path) -> Counter[int]:
    """The addresses at which the processor was found."""
    play, data = timing.default_games(game), scratch / "perf.data"
    record = ["perf", "record", "-qe", "cpu-clock", "-F5000", f"-o{data}", f"-p{os.getpid()}"]
    with subprocess.Popen(record) as perf:
        end = time.process_time() + SECONDS
        while time.process_time() < end:
            play()
        perf.terminate()
    found = subprocess.check_output(["perf", "script", f"-i{data}", "-Fip"])
    return Counter(int(address, 16) for address in found.split())


def stacks(found: Counter[int], scratch: Path) -> Iterator[tuple[Stack, int]]:
    from sim.jit.build import loaded

    for key, build in loaded.items():
        file, name = scratch / "build.o", build.result.fndesc.llvm_func_name
        (_, _, (machine_code, _)), *_ = pickle.loads(cache.read(key) or b"")
        file.write_bytes(machine_code)
        symbols = subprocess.check_output(["nm", "-S", file], text=True).splitlines()
        code = [line.split() for line in symbols if re.match(r"\w+ \w+ [tT] ", line)]
        start = build.address - next(int(own[0], 16) for own in code if own[3] == name)
        size = max(int(own[0], 16) + int(own[1], 16) for own in code)
        own = [address for address in found if 0 <= address - start < size]
        asked = "\n".join(hex(address - start) for address in own)
        command = ["llvm-addr2line", "-if", "--output-style=JSON", f"-e{file}"]
        told = subprocess.check_output(command, input=asked, text=True).splitlines()
        for address, line in zip(own, told, strict=True):
            frames = json.loads(line)["Symbol"]
            yield [frame_of(frame) for frame in frames], found[address]


def frame_of(frame: dict[str, str]) -> tuple[str, str]:
    place = "/".join(Path(frame["FileName"]).parts[-2:])
    name = re.search(r"link\d+(\w+?)_\d+(_[0-9a-f]{24}|$)", frame["FunctionName"])
    return f"{place} {name[1] if name else ''}", f"{place}:{frame['Line']}"


def is_ours(line: str) -> bool:
    """A line of a game or a bot, as opposed to a helper's."""
    return not line.startswith(("kernel/", "engine/", "jit/", "cpython/")) and not line.endswith(
        ":0"
    )


def main(game: str) -> None:
    os.environ |= {"NUMBA_DEBUGINFO": "1", "PLAYTEST_CACHE": str(cache.folder() / "profiled")}
    functions, lines = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        found = samples(game, Path(scratch))
        for stack, times in stacks(found, Path(scratch)):
            functions.update({name: times for name, _ in stack})
            lines[next((line for _, line in stack if is_ours(line)), stack[0][1])] += times
    lines["elsewhere"] = found.total() - lines.total()
    for counts in (functions, lines):
        for name, times in counts.most_common(MOST_SHOWN):
            print(f"{times / found.total():6.1%} {name}")
        print()


if __name__ == "__main__":
    main(sys.argv[1])
