"""Tune the Quacks bot's shopping for each book, and write `tuned.csv` in the study's folder.

`make tuning` runs this and puts that file in place. Every bot gets the same trials and games.
"""

import csv
from typing import Any

import sim

QUESTION = "What should the Quacks bot pay for each book's chips?"
GAME = "quacks"
PLAYERS, GAMES, TRIALS = 3, 24_000, 170
SEED = 2020  # Not the usual seed, on which the books are then measured.

SETS = ["set1", "set2", "set3", "set4", "pumpkin"]
BOOKS = dict.fromkeys(["green", "blue", "red", "yellow", "purple"], SETS) | {
    "black": ["official", "pumpkin"],
    "locoweed": ["set5", "set6", "pumpkin"],
}
USUAL_BOOKS = "set1", "official"
COLOURS = ["orange", "green", "blue", "red", "yellow", "purple", "black"]
STEPS = ["green_step", "blue_step", "red_step", "yellow_step"]
UNTUNED = dict.fromkeys([*COLOURS, "locoweed", *STEPS], 0.0) | {"pairing": 1.0}
Knobs = dict[str, float]


def bot(knobs: Knobs) -> str:
    return "default:worths=untuned," + ",".join(f"{name}={v}" for name, v in knobs.items())


def study(**options: Any) -> sim.Findings:
    options = {"players": PLAYERS, "games": GAMES, "seed": SEED} | options
    lab = sim.Study(GAME, QUESTION, **options)
    shared = {key: value for key, value in options.items() if key not in ("out", "rules")}
    shared |= {"trace": 0, "report": False}
    rows = []

    def tune(colour: str, book: str, start: Knobs, vary: list[str], *, without: bool) -> Knobs:
        name = f"{colour}-{book}{'-without' * without}"
        results = sim.tune(
            GAME,
            bots=[bot(start) + f",never=buy_{colour}" * without, f"field={bot(start)}"],
            rules={} if colour == "all" else {f"{colour}_book": book},
            vary=list(dict.fromkeys(knob for knob in vary if knob in UNTUNED)),
            trials=TRIALS,
            out=lab.out / name,
            **shared,
        )
        knobs = start | {knob: float(value) for knob, value in (results.best or {}).items()}
        rows.append([colour, book, str(without).lower(), *knobs.values()])
        rate = results.win_rates(by="bot").iloc[0]
        wins = sim.Estimate(rate["win"], rate["low"], rate["high"])
        answer = f"Tuned for {name}, it wins {wins:%} against its starting point."
        lab.find("What did tuning gain?", answer, wins, measure="its wins")
        return knobs

    usual = tune("all", "set1", UNTUNED, [*COLOURS, *STEPS, "pairing"], without=False)
    for colour, books in BOOKS.items():
        # The race for black moves the whole table's score, which would hide a book's own effect.
        others = [other for other in COLOURS if other not in (colour, "black")]
        for book in books:
            free = usual
            if book not in USUAL_BOOKS:
                start = usual | {knob: 0.0 for knob in UNTUNED if knob.startswith(colour)}
                its_knobs = [colour, f"{colour}_step", "pairing"]
                free = tune(colour, book, start, its_knobs + others, without=False)
            tune(colour, book, free, [*others, "pairing"], without=True)

    with (lab.out / "tuned.csv").open("w", newline="", encoding="utf-8") as file:
        header = ["colour", "book", "without", *UNTUNED]
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    return lab.finish()
