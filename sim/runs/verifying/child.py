"""The child process: it reads a plan on standard input, and writes what happens as JSON lines."""

import faulthandler
import json
import os
import pickle
import sys
import threading
from typing import Any

from sim.kernel.mistakes import mistake_of
from sim.runs import catalog
from sim.runs.parcels import unpacked
from sim.runs.verifying.trials import Trials


def main() -> None:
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

    paths, parcel, recipe, plan = pickle.load(orders)
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.path += [path for path in paths if path not in sys.path]
    try:
        kit: Any = unpacked(parcel) if parcel else catalog.find_game(*recipe)
        trials = Trials(kit, plan, lambda *playing: send(playing=playing))
        trials.run()
        send(games=trials.games, notes=list(trials.notes), trails=trials.trails)
    except BaseException as error:
        send(mistake=mistake_of(error))
    os._exit(0)  # A thread may be stuck.
