"""Runs a check in a child process, so that a crash or a hang becomes a message."""

import faulthandler
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from sim.mistakes import Mistake, Mistaken, Place, likeliest, mistake_of, place_of
from sim.plugins.registry import LoadedGame, find_game
from sim.plugins.serialize import deserialize, serialize
from sim.system.origins import HOME
from sim.verification.trials import Plan, Trials, first_trails

START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from sim.verification.child_process import child_main; child_main()"
)


class Passed(NamedTuple):
    games: int
    notes: list[str]  # What plays slowly, and why.


class Failed(Mistaken):
    trial = number = -1


class CannotSend(Mistaken):
    """What a notebook defines holds something that cannot be copied to another process."""


def check_in_child(
    loaded: LoadedGame, plan: Plan, on_compile: Callable[[], None] = lambda: None
) -> Passed:
    command, news = [sys.executable, "-P", "-c", START, str(HOME)], dict[str, Any]()
    orders = pickle.dumps((sys.path, payload_of(loaded), (loaded.name, loaded.files), plan))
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
    if news.get("trails") and news["trails"] != first_trails(loaded, plan.trials[0]):
        what = "one game goes two ways in two processes, so no run would repeat"
        cure = "Look for a loop over a set of names, and write sorted(...) round it; or for hash()."
        raise Failed(Mistake(what, place_of(loaded.list_moves), cure))
    if "games" in news:
        return Passed(news["games"], news["notes"])
    mistake = mistake_in(news["mistake"]) if "mistake" in news else crash(status, last_words)
    trial, number, game = news.get("playing", (-1, -1, ""))
    failure = Failed(mistake._replace(shown_by=game and f"It shows in {game}."))
    failure.trial, failure.number = trial, number
    raise failure


def payload_of(game: LoadedGame) -> bytes | None:
    """None where the child is to load the files for itself."""
    try:
        return serialize(game)
    except Exception as error:
        functions = [game.play_move, *(bot.choose for bot in game.bots.values())]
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


def child_main() -> None:
    channel = os.fdopen(os.dup(1), "w", encoding="ascii", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # A game may print.
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    faulthandler.enable()

    def send(**news: object) -> None:
        channel.write(json.dumps(news) + "\n")

    def end_with_parent() -> None:
        orders.read()
        os._exit(1)

    paths, payload, recipe, plan = pickle.load(orders)
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.path += [path for path in paths if path not in sys.path]
    try:
        game: Any = deserialize(payload) if payload else find_game(*recipe)
        trials = Trials(game, plan, lambda *playing: send(playing=playing))
        trials.run()
        send(games=trials.games, notes=list(trials.notes), trails=trials.trails)
    except BaseException as error:
        send(mistake=mistake_of(error))
    os._exit(0)  # A thread may be stuck.
