"""The standard study of a game. Each module asks one question: see `docs/audit.md`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from sim.config.bots import learner_in
from sim.config.request import checked_request
from sim.errors import find
from sim.execution.replay import first_games_hash
from sim.execution.runner import executor_for
from sim.plugins.registry import LoadedGame
from sim.storage.locks import lock_study
from sim.storage.study_files import (
    Finding,
    StudyRecord,
    Verdict,
    earlier_study_file,
    write_study_file,
)
from sim.studies.audit import gaps, habits, options, pace, pieces, seats, skill, strategies
from sim.studies.audit.context import QUESTIONS, AuditContext, with_each_bot
from sim.studies.optimise import texts_in
from sim.system.files import digest_of, usual_folder
from sim.system.progress import ProgressBar

ASKERS = {
    "seats": seats.ask,
    "strategies": strategies.ask,
    "skill": skill.ask,
    "options": options.ask,
    "pieces": pieces.ask,
    "habits": habits.ask,
    "pace": pace.ask,
    "gaps": gaps.ask,
}
ON_WINS = "strategies", "skill", "options", "pieces", "habits"


def run_audit(
    game: LoadedGame, given: Mapping[str, Any], only: object, bar: ProgressBar
) -> tuple[StudyRecord, Path]:
    typed = (part for text in texts_in(only, "only") for part in text.split(","))
    wanted = {find(topic, ASKERS, "question") for topic in typed} or set(ASKERS)
    topics = [topic for topic in ASKERS if topic in wanted]
    request = checked_request(game, game.name, given)
    asked = [request.manifest.identity(), "players" in given, topics]
    part = f" ({', '.join(topics)} only)" * (len(topics) < len(ASKERS))
    # The games that tell one version of the code from another must not wait for training.
    bots = ["random" if learner_in(game, bot) else bot for bot in request.manifest.bots]
    has_learner = "random" in bots
    quick = checked_request(game, game.name, {**given, "bots": bots * has_learner}).manifest
    with executor_for(request, bar) as executor:
        asked.append(executor.wait_for(lambda: first_games_hash(quick, executor.build_cache)))
        folder = request.folder if "out" in given else usual_folder(f"{game.name}-audit", asked)
        earlier = earlier_study_file(StudyRecord, folder, digest_of(asked))
        context = AuditContext(request, given, folder, bar, executor)
        study = StudyRecord(
            asked=digest_of(asked),
            command=context.own_command(topics * (len(topics) < len(ASKERS))),
            title=f"An audit of {request.manifest.game_info.title}{part}",
            manifest=with_each_bot(request, context.scaled).manifest,
        )
        with lock_study(folder):
            if earlier is None:
                write_study_file(study, folder)
            for done, findings in enumerate(answers(context, topics), 1):
                so_far = {"findings": findings, "figures": context.figures}
                study = study.model_copy(update=so_far | {"partial": done < len(topics)})
                if not study.partial or earlier is None or earlier.partial:
                    write_study_file(study, folder)
    return study, folder


def answers(context: AuditContext, topics: list[str]) -> Iterator[list[Finding]]:
    """Ask each question in turn, and after each give all the findings so far, ranked."""
    findings: list[Finding] = []
    for number, topic in enumerate(topics, 1):
        context.bar.step(f"[{number}/{len(topics)}] {QUESTIONS[topic]}")
        context.topic = topic
        if topic in ON_WINS and context.is_seldom_won:
            answer = f'"{QUESTIONS[topic]}" cannot be judged while most games have no winner.'
            findings.append(context.finding("undecided", answer, context.usual.command))
        else:
            findings += ASKERS[topic](context)
        yield sorted(findings, key=importance)


def importance(finding: Finding) -> tuple[int, float]:
    """Give a sort key: the verdict, and then the least that the size may be."""
    low, high = finding.low or 0, finding.high or 0
    return get_args(Verdict).index(finding.verdict), -max(low, -high, 0)
