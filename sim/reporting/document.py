"""Gathers the topics of a report, in order, for the page and for its exported files."""

from dataclasses import dataclass, field, replace

from sim.analysis.comparison import BOT, WHO_WINS, Comparison
from sim.analysis.sides import SIDE
from sim.analysis.subject import has_rivals
from sim.analysis.summary import Summary
from sim.config.command_line import repeat_command
from sim.config.parse import is_table
from sim.config.rules import is_stand_in
from sim.config.schema import BotChoice, Manifest
from sim.reporting import caveats
from sim.reporting.blocks import Answer, DataTable, Section
from sim.reporting.charts import Chart, marked_partial
from sim.reporting.conditions import label
from sim.reporting.format import table_cells
from sim.reporting.opening import Opening, answers_of, have_seats_moved, opening_of
from sim.reporting.study import cautions_of, study_answers, study_sections, tally_of
from sim.reporting.topics.bots import bots_section, compared_bots_section
from sim.reporting.topics.breakdowns import breakdowns_section
from sim.reporting.topics.bubbles import bubbles_section
from sim.reporting.topics.lead import lead_section
from sim.reporting.topics.length import compared_measures_section, length_section
from sim.reporting.topics.notable_games import notable_games_section
from sim.reporting.topics.picks import picks_section
from sim.reporting.topics.points import compared_points_section, points_section
from sim.reporting.topics.seats import (
    compared_seats_section,
    compared_table_wins_section,
    seats_section,
    table_wins_section,
)
from sim.reporting.topics.sides import compared_sides_section, sides_section
from sim.reporting.topics.subject import TOPIC, compared_subject_section, subject_section
from sim.reporting.topics.training import training_in_words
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
    pictured: Answer | None = None  # The answer that has the `picture` beside it.
    picture: Chart | None = None  # One of the sections' charts, which the page shows only there.
    hint: str = ""  # On how to choose the first answer.
    training: list[str] = field(default_factory=list)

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
    answers, sections = study_answers(study), study_sections(study)
    drawn = sections[0].charts[:1] if study.items or study.factions else []
    return Document(
        pictured=answers[0] if drawn else None,
        picture=drawn[0] if drawn else None,
        title=tally_of(study),
        question="",
        cautions=cautions_of(study),
        answers=answers,
        sections=sections,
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
    to_repeat = "\n\n".join(
        repeat_command(run.store.manifest, run.wanted.stop if run.is_shortened else None)
        for run in runs
    )
    opening = opening_of(comparison, best)
    sections = led_by(opening, compared_sections(comparison) if every[1:] else sections_of(first))
    picture = next((c for s in sections if s.topic == opening.topic for c in s.charts), None)
    if every[1:] and not comparison.is_between_runs:
        sections += in_detail(first)
    return Document(
        title=caveats.heading(comparison),
        question=opening.question,
        cautions=opening.cautions,
        answers=opening.answers,
        sections=sections,
        manifest=first.manifest,
        bots=list({b.label: b for s in reversed(every) for b in s.experiment.bots}.values()),
        to_repeat=f"{best.command}\n\n# The confirming run alone\n{to_repeat}"
        if best
        else to_repeat,
        basis_note=f"The rules and knobs are shown as they are with {label(first)}."
        * bool(every[1:]),
        is_partial=comparison.missing > 0,
        pictured=opening.answers[bool(best)] if picture else None,
        picture=picture,
        hint=opening.hint,
        training=training_in_words(every),
    )


def led_by(opening: Opening, sections: list[Section]) -> list[Section]:
    """Put the section of the first answer first, and those with nothing to say last."""
    if opening.subject and opening.topic == TOPIC:
        is_one = len(opening.subject.comparison.summaries) == 1
        sections = [
            (subject_section if is_one else compared_subject_section)(opening.subject),
            *sections,
        ]
    sections = [replace(s, folded=s.folded and s.topic != opening.topic) for s in sections]
    sections.sort(key=lambda section: (section.topic != opening.topic, section.folded))
    return headed(sections, opening.answers, has_cards=True)


def headed(sections: list[Section], answers: list[Answer], *, has_cards: bool) -> list[Section]:
    """Give each section the words of its answers, except those that are on cards above it."""

    def words(answer: Answer) -> list[str]:
        if has_cards:
            return list(answer.more)
        opening = [answer.question, answer.headline, *answer.details, *answer.trust]
        return [" ".join(opening), *answer.more]

    return [
        replace(
            section, text=[line for a in answers if a.topic == section.topic for line in words(a)]
        )
        for section in sections
    ]


def in_detail(summary: Summary) -> list[Section]:
    parts = headed(sections_of(summary), answers_of(summary), has_cards=False)
    parts[0].notes.insert(
        0, "For any other condition in detail: playtest report DIR --condition N."
    )
    return [replace(p, title=f"{p.title}, with {label(summary)}", folded=True) for p in parts]


def sections_of(summary: Summary) -> list[Section]:
    opening = seats_section if summary.is_contest else table_wins_section
    sections = [sides_section(summary)] if summary.sides else []
    sections.append(points_section(summary) if summary.is_for_points else opening(summary))
    if summary.outcomes.has_mixed_tables:
        sections.append(bots_section(summary))
    sections.append(length_section(summary))
    if summary.shape:
        sections.append(lead_section(summary, summary.shape))
    if summary.markets:
        sections.append(bubbles_section(summary, summary.markets))
    if len(summary.picks):
        sections.append(picks_section(summary, summary.picks))
    told = [(sides.column, "win") for sides in summary.sides[:1] if not summary.is_for_points]
    own = (each for each in summary.breakdowns if (each.figure.by, each.figure.of) not in told)
    if drawn := [breakdown for breakdown in own if any(map(len, breakdown.tables.values()))]:
        sections.append(breakdowns_section(summary, drawn))
    return [*sections, notable_games_section(summary)]


def compared_sections(comparison: Comparison) -> list[Section]:
    """Give the sections that set conditions side by side, and fold those in which none differ."""
    is_contest = any(summary.is_contest for summary in comparison.summaries)
    opening = compared_seats_section if is_contest else compared_table_wins_section
    seats = compared_points_section(comparison) if comparison.is_for_points else opening(comparison)
    have_moved = [(seats, have_seats_moved(comparison))]
    if any(summary.sides for summary in comparison.summaries):
        have_moved.insert(0, (compared_sides_section(comparison), comparison.has_changed(SIDE)))
    if has_rivals(comparison):
        have_moved.append((compared_bots_section(comparison), comparison.has_changed(BOT)))
    rows = comparison.changes
    measures = rows["clear"].astype(bool) & ~rows["kind"].isin(WHO_WINS)
    have_moved.append((compared_measures_section(comparison), bool(measures.any())))
    return [replace(section, folded=not has_moved) for section, has_moved in have_moved]
