"""How far can the bots be trusted? These sentences stand beside a verdict."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sim.analysis.points import SeatPoints
from sim.analysis.seats import Fairness
from sim.analysis.sides import Sides
from sim.analysis.summary import Summary
from sim.config.bots import ROLLOUT
from sim.config.rules import rule_changes
from sim.config.schema import BotChoice
from sim.plugins.registry import DEFAULT
from sim.reporting.format import listed
from sim.reporting.topics.training import training_in_brief
from sim.storage.reader import plays_by_copies

Judged = TypeVar("Judged", bound=Fairness | SeatPoints | Sides)
MOST_NAMED = 3


def trust_in(summaries: Sequence[Summary], *, is_of_verdict: bool) -> list[str]:
    """Say what kind of play an answer rests on, and where that is weak.

    A verdict rests on the bot that had tables to itself, and any other figure on all who played.
    """
    bots = {
        bot.label: bot
        for summary in summaries
        for bot in summary.experiment.bots
        if not is_of_verdict or summary.outcomes.fairness.bot in (None, bot.label)
    }.values()
    if all(bot.name == "random" and not bot.training for bot in bots):
        return ["Only random play was measured, which says little about people who try to win."]
    lines = training_in_brief(summaries) if any(bot.training for bot in bots) else []
    if searches := [bot for bot in bots if ROLLOUT in bot.knobs]:
        lines.append(searches_in_words(searches))
    if written := list(dict.fromkeys(bot.name for bot in bots if is_written(bot))):
        lines.append(written_in_words(written, summaries))
    return lines + (stronger_rival(summaries[0]) if is_of_verdict else [])


def is_written(bot: BotChoice) -> bool:
    return not (plays_by_copies(bot) or ROLLOUT in bot.knobs or bot.name == "random")


def searches_in_words(bots: list[BotChoice]) -> str:
    if any(bot.name == DEFAULT for bot in bots):
        return (
            "The game has no default bot of its own, so default is a small mcts, and plays weakly."
        )
    names = listed((bot.label for bot in bots), MOST_NAMED)
    return f"The search of {names} imagines only so many games, so people may play better."


def written_in_words(names: list[str], summaries: Sequence[Summary]) -> str:
    who = f"{listed(names, MOST_NAMED)}, {'written bots' if names[1:] else 'a written bot'}"
    if any(rule_changes(summary.manifest) for summary in summaries):
        return f"It rests on {who} that may misplay changed rules. Check with --bot learned."
    return f"It rests on {who} that people may outplay. Check with playtest audit."


def stronger_rival(summary: Summary) -> list[str]:
    """Name a bot that surely beats the one that the verdict rests on, at mixed tables."""
    outcomes, bot = summary.outcomes, summary.outcomes.fairness.bot
    if not summary.is_contest or bot not in outcomes.bots_in_company:
        return []
    table = outcomes.bot_points if summary.is_for_points else outcomes.bots
    best = table["family_low"].idxmax()
    if not table["family_low"][best] > table["family_high"][bot]:
        return []
    return [f"{best} clearly beats {bot}, so better play may change the verdict."]


def second_opinions(
    judged: Judged, others: Sequence[Judged], what_is: str, in_words: Callable[[Judged], str]
) -> list[str]:
    """Say whether other bots' tables give the same verdict. `what_is` leads up to its words."""
    if judged.verdict is None:
        return []
    decided = [other for other in others if other.verdict != "undecided"]
    if differing := [other for other in decided if disagrees(judged, other)]:
        each = (f"between {o.bot} bots {what_is} {in_words(o)}" for o in differing[:MOST_NAMED])
        return [f"Another bot gives another verdict: {'; '.join(each)}."]
    if decided:
        return [f"Tables of {listed(other.bot for other in decided)} give the same verdict."]
    if others and judged.verdict != "undecided":
        return [f"Tables of {listed(other.bot for other in others)} leave it undecided."]
    return []


def verdict_naming(judged: Judged, named: Callable[[list[Any]], str]) -> str:
    """Give a verdict. If it is tilted, also say towards and against whom."""
    if judged.verdict != "tilted":
        return judged.verdict or "none"
    ways = ("towards", judged.favoured), ("against", judged.disfavoured)
    return "tilted " + ", and ".join(f"{way} {named(list(who))}" for way, who in ways if who)


def disagrees(judged: Judged, other: Judged) -> bool:
    """Tell whether verdicts differ. Two tilted ones do if they tilt someone in opposite ways."""
    if judged.verdict != "tilted" or other.verdict != "tilted":
        return judged.verdict != other.verdict
    one_way = {*judged.favoured} & {*other.disfavoured}
    return bool(one_way or {*judged.disfavoured} & {*other.favoured})
