"""A Game of Ores: equipment that compounds, and a hand limit."""

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Page,
    above,
    amount,
    frames,
    highest,
    lowest,
    percents,
    points,
    quantile,
    table,
    within,
)

NO_LIMIT, LIMIT = 2000, 10
STACK = 40  # The cards that the hoarder of ores-cards saves.
UNMENDED = "stronger equipment", "cards last"
TABLES = 3, 4, 5, 6  # Players.
ROTATING = "hand limit and rotation"


def write(page: Page) -> str:
    plans = page.run("ores-cards")
    limited = page.run("ores-cards", seed=FRESH_SEED, rules={"hand_limit": LIMIT})
    tables = page.run("ores-hand-limit", seed=FRESH_SEED)
    seats = page.run("ores-players", seed=FRESH_SEED + 1)  # ores-hand-limit suggested rotation.
    sabotage, holding = page.run("ores-sabotage"), page.run("ores-holding")
    stacks = f"equipment in stacks of {STACK}"
    before, after = plans[stacks].bot(), limited[stacks].bot()
    rich = {key: fortune(case) for key, case in tables.items()}
    names = list(dict.fromkeys(name for name, _ in tables))
    plain, usual = fortune(plans["no cards"]), tables["usual", NO_LIMIT]
    (boost,) = (card["low"] for card in usual.rule("cards") if card["name"] == "equipment")
    feeble = plans["one stack of feeble equipment"]
    (least,) = (card["low"] for card in feeble.rule("cards") if card["name"] == "equipment")
    answered = plans["stacks among rivals who save stalls"].bot()
    stalls, windfall = limited["two low stalls a turn"].bot(), best_turn(usual)
    quotes = {name: seats[name, 4].wins_by("first_quote")[5] for name in ("printed", "no cards")}

    page.claim("the game is broken", before.low > 0.95, windfall.low > 0.5)
    page.claim("mends that", after.high < 0.4, rich["usual", LIMIT].high < plain.low)
    page.claim("can stop a lone hoarder", answered.high < 0.1)
    page.claim("Even feeble cards do it", feeble.bot().low > 0.95)
    page.claim(
        "Fortunes ran away in every check but the shortest game",
        *(above(rich[n, NO_LIMIT], plain) == (n != "ten turns") for n in names),
    )
    page.claim(
        "The limit stopped that in all but two",
        *((rich[n, LIMIT].low > 1.25 * plain.value) == (n in UNMENDED) for n in names),
    )
    page.claim(
        "the limit favours the last seat",
        *(seats["hand limit", n].seats[-1].low > 1 / n + 0.02 for n in TABLES),
    )
    page.claim(
        "Rotating the first player each turn removes most of that",
        *(spread(seats[ROTATING, n]) < spread(seats["hand limit", n]) / 2 for n in TABLES),
    )
    page.claim(
        "equipment is hardly worth buying",
        tables["usual", LIMIT].mean("tallest_stack").high < 1,
        limited["one low equipment a turn"].gain(bot="tried").high < 0.01,
    )
    page.claim("the cheap stall is the best card", above(stalls, after))
    page.claim("only if nobody buys cards", quotes["no cards"].low > 0.4 > quotes["printed"].high)
    page.claim("Stalls are worth buying", sabotage["buy_stall"].gain(bot="tried").high < 0)
    page.claim("helps a little", within(holding[750].gain(bot="tried"), 0, 0.06))

    both = {"as written": NO_LIMIT, f"{LIMIT} cards in hand": LIMIT}
    money = {rule: {name: rich[name, limit] for name in names} for rule, limit in both.items()}
    title = "The winner's money between our best bots, on our stand-in cards and map"
    line = plain.value, "usual game, no cards"
    chart = charts.forest(title, frames(money), "Median money, in millions", line=line, share=False)
    chart.axes[0].set_xscale("log")
    chart.axes[0].xaxis.set_major_formatter(lambda money, _: f"{money / 1e6:g}")
    header = ["Players", "As written", "Hand limit", "Limit and rotation"]
    rows = [
        [n, *(ends(seats[rule, n]) for rule in ("printed", "hand limit", ROTATING))] for n in TABLES
    ]
    return f"""
# A Game of Ores

**With our stand-in cards the game is broken: a player who saves {STACK} equipment cards for one
mine wins {before:.1%} of games against three who buy none.** A limit of {LIMIT} cards in hand
mends that.

{KEY}

## What is broken

Equipment compounds, and nothing limits a hand, so {STACK} stand-in cards of {boost}% make a mine
give {(1 + boost / 100) ** STACK:.0f} times as much. Even feeble cards do it: one great stack of
{least}% cards wins {feeble.bot():.1%}.

Rivals who save up stalls can stop a lone hoarder, who then wins {answered:.1%}. But then
everyone hoards, and one turn decides the game. The typical winner makes {windfall:.1%} of their
money in a single turn, and ends on {sum_of(rich["usual", NO_LIMIT])}, against {sum_of(plain)} if
nobody buys a card.

## The smallest mend

**Read "{LIMIT} cards at a time" as {LIMIT} cards in hand.** On fresh games, which played no part in
choosing that, the hoarder wins {after:.1%}, where a fair share is a quarter. Between our best
bots, the typical winner has {sum_of(rich["usual", LIMIT])}.

Fortunes ran away in every check but the shortest game. The limit stopped that in all but two: with
much stronger equipment, and if equipment lasts beyond its turn. If either is your game, add the
percentages together rather than compounding them. We have not tested that.

{page.figure("fortunes", chart)}

Among our bots, the limit favours the last seat. **Rotating the first player each turn removes most
of that.** The worst and the best seat win, on games that are fresh again:

{table(header, rows)}

## What is left

- With the limit, equipment is hardly worth buying, and the cheap stall is the best card: two a turn
  win {stalls:.1%} against players who buy none. Stalls are worth buying as written, too: never
  doing so loses {points(-sabotage["buy_stall"].gain(bot="tried"))} points.
- A cheap first mine decides much only if nobody buys cards. The best roll then wins
  {quotes["no cards"]:.1%} of four-player games, and with cards {quotes["printed"]:.1%}.
- Holding ore for a high price helps a little, by {points(holding[750].gain(bot="tried"))} points.

## What it rests on

- **Stand-ins.** The rulebook lacks the map, a mine's output and every card's strength, so we
  invented them. Every number here depends on them.
- **Readings.** Cards that are not played are kept, and equipment lasts one turn.
  [All our readings](../../docs/games/ores.md#rules).
- **Bots.** Our best bot is weak in a short game, and was tuned without the limit. With two or three
  players, small changes to it move the seats a long way, so test those tables with people.
"""


def fortune(case: Case) -> Estimate:
    """The median of the winner's money. A few vast fortunes would swamp a mean."""
    return quantile(case.results.seats.groupby("game")["score"].max(), 0.5)


def best_turn(case: Case) -> Estimate:
    """The median, over games, of the winner's largest gain in a turn as a share of their money."""
    winners = case.results.seats.query("win > 0").drop_duplicates("game")
    rounds = case.results.rounds.merge(winners[["game", "seat"]])
    money = rounds.pivot(index="game", columns="round", values="score")
    return quantile(money.diff(axis=1).max(axis=1) / winners.set_index("game")["score"], 0.5)


def sum_of(money: Estimate) -> str:
    scale, unit = (1e6, "million") if money.value >= 1e6 else (1e3, "thousand")
    return f"{amount(money / scale)} {unit}"


def ends(case: Case) -> str:
    return percents([lowest(case.seats), highest(case.seats)])


def spread(case: Case) -> float:
    return highest(case.seats).value - lowest(case.seats).value
