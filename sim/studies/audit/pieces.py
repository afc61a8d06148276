"""Is a card or faction too strong? The trials of `playtest worth`, on a smaller budget."""

from collections.abc import Iterator

from sim.config.factions import factions_by_name
from sim.plugins.registry import DEFAULT
from sim.storage.study_files import Finding
from sim.studies.audit.context import QUESTIONS, AuditContext
from sim.studies.worth import judge_items, subjects_in
from sim.studies.worth.factions import standings
from sim.studies.worth.findings import Writer
from sim.studies.worth.prices import usual_prices
from sim.studies.worth.trials import Trials, item_names

SHARE, FACTION_SHARE = 10, 0.25  # Of the usual run's moves: for all items, and for one trial.
TRIALS_AN_ITEM, OTHER_TRIALS = 3, 10  # About how many an appraisal plays.
ADAPTATIONS = 8  # The training that the trials of one question share.


def ask(context: AuditContext) -> list[Finding]:
    findings = []
    for writer in writers(context):
        own = {"topic": context.topic, "question": QUESTIONS[context.topic]}
        findings += [finding.model_copy(update=own) for finding in writer.findings]
        context.figures += [f.model_copy(update={"topic": context.topic}) for f in writer.figures]
    return findings or [
        context.finding("note", "The game names no cards, factions or other items.")
    ]


def writers(context: AuditContext) -> Iterator[Writer]:
    game, names = context.game, item_names(context.game, context.base)
    if names:
        writer = writer_for(
            context, SHARE / (TRIALS_AN_ITEM * len(names) + OTHER_TRIALS), len(names)
        )
        subjects = subjects_in(game, context.base, only=None)
        _, pairs = judge_items(writer, subjects, usual_prices(game, context.base, names))
        if any(pair.is_clear for pair in pairs):
            writer.pairs(pairs)
        yield writer
    for factions in factions_by_name(game, context.base.players).values():
        factions = factions.dealt()
        writer = writer_for(context, FACTION_SHARE, len(factions.values) ** 2)
        if len(each := standings(writer.trials, factions)) > 1:
            writer.factions(factions, each)
            yield writer


def writer_for(context: AuditContext, share: float, adaptations: int) -> Writer:
    bot = context.trained(DEFAULT, context.base.players)
    base = context.experiment([DEFAULT]).model_copy(update={"bots": [bot]})
    games, training = context.afford(share, [DEFAULT]), min(ADAPTATIONS / max(adaptations, 1), 1)
    trials = Trials(context.trial_runner, base, context.folder, context.bar, games, training)
    return Writer(trials, context.own_command([context.topic]))
