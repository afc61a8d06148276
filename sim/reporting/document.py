"""All that a page says, gathered once for the page itself and for its files."""

from dataclasses import dataclass, replace

from sim.reporting import answers, basis, findings, sections, study_page
from sim.reporting.answers import Answer
from sim.reporting.charts import marked_partial
from sim.reporting.compared import answers as compared_answers
from sim.reporting.compared import sections as compared_sections
from sim.reporting.naming import label
from sim.reporting.repeating import command
from sim.reporting.sections import Section
from sim.reporting.tables import Table
from sim.reporting.wording import is_table, table_cells
from sim.runs.manifest import BotChoice, Manifest
from sim.runs.notes import Best, Found
from sim.summary.comparison import Comparison
from sim.summary.whole import Summary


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
    def components(self) -> dict[str, Table]:
        tables = {}
        for rule in self.manifest.sheet.rules:
            if is_table(value := self.manifest.experiment.rules[rule.name]):
                header, *rows = table_cells(value)
                mark = ", a stand-in" * basis.is_stand_in(rule, self.manifest)
                tables[rule.name] = Table(f"The table {rule.name}{mark}", header, rows, folded=True)
        return tables


def document_of_study(study: Found) -> Document:
    return Document(
        title=findings.tally_of(study),
        question="",
        cautions=findings.cautions_of(study),
        answers=study_page.answers(study),
        sections=study_page.sections(study),
        manifest=study.manifest,
        bots=study.manifest.experiment.distinct_bots,
        to_repeat=study.command,
        has_seating=False,
        has_verdicts=study.is_ranked,
        is_partial=study.partial,
    )


def document_of(comparison: Comparison, best: Best | None = None) -> Document:
    first, every = comparison.first, comparison.summaries
    runs = {id(summary.sample.store): summary.sample for summary in every}.values()
    document = Document(
        title=basis.heading(comparison),
        question=question_of(comparison),
        cautions=basis.cautions(comparison),
        answers=[],
        sections=[],
        manifest=first.manifest,
        bots=list({b.label: b for s in reversed(every) for b in s.experiment.bots}.values()),
        to_repeat="\n\n".join(
            command(run.store.manifest, run.wanted.stop if run.is_shortened else None)
            for run in runs
        ),
        is_partial=comparison.missing > 0,
    )
    if len(every) == 1:
        found = answers.answers(first)
        document = replace(
            document, answers=found, sections=headed(sections.sections(first), found)
        )
        if best:
            document.answers.insert(0, findings.best_answer(best))
            document.to_repeat = (
                f"{best.command}\n\n# The confirming run alone\n{document.to_repeat}"
            )
        return document
    found = compared_answers.answers(comparison)
    parts = headed(compared_sections.sections(comparison), found)
    return replace(
        document,
        answers=found,
        sections=parts if len(runs) > 1 else parts + in_detail(first),
        basis_note=f"The rules and knobs are shown as they are with {label(first)}.",
    )


def question_of(comparison: Comparison) -> str:
    is_one_run = not compared_answers.is_between_runs(comparison)
    return comparison.first.experiment.question if is_one_run else ""


def headed(parts: list[Section], found: list[Answer]) -> list[Section]:
    headlines = {a.topic: f"{a.question} {a.headline}" for a in reversed(found)}
    return [replace(part, headline=headlines.get(part.topic, "")) for part in parts]


def in_detail(summary: Summary) -> list[Section]:
    parts = headed(sections.sections(summary), answers.answers(summary))
    parts[0].notes.insert(
        0, "For any other condition in detail: playtest report DIR --condition N."
    )
    return [replace(part, title=f"{part.title}, with {label(summary)}") for part in parts]
