"""Isle of Skye's Adjacency Scrolls: they fit the game, but for the cattle scroll."""

from findings.page import LUCK, Page, frames, table
from sim.reporting import charts

COW, CATTLE = "adjacent cattle", "Is the cattle scroll too weak?"


def write(page: Page) -> str:
    shown = page.study("adjacency-scrolls")
    points = shown["What each scroll scores"][""]
    each = shown["Each scroll, with the six tiles in the bag"]
    new, old = (each["Points when built"][f"all {kind}"] for kind in ("new", "old"))
    real, blank = (own["Score"] for own in shown["Changes from the base game"].values())
    weak, mended = shown["findings"][CATTLE].values()
    seats = shown["findings"]["Do they tilt the seats?"]
    fair_shares = shown["Each seat against its fair share"]
    by_goal = shown["Scrolls by a scoring tile in play"]["new"]
    checks = shown["The answers with other faces, readings and bots"]
    cows, ratios = checks["Cattle over the other new"], checks["New scrolls' points over old"]
    others = [own for name, own in ratios.items() if name.startswith(("bots", "other", "disputed"))]

    page.claim("score about as much as the old ones", 0.85 < new.size / old.size < 1.15)
    page.claim("the cattle scroll is too weak", weak.high < 0.5)
    page.claim("Two points for each cattle mends it", mended.within(0.75, 1.33))
    page.claim(
        "the weakest scroll in the box",
        *(e.above(points[COW]) for n, e in points.items() if n != COW),
    )
    page.claim(
        "They hardly move the seats",
        bool(seats),
        *(
            abs(own.size - fair_shares["base"][seat].size) < 2
            for seat, own in fair_shares["with the six tiles"].items()
        ),
    )
    page.claim(
        "Scoring tiles matter little",
        max(by_goal.values()).size < 1.25 * min(by_goal.values()).size,
    )
    page.claim(
        "The cattle scroll was too weak in every check", *(own.high < 0.6 for own in cows.values())
    )
    page.claim(
        "Other bots and readings hardly move that", *(own.within(0.85, 1.2) for own in others)
    )

    groups = {
        "new, on stand-in faces": {n: e for n, e in points.items() if n.startswith("adjacent")},
        "old": {n: e for n, e in points.items() if not n.startswith("adjacent")},
    }
    ranked = {
        name: dict(sorted(own.items(), key=lambda row: -row[1].size))
        for name, own in groups.items()
    }
    chart = charts.forest(
        "What a scroll scores when it is built", frames(ranked), "Points", line=None, share=False
    )
    columns = [
        "Points when built",
        "Price (gold)",
        "Discarded (%)",
        "Drawer wins (%)",
        "Holder wins (%)",
    ]
    names = {
        COW: "Cattle scroll",
        "all new": "All six",
        "all old": "Old scrolls",
        "all new, blank": "The six, blank",
    }
    rows = [[label, *(each[column][name] for column in columns)] for name, label in names.items()]
    return f"""
# Isle of Skye: the Adjacency Scrolls

**On our stand-in tile faces the six scrolls score about as much as the old ones, but the cattle
scroll is too weak: it scores {points[COW]} points, which is {weak} of what the other five do.** Two
points for each cattle mends it.

{LUCK} *Points* are the game's own victory points, and there are four players.

## What they do

With the six tiles in the bag the mean score rises by {real} points. The same tiles with blank
scrolls lower it by {-blank}. They hardly move the seats, with two to five players. Scoring tiles
matter little: a new scroll scores from {min(by_goal.values())} to {max(by_goal.values())} points,
depending on which is in play.

{page.figure("points", chart)}

{table(["Tiles", *columns], rows)}

Tiles are drawn at random, so the drawer's wins are an effect of the tile. The holder's are only an
association.

## The smallest mend

Cattle are as rare as farms, yet score half as much, which makes theirs the weakest scroll in the
box. **Score 2 for each adjacent cattle.** On fresh games, which played no part in choosing that, it
then scores {mended} times what the other five do.

## Does it survive?

The cattle scroll was too weak in every check, at {min(cows.values()).size:.2f} to
{max(cows.values()).size:.2f} of the others. How the six compare with the old scrolls does depend on
their faces: from {min(ratios.values()).size:.1f} times as much if they are never doubled, to
{max(ratios.values()).size:.1f} if they always are. Other bots and readings hardly move that.

## What it rests on

- **Stand-ins.** The leaflet does not show the six tiles' faces, so in each game we lend each the
  face of an old scroll tile. Every number here depends on that. With the real tiles, add
  `--set new_tiles=FILE.csv`.
- **Readings.** The 73 base tiles follow two fans' lists, and were not checked against a box.
  [All our readings](../../docs/games/isle-of-skye.md#rules).
- **Bots.** They price, buy and build with the scoring tiles and scrolls in mind, but never buy a
  tile to deny a rival.
"""
