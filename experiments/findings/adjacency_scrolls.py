"""Isle of Skye's Adjacency Scrolls: they fit the game, but for the cattle scroll."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts

from .page import LUCK, Estimates, Page, above, amount, frames, highest, lowest, table, within

COW = "adjacent cattle"


@dataclass
class Measured:
    score_change: Estimate
    score_change_if_blank: Estimate
    points_by_scroll: Estimates
    by_measure: dict[str, Estimates]  # And then by scroll or group of scrolls.
    cattle_share: Estimate
    mended_share: Estimate
    points_by_goal: Estimates
    seat_shifts: list[Estimate]  # In percentage points.
    new_over_old: Estimates  # By case.
    new_over_old_by_reading: list[Estimate]
    cattle_share_by_case: Estimates


def write(page: Page) -> str:
    study = page.study("adjacency-scrolls", Measured)
    scores, each, by_goal = study.points_by_scroll, study.by_measure, study.points_by_goal
    new, old = each["points"]["all new"], each["points"]["all old"]
    real, blank = study.score_change, study.score_change_if_blank
    weak, mended = study.cattle_share, study.mended_share
    cows, ratios = study.cattle_share_by_case, study.new_over_old
    others = study.new_over_old_by_reading

    page.claim("score about as much as the old ones", 0.85 < new.value / old.value < 1.15)
    page.claim("the cattle scroll is too weak", weak.high < 0.5)
    page.claim("Two points for each cattle mends it", within(mended, 0.75, 1.33))
    page.claim(
        "the weakest scroll in the box",
        *(above(e, scores[COW]) for n, e in scores.items() if n != COW),
    )
    page.claim(
        "They hardly move the seats",
        *(abs(shift.value) < 2 for shift in study.seat_shifts),
    )
    page.claim(
        "Scoring tiles matter little",
        highest(by_goal.values()).value < 1.25 * lowest(by_goal.values()).value,
    )
    page.claim(
        "The cattle scroll was too weak in every check",
        *(ratio.high < 0.6 for ratio in cows.values()),
    )
    page.claim(
        "Other bots and readings hardly move that", *(within(ratio, 0.85, 1.2) for ratio in others)
    )

    groups = {
        "new, on stand-in faces": {n: e for n, e in scores.items() if n.startswith("adjacent")},
        "old": {n: e for n, e in scores.items() if not n.startswith("adjacent")},
    }
    ranked = {
        name: dict(sorted(group.items(), key=lambda row: -row[1].value))
        for name, group in groups.items()
    }
    chart = charts.forest(
        "What a scroll scores when it is built", frames(ranked), "Points", line=None, share=False
    )
    columns = {
        "points": "Points when built",
        "price": "Price (gold)",
        "discards": "Discarded (%)",
        "drawer_wins": "Drawer wins (%)",
        "holder_wins": "Holder wins (%)",
    }
    names = {
        COW: "Cattle scroll",
        "all new": "All six",
        "all old": "Old scrolls",
        "all new, blank": "The six, blank",
    }
    rows = [
        [label, *(amount(each[column][name]) for column in columns)]
        for name, label in names.items()
    ]
    return f"""
# Isle of Skye: the Adjacency Scrolls

**On our stand-in tile faces the six scrolls score about as much as the old ones, but the cattle
scroll is too weak: it scores {amount(scores[COW])} points, which is {amount(weak)} of what the
other five do.** Two points for each cattle mends it.

{LUCK} *Points* are the game's own victory points, and there are four players.

## What they do

With the six tiles in the bag the mean score rises by {amount(real)} points. The same tiles with
blank scrolls lower it by {amount(-blank)}. They hardly move the seats, with two to five players.
Scoring tiles matter little: a new scroll scores from {amount(lowest(by_goal.values()))} to
{amount(highest(by_goal.values()))} points, depending on which is in play.

{page.figure("points", chart)}

{table(["Tiles", *columns.values()], rows)}

Tiles are drawn at random, so the drawer's wins are an effect of the tile. The holder's are only an
association.

## The smallest mend

Cattle are as rare as farms, yet score half as much, which makes theirs the weakest scroll in the
box. **Score 2 for each adjacent cattle.** On fresh games, which played no part in choosing that, it
then scores {amount(mended)} times what the other five do.

## Does it survive?

The cattle scroll was too weak in every check, at {lowest(cows.values()).value:.2f} to
{highest(cows.values()).value:.2f} of the others. How the six compare with the old scrolls does
depend on their faces: from {lowest(ratios.values()).value:.1f} times as much if they are never
doubled, to {highest(ratios.values()).value:.1f} if they always are. Other bots and readings hardly
move that.

## What it rests on

- **Stand-ins.** The leaflet does not show the six tiles' faces, so in each game we lend each the
  face of an old scroll tile. Every number here depends on that. With the real tiles, add
  `--set new_tiles=FILE.csv`.
- **Readings.** The 73 base tiles follow two fans' lists, and were not checked against a box.
  [All our readings](../../docs/games/isle-of-skye.md#rules).
- **Bots.** They price, buy and build with the scoring tiles and scrolls in mind, but never buy a
  tile to deny a rival.
"""
