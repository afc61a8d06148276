"""Tune the knobs of Mombasa's bots afresh, as after the stand-ins have been replaced.

This is `playtest tune mombasa` for all the knobs but those that set the bots' characters. It tunes
for the rules that you give it, such as `--set cooked_books=true`.
"""

import json
from typing import Any

import sim

GAME = "mombasa"
QUESTION = "Which knobs suit Mombasa's default bot?"
GAMES, TRIALS = 5000, 660
SEED = 2015  # Not the usual seed, on which the bots are then measured.
LEFT_ALONE = "books", "shares", "whim", "cooking", "auditing"  # They serve to vary the play.


def study(**options: Any) -> sim.Findings:
    options = {"games": GAMES, "seed": SEED, "trace": 0} | options
    lab = sim.Study(GAME, QUESTION, **options)
    manifest = lab.run("knobs", bots=["default"], games=1).out / "manifest.json"
    (bot,) = json.loads(manifest.read_bytes())["experiment"]["bots"]
    numbers = [name for name, value in bot["knobs"].items() if isinstance(value, int | float)]

    options |= {"out": lab.out / "search", "report": False}
    vary = [name for name in numbers if name not in LEFT_ALONE]
    results = sim.tune(GAME, vary=vary, trials=TRIALS, **options)

    wins = sim.Estimate.of(results.seats.query("bot == 'tuned'"), "win")
    knobs = ",".join(f"{name}={value}" for name, value in (results.best or {}).items())
    answer = f"This wins {wins:%} against today's bots: --bot default:{knobs}"
    lab.find(QUESTION, answer, wins, measure="its win rate, on games that the tuning did not play")
    return lab.finish()
