"""Start the child, and make a message of whatever becomes of it."""

import json
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from sim.kernel.mistakes import Mistake, Mistaken, Place, likeliest, place_of
from sim.kernel.origins import HOME
from sim.runs.catalog import Kit
from sim.runs.parcels import packed
from sim.runs.verifying.trials import Plan, first_trails

START = (
    "import sys; sys.path.append(sys.argv[1]); from sim.runs.verifying.child import main; main()"
)


class Passed(NamedTuple):
    games: int
    notes: list[str]  # What plays slowly, and why.


class Failed(Mistaken):
    trial = number = -1


class CannotSend(Mistaken):
    """What a notebook defines holds something that cannot be copied to another process."""


def carry_out(kit: Kit, plan: Plan, on_compile: Callable[[], None] = lambda: None) -> Passed:
    command, news = [sys.executable, "-P", "-c", START, str(HOME)], dict[str, Any]()
    orders = pickle.dumps((sys.path, parcel_of(kit), (kit.name, kit.files), plan))
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stderr=log, **pipes) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):
                child.stdin.writelines([orders])
            for line in child.stdout:
                news |= json.loads(line)
                if news.get("playing", (0, 0))[1] < 0:
                    on_compile()
            status = child.wait()
        finally:
            child.kill()
        log.seek(0)
        last_words = log.read().decode(errors="replace")
    if news.get("trails") and news["trails"] != first_trails(kit, plan.trials[0]):
        what = "one game goes two ways in two processes, so no run would repeat"
        cure = "Look for a loop over a set of names, and write sorted(...) round it; or for hash()."
        raise Failed(Mistake(what, place_of(kit.list_moves), cure))
    if "games" in news:
        return Passed(news["games"], news["notes"])
    mistake = mistake_in(news["mistake"]) if "mistake" in news else crash(status, last_words)
    trial, number, game = news.get("playing", (-1, -1, ""))
    failure = Failed(mistake._replace(shown_by=game and f"It shows in {game}."))
    failure.trial, failure.number = trial, number
    raise failure


def parcel_of(kit: Kit) -> bytes | None:
    """None where the child is to load the files for itself."""
    try:
        return packed(kit)
    except Exception as error:
        functions = [kit.play_move, *(bot.choose for bot in kit.bots.values())]
        if any(function.__module__ == "__main__" for function in functions):
            what = f"it cannot be sent to another process ({error})"
            raise CannotSend(Mistake(what, cure="Put it in a file, to have it checked.")) from None
        return None


def mistake_in(sent: list[Any]) -> Mistake:
    what, place, *rest = sent
    return Mistake(what, place and Place(*place), *rest)


def crash(status: int, last_words: str) -> Mistake:
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    lines = re.findall(r'File "(.+)", line (\d+)', last_words.partition("Current thread")[2])
    place = likeliest(Place(file, int(line)) for file, line in lines)
    cure = "Look at any library that it calls." if place else last_words.strip()[-300:]
    return Mistake(f"it brought Python down ({cause})", place, cure)
