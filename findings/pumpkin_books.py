"""The Books of Pumpkins: what each is worth, and three prices."""

from findings.page import FRESH_SEED, KEY, Case, Estimate, Page, frames, table
from sim.reporting import charts

GAMES = 12_000  # For each of the study's conditions.
FOUR, SHARE = "4 players", 1 / 4
GOOD, DEAR = ("red", "purple", "black"), ("yellow", "blue", "locoweed")
READINGS = {
    "own spaces": "the spaces under the purples count",
    "first placed": "the first pumpkins placed count",
    "no last round": "it pays nothing in the last round",
}


def write(page: Page) -> str:
    shown = page.study("pumpkin-books", games=GAMES)
    fresh, checks = page.run("pumpkin-prices", seed=FRESH_SEED), page.run("pumpkin-checks")
    worths = shown["What each Book of Pumpkins is worth"]
    alone, together = worths[FOUR], shown["What each book is worth with all the others in play"]
    books = {colour: shown[f"What each {colour} book is worth"][FOUR] for colour in alone}
    official = {c: [e for name, e in own.items() if name != "pumpkin"] for c, own in books.items()}
    changes = {
        title.split()[1]: {what: pumpkins(rows) for what, rows in figure.items()}
        for title, figure in shown.items()
        if " book against " in title
    }
    seats = [e for own in changes.values() for e in own["A seat's wins (points)"]]
    leaders = [e for own in changes.values() for e in own["Halfway leader's wins (points)"]]
    scores = changes["black"]["Score"]
    readings = shown["What the other reading adds to a book's worth"][FOUR]
    cheaper = {colour: fresh[f"{colour}, cheaper"] for colour in DEAR}
    warier = {name: worth(checks[f"{name}, much warier"]) for name in READINGS}
    race = shown["What each black book is worth"]["2 players"]

    page.claim(
        "Red, purple and black are worth their price",
        *(own[colour].low > 0 for own in worths.values() for colour in GOOD),
    )
    page.claim("green just about", alone["green"].within(0, 2))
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
    page.claim("Yellow comes alive", together[FOUR]["yellow"].above(alone["yellow"]))
    page.claim(
        "purple is by far the best buy",
        *(
            together[FOUR]["purple"].low > e.high + 2
            for c, e in together[FOUR].items()
            if c != "purple"
        ),
    )
    page.claim(
        "ends the race for black", min(scores).low > 3, race["official"].above(race["pumpkin"])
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
        *(worth(checks[f"{name}, warier"]).size < warier[name].size > 0 for name in READINGS),
    )
    page.claim(
        "to about nothing",
        readings["black_needs_both=false"].high < 0,
        (alone["black"].size + readings["black_needs_both=false"].size) < 0.5,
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
            tenths(own),
            tenths(max(official[c])),
            tenths(together[FOUR][c]),
        ]
        for c, own in alone.items()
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
ends the race for black: scores rise by {scores[-1]}, and with two players it is worth
{race["pumpkin"]}, where the official one is worth {race["official"]}.

## The smallest mend

Lower one chip's price in each weak book. These are fresh games, which played no part in choosing
the prices. We tried them only beside Set 1, with four players.

{table(["Book", "Printed price", "Worth", "Mended price", "Worth"], mends)}

## Say what you mean

- **Purple.** We count the spaces under the furthest pumpkins, and turn its coins into points in the
  last round. Each other reading weakens it for our usual bots, but they then overbuy it. Much
  warier ones lose less: to them it is worth {others}.
- **Black.** We give no prize to a pot that lacks a black or a pumpkin. If such a pot can win a
  ruby, the book's worth to the same bots falls by {-readings["black_needs_both=false"]}, to about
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
    """In points, as the study gives it."""
    return Estimate(*(100 * end for end in -case.bot("without").minus(SHARE)))


def tenths(points: Estimate) -> str:
    return points.hundredths.points


def pumpkins(rows: dict[str, Estimate]) -> list[Estimate]:
    """With two, three and four players."""
    return [change for name, change in rows.items() if name.startswith("pumpkin")]


def price(case: Case, colour: str) -> str:
    rows = (row for row in case.rule("prices") if row["name"].endswith("_pumpkin"))
    return "/".join(str(row["coins"]) for row in rows if row["name"].startswith(colour))
