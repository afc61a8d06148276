"""How settled is a learned bot?"""

from collections.abc import Sequence

import pandas as pd

from sim.analysis.points import SeatPoints
from sim.analysis.seats import Fairness
from sim.analysis.sides import Sides
from sim.analysis.summary import Summary
from sim.config.command_line import command_line
from sim.config.schema import BotChoice, Training
from sim.reporting.conditions import cited
from sim.reporting.format import counted, listed, number, percent
from sim.stats.copies import COPIES


def learn_command(summary: Summary) -> str:
    """Give the command that trains the game's learned bot for longer, at this run's table."""
    asked, info = summary.experiment, summary.manifest.game_info
    players = None if asked.players == info.default_players else asked.players
    return command_line("learn", asked.game, {"plugins": asked.plugins, "players": players})


def what_would_settle(summary: Summary) -> str:
    return f"More games will not settle that, but more training may: {learn_command(summary)}"


def most_disputed(summaries: Sequence[Summary]) -> Summary | None:
    """Give the condition in which a learned bot's copies differ most, if such a bot played."""
    learned = [s for s in summaries if any(bot.training for bot in s.experiment.bots)]
    judged = [summary for summary in learned if judged_in(summary).copies[1:]]
    disputed = [summary for summary in judged if judged_in(summary).copies_differ]
    return max(disputed or judged or learned, key=lambda s: widest_dispute(s)[0], default=None)


def judged_in(summary: Summary) -> Fairness | SeatPoints | Sides:
    """Give what the copies are compared by: the sides, unless they differ only on the seats."""
    seats = summary.outcomes.judged
    if summary.sides and (summary.sides[0].copies_differ or not seats.copies_differ):
        return summary.sides[0]
    return seats


def training_in_words(summaries: Sequence[Summary]) -> list[str]:
    """Say how each learned bot was trained and how far its copies agree."""
    if not (shown := most_disputed(summaries)):
        return []
    lines = [agreement(shown, summaries)] if judged_in(shown).copies[1:] else []
    lines += [how_it_learned(b, b.training) for b in shown.experiment.distinct_bots if b.training]
    if any(summary.sample.has_copies for summary in summaries):
        lines.append(
            "Intervals cover the spread between the copies, but not a weakness that all share."
        )
    return lines + [what_would_settle(shown)] * judged_in(shown).copies_differ


def training_in_brief(summaries: Sequence[Summary]) -> list[str]:
    if not (shown := most_disputed(summaries)):
        return []
    bot, training = next((b, b.training) for b in shown.experiment.distinct_bots if b.training)
    if not training.is_used:
        return [how_it_learned(bot, training)]
    lines = [
        f"The {bot.label} bot taught itself in {counted(training.games, 'game')}, and may miss "
        "what people would find."
    ]
    lines += [agreement(shown, summaries)] if judged_in(shown).copies[1:] else []
    return lines + [what_would_settle(shown)] * judged_in(shown).copies_differ


def how_it_learned(bot: BotChoice, training: Training) -> str:
    games = counted(training.games, "game")
    if not training.is_used:
        return (
            f"The {bot.label} bot gained nothing on the game's own default in {games} of "
            "training, so it played as default does."
        )
    what = "a table of positions" if training.method == "table" else "a small neural network"
    return (
        f"The {bot.label} bot learned by playing {games}, in {COPIES} independent copies that take "
        f"turns. Each is {what}."
    )


def widest_dispute(summary: Summary) -> tuple[float, object, list[float]]:
    """Find the seat or side on which the copies differ most. Give their range, it, and theirs."""
    if not (copies := judged_in(summary).copies):
        return 0, 1, []
    figures = pd.concat([own["mean" if "mean" in own else "win"] for own in copies], axis=1)
    ranges = (figures.max(axis=1) - figures.min(axis=1)).round(9)
    return ranges.max(), ranges.idxmax(), figures.loc[ranges.idxmax()].dropna().tolist()


def agreement(summary: Summary, summaries: Sequence[Summary]) -> str:
    _, which, values = widest_dispute(summary)
    who = f"seat {which}" if summary.is_contest else "the table"
    if isinstance(judged := judged_in(summary), Sides):
        who = f"the {judged.column} {which}".replace("_", " ")
    if summary.is_for_points:
        unit = summary.manifest.game_info.score_unit
        figures = f"{who} averages {listed(number(float(f'{v:.3g}')) for v in values)} {unit}"
    else:
        figures = f"{who} wins {listed(map(percent, values))}"
    figures += f" with {cited(summary)}, where they differ most" * (len(summaries) > 1)
    how = "disagree" if judged.copies_differ else "agree, as far as these games can tell"
    return f"Its {COPIES} separately trained copies {how}: {figures}."
