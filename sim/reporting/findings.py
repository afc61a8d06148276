"""A study's findings and a search's best values, in words."""

from collections import Counter

from sim.kernel.errors import without_control_codes
from sim.reporting import basis
from sim.reporting.answers import Answer
from sim.reporting.wording import counted, listed, wrap
from sim.runs.notes import Best, Finding, Found, Verdict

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


def best_answer(best: Best) -> Answer:
    return Answer("basis", best.question, best.headline, best.details, to_paste=best.argument)


def tally_of(study: Found) -> str:
    if not study.is_ranked:
        return study.title
    times = Counter(finding.verdict for finding in study.findings)
    counts = [
        counted(times["flaw"], "flaw") if times["flaw"] else "no flaw",
        f"{counted(times['suspect'], 'thing')} worth a look" * bool(times["suspect"]),
        f"{counted(times['undecided'], 'question')} left undecided" * bool(times["undecided"]),
    ]
    return f"{study.title}: {listed(filter(None, counts))}"


def cautions_of(study: Found) -> list[str]:
    partial = ["Partial: the study was cut short. Repeat its command to finish it."] * study.partial
    return partial + basis.cautions_on([study.manifest])


def with_verdict(study: Found, verdict: Verdict) -> list[Finding]:
    return [finding for finding in study.findings if finding.verdict == verdict]


def first_sentence(finding: Finding) -> tuple[str, str]:
    first, stop, rest = finding.answer.partition(". ")
    return first + stop.strip(), rest


def study_text(study: Found) -> str:
    """In full where a designer has something to do, and otherwise in a line."""
    blocks = [wrap(tally_of(study)), *(ranked_text(study) if study.is_ranked else opening(study))]
    notes = ["Verdicts rest on the default bot. Intervals are 95%.", *cautions_of(study)]
    return without_control_codes("\n\n".join([*blocks, "\n".join(map(wrap, notes))]))


def bullet(text: str) -> str:
    return "  -" + wrap(text, 4)[3:]


def opening(study: Found) -> list[str]:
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


def ranked_text(study: Found) -> list[str]:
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
