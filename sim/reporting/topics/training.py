"""How settled is a learned bot?"""

from collections.abc import Sequence

from sim.analysis.points import SeatPoints
from sim.analysis.summary import Summary
from sim.config.command_line import command_line
from sim.config.schema import BotChoice, Training
from sim.reporting.blocks import Answer
from sim.reporting.conditions import label
from sim.reporting.format import counted, listed, number, percent
from sim.stats.copies import COPIES

QUESTION = "How settled is the learned bot?"


def learn_command(summary: Summary) -> str:
    """Give the command that trains the game's learned bot for longer, at this run's table."""
    asked, info = summary.experiment, summary.manifest.game_info
    players = None if asked.players == info.default_players else asked.players
    return command_line("learn", asked.game, {"plugins": asked.plugins, "players": players})


def what_would_settle(summary: Summary) -> str:
    return f"More games will not settle that, but more training may: {learn_command(summary)}"


def training_answer(summaries: Sequence[Summary]) -> Answer | None:
    """Say how each learned bot was trained and how far its copies agree, if there is one."""
    learned = [s for s in summaries if any(bot.training for bot in s.experiment.bots)]
    if not learned:
        return None
    judged = [s for s in learned if s.outcomes.judged.copies[1:]]
    disputed = [s for s in judged if s.outcomes.judged.copies_differ]
    shown = max(disputed or judged or learned, key=lambda summary: widest_dispute(summary)[0])
    bots = shown.experiment.distinct_bots
    lines = [how_it_learned(bot, bot.training) for bot in bots if bot.training]
    if judged:
        lines.insert(0, agreement(shown))
    if summaries[1:]:
        worst = ", where the copies differ most" * bool(judged[1:])
        lines.append(f"That is with {label(shown)}{worst}.")
    if any(summary.sample.has_copies for summary in learned):
        lines.append(
            "Intervals cover the spread between the copies, but not a weakness that all share."
        )
    to_paste = learn_command(shown) if disputed else ""
    lines += ["To train it for longer:"] * bool(disputed)
    return Answer("basis", QUESTION, lines[0], lines[1:], to_paste=to_paste)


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


def widest_dispute(summary: Summary) -> tuple[float, int, list[float]]:
    """Find the seat on which the copies differ most. Give their range, it, and their figures."""
    judged = summary.outcomes.judged
    if not judged.copies:
        return 0, 1, []
    column = "mean" if isinstance(judged, SeatPoints) else "win"
    by_seat = {seat: [own[column][seat] for own in judged.copies] for seat in judged.seats.index}
    ranges = {seat: round(max(values) - min(values), 9) for seat, values in by_seat.items()}
    seat = max(ranges, key=ranges.__getitem__)
    return ranges[seat], seat, by_seat[seat]


def agreement(summary: Summary) -> str:
    _, seat, values = widest_dispute(summary)
    who = f"seat {seat}" if summary.is_contest else "the table"
    if summary.is_for_points:
        unit = summary.manifest.game_info.score_unit
        figures = f"{who} averages {listed(number(float(f'{v:.3g}')) for v in values)} {unit}"
    else:
        figures = f"{who} wins {listed(map(percent, values))}"
    if summary.outcomes.judged.copies_differ:
        return f"Its copies disagree: in the games of each, {figures}."
    return f"Its copies agree, as far as these games can tell: in the games of each, {figures}."
