"""A run's summary as plain text, for the terminal."""

from sim.analysis.comparison import Comparison
from sim.analysis.outcomes import DRAWN, NO_WINNER
from sim.analysis.summary import Summary
from sim.errors import without_control_codes
from sim.reporting import caveats
from sim.reporting.blocks import Answer
from sim.reporting.conditions import label
from sim.reporting.document import answers_of, compared_answers, question_of
from sim.reporting.format import DASH, grid, listed, percent, points, wrap
from sim.reporting.study import best_answer
from sim.reporting.topics.seats import facts_seen
from sim.storage.study_files import SearchResult

MOST_ROWS, LONGEST_CELL = 30, 40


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
