"""The Books of Pumpkins: what each is worth, and three prices."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Estimates,
    Page,
    above,
    amount,
    frames,
    highest,
    lowest,
    points,
    table,
    within,
)

GAMES = 12_000  # For each of the study's conditions.
SHARE = 1 / 4
GOOD, DEAR = ("red", "purple", "black"), ("yellow", "blue", "locoweed")
READINGS = {
    "own spaces": "the spaces under the purples count",
    "first placed": "the first pumpkins placed count",
    "no last round": "it pays nothing in the last round",
}


@dataclass
class Measured:
    """Each is by the number of players. Worths and changes in wins are in percentage points."""

    worths: dict[int, dict[str, Estimates]]  # Then by colour, and by book.
    changes: dict[int, dict[str, Estimates]]  # Then by colour, and by column.
    worths_together: dict[int, Estimates]  # Then by colour.
    readings: dict[int, Estimates]  # Then by ruling.


def write(page: Page) -> str:
    study = page.study("pumpkin-books", Measured, games=GAMES)
    fresh, checks = page.run("pumpkin-prices", seed=FRESH_SEED), page.run("pumpkin-checks")
    worths = {
        f"{players} players": {colour: books["pumpkin"] for colour, books in by_colour.items()}
        for players, by_colour in study.worths.items()
    }
    alone, together, readings = worths["4 players"], study.worths_together[4], study.readings[4]
    official = {
        colour: [books[name] for name in books if name != "pumpkin"]
        for colour, books in study.worths[4].items()
    }
    changes = [moved for by_colour in study.changes.values() for moved in by_colour.values()]
    seats, leaders = ([moved[column] for moved in changes] for column in ("win", "leader_50"))
    scores = [by_colour["black"]["score"] for by_colour in study.changes.values()]
    cheaper = {colour: fresh[f"{colour}, cheaper"] for colour in DEAR}
    warier = {name: worth(checks[f"{name}, much warier"]) for name in READINGS}
    race = study.worths[2]["black"]

    page.claim(
        "Red, purple and black are worth their price",
        *(books[colour].low > 0 for books in worths.values() for colour in GOOD),
    )
    page.claim("green just about", within(alone["green"], 0, 2))
    page.claim(
        "yellow, blue and locoweed are too dear",
        *(alone[colour].low < 0 and worth(fresh[colour]).high < 1 for colour in DEAR),
    )
    page.claim("One lower price mends each", *(worth(case).low > 0.5 for case in cheaper.values()))
    page.claim(
        "No book clearly tilts the seats or lets the leader run away",
        *(change.low < 0 < change.high for change in seats),
        *(change.low < 2 for change in leaders),
    )
    page.claim("Yellow comes alive", above(together["yellow"], alone["yellow"]))
    page.claim(
        "purple is by far the best buy",
        *(together["purple"].low > e.high + 2 for c, e in together.items() if c != "purple"),
    )
    page.claim(
        "ends the race for black", lowest(scores).low > 3, above(race["official"], race["pumpkin"])
    )
    page.claim(
        "Keener buyers did not rescue the three dear books",
        *(worth(case).low < 0 for name, case in checks.items() if "keener" in name),
    )
    page.claim(
        "Each other reading weakens it",
        *(e.high < 0 for name, e in readings.items() if name.startswith("purple")),
    )
    page.claim(
        "Much warier ones lose less",
        *(worth(checks[f"{name}, warier"]).value < warier[name].value > 0 for name in READINGS),
    )
    page.claim(
        "to about nothing",
        readings["black_needs_both"].high < 0,
        (alone["black"].value + readings["black_needs_both"].value) < 0.5,
    )

    title = "What each Book of Pumpkins is worth beside Set 1"
    label = "Points lost by a player who never buys the colour"
    chart = charts.forest(title, frames(worths), label, line=(0, "not worth buying"), share=False)
    usual = fresh["yellow"]
    header = ["Book", "Price", "Worth", "The best official book", "Among all seven"]
    rows = [
        [
            c.capitalize(),
            price(usual, c),
            tenths(alone[c]),
            tenths(highest(official[c])),
            tenths(together[c]),
        ]
        for c in alone
    ]
    mends = [
        [
            c.capitalize(),
            price(usual, c),
            tenths(worth(fresh[c])),
            f"**{price(case, c)}**",
            tenths(worth(case)),
        ]
        for c, case in cheaper.items()
    ]
    others = "; ".join(f"{tenths(warier[name])} if {words}" for name, words in READINGS.items())
    return f"""
# The Books of Pumpkins

**Red, purple and black are worth their price, and green just about; beside Set 1, yellow, blue and
locoweed are too dear.** One lower price mends each. No book clearly tilts the seats or lets the
leader run away.

{KEY} A book's *worth* is the points lost by one player who never buys its colour, among players who
may. The other colours are Set 1, and there are four players, unless we say otherwise.

## What each is worth

{table(header, rows)}

{page.figure("worths", chart)}

Yellow comes alive when all seven are in play, and purple is by far the best buy there. Your black
ends the race for black: scores rise by {amount(scores[-1])}, and with two players it is worth
{amount(race["pumpkin"])}, where the official one is worth {amount(race["official"])}.

## The smallest mend

Lower one chip's price in each weak book. These are fresh games, which played no part in choosing
the prices. We tried them only beside Set 1, with four players.

{table(["Book", "Printed price", "Worth", "Mended price", "Worth"], mends)}

## Say what you mean

- **Purple.** We count the spaces under the furthest pumpkins, and turn its coins into points in the
  last round. Each other reading weakens it for our usual bots, but they then overbuy it. Much
  warier ones lose less: to them it is worth {others}.
- **Black.** We give no prize to a pot that lacks a black or a pumpkin. If such a pot can win a
  ruby, the book's worth to the same bots falls by {amount(-readings["black_needs_both"])}, to about
  nothing.

## What it rests on

- **Bots.** They rate each chip by numbers of our own, tuned for each single book at its printed
  price, and reused for other prices and mixes. Keener buyers did not rescue the three dear books.
  But several official books are worth nothing to our bots too, so a cleverer player may find a use
  that they miss.
- **Readings.** [All our readings](../../docs/games/quacks.md#rules). We invented none of the game's
  numbers.
"""


def worth(case: Case) -> Estimate:
    """Give it in percentage points, as the study does."""
    return 100 * (SHARE - case.bot("without"))


def tenths(in_points: Estimate) -> str:
    return points(in_points / 100)


def price(case: Case, colour: str) -> str:
    rows = (row for row in case.rule("prices") if row["name"].endswith("_pumpkin"))
    return "/".join(str(row["coins"]) for row in rows if row["name"].startswith(colour))
