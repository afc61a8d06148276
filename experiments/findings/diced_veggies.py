"""Diced Veggies: what a Seller stands in for, and the luck that follows from that."""

from typing import Any

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Page,
    amount,
    estimate_in,
    frames,
    percents,
    points,
    within,
)

GAME = "diced-veggies"
CROP, DEAR = "harvested crop, 1 coin", "harvested crop, 3 coins"
DIE, FREE = "crop die, 1 coin", "crop die, free"
RULES: dict[str, dict[str, Any]] = {
    CROP: {"seller_stands_for": "harvested_crop", "seller_wage": 1},
    DEAR: {"seller_stands_for": "harvested_crop", "seller_wage": 3},
    DIE: {"seller_stands_for": "crop_die", "seller_wage": 1},
    FREE: {"seller_stands_for": "crop_die", "seller_wage": 0},
}
FEW, MANY = 9, 15  # Sellers rolled in a game. Both are one standard deviation from the usual 12.
FOUR, MONTHLY, TUNED = "four players", "a draft a month", "bots fitted to each rule"
HABITS = ["later=0.6..0.95", "ripe=-0.1..0.2", "spite=0..2"]
IDLERS = ["Planter", "Grower"]
SEARCH = "mcts:simulations=64,horizon=240,caution=2"


def write(page: Page) -> str:
    fresh: dict[str, Any] = {"seed": FRESH_SEED, "trace": 0}
    usual = page.run("diced-veggies-readings", games=20_000, **fresh)
    learned = page.run("diced-veggies-readings", bots="learned", games=500, **fresh)
    as_crop = page.run("diced-veggies-sellers", games=4000, **fresh)
    as_die = page.run(
        "diced-veggies-sellers",
        rules={"seller_stands_for": "crop_die"},
        sweep={"seller_wage": [1, 0]},
        games=4000,
        **fresh,
    )
    checks = {
        name: {
            check: case
            for (check, wage), case in (as_die if name in (DIE, FREE) else as_crop).items()
            if wage == rules["seller_wage"]
        }
        for name, rules in RULES.items()
    }
    for name, rules in RULES.items():
        bot = page.tune(GAME, bots="default", vary=HABITS, rules=rules, games=3000, trials=20)
        checks[name][TUNED] = page.run(GAME, bots=bot, rules=rules, games=4000, **fresh)[()]
    worths = {name: worth_of_keeping(page, RULES[name]) for name in (DIE, CROP)}
    search = page.run(GAME, bots=[f"tried={SEARCH}", "rivals=default"], games=200, trace=0)[()]

    edges = {
        name: {check: edge(case) for check, case in cases.items()} for name, cases in checks.items()
    }
    luck = {name: [wins_with(case, count) for count in (MANY, FEW)] for name, case in usual.items()}
    hired = {name: case.mean("sellers_hired") for name, case in usual.items()}
    rain = {name: case.mean("rain_changed_winner") for name, case in usual.items()}
    coins, monthly = usual[DIE].mean("score"), checks[DIE][MONTHLY].mean("score")
    earned = usual[FREE].change("score") / hired[FREE]
    searcher = search.results.seats.query("bot == 'tried'")
    searcher_hired = Estimate.of(searcher, "sellers_hired")

    page.claim(
        "whoever rolls the most has a large edge", *(e.low > 0.12 for e in edges[CROP].values())
    )
    page.claim("that edge is gone", *(within(e, -0.06, 0.06) for e in edges[DIE].values()))
    page.claim(
        "a Seller is seldom worth its coin",
        *(
            case.mean("sellers_hired").high < case.mean("sellers_rolled").low / 3
            for case in checks[DIE].values()
        ),
        within(worths[DIE]["Seller"], -0.015, 0.015),
    )
    page.claim("less than the wage", earned.high < 0.8)
    page.claim("hires hardly more", searcher_hired.high < hired[DIE].value + 0.5)
    page.claim(
        "Make Sellers free",
        *(case.mean("sellers_hired").low > 9 for case in (usual[FREE], checks[FREE][TUNED])),
    )
    page.claim("still win about as often", within(luck[FREE][0] - luck[FREE][1], -0.05, 0.05))
    page.claim("So players keep their Sellers", worths[CROP]["Seller"].low > 0.1)
    page.claim(
        "Pay each Seller 3 coins",
        *(within(rate, 0.22, 0.28) for rate in luck[DEAR]),
        *(case.mean("sellers_hired").low > 5 for case in (usual[DEAR], checks[DEAR][TUNED])),
    )
    page.claim("Two coins are not enough", edge(as_crop[FOUR, 2]).low > 0.07)
    page.claim(
        "a wage of 3 removed most of it",
        *(abs(edges[DEAR][check].value) < e.value / 2 for check, e in edges[CROP].items()),
    )
    page.claim(
        "free Sellers brought little of it back",
        *(abs(e.value) < edges[CROP][check].value / 3 for check, e in edges[FREE].items()),
    )
    page.claim(
        "found no better play, which is only weak evidence",
        not any(case.has_learned for case in learned.values()),
    )
    page.claim(
        "The seats are fair",
        *(within(seat, 0.23, 0.27) for case in usual.values() for seat in case.seats),
    )
    page.claim("The rain often changes the winner", *(rate.low > 0.35 for rate in rain.values()))
    page.claim("Neither mend cures that", rain[FREE].low > 0.4, rain[DEAR].low > 0.4)
    page.claim(
        "Our bots find little use for Planters and Growers",
        *(within(worth[die], -0.02, 0.02) for worth in worths.values() for die in IDLERS),
        *(Estimate.of(searcher, f"{die.lower()}s_hired").high < 0.3 for die in IDLERS),
    )
    page.claim("a different game", monthly.high < coins.low / 2)

    return f"""
# Diced Veggies

**The rulebook must say what a Seller stands in for. If it is a crop die, as worded, a Seller is
seldom worth its coin. If it is a harvested crop, whoever rolls the most has a large edge: of four
players, one who rolls {MANY} in a game wins {luck[CROP][0]:.1%} of games, and one who rolls {FEW}
wins {luck[CROP][1]:.1%}.** A change of wage mends either reading.

{KEY}

## Two readings

The rulebook lets a Seller "stand in as a crop die", and a crop die plants, grows or harvests. But
that sentence stands among the rules of selling, so you may mean a crop in a lot. We played both.
Each mend's figures are from fresh games, which played no part in choosing it.

{page.figure("sellers", wins_chart(usual))}

### If you mean a crop die

Then that edge is gone. But a plant takes three dice, and even a free Seller adds only about
{earned.value:.1f} coins to a player's score, which is less than the wage. So in a whole game our
best bot hires only {hired[DIE]:.1} of the 12 or so Sellers that it rolls. If it never keeps one, it
loses {points(worths[DIE]["Seller"])} points. A bot that tries out its moves in imagined games hires
hardly more: {searcher_hired:.1}.

**Make Sellers free.** A player then hires {amount(hired[FREE])}. Those who roll {MANY} and {FEW}
still win about as often: {percents(luck[FREE])}.

### If you mean a harvested crop

A Seller turns a {usual[CROP].rule("one_crop")}-coin crop into a {usual[CROP].rule("two_same")}-coin
pair for one die and a coin, where a second plant takes three dice. A player who never keeps one
loses {points(worths[CROP]["Seller"])} points. So players keep their Sellers, and the draft cannot
even out the luck.

**Pay each Seller 3 coins.** The same two players then win {percents(luck[DEAR])}, and a player
still hires {amount(hired[DEAR])}. Two coins are not enough.

## How far it holds

We tried other numbers of players, simpler bots and other readings. We also fitted our best bot's
habits to each reading and wage, and seated it all round the table. In every case a harvested crop
gave the edge, and a wage of 3 removed most of it. As crop dice, free Sellers brought little of it
back. A bot that starts from our best and learns by playing found no better play, which is only weak
evidence.

{page.figure("checks", edges_chart(edges))}

## The rest of the game

- **The seats are fair** with four players, under both readings and both mends.
- **The rain often changes the winner.** Had every harvest been sold, someone else would have won
  {rain[DIE]:.1%} of games with Sellers as dice, and {rain[CROP]:.1%} with Sellers as crops. Neither
  mend cures that.
- **Our bots find little use for Planters and Growers.** Under either reading, our best bot loses
  under 2 points if it never keeps one.

## What it rests on

The rulebook drafts "each week" in one place and "each month" in another. We draft weekly. Monthly
is a different game: with Sellers as dice, a player ends on {amount(monthly)} coins and not
{amount(coins)}. So say which you mean.
[Our other readings](../../docs/games/diced-veggies.md#rules) fill smaller gaps, and we invented no
numbers. The bots play for coins, whatever the standings.
"""


def worth_of_keeping(page: Page, rules: dict[str, Any]) -> dict[str, Estimate]:
    """Give the wins that a player loses by never keeping a die that they roll."""
    dice = [*IDLERS, "Seller"]
    items = page.worth(GAME, bots="default", only=dice, rules=rules, games=4000).items
    return {row["item"]: estimate_in(row, "worth") for _, row in items.iterrows()}


def wins_with(case: Case, sellers: int) -> Estimate:
    """The dice alone decide what is rolled, so this is an effect and not just an association."""
    seats = case.results.seats
    return Estimate.of(seats[seats["sellers_rolled"] == sellers], "win")


def edge(case: Case) -> Estimate:
    """Give the wins of those who roll more Sellers than the median, less those who roll fewer."""
    seats = case.results.seats
    extra = seats["sellers_rolled"] - seats["sellers_rolled"].median()
    return Estimate.of(seats[extra > 0], "win") - Estimate.of(seats[extra < 0], "win")


def wins_chart(cases: dict[str, Case]) -> charts.Chart:
    wins = {name: cases[name].wins_by("sellers_rolled") for name in (CROP, DEAR, DIE)}
    curves = {
        name: {count: rate for count, rate in rates.items() if 6 <= count <= 18}
        for name, rates in wins.items()
    }
    title = "Diced Veggies: wins of four players, by what a Seller stands in for and costs"
    labels = "Sellers that a player rolls in a game", "Games won (%)"
    return charts.curves(title, frames(curves, 100), labels, line=(25, "fair share"))


def edges_chart(edges: dict[str, dict[str, Estimate]]) -> charts.Chart:
    title = "The edge of those who roll more Sellers than usual, over those who roll fewer"
    label = "Percentage points of games won"
    return charts.forest(title, frames(edges, 100), label, line=(0, "no edge"), share=False)
