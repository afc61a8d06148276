"""Which gaps in the rulebook matter? Each other ruling, and each stand-in moved up and down."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.reporting.wording import change, counted, listed, value_of
from sim.runs.catalog import DEFAULT
from sim.runs.components import NAME, columns_of
from sim.runs.notes import Finding, Verdict
from sim.studies.audit.bench import AS_USUAL, Bench

SHARE = 5  # Of the usual run's moves, for one reading of each gap.
STEP = 0.25  # By which a number is moved.
NOTABLE = 5  # Times the tolerance: the share by which length or score must move to matter.
ESTIMATE = ["difference", "low", "high"]
Readings = dict[str, dict[str, Any]]  # The rules to set, by a name for them.


def ask(bench: Bench) -> Iterator[Finding]:
    gaps: dict[str, Readings] = {}
    for gap, readings in gaps_of(bench):
        if allowed := {name: rules for name, rules in readings.items() if is_allowed(bench, rules)}:
            gaps[gap] = allowed
        else:
            yield bench.finding("undecided", f"{gap} was not tried: the game refuses each change.")
    if unswitched := list(bench.game.rulings):
        answer = f"Rulings with no switch cannot be tried: {listed(unswitched)}."
        yield bench.finding("note", answer)
    if not gaps:
        yield bench.finding("note", "The game declares no ruling or stand-in that can be changed.")
        return
    shown: dict[str, dict[str, pd.Series]] = {"wins": {}, "length": {}}

    def look(subjects: Sequence[str], games: int) -> dict[str, Finding]:
        readings = {name: rules for gap in subjects for name, rules in gaps[gap].items()}
        variants = {name: {"rules": rules} for name, rules in {AS_USUAL: {}, **readings}.items()}
        run = bench.run("gaps", games, bots=[DEFAULT], variants=variants)
        comparison, names = run.comparison, dict(enumerate(variants))
        wins, rounds, scores = (
            rows.assign(reading=rows["condition"].map(names))
            for rows in (
                comparison.of_column(
                    "win", ["seat"], is_rate=True, only=None if bench.is_contest else 1
                ),
                comparison.of_column("rounds", [], is_rate=False),
                comparison.of_column("score", [], is_rate=False),
            )
        )
        for name in readings:
            shown["wins"][name] = largest(wins[wins["reading"] == name])[ESTIMATE]
            shown["length"][name] = relative(rounds[rounds["reading"] == name]).iloc[0][ESTIMATE]
        tables = wins, rounds, scores
        return {
            gap: judge(bench, gap, [t[t["reading"].isin(gaps[gap])] for t in tables], run.command)
            for gap in subjects
        }

    conditions = 1 + sum(map(len, gaps.values()))
    yield from bench.twice(list(gaps), 2 * SHARE * len(gaps) / conditions, look)
    wins, length = ({"": pd.DataFrame(rows).T.astype(float)} for rows in shown.values())
    whose = "a seat's" if bench.is_contest else "the table's"
    bench.draw(f"The largest change in {whose} win rate", "Change, in points", wins)
    bench.draw("The change in a game's length", "Change, in percent", length)


def largest(rows: pd.DataFrame) -> pd.Series:
    return rows.loc[rows["difference"].abs().round(9).idxmax()]


def relative(rows: pd.DataFrame) -> pd.DataFrame:
    scale = rows["baseline"].abs().replace(0, 1)
    return rows.assign(**{name: rows[name] / scale for name in ESTIMATE})


def judge(bench: Bench, gap: str, tables: list[pd.DataFrame], command: str) -> Finding:
    wins, rounds, scores = tables
    if not any(rows["difference"].any() for rows in tables):
        games = counted(int(rounds["games"].min()), "game")
        answer = f"{gap} changed no win, length or score in {games} with these rules."
        return bench.finding("note", answer, command)
    bars = [(wins, bench.tolerance), (relative(rounds), NOTABLE * bench.tolerance)]
    bars += [(relative(scores), NOTABLE * bench.tolerance)] * (not bench.is_contest)
    verdict: Verdict = "undecided"
    if any(((rows["low"] > bar) | (rows["high"] < -bar)).any() for rows, bar in bars):
        verdict = "suspect"
    elif all(((rows["low"] > -bar) & (rows["high"] < bar)).all() for rows, bar in bars):
        verdict = "fine"
    opening = {"suspect": "matters", "fine": "hardly matters", "undecided": "may matter"}[verdict]
    win, length, score = largest(wins), largest(rounds), largest(scores)
    whose = f"seat {win['seat']}'s" if bench.is_contest else "the table's"
    unit = bench.request.manifest.sheet.round_name
    answer = (
        f"{gap} {opening}. With {win['reading']}, {whose} win rate moves by "
        f"{change(win, is_rate=True)} points. Over all its readings, the length moves by "
        f"{change(length, is_rate=False)} {unit}s at most, and the score by "
        f"{change(score, is_rate=False)}."
    )
    return bench.finding(verdict, answer, command, win[ESTIMATE], f"the change in {whose} win rate")


def is_allowed(bench: Bench, rules: dict[str, Any]) -> bool:
    try:
        bench.request_for("", bots=[DEFAULT], variants={"tried": {"rules": rules}})
    except InputError:
        return False
    return True


def gaps_of(bench: Bench) -> Iterator[tuple[str, Readings]]:
    for name, rule in declared(bench.game.rules).items():
        if rule.origin == "printed" or name == "max_moves":
            continue
        value: Any = bench.base.rules[name]
        if rule.is_table:
            for field, readings in table_readings(name, rule, value).items():
                yield f"The {rule.origin} {name}.{field}", readings
        else:
            others = alternatives(rule, value if rule.is_per_seat else [value])
            each = [other if rule.is_per_seat else other[0] for other in others]
            yield f"The {rule.origin} {name}", {f"{name}={value_of(v)}": {name: v} for v in each}


def alternatives(rule: Declared, values: list[Any]) -> list[list[Any]]:
    """To each seat's value, or to the only one."""
    found: list[list[Any]]
    if rule.choices or rule.kind is bool:
        found = [[choice] * len(values) for choice in rule.choices or (False, True)]
    else:
        found = [[moved(value, way, rule) for value in values] for way in (1, -1)]
    return [other for other in found if other != values]


def moved(value: float, way: int, rule: Declared) -> float:
    step = STEP * abs(value) or STEP
    value = (
        value + way * max(round(step), 1)
        if rule.kind is int
        else float(f"{value + way * step:.6g}")
    )
    return min(max(value, rule.low), rule.high)


def table_readings(name: str, rule: Declared, rows: list[dict[str, Any]]) -> dict[str, Readings]:
    """A field's cells move together. What rounding leaves over is carried on to the next cell."""
    fields: dict[str, Readings] = {}
    for field, column in declared(rule.kind).items():
        if column.choices or column.kind is bool:
            continue
        headers = [header for header, own in columns_of(rule.kind).items() if own[0] == field]
        for way, words in ((1, "up"), (-1, "down")):
            cells: dict[str, Any] = {}
            carried = 0.0
            for row, header in ((row, header) for row in rows for header in headers):
                wanted = row[header] + way * STEP * abs(row[header]) + carried
                value = min(
                    max(round(wanted, None if column.kind is int else 6), column.low), column.high
                )
                if row[header]:
                    carried = min(max(wanted - value, -0.5), 0.5)
                    cells |= {f"{name}.{row[NAME]}.{header}": value} if value != row[header] else {}
            if cells:
                fields.setdefault(field, {})[f"{name}.{field} {words} {STEP:.0%}"] = cells
    return fields
