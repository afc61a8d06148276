"""Which gaps in the rulebook matter? It tries other rulings, and moves each stand-in both ways."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from sim.config.parse import value_of
from sim.config.rules import rules_from
from sim.config.spreadsheet import NAME, columns_of
from sim.errors import InputError
from sim.plugins.registry import DEFAULT
from sim.records.declarations import Declared, declared
from sim.reporting.format import change, counted, listed
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import AS_USUAL, AuditContext
from sim.studies.runs import Run

SHARE = 5  # Of the usual run's moves, for one reading of each gap.
MOST_ADAPTED = 16  # Readings. With more, a learned default is not trained again for each.
STEP = 0.25  # By which a number is moved.
NOTABLE = 5  # Times the tolerance: the share by which length or score must move to matter.
ESTIMATE = ["difference", "low", "high"]
Readings = dict[str, dict[str, Any]]  # The rules to set, by a name for them.


class Changes(NamedTuple):
    """The changes from the usual rules, with a row for each `reading` and seat or bot."""

    wins: pd.DataFrame
    rounds: pd.DataFrame
    scores: pd.DataFrame
    bots: pd.DataFrame  # Where the house bots meet. It is empty in a game that has none.


def ask(context: AuditContext) -> Iterator[Finding]:
    gaps: dict[str, Readings] = {}
    for gap, readings in gaps_of(context):
        allowed = {name: rules for name, rules in readings.items() if is_allowed(context, rules)}
        if allowed:
            gaps[gap] = allowed
        else:
            answer = f"{gap} was not tried: the game refuses each change."
            yield context.finding("undecided", answer)
    if unswitched := list(context.game.rulings):
        answer = f"These rulings were not tested, as they have no setting: {listed(unswitched)}."
        yield context.finding("note", answer)
    if not gaps:
        answer = "There is no gap to test: no rule is marked as a ruling or as an invented number."
        yield context.finding("note", answer)
        return
    conditions = 1 + sum(map(len, gaps.values()))
    adapts = not context.default_learns or conditions - 1 <= MOST_ADAPTED
    if not adapts:
        answer = (
            f"There are too many changes ({conditions - 1}) for default to learn each one, so it "
            "plays them as it learned to play the usual rules."
        )
        yield context.finding("note", answer)
    shown: dict[str, dict[str, pd.Series]] = {"wins": {}, "bots": {}, "length": {}}

    def look(subjects: Sequence[str], games: int) -> dict[str, Finding]:
        readings = {name: rules for gap in subjects for name, rules in gaps[gap].items()}
        variants = {name: {"rules": rules} for name, rules in {AS_USUAL: {}, **readings}.items()}
        run = context.run("gaps", games, adapts=adapts, bots=[DEFAULT], variants=variants)
        comparison, names = run.comparison, dict(enumerate(variants))
        only = None if context.is_contest else 1
        wins = comparison.of_column("win", ["seat"], is_rate=True, only=only)
        bots, house = wins[:0], run
        if context.house_tables:
            share = games / context.games
            affordable = context.afford(share, most=share, **context.house_tables)
            house = context.run(
                "gaps-house-bots",
                affordable,
                adapts=adapts,
                variants=variants,
                **context.house_tables,
            )
            is_win = context.column == "win"
            bots = house.comparison.of_column(context.column, ["bot"], is_rate=is_win)
            bots = bots if is_win else relative(bots)
        means = (comparison.of_column(name, [], is_rate=False) for name in ("rounds", "score"))
        tables = [
            rows.assign(reading=rows["condition"].map(names)) for rows in (wins, *means, bots)
        ]

        def changes_in(wanted: Iterable[str]) -> Changes:
            return Changes(*(rows[rows["reading"].isin(wanted)] for rows in tables))

        for name in readings:
            changes = changes_in([name])
            shown["wins"][name] = largest(changes.wins)[ESTIMATE]
            shown["length"][name] = relative(changes.rounds).iloc[0][ESTIMATE]
            if len(changes.bots):
                shown["bots"][name] = largest(changes.bots)[ESTIMATE]
        return {gap: judge(context, gap, changes_in(gaps[gap]), run, house) for gap in subjects}

    yield from context.twice(list(gaps), 2 * SHARE * len(gaps) / conditions, look)
    wins, bots, length = ({"": pd.DataFrame(rows).T.astype(float)} for rows in shown.values())
    whose = "a seat's" if context.is_contest else "the table's"
    context.draw(f"The largest change in {whose} win rate", "Change, in percentage points", wins)
    if shown["bots"]:
        context.draw(
            "The largest change for a bot, among house bots", f"Change, in {context.unit}", bots
        )
    context.draw("The change in a game's length", "Change, in percent", length)


def largest(rows: pd.DataFrame) -> pd.Series:
    return rows.loc[rows["difference"].abs().round(9).idxmax()]


def relative(rows: pd.DataFrame) -> pd.DataFrame:
    scale = rows["baseline"].abs().replace(0, 1)
    return rows.assign(**{name: rows[name] / scale for name in ESTIMATE})


def is_beyond(rows: pd.DataFrame, bar: float) -> pd.Series:
    return ((rows["low"] > bar) | (rows["high"] < -bar)) & ~rows["swamped"]


def is_within(rows: pd.DataFrame, bar: float) -> pd.Series:
    return (rows["low"] > -bar) & (rows["high"] < bar) & ~rows["swamped"]


def judge(context: AuditContext, gap: str, changes: Changes, run: Run, house: Run) -> Finding:
    """Judge a gap. `run` is between default bots, and `house` between all the game's bots."""
    wins, rounds, scores, bots = changes
    if not any(rows["difference"].any() for rows in changes):
        games = counted(int(rounds["games"].min()), "game")
        sentence = f"{gap} changed no win, length or score in {games} with these rules."
        return context.finding("note", sentence, run.command)
    notable = NOTABLE * context.base.tolerance / 100
    bars = [(wins, context.tolerance), (relative(rounds), notable)]
    bars += [(relative(scores), notable)] * (not context.is_contest)
    bots_bar = context.tolerance if context.column == "win" else notable
    moves_default = any(is_beyond(rows, bar).any() for rows, bar in bars)
    is_default_level = all(is_within(rows, bar).all() for rows, bar in bars)
    if is_beyond(bots, bots_bar).any() and not moves_default:
        return among_house_bots(context, "suspect", f"{gap} matters to which", bots, house)
    if is_default_level and not is_within(bots, bots_bar).all():
        return among_house_bots(context, "undecided", f"{gap} may matter to which", bots, house)

    verdict: Verdict = "suspect" if moves_default else "fine" if is_default_level else "undecided"
    opening = {"suspect": "matters", "fine": "hardly matters", "undecided": "may matter"}[verdict]
    remarks = []
    if verdict == "fine" and bots.empty:
        verdict, opening = "note", "hardly matters between default bots"
        remarks = ["The game has no other bots, so it may still change which way of playing wins."]
    elif is_beyond(bots, bots_bar).any():
        remarks = ["It also changes how the house bots fare."]
    win, length, score = largest(wins), largest(rounds), largest(scores)
    whose = f"seat {win['seat']}'s" if context.is_contest else "the table's"
    unit = context.request.manifest.game_info.round_name
    of_score = f", and the score by {change(score, is_rate=False)}" * (not scores["swamped"].any())
    figures = (
        f"With {win['reading']}, {whose} win rate moves by "
        f"{change(win, is_rate=True)} percentage points. Of all that was tried, the length "
        f"moves by {change(length, is_rate=False)} {unit}s at most{of_score}."
    )
    answer = [f"{gap} {opening}.", figures, *remarks]
    measure = f"the change in {whose} win rate"
    return context.finding(verdict, answer, run.command, win[ESTIMATE], measure)


def among_house_bots(
    context: AuditContext, verdict: Verdict, opening: str, bots: pd.DataFrame, house: Run
) -> Finding:
    row = largest(bots)
    figures = f"With {row['reading']}, among the house bots, {row['bot']} {context.moved(row)}."
    answer = [f"{opening} way of playing wins.", figures]
    command = house.command if context.column == "win" else ""
    return context.finding(verdict, answer, command, row[ESTIMATE], f"the change for {row['bot']}")


def is_allowed(context: AuditContext, rules: dict[str, Any]) -> bool:
    try:
        context.request_for("", bots=[DEFAULT], variants={"tried": {"rules": rules}})
    except InputError:
        return False
    return True


def gaps_of(context: AuditContext) -> Iterator[tuple[str, Readings]]:
    own_tables = [rule.name for rule in rules_from("own", context.request.manifest)]
    for name, rule in declared(context.game.rules).items():
        if rule.origin == "printed" or name == "max_moves" or name in own_tables:
            continue
        value: Any = context.base.rules[name]
        if rule.is_table:
            for field, readings in table_readings(name, rule, value).items():
                yield f"The {rule.origin} {name}.{field}", readings
        elif rule.kind is not str:  # Nobody can say what other names it might have.
            others = alternatives(rule, value if rule.is_per_seat else [value])
            each = [other if rule.is_per_seat else other[0] for other in others]
            yield f"The {rule.origin} {name}", {f"{name}={value_of(v)}": {name: v} for v in each}


def alternatives(rule: Declared, values: list[Any]) -> list[list[Any]]:
    """Give the other values to try for a rule, each as a list of one value or of one per seat."""
    others: list[list[Any]]
    if rule.choices or rule.kind is bool:
        others = [[choice] * len(values) for choice in rule.choices or (False, True)]
    else:
        others = [[moved(value, way, rule) for value in values] for way in (1, -1)]
    return [other for other in others if other != values]


def moved(value: float, way: int, rule: Declared) -> float:
    step = STEP * abs(value) or STEP
    if rule.kind is int:
        value += way * max(round(step), 1)
    else:
        value = float(f"{value + way * step:.6g}")
    return min(max(value, rule.low), rule.high)


def table_readings(name: str, rule: Declared, rows: list[dict[str, Any]]) -> dict[str, Readings]:
    """Move each field of a table up and down, with all its cells together.

    What rounding leaves over in one cell is carried on to the next.
    """
    fields: dict[str, Readings] = {}
    for field, column in declared(rule.kind).items():
        if column.choices or column.kind in (bool, str):
            continue
        headers = [header for header, place in columns_of(rule.kind).items() if place[0] == field]
        for way, words in ((1, "up"), (-1, "down")):
            cells: dict[str, Any] = {}
            carried = 0.0
            for row, header in ((row, header) for row in rows for header in headers):
                wanted = row[header] + way * STEP * abs(row[header]) + carried
                rounded = round(wanted, None if column.kind is int else 6)
                value = min(max(rounded, column.low), column.high)
                if row[header]:
                    carried = min(max(wanted - value, -0.5), 0.5)
                    cells |= {f"{name}.{row[NAME]}.{header}": value} if value != row[header] else {}
            if cells:
                fields.setdefault(field, {})[f"{name}.{field} {words} {STEP:.0%}"] = cells
    return fields
