"""Diced Veggies: the luck of the Sellers and of the rain."""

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
    percents,
    points,
    table,
    within,
)

PRINTED, MENDED = 1, 3  # A Seller's wage.
UNLUCKY, LUCKY = 0.15, 0.85  # Places among all players, by the Sellers that they rolled.
MONTHLY = "a draft a month"


def write(page: Page) -> str:
    sellers = page.run("diced-veggies-sellers", seed=FRESH_SEED)
    wages = page.run("diced-veggies-wages", seed=FRESH_SEED)
    weather, hires = page.run("diced-veggies-weather"), page.run("diced-veggies-labourers")
    crops, gifts = page.run("diced-veggies-crops"), page.run("diced-veggies-gifts")
    usual, mended, monthly = (
        sellers[key] for key in (("usual", PRINTED), ("usual", MENDED), (MONTHLY, PRINTED))
    )
    few, many = rolls(usual)
    luck = {key: wins_by_luck(case) for key, case in sellers.items()}
    gap = {key: lucky.value - unlucky.value for key, (unlucky, lucky) in luck.items()}
    names = list(dict.fromkeys(name for name, _ in sellers))
    rain = {faces: case.mean("rain_changed_winner") for faces, case in weather.items()}
    faces = usual.rule("rainy_faces")
    lost = {name: -hires[f"no {name}"].gain(bot="tried") for name in ("Planter", "Grower")}
    harvester, spite = -hires["no Harvester"].gain(bot="tried"), gifts[0.5].gain(bot="tried")
    skill = {wage: wages["among grocers", wage].bot() for wage in (PRINTED, MENDED)}

    page.claim("Whoever rolls the most Sellers has a large edge", gap["usual", PRINTED] > 0.2)
    page.claim("mends it", *(within(rate, 0.21, 0.29) for rate in luck["usual", MENDED]))
    page.claim("One coin less is not enough", gap["usual", MENDED - 1] > 0.1)
    page.claim("still worth hiring", wages["hires no Seller", MENDED].bot().high < 0.15)
    page.claim("good play counts for more", above(skill[MENDED], skill[PRINTED]))
    page.claim("The edge was there in every check", *(gap[name, PRINTED] > 0.15 for name in names))
    page.claim(
        "removed most of it in each",
        *(abs(gap[name, MENDED]) < gap[name, PRINTED] / 2 for name in names),
    )
    page.claim(
        "The seats are fair",
        *(sellers[name, PRINTED].is_fair for name in ("usual", "three players", "five players")),
    )
    page.claim("The mend raises that", above(mended.mean("rain_changed_winner"), rain[faces]))
    page.claim("Planters and Growers are blanks", *(within(e, -0.01, 0.01) for e in lost.values()))
    page.claim("Variety pays", crops[3].bot().high < 0.2)
    page.claim("Spiteful gifts barely pay", within(spite, 0, 0.02))
    page.claim("a different game", monthly.mean("score").high < usual.mean("score").low / 2)

    curves = {
        f"wage {wage}": {
            count: rate
            for count, rate in sellers["usual", wage].wins_by("sellers_rolled").items()
            if rate.reach < 0.04
        }
        for wage in range(PRINTED, MENDED + 1)
    }
    title, labels = "Wins of four players, by Sellers rolled", ("Sellers rolled", "Games won (%)")
    chart = charts.curves(title, frames(curves, 100), labels, line=(25, "fair share"))
    header = ["Wins of an unlucky and a lucky player", f"Wage {PRINTED}", f"Wage {MENDED}"]
    rows = [[n, percents(luck[n, PRINTED]), percents(luck[n, MENDED])] for n in names]
    return f"""
# Diced Veggies

**Whoever rolls the most Sellers has a large edge: of four players, one who rolls {many} in a game
wins {luck["usual", PRINTED][1]:.1%} of games, and one who rolls {few} wins
{luck["usual", PRINTED][0]:.1%}.** A Seller's wage of {MENDED} coins mends it.

{KEY}

## What is broken

A Seller turns a {usual.rule("one_crop")}-coin crop into a {usual.rule("two_same")}-coin pair for
one die and a coin, where a second plant takes three dice. So players keep the Sellers that they
roll, and the draft cannot even out the luck.

## The smallest mend

**Pay each Seller {MENDED} coins.** On fresh games, which played no part in choosing that, the same
two players win {percents(luck["usual", MENDED][::-1])}. One coin less is not enough.

{page.figure("sellers", chart)}

Sellers are still worth hiring: a player who hires none wins
{wages["hires no Seller", MENDED].bot():.1%}. And good play counts for more: our best bot wins
{skill[MENDED]:.1%} against three simple ones, up from {skill[PRINTED]:.1%}.

The edge was there in every check, and the higher wage removed most of it in each. Grocers and
foremen are simpler bots. Ranked by the Sellers that they roll, the *unlucky* player stands
{UNLUCKY:.0%} from the bottom, and the *lucky* one as far from the top.

{table(header, rows)}

## The rest of the game

- **The seats are fair** with three, four and five players.
- **The rain changes the winner** in {rain[faces]:.1%} of games: someone else would have won had
  every harvest been sold. The mend raises that to {mended.mean("rain_changed_winner"):.1%}.
  With one rainy face fewer, at the printed wage, it is {rain[faces - 1]:.1%}.
- **Planters and Growers are blanks.** Never hiring one loses {points(lost["Planter"])} and
  {points(lost["Grower"])} points. Never hiring a Harvester loses {points(harvester)}.
- **Variety pays.** A player who leaves out one crop wins {crops[3].bot():.1%}.
- **Spiteful gifts barely pay.** Choosing each by the neighbour's garden gains {points(spite)}
  points.

## What it rests on

- **Readings.** The rulebook drafts "each week" in one place and "each month" in another. We draft
  weekly. Monthly is a different game, in which a player ends on {amount(monthly.mean("score"))}
  coins and not {amount(usual.mean("score"))}, so say which you mean.
  [All our readings](../../docs/games/diced-veggies.md#rules). We invented no numbers.
- **Bots.** They play for coins, whatever the standings, and were tuned for the printed wage and a
  weekly draft.
"""


def rolls(case: Case) -> list[int]:
    """The Sellers that an unlucky and a lucky player roll in a game."""
    rolled = case.results.seats["sellers_rolled"]
    return [int(count) for count in rolled.quantile([UNLUCKY, LUCKY], interpolation="nearest")]


def wins_by_luck(case: Case) -> list[Estimate]:
    """The dice alone decide what is rolled, so this is an effect and not just an association."""
    wins = case.wins_by("sellers_rolled")
    return [wins[count] for count in rolls(case)]
