"""A report's answers, in order, for the terminal and for the top of the page."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.analysis.comparison import BOT, SEAT, WHO_WINS, Comparison
from sim.analysis.pairing import MARKET_COLUMNS
from sim.analysis.sides import SIDE
from sim.analysis.subject import Subject, has_seats_judged, notable_changes, subject_of, who_wins
from sim.analysis.summary import Summary
from sim.reporting import caveats
from sim.reporting.blocks import Answer
from sim.reporting.study import best_answer
from sim.reporting.topics.bots import bots_answer, compared_bots_answer
from sim.reporting.topics.bubbles import bubbles_answer
from sim.reporting.topics.changes import changes_answer, set_ups_answer
from sim.reporting.topics.lead import lead_answer
from sim.reporting.topics.length import compared_length_answer, length_answer
from sim.reporting.topics.points import compared_points_answers, points_answers
from sim.reporting.topics.seats import (
    compared_seats_answer,
    compared_winners_answer,
    seats_answer,
    table_wins_answer,
    unmoved_seats_answer,
    winners_answer,
)
from sim.reporting.topics.sides import compared_sides_answer, sides_answer
from sim.reporting.topics.subject import compared_subject_answer, subject_answer
from sim.reporting.topics.trust import trust_in
from sim.stats.sums import MEASURE
from sim.storage.study_files import SearchResult

HINT = "To lead with something else, name it with --ask, as in --ask rounds."
LENGTH, BUBBLES, CHANGES = "length", "bubbles", "changes"
Answers = dict[str, list[Answer]]  # By what they are about.


class Opening(NamedTuple):
    question: str
    cautions: list[str]
    answers: list[Answer]
    subject: Subject | None
    topic: str  # Of the section that has the subject's picture.
    hint: str


def opening_of(comparison: Comparison, best: SearchResult | None = None) -> Opening:
    subject, is_one = subject_of(comparison), len(comparison.summaries) == 1
    by_subject = (
        answers_by_subject(comparison.first) if is_one else compared_answers(comparison, subject)
    )
    leading = by_subject.pop(key_of(subject, is_one), [])
    if subject and not leading and subject.kind in WHO_WINS:  # As when unjudged seats alone move.
        subject, leading = None, by_subject.pop(CHANGES, [])
    elif subject and not leading:
        leading = [subject_answer(subject) if is_one else compared_subject_answer(subject)]
    topic = leading[0].topic if subject else ""
    if comparison.is_between_runs:
        leading = [*by_subject.pop(CHANGES, []), *leading]
        leading.insert(1, set_ups_answer(comparison))
    found = [best_answer(best)] if best else []
    first, *others = found + leading + in_order(by_subject)
    is_of_verdict = bool(subject and subject.kind in (SEAT, SIDE)) and not best
    trust = [*first.trust, *trust_in(comparison.summaries, is_of_verdict=is_of_verdict)]
    is_asked = bool(subject and subject.is_asked)
    return Opening(
        question="" if comparison.is_between_runs else comparison.first.experiment.question,
        cautions=caveats.cautions(comparison, is_answered=is_asked),
        answers=[first._replace(trust=trust), *others],
        subject=subject,
        topic=topic,
        hint=HINT * (not (is_one or comparison.ask or comparison.is_between_runs)),
    )


def key_of(subject: Subject | None, is_one: bool) -> str:
    """Name the usual answer that is about a subject, or give "" if it needs one of its own."""
    if subject is None:
        return CHANGES
    if subject.kind in WHO_WINS:
        return subject.kind
    if (subject.kind, subject.name) == (MEASURE, "rounds"):
        return LENGTH
    return BUBBLES if is_one and subject.is_traced and subject.name in MARKET_COLUMNS else ""


def in_order(by_subject: Answers) -> list[Answer]:
    return [answer for answers in by_subject.values() for answer in answers]


def given(by_subject: dict[str, Iterable[Answer | None]]) -> Answers:
    return {key: list(filter(None, answers)) for key, answers in by_subject.items()}


def answers_of(summary: Summary) -> list[Answer]:
    return in_order(answers_by_subject(summary))


def answers_by_subject(summary: Summary) -> Answers:
    seats: list[Answer | None]
    if summary.is_for_points:
        seats = [*points_answers(summary)]
    elif summary.is_contest:
        seats = [seats_answer(summary), winners_answer(summary)]
    else:
        seats = [table_wins_answer(summary)]
    return given(
        {
            SIDE: [sides_answer(summary)],
            SEAT: seats,
            BOT: [bots_answer(summary)],
            LENGTH: [length_answer(summary)],
            "shape": [lead_answer(summary)],
            BUBBLES: [bubbles_answer(summary)],
        }
    )


def compared_answers(comparison: Comparison, subject: Subject | None) -> Answers:
    seats: list[Answer | None] = []
    if has_seats_judged(comparison) and comparison.is_for_points:
        seats = [*compared_points_answers(comparison)]
    elif has_seats_judged(comparison):
        is_wanted = have_seats_moved(comparison) or (subject and subject.kind == SEAT)
        is_wanted = is_wanted or not all(summary.is_contest for summary in comparison.summaries)
        seats = [(compared_seats_answer if is_wanted else unmoved_seats_answer)(comparison)]
    has_sides = SIDE in (who_wins(comparison), subject and subject.kind)
    told = subject if subject and subject.is_asked and subject.kind not in WHO_WINS else None
    return given(
        {
            SIDE: [compared_sides_answer(comparison) if has_sides else None],
            CHANGES: [changes_answer(comparison, besides=told)],
            BOT: [compared_bots_answer(comparison)],
            SEAT: seats,
            LENGTH: [compared_length_answer(comparison)],
            "winners": [None if comparison.is_for_points else compared_winners_answer(comparison)],
        }
    )


def have_seats_moved(comparison: Comparison) -> bool:
    """Tell whether the conditions have anything to say of the seats, or of the table's wins."""
    verdicts = {summary.outcomes.judged.verdict for summary in comparison.summaries}
    if not has_seats_judged(comparison) or verdicts == {"fair"}:
        return False
    players = {summary.condition.players for summary in comparison.summaries}
    have_changed = (notable_changes(comparison)["kind"] == SEAT).any()
    return bool(have_changed or len(players) > 1 or {"fair", "tilted"} <= verdicts)
