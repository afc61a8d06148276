"""A study's page: what matters most, and then each question with its figures and commands."""

import math
from collections.abc import Sequence

import pandas as pd

from sim.reporting import charts
from sim.reporting.answers import Answer
from sim.reporting.findings import HEADINGS, MORE_GAMES, first_sentence, with_verdict
from sim.reporting.sections import Section
from sim.reporting.tables import Table
from sim.reporting.wording import DASH, change, rate
from sim.runs.notes import Estimate, Figure, Found

MOST_CARDS = 8


def answers(study: Found) -> list[Answer]:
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


def sections(study: Found) -> list[Section]:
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


def chart_of(figure: Figure) -> charts.Chart:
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


def table_of(figure: Figure) -> Table:
    def cell(estimate: Estimate | None) -> str:
        if estimate is None:
            return DASH
        if figure.is_share:
            return rate(dict(zip(("win", "low", "high"), estimate, strict=True)))
        return difference_of(estimate)

    names = dict.fromkeys(name for rows in figure.groups.values() for name in rows)
    rows = [[name, *(cell(own.get(name)) for own in figure.groups.values())] for name in names]
    header = ["", *(group or figure.label for group in figure.groups)]
    return Table(figure.title, header, rows, folded=figure.kind != "table")


def difference_of(estimate: Sequence[float]) -> str:
    return change(dict(zip(("difference", "low", "high"), estimate, strict=True)), is_rate=False)


def findings_table(study: Found) -> Table:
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
    return Table("The findings", header, rows, folded=True)
