"""What has the learned player found? Its habits, beside those of default or of random play."""

from collections.abc import Iterator

from sim.plugins.registry import LEARNED
from sim.storage.study_files import Finding
from sim.studies.audit.context import AuditContext
from sim.studies.audit.ladder import ladder_for
from sim.studies.habits import habits_of, yardstick

SHARE = 0.5  # Of the usual run's moves, for each of the two bots.


def ask(context: AuditContext) -> Iterator[Finding]:
    ladder = ladder_for(context, context.base.players)
    if ladder.top == ladder.lower:
        yield context.finding(
            "note", "The learned player found no way to do clearly better than default."
        )
        return
    bot, name = yardstick(context.game)
    mine, theirs = (context.experiment([each]) for each in (LEARNED, bot))
    moves = SHARE * context.games * context.cost
    paragraphs, figures = habits_of(context.trial_runner, mine, theirs, name, moves)
    context.figures += figures
    for sentences in paragraphs:
        yield context.finding("note", sentences)
