"""Mombasa's Cooked Books: the majority space tilts the game to books; the tiles are a question."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim import Estimate
from sim.reporting import charts

from .page import (
    KEY,
    Estimates,
    Page,
    above,
    amount,
    frames,
    highest,
    lowest,
    percent,
    table,
    within,
)

SKYMINES = "the majority pays as in Skymines"
PAYOUT = "2 / 3 / 5"
ARMS = {"tiles": "The six stand-in tiles", "majority": "The majority space", "both": "Both"}


@dataclass
class Measured:
    """Wins are in percent, and gains and edges in percentage points."""

    wins: dict[str, Estimates]  # By arm, and then by leaning.
    gains: dict[str, Estimates]
    score_map: dict[int, dict[int, Estimate]]  # By bonus, and then by cost.
    gains_by_case: Estimates
    edges_by_case: Estimates
    gains_by_payout: Estimates
    mended_gain: Estimate
    leads_of_other_ways: dict[str, Estimates]


def write(page: Page) -> str:
    study = page.study("cooked-books", Measured)
    before, after = (percent(study.wins[arm]["books"] / 100) for arm in ("base", "both"))
    gain, space, tiles = (study.gains[arm]["books"] for arm in ("both", "majority", "tiles"))
    payouts, mended = study.gains_by_payout, study.mended_gain
    checks, edges, trials = study.gains_by_case, study.edges_by_case, study.leads_of_other_ways
    others = [check for name, check in checks.items() if name != SKYMINES]
    scores = pd.DataFrame(study.score_map).T.map(lambda cell: cell.value)
    even = {cost: np.interp(0, scores[cost].cummax(), scores.index) for cost in scores}

    page.claim("tilts the game towards bookkeeping", gain.low > 2)
    page.claim("does not make it too strong", *(edge.high < 2 for edge in edges.values()))
    page.claim(
        "The majority space does most of that", above(space, tiles), space.value > gain.value / 2
    )
    page.claim(
        "2, 3 and 5 pounds",
        next(name for name, tilt in payouts.items() if tilt.value < 2) == PAYOUT,
        within(mended, -2, 2),
    )
    page.claim(
        "about twice its cost", *(abs(bonus - 2 * cost) < 1.5 for cost, bonus in even.items())
    )
    page.claim("Books gained in every check", *(check.low > 0 for check in others))
    page.claim("it removes the tilt too", within(checks[SKYMINES], -2, 2))
    page.claim(
        "No keener or cooler way",
        *(lead.low < 0 for ways in trials.values() for lead in ways.values()),
    )

    title = "Who gains from Cooked Books, with our stand-in components"
    groups = frames({ARMS[arm]: gains for arm, gains in study.gains.items()})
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

The space alone gives that player {amount(space)} points, and our stand-in tiles alone
{amount(tiles)}. Yet overrating books still does not pay: against three of our best bots, the same
player wins {amount(-edges["as shipped"])} points less than a fair share.

{page.figure("leanings", leanings)}

## The smallest mend

If you want the old balance between the ways of playing, **let the space pay 2, 3 and 5 pounds**. On
fresh games, which played no part in choosing that, the player who leans to books then gains
{amount(mended)} points. We also tried the scale of Skymines, the game's successor, and it removes
the tilt too ({amount(checks[SKYMINES])}).

## Are the tiles priced well?

We do not know their printed costs and bonuses, so look yours up here. A tile pays its way if its
bonus is about twice its cost. Cash is that dear, since it also pays for tolls and cards. Below the
line, the tiles crowd out better books.

{table(["A tile's cost", *map(str, even)], rows)}

{page.figure("prices", prices)}

## Does it survive?

Books gained in every check, by {amount(lowest(others))} to {amount(highest(others))} points: with
other supplies of bookkeepers, other tracks and fees, and two or three players. In none did that
player beat our best bots.

## What it rests on

- **Stand-ins.** The cards, books, map, tracks and the six tiles' prices are ours. The space's
  payouts are the printed ones. With the real tiles, add `--set cooked=FILE.csv`.
- **Readings.** A tile is paid for when the ink jar enters it, and scores nothing face down.
  [All our readings](../../docs/games/mombasa.md#rules).
- **Bots.** They do not look ahead at their rivals' turns. No keener or cooler way to value the new
  parts clearly beat their own, but a person who plans cash better may break even at a lower bonus.
"""
