"""Plain text for the terminal: a run's summary, and a game's description."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.analysis.comparison import Comparison
from sim.analysis.outcomes import DRAWN, NO_WINNER
from sim.analysis.points import POINTS
from sim.analysis.summary import Summary
from sim.config.parse import is_table, value_of
from sim.config.schema import GameInfo, SettingInfo
from sim.errors import without_control_codes
from sim.kernel.game import Game
from sim.records.slots import Fields, ListSlot, MapSlot, Scalar, Slot, slot_of, slots_in
from sim.reporting import caveats
from sim.reporting.blocks import Answer
from sim.reporting.conditions import label
from sim.reporting.document import answers_of, compared_answers, question_of
from sim.reporting.format import DASH, grid, listed, percent, points, table_cells, wrap
from sim.reporting.study import best_answer
from sim.reporting.topics.seats import facts_seen
from sim.storage.study_files import SearchResult

MOST_ROWS, LONGEST_CELL = 30, 40

ORIGINS = {
    "printed": "Rules",
    "ruling": "Rulings: where the rulebook leaves a point open",
    "stand-in": "Stand-ins: numbers that we invented",
}


# A run's summary.


def summary_text(comparison: Comparison, best: SearchResult | None = None) -> str:
    first, is_one = comparison.first, len(comparison.summaries) == 1
    question = question_of(comparison)
    blocks = ["\n".join(wrap(line) for line in (question, caveats.heading(comparison)) if line)]
    if best:
        blocks.append(answer_text(best_answer(best)))
    blocks += map(answer_text, answers_of(first) if is_one else compared_answers(comparison))
    if not is_one:
        blocks.append(conditions_text(comparison))
    bots = dict.fromkeys(bot for s in comparison.summaries for bot in s.outcomes.bots.index)
    played_by = f"Played by {listed(bots, most=12)}. Intervals are 95%."
    blocks.append("\n".join(map(wrap, [played_by, *caveats.cautions(comparison)])))
    return without_control_codes("\n\n".join(blocks))


def answer_text(answer: Answer) -> str:
    lines = (wrap(line, 2) for line in (answer.headline, *answer.details))
    return "\n".join(
        [wrap(answer.question), *lines, *[f"  {answer.to_paste}"] * bool(answer.to_paste)]
    )


def conditions_text(comparison: Comparison) -> str:
    shown = comparison.summaries[:MOST_ROWS]
    facts = facts_seen(shown)
    rows = [cells_of(summary, facts, comparison.is_for_points) for summary in shown]
    columns = sorted(dict.fromkeys(key for row in rows for key in row), key=lambda key: key[0])
    cells = [[name for _, name in columns]]
    cells += [[row.get(key, DASH) for key in columns] for row in rows]
    lines = grid([[shortened(cell) for cell in row] for row in cells], "  ")
    rates = [t for s in shown for t in (s.outcomes.fairness.seats, s.outcomes.bots)]
    reach = 50 * max((rate["high"] - rate["low"]).max() for rate in rates)
    count = len(comparison.summaries)
    more = f" The report has all {count:,}." if count > MOST_ROWS else ""
    if comparison.is_for_points:
        unit = comparison.first.manifest.game_info.score_unit
        return "\n".join([*lines, f"The seats and bots show their mean {unit}.{more}"])
    return "\n".join([*lines, f"Each win rate is good to about ± {reach:.2g} points.{more}"])


def cells_of(summary: Summary, facts: list[str], by_points: bool) -> dict[tuple[int, str], str]:
    """Give a condition's cells, by each column's place and name.

    `facts` are the kinds of unwon or drawn game that any condition had, each of which gets a
    column.
    """
    outcomes, unit = summary.outcomes, summary.manifest.game_info.round_name
    cells = {(0, "Condition"): f"{summary.condition.condition}: {label(summary)}"}
    if by_points:
        judged = outcomes.points[0]
        cells |= {(1, "Verdict"): judged.verdict} if judged.verdict else {}
        cells |= {(2, f"Seat {seat}"): points(row) for seat, row in judged.seats.iterrows()}
    elif not summary.is_contest:
        cells |= {(2, "Table wins"): percent(outcomes.fairness.seats["win"].iloc[0])}
    elif outcomes.fairness.verdict or not outcomes.has_mixed_tables:
        cells |= {(1, "Verdict"): outcomes.fairness.verdict} if outcomes.fairness.verdict else {}
        cells |= {
            (2, f"Seat {s}"): percent(win) for s, win in outcomes.fairness.seats["win"].items()
        }
    for fact, name in {NO_WINNER: "No winner", DRAWN: "Drawn"}.items():
        if fact in facts and summary.is_contest:
            cells[3, name] = percent(outcomes.how_often(fact, outcomes.fairness.bot)["share"])
    if outcomes.has_mixed_tables and by_points:
        cells |= {(4, bot): points(row) for bot, row in outcomes.bot_points.head(6).iterrows()}
    elif outcomes.has_mixed_tables:
        cells |= {(4, bot): percent(win) for bot, win in outcomes.bots["win"].head(6).items()}
    return cells | {(5, f"{unit.capitalize()}s"): f"{outcomes.measures['mean']['rounds']:,.1f}"}


def shortened(cell: str) -> str:
    half = LONGEST_CELL // 2
    return cell if len(cell) <= LONGEST_CELL else f"{cell[: half - 1]}…{cell[-half:]}"


# A game's description.


def player_counts(info: Game | GameInfo) -> str:
    low, high = info.players
    return f"{low}-{high} players" if low < high else f"{low} player{'s' * (low > 1)}"


def games_text(games: Iterable[Game]) -> str:
    return without_control_codes(
        "\n".join(f"{g.name} ({player_counts(g)})\n{wrap(g.about, 2)}" for g in games)
    )


def experiments_text(questions: Mapping[str, str]) -> str:
    lines = (f"  {name}\n{wrap(question, 6)}" for name, question in questions.items())
    return "\n".join(["", "", "Ready experiments, for playtest run", *lines]) if questions else ""


def game_text(info: GameInfo) -> str:
    lines = [f"{info.title} ({info.name}), {player_counts(info)}"]
    lines += [wrap(text) for text in (info.credit, info.about) if text]
    if info.goal == POINTS:
        lines.append(
            wrap(f"The goal is {info.score_unit}, not wins, and reports go by their mean.")
        )
    for origin, title in ORIGINS.items():
        entries = [setting_text(rule, 2) for rule in info.rules if rule.origin == origin]
        if origin == "ruling":
            entries += [f"  {point}\n{wrap(text, 6)}" for point, text in info.rulings.items()]
        lines += ["", title, *(entries or ["  None."])]
    lines += ["", "Kinds of move", wrap(", ".join(info.kinds), 2), "", "Bots"]
    for bot in info.bots:
        lines += [f"  {bot.name}", wrap(bot.about, 6), *(setting_text(k, 6) for k in bot.knobs)]
    lines += [
        "  Every bot also takes never=KIND, or never=KIND+KIND, which forbids it those moves."
    ]
    return without_control_codes("\n".join(lines))


def fields_text(game: Game) -> str:
    """Describe the kinds of move and the state's fields, which a bot's author needs."""
    kinds = ", ".join(f"{kind.name} = {kind.value}" for kind in game.kinds)
    lines = ["", "", "For a bot's code", wrap(f"Kinds of move: {kinds}", 2)]
    records = (slot for slot in slots_in(slot_of(game.state)) if isinstance(slot, Fields))
    for record in (record for record in dict.fromkeys(records) if record.cls is not tuple):
        named = (name + type_text(slot) for name, (_, slot) in record.places.items())
        lines.append(wrap(f"{record.cls.__name__}: {', '.join(named)}", 2))
    return without_control_codes("\n".join(lines))


def type_text(slot: Slot) -> str:
    """Give the text that follows a field's name to show its type. A number gets none."""
    if isinstance(slot, ListSlot) and not slot.is_pile:
        return f"[{slot.length}]{type_text(slot.item)}"
    return "" if isinstance(slot, Scalar) and slot.kind is not str else f" ({type_name(slot)})"


def type_name(slot: Any) -> str:
    inner = [type_name(part) for part in slot.inner]
    if isinstance(slot, ListSlot):
        return f"{'Pile' if slot.is_pile else 'list'}[{inner[0]}, {slot.length}]"
    if isinstance(slot, MapSlot):
        keys, values = type_name(slot.keys.item), type_name(slot.values.item)
        return f"Map[{keys}, {values}, {slot.keys.length}]"
    if isinstance(slot, Fields):
        return f"tuple[{', '.join(inner)}]" if slot.cls is tuple else slot.cls.__name__
    return str(slot.kind.__name__) if isinstance(slot, Scalar) else f"{inner[0]} | None"


def setting_text(setting: SettingInfo, indent: int) -> str:
    head = wrap(f"{setting.name} = {value_of(setting.default)}  [{setting.allowed}]", indent)
    lines = [head, wrap(setting.help, indent + 4)]
    if is_table(setting.default):
        lines += [" " * (indent + 4) + line for line in grid(table_cells(setting.default))]
    return "\n".join(lines)
