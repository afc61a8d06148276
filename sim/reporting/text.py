"""A run's summary as plain text, for the terminal."""

from sim.analysis.comparison import SEAT, WHO_WINS, Comparison
from sim.analysis.outcomes import NO_WINNER
from sim.analysis.subject import Subject
from sim.analysis.summary import Summary
from sim.config.parse import value_of
from sim.errors import printable, without_control_codes
from sim.reporting import caveats
from sim.reporting.blocks import Answer
from sim.reporting.format import DASH, grid, listed, percent, points, wrap
from sim.reporting.opening import have_seats_moved, opening_of
from sim.reporting.topics import subject as subjects
from sim.reporting.topics.seats import facts_seen
from sim.reporting.topics.sides import name_of
from sim.storage.study_files import SearchResult

MOST_ROWS, MOST_COLUMNS, LONGEST_HEADING = 30, 6, 30
Cells = dict[str, str]


def summary_text(comparison: Comparison, best: SearchResult | None = None) -> str:
    opening = opening_of(comparison, best)
    heading = opening.question, caveats.heading(comparison)
    blocks = ["\n".join(wrap(line) for line in heading if line), *map(answer_text, opening.answers)]
    if comparison.summaries[1:]:
        blocks.append(conditions_text(comparison, opening.subject))
    bots = dict.fromkeys(bot for s in comparison.summaries for bot in s.outcomes.bots.index)
    played_by = f"Played by {listed(bots, most=12)}. Intervals are 95%."
    blocks.append("\n".join(wrap(n) for n in [played_by, *opening.cautions, opening.hint] if n))
    return without_control_codes("\n\n".join(blocks))


def answer_text(answer: Answer) -> str:
    lines = [wrap(answer.question), *(wrap(line, 2) for line in (answer.headline, *answer.details))]
    lines += [f"  {answer.to_paste}"] * bool(answer.to_paste)
    lines += [wrap(f"How far to trust it: {' '.join(answer.trust)}", 2)] * bool(answer.trust)
    return "\n".join(lines)


def conditions_text(comparison: Comparison, subject: Subject | None) -> str:
    """Lay out a row for each condition. Its settings are given in full, however long they are."""
    shown = comparison.summaries[:MOST_ROWS]
    with_seats = bool(subject and subject.kind == SEAT) or have_seats_moved(comparison)
    with_unwon = NO_WINNER in facts_seen(shown) and not (subject and subject.name == NO_WINNER)
    groups = [
        [settings_of(summary) for summary in shown],
        [subject_cells(summary, subject) for summary in shown],
        [side_cells(summary) for summary in shown],
        [seat_cells(summary) if with_seats else {} for summary in shown],
        [bot_cells(summary) for summary in shown],
        [other_cells(summary, with_unwon) for summary in shown],
    ]
    columns = [[""] + [str(summary.condition.condition) for summary in shown]]
    for rows in groups:
        for name in dict.fromkeys(name for row in rows for name in row):
            heading = name if rows is groups[0] else shortened(name)
            columns.append([heading, *(row.get(name, DASH) for row in rows)])
    settings = len({name for row in groups[0] for name in row})
    lines = grid([list(row) for row in zip(*columns, strict=True)], "  ", 1 + settings)
    count = len(comparison.summaries)
    notes = [accuracy(shown, with_seats), f"The report has all {count:,}." * (count > MOST_ROWS)]
    return "\n".join([*lines, wrap(" ".join(notes))]).rstrip()


def accuracy(shown: list[Summary], with_seats: bool) -> str:
    if shown[0].is_for_points:
        return f"Who wins is shown in mean {shown[0].manifest.game_info.score_unit}."
    tables = [summary.sides[0].results for summary in shown if summary.sides]
    tables += [summary.outcomes.fairness.seats for summary in shown if with_seats]
    tables += [summary.outcomes.bots for summary in shown if summary.outcomes.has_mixed_tables]
    reach = 50 * max(((rates["high"] - rates["low"]).max() for rates in tables), default=0)
    return f"Each win rate is good to about ± {reach:.2g} percentage points." * bool(tables)


def settings_of(summary: Summary) -> Cells:
    return {name: printable(value_of(v)) for name, v in summary.condition.settings.items()}


def subject_cells(summary: Summary, subject: Subject | None) -> Cells:
    if subject is None or subject.kind in WHO_WINS or subject.name == "rounds":
        return {}
    return dict(list(subjects.cells_of(subject, summary).items())[:MOST_COLUMNS])


def side_cells(summary: Summary) -> Cells:
    if not summary.sides:
        return {}
    sides = summary.sides[0]
    rows = sides.results.iterrows() if len(sides.results) <= MOST_COLUMNS else ()
    figures = {
        name_of(name): points(row) if summary.is_for_points else percent(row["mean"])
        for name, row in rows
    }
    return {name_of(sides.column): sides.verdict or DASH} | figures


def seat_cells(summary: Summary) -> Cells:
    judged = summary.outcomes.judged
    verdict = {"Seats": judged.verdict} if judged.verdict else {}
    if summary.is_for_points:
        return verdict | {f"Seat {seat}": points(row) for seat, row in judged.seats.iterrows()}
    if not summary.is_contest:
        return {"Table wins": percent(judged.seats["win"].iloc[0])}
    rates = {f"Seat {seat}": percent(win) for seat, win in judged.seats["win"].items()}
    return verdict | rates if verdict else {}


def bot_cells(summary: Summary) -> Cells:
    outcomes = summary.outcomes
    if not outcomes.has_mixed_tables:
        return {}
    if summary.is_for_points:
        return {bot: points(row) for bot, row in outcomes.bot_points.head(MOST_COLUMNS).iterrows()}
    return {bot: percent(win) for bot, win in outcomes.bots["win"].head(MOST_COLUMNS).items()}


def other_cells(summary: Summary, with_unwon: bool) -> Cells:
    outcomes, unit = summary.outcomes, summary.manifest.game_info.round_name
    unwon = outcomes.how_often(NO_WINNER, outcomes.fairness.bot)["share"]
    cells = {"No winner": percent(unwon)} if with_unwon and summary.is_contest else {}
    return cells | {f"{unit.capitalize()}s": f"{outcomes.measures['mean']['rounds']:,.1f}"}


def shortened(heading: str) -> str:
    half = LONGEST_HEADING // 2
    return heading if len(heading) <= 2 * half else f"{heading[: half - 1]}…{heading[-half:]}"
