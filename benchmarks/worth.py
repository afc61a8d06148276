"""Runs `playtest worth`, with the learner, on games whose answers are known."""

import tempfile
import time
from pathlib import Path
from typing import Any

import sim
from benchmarks.learning import SOLVED

STALLS = SOLVED / "stalls.py"
PLANTED = {"cards.Duck.cost": 0, "cards.Fig.cost": 7, "pair_points": 8}
PLANTED |= {
    "cards.Lock.pair": 1,
    "cards.Lock.points": 2,
    "cards.Key.pair": 2,
    "cards.Key.points": 1,
}
TRUE_PRICES = {"Apple": 2, "Bread": 3, "Cheese": 4, "Duck": 5, "Eel": 6, "Fig": 4}


def summary_of(game: Path, **options: Any) -> dict[str, Any]:
    """Give a study's summary, with the `seconds` that it took, and its `cpu_seconds`."""
    began, cpu_began = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        summary = sim.worth(game, out=folder, progress=False, report=False, **options).summary()
    times = {"seconds": time.perf_counter() - began, "cpu_seconds": time.process_time() - cpu_began}
    return summary | times


def verdicts_in(items: list[dict[str, Any]]) -> dict[str, str]:
    return {item["item"]: item["verdict"] for item in items}


def planted() -> tuple[int, float]:
    """Give how many of three planted flaws are found, and the worst error in a price."""
    summary = summary_of(STALLS, rules=PLANTED, price="cards.cost")
    verdicts, prices = (
        verdicts_in(summary["items"]),
        {i["item"]: i["price"] for i in summary["items"]},
    )
    has_pair = any(f["answer"].startswith("Lock and Key are worth") for f in summary["findings"])
    found = (verdicts["Duck"] == "strong") + (verdicts["Fig"] == "dead") + has_pair
    return found, max(abs((prices[name] or 0) - price) for name, price in TRUE_PRICES.items())


def has_false_alarm(seed: int, games: int) -> bool:
    findings = summary_of(STALLS, seed=seed, bots=f"learned:seed={seed}", games=games)["findings"]
    return any(finding["verdict"] in ("flaw", "suspect") for finding in findings)


def seconds_for(cards: int, **options: Any) -> float:
    """Time a market of so many cards, of which one in five is too dear."""
    with tempfile.TemporaryDirectory() as folder:
        rows = (f"Card {n},{3 + 3 * (n % 5 == 0)},4,0" for n in range(cards))
        (file := Path(folder, "cards.csv")).write_text("\n".join(["name,cost,points,pair", *rows]))
        return float(summary_of(STALLS, rules={"cards": file}, **options)["cpu_seconds"])
