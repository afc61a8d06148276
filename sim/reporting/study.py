"""A study's findings and a search's best values, for the terminal and for the page."""

import math
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from sim.errors import without_control_codes
from sim.reporting import caveats, charts
from sim.reporting.blocks import Answer, DataTable, Section
from sim.reporting.format import DASH, change, counted, listed, rate, wrap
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


def first_sentence(finding: Finding) -> tuple[str, str]:
    first, stop, rest = finding.answer.partition(". ")
    return first + stop.strip(), rest


def study_text(study: StudyRecord) -> str:
    """In full where a designer has something to do, and otherwise in a line."""
    blocks = [wrap(tally_of(study)), *(ranked_text(study) if study.is_ranked else opening(study))]
    notes = ["Verdicts rest on the default bot. Intervals are 95%.", *cautions_of(study)]
    return without_control_codes("\n\n".join([*blocks, "\n".join(map(wrap, notes))]))


def bullet(text: str) -> str:
    return "  -" + wrap(text, 4)[3:]


def opening(study: StudyRecord) -> list[str]:
    """Whole questions, while they fit on a screen or two."""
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
            text = first_sentence(finding)[0] if verdict == "fine" else finding.answer
            lines.append(bullet(text))
            lines += [f"      {finding.command}"] * (verdict in ("flaw", "suspect"))
        if lines[1:]:
            blocks.append("\n".join(lines + [wrap(MORE_GAMES, 2)] * (verdict == "undecided")))
    return blocks


def study_answers(study: StudyRecord) -> list[Answer]:
    urgent = with_verdict(study, "flaw") + with_verdict(study, "suspect")
    cards = [
        Answer(finding.topic, finding.question, headline, [rest], finding.verdict)
        for finding in urgent[:MOST_CARDS]
        for headline, rest in [first_sentence(finding)]
    ]
    briefly = {
        "Also worth a look": urgent[MOST_CARDS:],
        HEADINGS["undecided"]: with_verdict(study, "undecided"),
        HEADINGS["fine"]: with_verdict(study, "fine"),
    }
    for heading, findings in briefly.items():
        if findings:
            lines = [first_sentence(finding)[0] for finding in findings]
            lines += [MORE_GAMES] * (heading == HEADINGS["undecided"])
            cards.append(Answer(findings[0].topic, heading, "", lines))
    return cards


def study_sections(study: StudyRecord) -> list[Section]:
    questions = {own.topic: own.title for own in study.figures}
    questions |= {finding.topic: finding.question for finding in study.findings}
    found = []
    for topic in dict.fromkeys([*(finding.topic for finding in study.findings), *questions]):
        figures = [figure for figure in study.figures if figure.topic == topic]
        findings = [finding for finding in study.findings if finding.topic == topic]
        drawn = [chart_of(own) for own in figures if own.kind != "table"]
        notes = [text for own, text in study.notes if own == topic]
        tables = list(map(table_of, figures))
        found.append(Section(topic, questions[topic], drawn, tables, notes, findings=findings))
    return [*found, Section("findings", "All the findings", [], [findings_table(study)])]


def chart_of(figure: StudyFigure) -> charts.Chart:
    groups = {name: pd.DataFrame(rows).T for name, rows in figure.groups.items()}
    title, line = figure.title, figure.line
    if figure.kind == "forest":
        return charts.forest(title, groups, figure.label, line=line, share=figure.is_share)
    groups = {name: rows.set_axis(pd.to_numeric(rows.index)) for name, rows in groups.items()}
    along, up, held, *_ = (part.strip() for part in f"{figure.label}||".split("|"))
    if figure.kind == "curves":
        return charts.curves(title, groups, (along, up), line=line)
    cells = pd.DataFrame({name: rows[0] for name, rows in groups.items()}).T
    cells = cells.set_axis(pd.to_numeric(cells.index)).sort_index().sort_index(axis=1)
    return charts.break_even_map(title, cells.rename_axis(index=up, columns=along), held)


def table_of(figure: StudyFigure) -> DataTable:
    def cell(column: dict[str, StoredEstimate], name: str) -> str:
        if (estimate := column.get(name)) is None:
            return DASH
        if figure.is_share:
            return rate(dict(zip(("win", "low", "high"), estimate, strict=True)))
        has_signs = any(low < 0 for _, low, _ in column.values())
        return difference_of(estimate).removeprefix("+" * (not has_signs))

    names = dict.fromkeys(name for rows in figure.groups.values() for name in rows)
    rows = [[name, *(cell(own, name) for own in figure.groups.values())] for name in names]
    header = ["", *(group or figure.label for group in figure.groups)]
    return DataTable(figure.title, header, rows, folded=figure.kind != "table")


def difference_of(estimate: Sequence[float]) -> str:
    return change(dict(zip(("difference", "low", "high"), estimate, strict=True)), is_rate=False)


def findings_table(study: StudyRecord) -> DataTable:
    rows = [
        [
            own.answer,
            own.verdict,
            difference_of([math.nan if v is None else v for v in (own.size, own.low, own.high)]),
            own.measure,
            own.command,
        ]
        for own in study.findings
    ]
    header = ["Finding", "Verdict", "Size", "Of", "Command"]
    return DataTable("The findings", header, rows, folded=True)
