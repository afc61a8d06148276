"""Isle of Skye's Adjacency Scrolls: they fit the game, but the cattle scroll scores little."""

from dataclasses import dataclass
from importlib import import_module

from sim import Estimate
from sim.reporting import charts

from .page import LUCK, Estimates, Page, above, amount, frames, highest, lowest, table, within

STUDY = import_module("experiments.adjacency-scrolls")
VERSIONS = {"printed": STUDY.ON, "mended": STUDY.ON | STUDY.MEND}
KNOBS = ["courting", "keeping", "stocking"]  # How a bot plans for scrolls.
COW, LEAD = "adjacent cattle", "Adds to the drawer's lead"


@dataclass
class Measured:
    """A share is what the cattle scroll scores, over what the other five do."""

    score_change: Estimate
    points_by_scroll: Estimates
    new_over_old: Estimate
    cattle_share: Estimate
    mended_share: Estimate
    trials: dict[str, Estimates]  # By scroll, and then by measure.
    drawers_loss: Estimate  # In percentage points of wins.
    new_over_old_by_case: Estimates
    shares_by_case: dict[str, Estimates]  # By version, and then by case.
    faces: list[str]  # The cases that give all six tiles one face.
    luckiest_share: Estimate


def tuned_bot(page: Page, version: str) -> tuple[Estimate, Estimate]:
    """Give the cattle scroll's share for a bot that is tuned to this version, and its wins."""
    rules = VERSIONS[version]
    bot = page.tune("isle-of-skye", bots="default", rules=rules, vary=KNOBS, games=4000, trials=20)
    bots = f"tried={bot}", "default"
    case = page.run("isle-of-skye", bots=bots, rules=rules, games=8000, trace=0)[()]
    others = [tile["scroll"] for tile in case.rule("new_tiles") if tile["scroll"] != STUDY.COW]
    return STUDY.cattle_share(case.results.seats.query("bot == 'tried'"), others), case.bot()


def write(page: Page) -> str:
    study = page.study("adjacency-scrolls", Measured)
    (tuned, wins), (tuned_mended, wins_mended) = (tuned_bot(page, version) for version in VERSIONS)
    (cell,) = STUDY.MEND
    learned = page.run(
        "isle-of-skye", bots="learned", rules=STUDY.ON, sweep={cell: "1,2"}, games=48
    )

    scores, trials, ratios = study.points_by_scroll, study.trials, study.new_over_old_by_case
    printed, mended = (study.shares_by_case[version] for version in VERSIONS)
    by_face = [ratios[face] for face in study.faces]

    page.claim(
        "the cattle scroll scores under half of what the other five do",
        *(share.high < 0.5 for share in (study.cattle_share, tuned, *printed.values())),
    )
    page.claim(
        "Two points for each cattle makes it one of the best",
        within(study.mended_share, 1, 1.33),
        *(within(share, 0.8, 1.5) for share in (*mended.values(), tuned_mended)),
    )
    page.claim("score about as much as the old ones", within(study.new_over_old, 0.85, 1.15))
    page.claim(
        "the weakest in the box",
        *(above(score, scores[COW]) for name, score in scores.items() if name != COW),
    )
    page.claim(
        "worth far less than it scores",
        *(own[LEAD].high < own["Scores, when built"].low / 4 for own in trials.values()),
    )
    page.claim("seldom decides a game", within(study.drawers_loss, -2.5, 2.5))
    page.claim("could close most of the gap", within(study.luckiest_share, 0.69, 1))
    page.claim("depends on their faces", lowest(by_face).high < 0.85, highest(by_face).low > 1.15)
    page.claim("Tuning found no clear gain", wins.low < 0.25, wins_mended.low < 0.25)
    page.claim("found no better play", *(not own.has_learned for own in learned.values()))
    tiles = learned[1].rule("tiles")
    cattle, farms = (sum(tile[thing] for tile in tiles) for thing in ("cattle", "farms"))
    page.claim("Cattle are as rare as farms", cattle == farms)

    ranked = dict(sorted(scores.items(), key=lambda row: -row[1].value))
    groups = {
        "new, on stand-in faces": {n: e for n, e in ranked.items() if n.startswith("adjacent")},
        "old": {n: e for n, e in ranked.items() if not n.startswith("adjacent")},
    }
    title = "What a scroll scores when it is built"
    built = charts.forest(title, frames(groups), "Victory points", line=None, share=False)
    groups = {
        name: {"a bot tuned to each version": among_tuned}
        | {case: share for case, share in shares.items() if case not in study.faces}
        | {
            f"the {word} of {len(study.faces)} stand-in faces": pick(shares[f] for f in study.faces)
            for word, pick in {"lowest": lowest, "highest": highest}.items()
        }
        for name, among_tuned, shares in (
            ("as printed", tuned, printed),
            ("2 for each cattle", tuned_mended, mended),
        )
    }
    title = "The cattle scroll against the other five, with other stand-ins, readings and bots"
    label = "Its victory points, divided by their mean"
    checks = charts.forest(title, frames(groups), label, line=(1, "level"), share=False)
    names = {"cattle": "Cattle", "the others": "The other five", "cattle, mended": "Cattle at 2"}
    rows = [[names[scroll], *map(amount, own.values())] for scroll, own in trials.items()]
    return f"""
# Isle of Skye: the Adjacency Scrolls

**If the six tiles have similar faces, the cattle scroll scores under half of what the other five
do, though that seldom decides a game. Two points for each cattle makes it one of the best.** It
scores {amount(scores[COW])} points, which is {amount(study.cattle_share)} of their mean.

{LUCK} *Points* are victory points, and there are four players. A tile's *face* is its terrain,
roads and features. The leaflet does not show them, so ours are stand-ins.

## What the scrolls are worth

On our faces, the six scrolls score about as much as the old ones ({study.new_over_old:.2} times),
and raise the mean score by {amount(study.score_change)} points. Cattle are as rare as farms, yet
each scores half as much, which makes their scroll the weakest in the box.

{page.figure("points", built)}

To find what a scroll is worth, we played the same deals with the six scrolls blank. Tiles are drawn
at random, so this is a fair trial. The *lead* is the final score of the player who drew the tile,
less the mean of the rivals' scores.

{table(["Scroll", *trials["cattle"]], rows)}

To that player, a scroll is worth far less than it scores. A rival may buy the tile, and it takes
the place of another.
Drawing the cattle scroll in place of another new one costs {amount(study.drawers_loss)} percentage
points of games won.

## The smallest mend

**Score 2 for each adjacent cattle.** On fresh games, it then scores {study.mended_share:.2} times
what the other five do, so the mend goes a little beyond level.

## Does it survive?

We tried {len(printed)} other cases of faces, readings, bots and player counts. As printed, the
cattle scroll scored from {lowest(printed.values()):.2} to {highest(printed.values()):.2} of the
others. Mended, it scored from {lowest(mended.values()):.2} to {highest(mended.values()):.2}.

A bot whose plans for scrolls were tuned to each version gets {tuned:.2} as printed, and
{tuned_mended:.2} mended. Tuning found no clear gain on our best bot. A bot that learns found no
better play either, so it adds no evidence.

{page.figure("checks", checks)}

Unequal faces could close most of the gap. On the best face that we tried, the cattle scroll scores
{study.luckiest_share:.2} of what the others do on the worst, so look at your tiles before you mend
it. How the six compare with the old scrolls also depends on their faces: from
{lowest(by_face):.2} to {highest(by_face):.2} times as much.

## What it rests on

- **Stand-ins.** In each game, each new tile borrows the face of an old scroll tile. With the real
  tiles, add `--set new_tiles=FILE.csv`.
- **Readings.** The 73 base tiles follow two fans' lists, and were not checked against a box.
  [All our readings](../../docs/games/isle-of-skye.md#rules).
- **Bots.** They price, buy and build with the scoring tiles and scrolls in mind, but never buy a
  tile to deny a rival. Our searches were short, so a person may find a better plan.
"""
