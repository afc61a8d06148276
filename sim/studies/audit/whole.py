"""Ask each question in turn, and rank what is found."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from sim.reporting.progress import ProgressBar
from sim.runs.catalog import Kit
from sim.runs.claims import claim_for_study
from sim.runs.crews import crew_for
from sim.runs.folders import digest_of, usual_folder
from sim.runs.notes import Finding, Found, Verdict, earlier_note, write_note
from sim.runs.rechecking import first_games_hash
from sim.runs.request import checked
from sim.runs.typed import find
from sim.studies.audit import gaps, options, pace, pieces, seats, skill, strategies
from sim.studies.audit.bench import QUESTIONS, Bench
from sim.studies.ranges import texts_in

ASKERS = {
    "seats": seats.ask,
    "strategies": strategies.ask,
    "skill": skill.ask,
    "options": options.ask,
    "pieces": pieces.ask,
    "pace": pace.ask,
    "gaps": gaps.ask,
}
ON_WINS = "strategies", "skill", "options", "pieces"


def audit(
    game: Kit, given: Mapping[str, Any], only: object, bar: ProgressBar
) -> tuple[Found, Path]:
    typed = (part for text in texts_in(only, "only") for part in text.split(","))
    wanted = {find(topic, ASKERS, "question") for topic in typed} or set(ASKERS)
    topics = [topic for topic in ASKERS if topic in wanted]
    request = checked(game, game.name, given)
    asked = [request.manifest.identity(), "players" in given, topics]
    part = f" ({', '.join(topics)} only)" * (len(topics) < len(ASKERS))
    with crew_for(request, bar) as crew:
        asked.append(crew.wait_for(lambda: first_games_hash(request.manifest, crew.shop)))
        folder = request.folder if "out" in given else usual_folder(f"{game.name}-audit", asked)
        earlier = earlier_note(Found, folder, digest_of(asked))
        bench = Bench(request, given, folder, bar, crew)
        study = Found(
            asked=digest_of(asked),
            command=bench.own_command(topics * (len(topics) < len(ASKERS))),
            title=f"An audit of {request.manifest.sheet.title}{part}",
            manifest=request.manifest,
        )
        with claim_for_study(folder):
            if earlier is None:
                write_note(study, folder)
            for done, findings in enumerate(answers(bench, topics), 1):
                found = {"findings": findings, "figures": bench.figures}
                study = study.model_copy(update=found | {"partial": done < len(topics)})
                if not study.partial or earlier is None or earlier.partial:
                    write_note(study, folder)
    return study, folder


def answers(bench: Bench, topics: list[str]) -> Iterator[list[Finding]]:
    """After each question, all that is found so far."""
    findings: list[Finding] = []
    for number, topic in enumerate(topics, 1):
        bench.bar.step(f"[{number}/{len(topics)}] {QUESTIONS[topic]}")
        bench.topic = topic
        if topic in ON_WINS and bench.is_seldom_won:
            answer = f'"{QUESTIONS[topic]}" cannot be judged while most games have no winner.'
            findings.append(bench.finding("undecided", answer, bench.usual.command))
        else:
            findings += ASKERS[topic](bench)
        yield sorted(findings, key=importance)


def importance(finding: Finding) -> tuple[int, float]:
    """By verdict, and then by the least that the size may be."""
    low, high = finding.low or 0, finding.high or 0
    return get_args(Verdict).index(finding.verdict), -max(low, -high, 0)
