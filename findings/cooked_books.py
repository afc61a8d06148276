"""Mombasa's Cooked Books: the majority space tilts the game to books; the tiles are a question."""

import numpy as np
import pandas as pd

from findings.page import KEY, Page, frames, table
from sim.reporting import charts

MEND, SKYMINES = "Would a smaller payout even it out?", "the majority pays as in Skymines"
PAYOUT = "2 / 3 / 5"
ARMS = {"tiles": "The six stand-in tiles", "majority": "The majority space", "both": "Both"}


def write(page: Page) -> str:
    shown = page.study("cooked-books")
    wins = shown["Change in win rate, by what a bot leans to"]
    levels = shown["Percent of games won"]
    before, after = (levels[arm]["books"].hundredths.percent for arm in ("base", "both"))
    gain, space, tiles = (wins[arm]["books"] for arm in ("both", "majority", "tiles"))
    payouts = shown["What the leaning to books gains, by payout"][""]
    (mended,) = shown["findings"][MEND].values()
    checks = shown["What the expansion gives the leaning to books"][""]
    edges = shown["With it, that leaning's wins less its share, against default bots"][""]
    others = [own for name, own in checks.items() if name != SKYMINES]
    cells = shown["Where the tiles break even with the books that they displace"]
    scores = pd.DataFrame(
        {int(b): {int(c): e.size for c, e in own.items()} for b, own in cells.items()}
    ).T
    even = {cost: np.interp(0, scores[cost].cummax(), scores.index) for cost in scores}
    trials = shown["Pounds gained by playing the new parts otherwise"]

    page.claim("tilts the game towards bookkeeping", gain.low > 2)
    page.claim("does not make it too strong", *(own.high < 2 for own in edges.values()))
    page.claim(
        "The majority space does most of that", space.above(tiles), space.size > gain.size / 2
    )
    page.claim(
        "2, 3 and 5 pounds",
        next(name for name, own in payouts.items() if own.size < 2) == PAYOUT,
        mended.within(-2, 2),
    )
    page.claim(
        "about twice its cost", *(abs(bonus - 2 * cost) < 1.5 for cost, bonus in even.items())
    )
    page.claim("Books gained in every check", *(own.low > 0 for own in others))
    page.claim("it removes the tilt too", checks[SKYMINES].within(-2, 2))
    page.claim(
        "No keener or cooler way",
        *(own.low < 0 for ways in trials.values() for own in ways.values()),
    )

    title = "Who gains from Cooked Books, with our stand-in components"
    groups = frames({ARMS[arm]: own for arm, own in wins.items()})
    leanings = charts.forest(
        title, groups, "Change in wins, in points", line=(0, "no change"), share=False
    )
    named = scores.rename_axis(index="A tile's bonus", columns="Its cost")
    title = "What six like tiles add to the mean score, with our stand-in components"
    prices = charts.break_even_map(title, named, "Pounds")
    rows = [["Its bonus breaks even at", *(f"{bonus:.0f}" for bonus in even.values())]]
    return f"""
# Mombasa: Cooked Books

**With our stand-in components, Cooked Books tilts the game towards bookkeeping but does not make it
too strong: of four players, the one who leans to books goes from winning
{before} of games to {after}.** The majority space does most of that.

{KEY} The rules are Mombasa's, but we invented nearly every card, book and region, so no score here
predicts the printed game's.

## What it does

The space alone gives that player {space} points, and our stand-in tiles alone {tiles}. Yet
overrating books still does not pay: against three of our best bots, the same player wins
{-edges["as shipped"]} points less than a fair share.

{page.figure("leanings", leanings)}

## The smallest mend

If you want the old balance between the ways of playing, **let the space pay 2, 3 and 5 pounds**. On
fresh games, which played no part in choosing that, the player who leans to books then gains
{mended} points. We also tried the scale of Skymines, the game's successor, and it removes the tilt
too ({checks[SKYMINES]}).

## Are the tiles priced well?

We do not know their printed costs and bonuses, so look yours up here. A tile pays its way if its
bonus is about twice its cost. Cash is that dear, since it also pays for tolls and cards. Below the
line, the tiles crowd out better books.

{table(["A tile's cost", *map(str, even)], rows)}

{page.figure("prices", prices)}

## Does it survive?

Books gained in every check, by {min(others)} to {max(others)} points: with other supplies of
bookkeepers, other tracks and fees, and two or three players. In none did that player beat our best
bots.

## What it rests on

- **Stand-ins.** The cards, books, map, tracks and the six tiles' prices are ours. The space's
  payouts are the printed ones. With the real tiles, add `--set cooked=FILE.csv`.
- **Readings.** A tile is paid for when the ink jar enters it, and scores nothing face down.
  [All our readings](../../docs/games/mombasa.md#rules).
- **Bots.** They do not look ahead at their rivals' turns. No keener or cooler way to value the new
  parts clearly beat their own, but a person who plans cash better may break even at a lower bonus.
"""
