"""A study's findings and a search's best values, for the terminal and for the page."""

import math
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from sim.errors import without_control_codes
from sim.plugins.registry import DEFAULT
from sim.reporting import caveats, charts
from sim.reporting.blocks import Answer, DataTable, Section
from sim.reporting.format import DASH, change, counted, grid, listed, rate, wrap
from sim.reporting.worth import match_up_map, worth_scatter, worth_tables
from sim.storage.study_files import (
    Finding,
    SearchResult,
    StoredEstimate,
    StudyFigure,
    StudyRecord,
    Verdict,
)

HEADINGS: dict[Verdict, str] = {
    "flaw": "Flaws",
    "suspect": "Worth a look",
    "undecided": "Left undecided",
    "note": "Notes",
    "fine": "Found sound",
}
MOST_LINES = 20
MORE_GAMES = (
    "More --games decide those whose intervals are too wide, but not those that the method cannot "
    "see."
)

MOST_CARDS = 8
WORTH_TOPICS = "items", "prices", "pairs", "factions"
# The page opens with these, whatever their verdicts.
OPENING_TOPICS = "learning-curve", "other-bots", "habits", *WORTH_TOPICS


def best_answer(best: SearchResult) -> Answer:
    return Answer("basis", best.question, best.headline, best.details, to_paste=best.argument)


def tally_of(study: StudyRecord) -> str:
    if not study.is_ranked:
        return study.title
    times = Counter(finding.verdict for finding in study.findings)
    counts = [
        counted(times["flaw"], "flaw") if times["flaw"] else "no flaw",
        f"{counted(times['suspect'], 'thing')} worth a look" * bool(times["suspect"]),
        f"{counted(times['undecided'], 'question')} left undecided" * bool(times["undecided"]),
    ]
    return f"{study.title}: {listed(filter(None, counts))}"


def cautions_of(study: StudyRecord) -> list[str]:
    partial = ["Partial: the study was cut short. Repeat its command to finish it."] * study.partial
    return partial + caveats.cautions_on([study.manifest])


def with_verdict(study: StudyRecord, verdict: Verdict) -> list[Finding]:
    return [finding for finding in study.findings if finding.verdict == verdict]


# For the terminal.


def study_text(study: StudyRecord) -> str:
    """Write the findings for a terminal. Those that need no action get only their headlines."""
    blocks = [wrap(tally_of(study)), *(ranked_text(study) if study.is_ranked else opening(study))]
    blocks += [
        "\n".join(grid([table.header, *table.rows], "  "))
        for table in worth_tables(study, MOST_LINES)
    ]
    is_on_default = study.manifest.experiment.bots[0].name == DEFAULT
    basis = "Verdicts rest on the default bot. " * is_on_default
    basis = f"{trust_in(study)[0]} " if study.items or study.factions else basis
    notes = [f"{basis}Intervals are 95%.", *cautions_of(study)]
    return without_control_codes("\n\n".join([*blocks, "\n".join(map(wrap, notes))]))


def bullet(text: str) -> str:
    return "  -" + wrap(text, 4)[3:]


def opening(study: StudyRecord) -> list[str]:
    """List the findings by question. Once they pass a screen or two, only count them."""
    by_question: dict[str, list[str]] = {}
    for finding in study.findings:
        by_question.setdefault(finding.question, []).append(bullet(finding.answer))
    blocks, shown = [], 0
    for question, lines in by_question.items():
        is_shown = not shown or shown + len(lines) <= MOST_LINES
        shown += len(lines)
        rest = [f"  {counted(len(lines), 'finding')}: see the report."]
        blocks.append("\n".join([wrap(question), *(lines if is_shown else rest)]))
    return blocks


def ranked_text(study: StudyRecord) -> list[str]:
    blocks = []
    for verdict, heading in HEADINGS.items():
        lines = [heading]
        for finding in with_verdict(study, verdict):
            text = finding.headline if verdict == "fine" else finding.answer
            lines.append(bullet(text))
            lines += [f"      {finding.command}"] * (verdict in ("flaw", "suspect"))
        if lines[1:]:
            blocks.append("\n".join(lines + [wrap(MORE_GAMES, 2)] * (verdict == "undecided")))
    return blocks


# For the page.


def trust_in(study: StudyRecord) -> list[str]:
    (bot, *_) = study.manifest.experiment.bots
    if bot.training and bot.training.is_used:
        return [
            f"The players taught themselves in {counted(bot.training.games, 'game')}, and adapted "
            "where a change hurt. People may find a long plan that they missed."
        ]
    return [f"It rests on the habits of the bot {DEFAULT if bot.training else bot.label}."]


def study_answers(study: StudyRecord) -> list[Answer]:
    ranked = study if study.is_ranked else study.model_copy(update={"findings": []})
    urgent = with_verdict(ranked, "flaw") + with_verdict(ranked, "suspect")
    cards = [
        Answer(
            finding.topic, finding.question, finding.headline, [finding.details], finding.verdict
        )
        for finding in urgent[:MOST_CARDS]
    ]
    for topic in OPENING_TOPICS:
        if findings := [finding for finding in study.findings if finding.topic == topic]:
            first, *others = findings
            is_of_worth = topic in WORTH_TOPICS
            more = (finding.headline if is_of_worth else finding.answer for finding in others)
            details, trust = [first.details, *more], trust_in(study) * (is_of_worth and not cards)
            told = first.question, first.headline, list(filter(None, details))
            cards.append(Answer(topic, *told, trust=trust))
    briefly = {
        "Also worth a look": urgent[MOST_CARDS:],
        HEADINGS["undecided"]: with_verdict(ranked, "undecided"),
        HEADINGS["fine"]: with_verdict(ranked, "fine"),
    }
    for heading, findings in briefly.items():
        if findings:
            lines = [finding.headline for finding in findings]
            lines += [MORE_GAMES] * (heading == HEADINGS["undecided"])
            cards.append(Answer(findings[0].topic, heading, "", lines))
    return cards


def study_sections(study: StudyRecord) -> list[Section]:
    questions = {figure.topic: figure.title for figure in study.figures}
    questions |= {finding.topic: finding.question for finding in study.findings}
    sections = []
    for topic in dict.fromkeys([*(finding.topic for finding in study.findings), *questions]):
        figures = [figure for figure in study.figures if figure.topic == topic]
        findings = [finding for finding in study.findings if finding.topic == topic]
        drawn = [chart_of(figure) for figure in figures if figure.kind != "table"]
        notes = [text for subject, text in study.notes if subject == topic]
        tables = worth_tables(study) * (topic == "items")
        tables += [table_of(figure) for figure in figures if figure.kind != "scatter" or not tables]
        sections.append(Section(topic, questions[topic], drawn, tables, notes, findings=findings))
    return [*sections, Section("findings", "All the findings", [], [findings_table(study)])]


def chart_of(figure: StudyFigure) -> charts.Chart:
    groups = {name: pd.DataFrame(rows).T for name, rows in figure.groups.items()}
    title, line = figure.title, figure.line
    along, up, held, *_ = *figure.axes, "", "", ""
    if figure.kind == "forest":
        return charts.forest(title, groups, along, line=line, share=figure.is_share)
    if figure.kind == "scatter":
        return worth_scatter(title, groups, figure.across, (along, up))
    if figure.kind == "matrix":
        return match_up_map(title, groups, along)
    groups = {name: rows.set_axis(pd.to_numeric(rows.index)) for name, rows in groups.items()}
    if figure.kind == "curves":
        return charts.curves(title, groups, (along, up), line=line)

    def cells(end: int) -> pd.DataFrame:
        values = pd.DataFrame({name: rows[end] for name, rows in groups.items()}).T
        values = values.set_axis(pd.to_numeric(values.index)).sort_index().sort_index(axis=1)
        return values.rename_axis(index=up, columns=along)

    return charts.break_even_map(title, cells(0), held, (cells(1) <= 0) & (cells(2) >= 0))


def table_of(figure: StudyFigure) -> DataTable:
    def cell(column: dict[str, StoredEstimate], name: str) -> str:
        if (estimate := column.get(name)) is None:
            return DASH
        if figure.is_share:
            return rate(dict(zip(("win", "low", "high"), estimate, strict=True)))
        has_signs = any(low < 0 for _, low, _ in column.values())
        return difference_of(estimate).removeprefix("+" * (not has_signs))

    names = dict.fromkeys(name for rows in figure.groups.values() for name in rows)
    rows = [
        [name, *(cell(estimates, name) for estimates in figure.groups.values())] for name in names
    ]
    header = ["", *(group or " | ".join(figure.axes) for group in figure.groups)]
    return DataTable(figure.title, header, rows, folded=figure.kind != "table")


def difference_of(estimate: Sequence[float]) -> str:
    return change(dict(zip(("difference", "low", "high"), estimate, strict=True)), is_rate=False)


def findings_table(study: StudyRecord) -> DataTable:
    rows = []
    for finding in study.findings:
        size = [math.nan if v is None else v for v in (finding.size, finding.low, finding.high)]
        cells = [difference_of(size), finding.measure, finding.command]
        rows.append([finding.answer, finding.verdict, *cells])
    header = ["Finding", "Verdict", "Size", "Of", "Command"]
    return DataTable("The findings", header, rows, folded=True)
