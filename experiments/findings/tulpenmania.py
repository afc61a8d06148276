"""TulpenMania: the last seat's handicap, the last four cards, and who makes bubbles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sim import Estimate
from sim.reporting import charts

from .page import FRESH_SEED, LUCK, Case, Page, above, frames, highest, lowest, percents, within

PRINTED, MENDED = "by_player", "by_contract"  # The openings.
MONEY = {"starting_money@2": 54, "starting_money@3": 57, "starting_money@4": 64}
USUAL, LAST_TEN, ALL_PAY = "usual", "last ten", "everyone pays everyone"
DISCARDED, DEARER, CHEAPER = "first contract discarded", "dearer tulips", "cheaper tulips"
HASTY = "default:reluctance=-3,hurry=0,margin=-1"  # It draws the last cards as soon as it can.
SIMULATIONS, SEARCHED_GAMES = 48, 300
EARLY_WEEKS = 6  # No bot gives up on a stalled game so soon.
QUARTER = 0.25

Check = tuple[str, str]  # The bot in every seat, and the readings or stand-ins.


@dataclass(frozen=True)
class Games:
    """One condition's games. A figure leaves out those that stalled, unless it says otherwise."""

    case: Case

    @cached_property
    def rows(self) -> pd.DataFrame:
        return self.case.results.games

    def unstalled(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~rows["game"].isin(self.rows["game"][self.rows["stalled"]])]

    @cached_property
    def stalls(self) -> Estimate:
        return Estimate.of(self.rows, "stalled")

    @property
    def mostly_stall(self) -> bool:
        return self.stalls.value > 0.5

    @cached_property
    def seats(self) -> list[Estimate]:
        rows = self.unstalled(self.case.results.seats)
        return [Estimate.of(rows[rows["seat"] == seat], "win") for seat in (1, 2, 3, 4)]

    @property
    def last(self) -> Estimate:
        return self.seats[-1]

    @property
    def gap(self) -> Estimate:
        return highest(self.seats) - lowest(self.seats)

    @property
    def tried(self) -> Estimate:
        return Estimate.of(self.unstalled(self.case.results.seats).query("bot == 'tried'"), "win")

    def mean(self, column: str) -> Estimate:
        return Estimate.of(self.unstalled(self.rows), column)

    @cached_property
    def bubbles(self) -> Estimate:
        return Estimate.of(self.unstalled(self.case.results.bubbles()), "bubble")

    @cached_property
    def market(self) -> pd.DataFrame:
        """A row for each traced week and good, in stalled games too."""
        rows, games = self.case.results.market, self.rows.set_index("game")
        last_early_week = rows["game"].map(games["rounds"] - games["late_weeks"])
        is_dear = rows["price"] > rows["value"]
        return rows.assign(
            is_late=rows["round"] > last_early_week,
            is_dear=is_dear,
            is_overpaid=is_dear & rows["traded"],
        )

    @cached_property
    def weeks(self) -> pd.DataFrame:
        return self.unstalled(self.market.query("good == 'first_pick'"))

    @property
    def early_weeks(self) -> pd.DataFrame:
        """Those of every game, before any bot has given up."""
        return self.market.query(f"good == 'first_pick' and round <= {EARLY_WEEKS}")

    @property
    def late_weeks_with_a_sale(self) -> Estimate:
        tulips = self.unstalled(self.market.query("good != 'first_pick' and is_late"))
        return Estimate.of(
            tulips.groupby(["game", "round"])["traded"].any().reset_index(), "traded"
        )


def write(page: Page) -> str:
    printed: dict[Check, Games] = {}
    mended: dict[Check, Games] = {}
    for bot in "default", "value", "rentier", "learned":
        cases = page.run("tulpenmania-checks", bots=bot, seed=FRESH_SEED)
        for (version, opening), case in cases.items():
            (printed if opening == PRINTED else mended)[bot, version] = Games(case)
    search = f"mcts:simulations={max(round(page.share * SIMULATIONS), 2)}"
    for checks, opening in (printed, PRINTED), (mended, MENDED):
        checks["tuned", USUAL] = tuned(page, opening=opening)
        checks["searching", USUAL] = played(page, search, SEARCHED_GAMES, opening=opening)
    printed["tuned", LAST_TEN] = tuned(page, history="last_ten")
    printed["tuned", ALL_PAY] = tuned(page, tokens_leave="at_week_end")

    usual = printed["default", USUAL]
    return f"""
# TulpenMania

**With our stand-in cards, and if the lowest bidder pays nobody, the last of four seats is
handicapped: it wins {usual.last:.1%} of games between our best bots. Good players also put off
the end, by leaving the last cards undrawn. They make no bubbles.**

{LUCK} *Default* is our best written bot, and *value* and *rentier* are
[simpler](../../docs/games/tulpenmania.md#bots). *Tuned* is default with its habits fitted to the
rules, *learned* trains on them, and *searching* imagines how each move turns out.

{seats(page, printed, mended)}

{dawdling(page, printed)}

{bubbles(page, printed)}

{grounds(page, printed, mended)}
"""


def played(page: Page, bots: str | list[str], games: int = 5000, **rules: Any) -> Games:
    size = {"games": games, "trace": min(games, 1000)}
    return Games(page.run("tulpenmania", bots=bots, rules=rules, seed=FRESH_SEED, **size)[()])


def tuned(page: Page, **rules: Any) -> Games:
    """A whole table of the best reply to `default` under these rules."""
    bots = ["tuned=default", "default"]
    reply = page.tune("tulpenmania", bots=bots, rules=rules, games=4000, trials=100, trace=0)
    return played(page, reply, **rules)


def span(rates: Iterable[Estimate]) -> str:
    ends = list(rates)
    return f"from {lowest(ends):.0%} to {highest(ends):.0%}"


def seats(page: Page, printed: dict[Check, Games], mended: dict[Check, Games]) -> str:
    sound = [check for check, games in mended.items() if not games.mostly_stall]
    exception = "value", DEARER
    tilted = [check for check in sound if check != exception and check[1] != ALL_PAY]
    precise = [check for check in tilted if check[0] != "searching"]
    second = printed["rentier", CHEAPER].seats
    with_money = {}
    for bot in "default", "value", "rentier":
        options = {"bots": bot, "rules": MONEY | {"opening": PRINTED}, "trace": 0}
        for version, case in page.run("tulpenmania-checks", seed=FRESH_SEED, **options).items():
            if (bot, version) in sound:
                with_money[bot, version] = Games(case)
    usual, after = printed["default", USUAL], mended["default", USUAL]

    page.claim("the last of four seats is handicapped", usual.last.high < 0.15)
    page.claim(
        "the last seat is behind in every check but one",
        *(printed[check].last.high < QUARTER for check in tilted),
        within(printed[exception].last, 0.22, 0.28),
    )
    page.claim(
        "Which seat gains depends on the players",
        above(*usual.seats[:2]),
        above(second[1], second[0]),
    )
    page.claim(
        "It helped the last seat wherever that was behind",
        *((mended[check].last - printed[check].last).low > 0 for check in tilted),
    )
    page.claim(
        "narrows the gap between the seats without closing it",
        *(above(printed[check].gap, mended[check].gap) for check in precise),
        after.gap.low > 0.04,
    )
    page.claim("overshoots if the first", mended["default", DISCARDED].last.low > QUARTER)
    page.claim(
        "fits only the bot that it was fitted to",
        *(within(seat, 0.21, 0.29) for seat in with_money["default", USUAL].seats),
        *(with_money[bot, USUAL].gap.low > 0.05 for bot in ("value", "rentier")),
    )

    shown = [check for check in sound if check[0] != "learned"]  # It played as default does.
    last = {
        name: {", ".join(check).removesuffix(f", {USUAL}"): checks[check].last for check in shown}
        for name, checks in {"as printed": printed, "one contract at a time": mended}.items()
    }
    title = "The last seat's wins, by bots, reading and stand-in cards"
    chart = charts.forest(title, frames(last), "Games won", line=(QUARTER, "fair"), share=True)
    return f"""
## The last seat

Bids must differ, so the early seats open with the cheap bids on every contract. Unless everyone
pays everyone, the last seat is behind in every check but one: value bots with dearer tulips. If
prices follow the last ten sold, it wins {printed["default", LAST_TEN].last:.1%}. Which seat
gains depends on the players and the cards.

**Try opening one contract at a time**, and let whoever bids last on one start the next. Default's
seats then win {percents(after.seats)}, which narrows the gap between the seats without closing
it. It helped the last seat wherever that was behind, and overshoots if the first contract is
discarded.

{page.figure("seats", chart)}

Starting with 50k, 54k, 57k and 64k fits only the bot that it was fitted to. Across the written
bots' checks the last seat then wins {span(games.last for games in with_money.values())}. With the
new opening it wins {span(mended[check].last for check in with_money)}.
"""


def dawdling(page: Page, printed: dict[Check, Games]) -> str:
    hasty = played(page, [f"tried={HASTY}", "default"]).tried
    patient = played(page, ["tried=default", HASTY]).tried
    usual = printed["default", USUAL]
    late = {bot: printed[bot, USUAL].mean("late_weeks") for bot in ("default", "searching")}
    ten, dear = (printed["default", version].mean("late_weeks") for version in (LAST_TEN, DEARER))

    page.claim(
        "Good players also put off the end",
        *(weeks.low > 10 for weeks in [*late.values(), ten]),
        *(printed[bot, USUAL].mean("late_weeks").low > 10 for bot in ("learned", "tuned")),
        dear.low > 8,
    )
    page.claim("Waiting is good play", hasty.high < 0.1, patient.low > 0.3)
    page.claim("Most of those weeks still see a sale", usual.late_weeks_with_a_sale.low > 0.5)
    return f"""
## The last four cards

They cost 8k each, and bring the end nearer while hands are still full. Default leaves four or fewer
in the pile for {late["default"]:.1} of a game's {usual.mean("rounds"):.1} weeks, and searching
bots for {late["searching"]:.1}. Dearer tulips cut default's wait to {dear:.1}.

Waiting is good play. A bot that draws them at once wins {hasty:.1%} among three that wait, and one
that waits wins {patient:.1%} among three that draw.

Most of those weeks still see a sale, but nothing forces an end. In {usual.stalls:.1%} of default's
games play *stalls*: no card is drawn, planted or sold for five weeks. Consider a clock that players
cannot stop. We have not tested one.
"""


def bubbles(page: Page, printed: dict[Check, Games]) -> str:
    chaser, chasers = played(page, ["tried=chaser", "default"]), played(page, "chaser", 1000)
    searching = printed["searching", USUAL]
    adapted = [
        games
        for (bot, version), games in printed.items()
        if bot in ("default", "learned", "tuned") and version != ALL_PAY and not games.mostly_stall
    ]
    weeks = {bot: printed[bot, USUAL].weeks for bot in ("default", "searching", "value")}
    weeks |= {"one chaser, three default": chaser.weeks, "four chasers": chasers.weeks}
    blocked = {
        f"{bot}, {ALL_PAY}, first {EARLY_WEEKS} weeks": printed[bot, ALL_PAY].early_weeks
        for bot in ("learned", "tuned", "default")
    }
    dear, paid = (
        {name: Estimate.of(rows, column) for name, rows in (weeks | blocked).items()}
        for column in ("is_dear", "is_overpaid")
    )
    takers = [Estimate.of(weeks[bot], "traded") for bot in ("default", "value")]

    page.claim(
        "They make no bubbles",
        *(games.bubbles.high < 0.02 for games in adapted),
        searching.bubbles.high < 0.08,
    )
    page.claim(
        "Default, learned and tuned bots almost never bid the price above the value",
        *(Estimate.of(games.weeks, "is_dear").high < 0.02 for games in adapted),
    )
    page.claim("is a matter of style", (takers[1] - takers[0]).low > 0.3)
    page.claim("Searching bots seldom do", dear["searching"].high < 0.1)
    page.claim("Bubbles need a *chaser*", chaser.bubbles.low > 0.2, chaser.tried.high < 0.02)
    page.claim(
        "The exception is if everyone pays everyone",
        *(dear[name].low > 0.3 and paid[name].high < 0.05 for name in blocked),
    )

    title = "How often first pick costs more than its value, with our stand-in cards"
    groups = frames({"asked": dear, "asked and paid": paid})
    chart = charts.forest(title, groups, "Share of weeks", line=None, share=True)
    learned = next(iter(blocked))
    return f"""
## Bubbles

First pick's *price* is what the top bidder must pay. Its *value* is what their best planting should
fetch, but at least the 6k that four different bids force. A *bubble* is three weeks running at 1.5
times that value or more. Whether the top bidder pays is a matter of style: default does in
{takers[0]:.0%} of weeks, and value in {takers[1]:.0%}.

Default, learned and tuned bots almost never bid the price above the value. Searching bots seldom
do, in {dear["searching"]:.1%} of weeks. Bubbles need a *chaser*, who keeps topping the bid. One
among default bots makes a bubble in {chaser.bubbles:.1%} of games, and
wins {chaser.tried:.1%}.

The exception is if everyone pays everyone, even the bidders above them. A high bid then
shuts rivals out, and walking away is free. Learned bots push the price above the value in
{dear[learned]:.0%} of the first six weeks, but hardly ever pay it.

{page.figure("bubbles", chart)}
"""


def grounds(page: Page, printed: dict[Check, Games], mended: dict[Check, Games]) -> str:
    gained = {
        version
        for checks in (printed, mended)
        for (bot, version), games in checks.items()
        if bot == "learned" and games.case.has_learned
    }
    stalling = {check for check, games in printed.items() if games.mostly_stall}
    page.claim(
        "Most games stall for the better bots if everyone pays everyone, for default and learned "
        "with cheaper tulips, and for tuned with the last ten",
        stalling
        == {(bot, version) for bot in ("default", "learned") for version in (ALL_PAY, CHEAPER)}
        | {("tuned", ALL_PAY), ("tuned", LAST_TEN)},
    )
    page.claim(
        "the simpler bots' last seat is not behind",
        *(printed[bot, ALL_PAY].last.low > 0.21 for bot in ("value", "rentier")),
    )
    page.claim("Learning found a gain only where everyone pays everyone", gained == {ALL_PAY})
    tuned_bot, usual_bot = (
        printed[bot, USUAL].case.experiment.bots[0] for bot in ("tuned", "default")
    )
    page.claim("tuning found none as printed", tuned_bot.knobs == usual_bot.knobs)
    return """
## What it rests on

- **Stand-ins.** The rulebook lacks both card lists, so we invented them.
- **[Readings](../../docs/games/tulpenmania.md#rules).** Prices follow "the last ten" sold, yet the
  pile that records them is cleared at ten. We follow the pile, and check the other. If tokens
  stay on the card all week, everyone pays everyone, and the simpler bots' last seat is not behind.
- **Stalled games** are left out, except in those first six weeks. Most games stall for the better
  bots if everyone pays everyone, for default and learned with cheaper tulips, and for tuned with
  the last ten. We drop those checks.
- **Bots.** Learning found a gain only where everyone pays everyone, and tuning found none as
  printed. Without a gain they play as default does, which is weak evidence.
"""
