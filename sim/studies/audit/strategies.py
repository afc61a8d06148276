"""Is there a dominant strategy? The table of house bots, and the best replies to its leaders."""

from collections.abc import Iterator

from sim.reporting.wording import listed, rate
from sim.runs.catalog import DEFAULT
from sim.runs.experiment import usual_bots
from sim.runs.folders import digest_of
from sim.runs.notes import Finding, Verdict
from sim.runs.seating import MOST_TABLES
from sim.studies.audit.bench import Bench
from sim.studies.stored import Run
from sim.studies.tune import Tuning, tunable

TABLE_SHARE, REPLIES_SHARE, TUNING_SHARE = 2, 3, 0.4  # Of the usual run's moves.
TRIALS = 120


def ask(bench: Bench) -> Iterator[Finding]:
    bots = usual_bots(bench.game)
    if len(bots) == 1:
        answer = "The game has no house bots to compare. Fixed habits are tried among its options."
        yield bench.finding("note", answer)
    elif not bench.is_contest:
        yield teams(bench, [bot for bot in bots if bot != DEFAULT])
    else:
        is_few = len(bots) ** bench.base.players <= MOST_TABLES
        options = {"bots": bots, "seating": "mixes" if is_few else "orders"}
        games = bench.afford(TABLE_SHARE, bots, TABLE_SHARE, seating=options["seating"])
        yield from house_bots(bench, bench.run("house-bots", games, **options))
    if not bench.default_searches and tunable(bench.game, DEFAULT):
        yield reply_to_default(bench)


def teams(bench: Bench, house: list[str]) -> Finding:
    """Partners share their result, so each bot takes every seat."""
    games = bench.afford(TABLE_SHARE / (len(house) + 1), house)
    gains, command = bench.challenge("house-bots", {bot: bot for bot in house}, games)
    gains = gains.sort_values("difference", ascending=False, kind="stable")
    bench.draw("Each house bot's table against default's", f"Gain, in {bench.unit}", {"": gains})
    standings = listed(f"{bot} {bench.moved(row)}" for bot, row in gains.iterrows())
    answer, measure = f"In every seat, against default: {standings}.", f"{gains.index[0]}'s gain"
    return bench.finding("note", answer, command, gains.iloc[0], measure)


def house_bots(bench: Bench, table: Run) -> Iterator[Finding]:
    outcomes = table.first.outcomes
    rates = outcomes.bots.sort_values("win", ascending=False, kind="stable")
    bench.draw(
        "Win rate for each seat held, at mixed tables",
        "Win rate, with 95% interval",
        {"": rates[["win", "low", "high"]]},
        (outcomes.mean_win, "the mean"),
        is_share=True,
    )
    standings = listed(f"{bot} {rate(row)}" for bot, row in rates.iterrows())
    edges = rates[["win", "family_low", "family_high"]] - outcomes.mean_win
    measure = f"{rates.index[0]}'s win rate less the mean"
    yield bench.finding(
        "note", f"At mixed tables: {standings}.", table.command, edges.iloc[0], measure
    )
    house = edges.drop(DEFAULT, errors="ignore")
    if len(house):
        yield replies_to(bench, house.index[0], list(rates.index.drop(house.index[0])))


def replies_to(bench: Bench, leader: str, others: list[str]) -> Finding:
    """A house bot is dominant if some ways of playing lose to it, and none beats it."""
    replies = {bot: bot for bot in [*others, "random"]}

    def play() -> tuple[str, Finding]:
        games = bench.afford(REPLIES_SHARE / (len(replies) + 1), bench.among(others[0], leader))
        gains, command = bench.challenge(f"replies-to-{leader}", replies, games, leader)
        best = gains["difference"].idxmax()
        verdict: Verdict = "undecided"
        if gains["low"].max() > 0 or gains["low"].min() > -bench.tolerance:
            verdict = "fine"
        elif gains["high"].max() < bench.tolerance and gains["high"].min() < -bench.tolerance:
            verdict = "flaw"
        opening = {
            "flaw": f"Playing as {leader} does is dominant: no reply beats a table of it.",
            "fine": f"The best house bot, {leader}, is not dominant.",
            "undecided": f"The best house bot, {leader}, may be dominant.",
        }[verdict]
        answer = f"{opening} The best reply, {best}, {bench.moved(gains.loc[best])} on it."
        measure = f"the best reply's gain on {leader}"
        return verdict, bench.finding(verdict, answer, command, gains.loc[best], measure)

    verdict, finding = play()
    rival = next((bot for bot in others if is_quick_to_tune(bench, bot)), None)
    if verdict == "fine" or rival is None:
        return finding
    replies[f"a tuned {rival}"] = tuned(bench, rival, leader)
    return play()[1]


def is_quick_to_tune(bench: Bench, bot: str) -> bool:
    return bool(tunable(bench.game, bot)) and not (bot == DEFAULT and bench.default_searches)


def reply_to_default(bench: Bench) -> Finding:
    reply = {"a tuned default": tuned(bench, DEFAULT, DEFAULT)}
    gains, command = bench.challenge("reply-to-default", reply, bench.games)
    gain = gains.iloc[0]
    answer = f"Tuned against itself, default {bench.moved(gain)}."
    verdict: Verdict = "fine" if gain["high"] < bench.tolerance else "undecided"
    if not gain.any():
        answer = "Tuning found no better reply to default than default."
    elif gain["low"] > bench.tolerance:
        verdict = "suspect"
        answer = f"The default bot, on which the verdicts rest, can be exploited. {answer}"
    elif gain["low"] > 0:
        verdict = "note"
    return bench.finding(verdict, answer, command, gain, "the tuned reply's gain")


def tuned(bench: Bench, bot: str, field: str) -> str:
    """The search keeps clear of the audit's seed, on which its choice is then measured."""
    games = bench.afford(TUNING_SHARE, bench.among(bot, field))
    name = f"tuning-{bot}-{digest_of([field, games, bench.request.manifest.identity()])[:8]}"
    options = {**bench.given, "bots": bench.among(bot, field), "games": games, "trace": 0}
    tuning = Tuning(bench.game, options | {"out": bench.folder / name}, None, TRIALS)
    return tuning.text_with(tuning.carry_out(bench.bar)[2].best)
