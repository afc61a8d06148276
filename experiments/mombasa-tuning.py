"""Tune the knobs of Mombasa's bots afresh, as after the stand-ins have been replaced.

There are too many for `playtest tune` to be quick. So every seat of every table nudges all of them
at once, and a parabola is fitted to what each nudge gained.
"""

from typing import Any

import numpy as np

import sim
from sim.records.declarations import declared
from strategies.mombasa.knobs import Knobs

GAME = "mombasa"
QUESTION = "Which knobs suit Mombasa's default bot?"
PASSES, TABLES, GAMES, CONFIRMING = 4, 120, 300, 5000
SEED = 2015  # Not the usual seed, on which the bots are then measured.
NUDGE = 0.08  # Of a knob's range.
CAUTION = 0.4  # A nudge that gains so many pounds is followed as far as any is,
DAMPING = 0.6  # which is not all the way, since many knobs pull alike.
LEFT_ALONE = "books", "shares", "whim", "cooking", "auditing"  # They serve to vary the play.
KNOBS = {name: knob for name, knob in declared(Knobs).items() if name not in LEFT_ALONE}


def rules_for(table: int, rng: Any) -> dict[str, Any]:
    """Each part of Cooked Books is in or out, and the tiles are of every price."""
    rules: dict[str, Any] = {"cooked_books": table % 3 > 0, "bookkeeper_majority": table % 2 > 0}
    for tile in range(1, 7):
        cost = int(rng.integers(1, 7))
        bonus = max(2 * cost + int(rng.integers(-4, 7)), 0)
        rules |= {f"cooked.cooked_{tile}.cost": cost, f"cooked.cooked_{tile}.bonus": bonus}
    return rules


def nudged(centre: dict[str, float], nudges: Any) -> dict[str, float]:
    values = {}
    for (name, knob), nudge in zip(KNOBS.items(), nudges, strict=True):
        step = max(NUDGE * (knob.high - knob.low), knob.kind is int)
        value = float(np.clip(centre[name] + nudge * step, knob.low, knob.high))
        values[name] = round(value) if knob.kind is int else round(value, 2)
    return values


def typed(values: dict[str, float]) -> str:
    return "default:" + ",".join(f"{name}={value}" for name, value in values.items())


def study(**options: Any) -> Any:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES, "trace": 0} | options)
    seats, rng = lab.players or 4, np.random.default_rng(SEED)
    centre = {name: float(str(knob.default)) for name, knob in KNOBS.items()}
    for number in range(PASSES):
        nudges = rng.integers(-1, 2, (TABLES, seats, len(KNOBS)))
        variants = {
            f"table {n}": {
                "bots": [f"b{at}={typed(nudged(centre, own))}" for at, own in enumerate(table)],
                "rules": rules_for(n, rng),
            }
            for n, table in enumerate(nudges)
        }
        run = lab.run(f"pass {number + 1}", variants=variants, seed=int(rng.integers(10**6)))
        scores = run.seats.groupby(["condition", "bot"], observed=True)["score"].mean()
        leads = scores.unstack()[[f"b{at}" for at in range(seats)]].to_numpy()
        terms = np.concatenate([nudges, nudges**2], axis=2)
        terms = (terms - terms.mean(axis=1, keepdims=True)).reshape(TABLES * seats, -1)
        slope, bend = np.linalg.lstsq(terms, leads.ravel(), rcond=None)[0].reshape(2, -1)
        steps = np.clip(slope / (CAUTION + np.maximum(-2 * bend, 0)), -1, 1)
        centre = nudged(centre, DAMPING * steps)

    run = lab.run("confirming", bots=[f"tuned={typed(centre)}", "default"], games=CONFIRMING)
    wins = run.win_rates(by="bot").query("bot == 'tuned'").iloc[0][["win", "low", "high"]]
    answer = f"This wins {wins['win']:.1%} against {seats - 1} of today's: --bot {typed(centre)}"
    lab.find(QUESTION, answer, wins, run, "its win rate, on games that the tuning did not play")
    return lab.finish()
