"""What a designer waits for new code and for an edit, here and in the release 0.1.0."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import timing
from sim.system.origins import HOME

RELEASE = "bca54aa"
KEEP = Path(__file__).with_name("keep")
RUN = "--bot=big_money", "--bot=money_plus", "--games=20k"  # Too many games to play as Python.
EDIT = "hand) > 3:", "hand) > 2:"  # In a function that `play_move` calls.


class Waits(NamedTuple):
    """CPU seconds to check and compile, over those of the same command with all cached."""

    first: float
    edit: float


def has_release() -> bool:
    asked = ["git", "-C", str(HOME), "cat-file", "-e", RELEASE]
    return bool(shutil.which("git")) and not subprocess.call(asked, stderr=subprocess.DEVNULL)


def releases_waits() -> Waits:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "release.tar")
        subprocess.check_call(["git", "-C", HOME, "archive", f"-o{archive}", RELEASE])
        shutil.unpack_archive(archive, folder)
        return waits(Path(folder))


def waits(source: Path = HOME) -> Waits:
    timing.compile_to_bytecode(source)
    with tempfile.TemporaryDirectory() as folder:
        game = shutil.copytree(KEEP, Path(folder, "keep")) / "keep.py"

        def run() -> float:
            settings = {"PYTHONPATH": str(source), "PLAYTEST_CACHE": str(Path(folder, "cache"))}
            return timing.python("-m", "sim", "run", str(game), *RUN, **settings).cpu

        first, cached, text = run(), run(), game.read_text("utf-8")
        assert text.count(EDIT[0]) == 1
        game.write_text(text.replace(*EDIT), "utf-8")
        return Waits(first - cached, run() - cached)
