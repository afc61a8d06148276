"""Gathers the topics of a report, in order, for the page and for its exported files."""

from dataclasses import dataclass, replace

from sim.analysis.breakdowns import breakdowns
from sim.analysis.comparison import Comparison
from sim.analysis.summary import Summary
from sim.config.command_line import repeat_command
from sim.config.parse import is_table
from sim.config.rules import is_stand_in
from sim.config.schema import BotChoice, Manifest
from sim.reporting import caveats
from sim.reporting.blocks import Answer, DataTable, Section
from sim.reporting.charts import marked_partial
from sim.reporting.conditions import is_between_runs, label
from sim.reporting.format import table_cells
from sim.reporting.study import best_answer, cautions_of, study_answers, study_sections, tally_of
from sim.reporting.topics.bots import (
    bots_answer,
    bots_section,
    compared_bots_answer,
    compared_bots_section,
)
from sim.reporting.topics.breakdowns import breakdowns_section
from sim.reporting.topics.bubbles import bubbles_answer, bubbles_section
from sim.reporting.topics.changes import changes_answer, set_ups_answer
from sim.reporting.topics.lead import lead_answer, lead_section
from sim.reporting.topics.length import (
    compared_length_answer,
    compared_measures_section,
    length_answer,
    length_section,
)
from sim.reporting.topics.notable_games import notable_games_section
from sim.reporting.topics.picks import picks_section
from sim.reporting.topics.points import (
    compared_points_answers,
    compared_points_section,
    points_answers,
    points_section,
)
from sim.reporting.topics.seats import (
    compared_seats_answer,
    compared_seats_section,
    compared_table_wins_section,
    compared_winners_answer,
    seats_answer,
    seats_section,
    table_wins_answer,
    table_wins_section,
    winners_answer,
)
from sim.reporting.topics.training import training_answer
from sim.storage.study_files import SearchResult, StudyRecord


@dataclass
class Document:
    title: str
    question: str
    cautions: list[str]
    answers: list[Answer]
    sections: list[Section]
    manifest: Manifest  # Whose rules the answers rest on.
    bots: list[BotChoice]
    to_repeat: str
    basis_note: str = ""
    has_seating: bool = True
    has_verdicts: bool = True
    is_partial: bool = False

    def __post_init__(self) -> None:
        for section in self.sections if self.is_partial else ():
            section.charts[:] = map(marked_partial, section.charts)

    @property
    def components(self) -> dict[str, DataTable]:
        tables = {}
        for rule in self.manifest.game_info.rules:
            if is_table(value := self.manifest.experiment.rules[rule.name]):
                header, *rows = table_cells(value)
                mark = ", a stand-in" * is_stand_in(rule, self.manifest)
                tables[rule.name] = DataTable(
                    f"The table {rule.name}{mark}", header, rows, folded=True
                )
        return tables


def document_of_study(study: StudyRecord) -> Document:
    return Document(
        title=tally_of(study),
        question="",
        cautions=cautions_of(study),
        answers=study_answers(study),
        sections=study_sections(study),
        manifest=study.manifest,
        bots=study.manifest.experiment.distinct_bots,
        to_repeat=study.command,
        has_seating=False,
        has_verdicts=study.is_ranked,
        is_partial=study.partial,
    )


def document_of(comparison: Comparison, best: SearchResult | None = None) -> Document:
    first, every = comparison.first, comparison.summaries
    runs = {id(summary.sample.store): summary.sample for summary in every}.values()
    document = Document(
        title=caveats.heading(comparison),
        question=question_of(comparison),
        cautions=caveats.cautions(comparison),
        answers=[],
        sections=[],
        manifest=first.manifest,
        bots=list({b.label: b for s in reversed(every) for b in s.experiment.bots}.values()),
        to_repeat="\n\n".join(
            repeat_command(run.store.manifest, run.wanted.stop if run.is_shortened else None)
            for run in runs
        ),
        is_partial=comparison.missing > 0,
    )
    if len(every) == 1:
        answers = answers_of(first)
        document = replace(document, answers=answers, sections=headed(sections_of(first), answers))
        if best:
            document.answers.insert(0, best_answer(best))
            document.to_repeat = (
                f"{best.command}\n\n# The confirming run alone\n{document.to_repeat}"
            )
        return document
    answers = compared_answers(comparison)
    parts = headed(compared_sections(comparison), answers)
    return replace(
        document,
        answers=answers,
        sections=parts if len(runs) > 1 else parts + in_detail(first),
        basis_note=f"The rules and knobs are shown as they are with {label(first)}.",
    )


def question_of(comparison: Comparison) -> str:
    is_one_run = not is_between_runs(comparison)
    return comparison.first.experiment.question if is_one_run else ""


def headed(parts: list[Section], answers: list[Answer]) -> list[Section]:
    headlines = {a.topic: f"{a.question} {a.headline}" for a in reversed(answers)}
    return [replace(part, headline=headlines.get(part.topic, "")) for part in parts]


def in_detail(summary: Summary) -> list[Section]:
    parts = headed(sections_of(summary), answers_of(summary))
    parts[0].notes.insert(
        0, "For any other condition in detail: playtest report DIR --condition N."
    )
    return [replace(part, title=f"{part.title}, with {label(summary)}") for part in parts]


# The topics of one condition.


def answers_of(summary: Summary) -> list[Answer]:
    opening: list[Answer | None]
    if summary.is_for_points:
        opening = [*points_answers(summary)]
    elif summary.is_contest:
        opening = [seats_answer(summary), winners_answer(summary)]
    else:
        opening = [table_wins_answer(summary)]
    answers = [
        *opening,
        training_answer([summary]),
        bots_answer(summary),
        length_answer(summary),
        lead_answer(summary),
        bubbles_answer(summary),
    ]
    return [answer for answer in answers if answer]


def sections_of(summary: Summary) -> list[Section]:
    opening = seats_section if summary.is_contest else table_wins_section
    sections = [points_section(summary) if summary.is_for_points else opening(summary)]
    if summary.outcomes.has_mixed_tables:
        sections.append(bots_section(summary))
    sections.append(length_section(summary))
    if summary.shape:
        sections.append(lead_section(summary, summary.shape))
    if summary.markets:
        sections.append(bubbles_section(summary, summary.markets))
    if len(summary.picks):
        sections.append(picks_section(summary, summary.picks))
    if drawn := [
        breakdown for breakdown in breakdowns(summary) if any(map(len, breakdown.tables.values()))
    ]:
        sections.append(breakdowns_section(summary, drawn))
    return [*sections, notable_games_section(summary)]


# The topics of several conditions.


def compared_answers(comparison: Comparison) -> list[Answer]:
    who_wins: list[Answer | None]
    if comparison.is_for_points:
        who_wins = [*compared_points_answers(comparison)]
    else:
        who_wins = [compared_seats_answer(comparison), compared_winners_answer(comparison)]
    who_wins += [training_answer(comparison.summaries), compared_bots_answer(comparison)]
    answers = [*who_wins, changes_answer(comparison), compared_length_answer(comparison)]
    if is_between_runs(comparison):
        answers = [answers[-2], set_ups_answer(comparison), *who_wins, answers[-1]]
    return [answer for answer in answers if answer]


def compared_sections(comparison: Comparison) -> list[Section]:
    has_rivals = any(summary.outcomes.has_mixed_tables for summary in comparison.summaries)
    is_contest = any(summary.is_contest for summary in comparison.summaries)
    opening = compared_seats_section if is_contest else compared_table_wins_section
    return [
        compared_points_section(comparison) if comparison.is_for_points else opening(comparison),
        *([compared_bots_section(comparison)] if has_rivals else []),
        compared_measures_section(comparison),
    ]
