"""Is there a dominant strategy? The table of house bots, and the best replies to its leaders."""

from collections.abc import Iterator

from sim.config.bots import usual_bots
from sim.config.command_line import bot_text
from sim.plugins.registry import DEFAULT
from sim.reporting.format import listed, rate
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import AuditContext
from sim.studies.runs import Run
from sim.studies.tune import Tuning, tunable
from sim.system.files import digest_of

TABLE_SHARE, REPLIES_SHARE, TUNING_SHARE = 2, 3, 0.4  # Of the usual run's moves.
TRIALS = 120


def ask(context: AuditContext) -> Iterator[Finding]:
    bots = usual_bots(context.game)
    if context.house_tables is None:
        headline = "The game has no bots with other strategies to compare."
        yield context.finding(
            "note", [headline, "Always or never taking a move is tried under options."]
        )
    elif not context.is_contest:
        yield teams(context, [bot for bot in bots if bot != DEFAULT])
    else:
        options = context.house_tables
        games = context.afford(TABLE_SHARE, bots, TABLE_SHARE, seating=options["seating"])
        yield from house_bots(context, context.run("house-bots", games, **options))
    if tunable(context.game, DEFAULT):
        yield reply_to_default(context)


def teams(context: AuditContext, house: list[str]) -> Finding:
    """Compare the house bots with each in every seat, since partners share their result."""
    games = context.afford(TABLE_SHARE / (len(house) + 1), house)
    gains, command = context.challenge("house-bots", {bot: bot for bot in house}, games)
    gains = gains.sort_values("difference", ascending=False, kind="stable")
    context.draw(
        "Each house bot's table against default's", f"Gain, in {context.unit}", {"": gains}
    )
    standings = listed(f"{bot} {context.moved(row)}" for bot, row in gains.iterrows())
    answer, measure = f"In every seat, against default: {standings}.", f"{gains.index[0]}'s gain"
    return context.finding("note", answer, command, gains.iloc[0], measure)


def house_bots(context: AuditContext, table: Run) -> Iterator[Finding]:
    outcomes = table.first.outcomes
    rates = outcomes.bots.sort_values("win", ascending=False, kind="stable")
    context.draw(
        "Win rate for each seat held, at mixed tables",
        "Win rate, with 95% interval",
        {"": rates[["win", "low", "high"]]},
        (outcomes.mean_win, "the mean"),
        is_share=True,
    )
    standings = listed(f"{bot} {rate(row)}" for bot, row in rates.iterrows())
    best, measure = rates[["win", "low", "high"]].iloc[0], f"{rates.index[0]}'s win rate"
    yield context.finding("note", f"At mixed tables: {standings}.", table.command, best, measure)
    house = rates.drop(DEFAULT, errors="ignore")
    if len(house):
        yield replies_to(context, house.index[0], list(rates.index.drop(house.index[0])))


def replies_to(context: AuditContext, leader: str, others: list[str]) -> Finding:
    """Judge whether a house bot is dominant: some ways of playing lose to it, and none beats it.

    Before it is called so, its own knobs are tuned against it, and so are a rival's.
    """
    replies = {bot: bot for bot in [*others, "random"]}
    finding = best_reply(context, leader, replies)
    rivals = [bot for bot in others if tunable(context.game, bot)]
    to_tune = [leader] * bool(tunable(context.game, leader)) + rivals[:1]
    if finding.verdict == "fine" or not to_tune:
        return finding
    replies |= {f"a tuned {bot}": tuned(context, bot, leader) for bot in to_tune}
    return best_reply(context, leader, replies)


def best_reply(context: AuditContext, leader: str, replies: dict[str, str]) -> Finding:
    """Judge the best reply to a bot. `replies` maps names to bots as they would be typed."""
    seated = context.among(next(iter(replies.values())), leader)
    games = context.afford(REPLIES_SHARE / (len(replies) + 1), seated)
    gains, command = context.challenge(f"replies-to-{leader}", replies, games, leader)
    best = gains["difference"].idxmax()
    verdict: Verdict = "undecided"
    if best == f"a tuned {leader}" and gains["low"][best] > context.tolerance:
        verdict = "suspect"  # Nothing was tried against those knobs.
    elif gains["low"].max() > 0 or gains["low"].min() > -context.tolerance:
        verdict = "fine"
    elif gains["high"].max() < context.tolerance and gains["high"].min() < -context.tolerance:
        verdict = "flaw"
    opening = {
        "flaw": f"Playing as {leader} does is dominant: no reply beats it, of the bots tried.",
        "suspect": f"The best house bot, {leader}, is beaten by itself with other settings.",
        "fine": f"The best house bot, {leader}, is not dominant.",
        "undecided": f"The best house bot, {leader}, may be dominant.",
    }[verdict]
    answer = [opening, f"The best reply, {replies[best]}, {context.moved(gains.loc[best])} on it."]
    if verdict == "suspect":
        answer.append("Make those settings its usual ones, and audit again to see what beats them.")
    measure = f"the best reply's gain on {leader}"
    return context.finding(verdict, answer, command, gains.loc[best], measure)


def reply_to_default(context: AuditContext) -> Finding:
    reply = tuned(context, DEFAULT, DEFAULT)
    gains, command = context.challenge(
        "reply-to-default", {"a tuned default": reply}, context.games
    )
    gain = gains.iloc[0]
    answer = [f"With its settings tuned to beat itself, default {context.moved(gain)}."]
    verdict: Verdict = "fine" if gain["high"] < context.tolerance else "undecided"
    if not gain.any():
        answer = ["No other settings of default were found that beat it."]
    elif gain["low"] > context.tolerance:
        verdict = "suspect"
        answer.insert(0, "The default bot, on which the verdicts rest, is easy to improve on.")
    elif gain["low"] > 0:
        verdict = "note"
    answer += [f"It plays as {reply}."] * bool(gain["low"] > 0)
    return context.finding(verdict, answer, command, gain, "the tuned reply's gain")


def tuned(context: AuditContext, bot: str, field: str) -> str:
    """Tune a bot against a field, and give it as it would be typed, with its changed knobs.

    The search keeps clear of the audit's seed, on which its choice is then measured.
    """
    games = context.afford(TUNING_SHARE, context.among(bot, field))
    name = f"tuning-{bot}-{digest_of([field, games, context.request.manifest.identity()])[:8]}"
    options = {**context.given, "bots": context.among(bot, field), "games": games, "trace": 0}
    tuning = Tuning(context.game, options | {"out": context.folder / name}, None, TRIALS)
    _, _, result = tuning.carry_out(context.bar)
    return bot_text(tuning.bot_with(result.best), tuning.request.manifest)
