"""Mombasa's Cooked Books: it tilts the game to books, and the space pays for the tiles."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sim import Estimate
from sim.reporting import charts

from .page import (
    KEY,
    Case,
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

STUDY = import_module("experiments.cooked-books")
IN_USE, FREE, GENEROUS, VERSIONS = STUDY.IN_USE, STUDY.FREE, STUDY.GENEROUS, STUDY.VERSIONS
KNOBS = ["auditing=-3..3", "cooking=-3..3", "gathering=0..1", "wages=0..1"]  # For the new parts.
BOOK_KNOBS = ["keeping=0..6", "acquiring=0.5..1.3"]  # These act in the base game too.
TUNED, GAMES = "all bots tuned to each version", 9600
SEARCH: dict[str, Any] = {"games": 4800, "trials": 30}


@dataclass
class Measured:
    """Wins are in percent. Gains and edges are in percentage points, unless they are by case."""

    before: Estimate
    after: Estimate
    gains: dict[str, Estimates]  # By part, and then by the tiles' prices.
    beyond_sum: Estimates
    taken: dict[str, Estimates]  # Tiles in a game, by leaning and then by arm.
    break_even: dict[int, Estimate]  # A tile's bonus, by its cost.
    fresh_gains: Estimates  # By version.
    gains_by_case: dict[str, Estimates]  # In pounds, by version and then by case.
    edges: Estimates


def play(page: Page, version: str, *bots: str) -> Case:
    return page.run("mombasa", bots=bots, rules=VERSIONS[version], games=GAMES, trace=0)[()]


def among_tuned(page: Page) -> tuple[Estimates, Estimates]:
    """Give by version the book player's gain in pounds, and its edge, when all bots are tuned."""
    before = STUDY.lead(play(page, "base", STUDY.KEEN, "default").results.seats)
    gains, edges = {}, {}
    for version in ("printed", "mended"):
        tuned = page.tune("mombasa", bots="default", rules=VERSIONS[version], vary=KNOBS, **SEARCH)
        case = play(page, version, f"{STUDY.KEEN},{tuned.partition(':')[2]}", tuned)
        gains[version] = STUDY.lead(case.results.seats) - before
        edges[version] = 100 * case.bot(STUDY.BOOKS) - 25
    return gains, edges


def tuned_book_player(page: Page) -> Estimate:
    """Give the wins of a book player that is tuned against rivals that stay as they are."""
    bots, knobs = [STUDY.KEEN, "default"], KNOBS + BOOK_KNOBS
    tuned = page.tune("mombasa", bots=bots, rules=STUDY.BOTH, vary=knobs, **SEARCH)
    return play(page, "printed", f"tried={tuned}", "default").bot()


def mean_of(estimates: Estimates) -> Estimate:
    first, *rest = estimates.values()
    return sum(rest, first) / len(estimates)


def write(page: Page) -> str:
    study = page.study("cooked-books", Measured)
    (tuned, tuned_edges), best_reply = among_tuned(page), tuned_book_player(page)
    payouts = dict(zip(STUDY.MEND, ("5,3", "9,5"), strict=True))
    learned = page.run("mombasa", bots="learned", rules=STUDY.BOTH, sweep=payouts, games=48)

    tiles, both, extra = study.gains["tiles alone"], study.gains["both"], study.beyond_sum
    space, fresh, edges = study.gains["space alone"][IN_USE], study.fresh_gains, study.edges
    printed, mended = (study.gains_by_case[version] for version in ("printed", "mended"))
    taken = {leaning: own["both"] - own["tiles"] for leaning, own in study.taken.items()}
    helped = [case for case in printed if (printed[case] - mended[case]).low > 0]
    even = study.break_even
    prices = table(["A tile's cost", *map(str, even)], [["Its bonus", *map(amount, even.values())]])

    page.claim(
        "tilts the game towards bookkeeping",
        fresh["printed"].low > 2,
        *(gain.low > 0 for gain in (*both.values(), *printed.values(), tuned["printed"])),
    )
    page.claim(
        "leaning hard to books still does not beat our best bots",
        *(edge.high < 0 for edge in (*edges.values(), *tuned_edges.values())),
        best_reply.high < 0.25,
    )
    page.claim("less than a fair share in every case", *(edge.high < 0 for edge in edges.values()))
    page.claim("The space tilts the game by itself", space.low > 2)
    page.claim("The tiles can push either way", tiles[IN_USE].high < 0 < tiles[GENEROUS].low)
    page.claim("more than the sum", extra[IN_USE].low > 0)
    page.claim(
        "the space pays for the tiles",
        (extra[IN_USE] - extra[FREE]).low > 0,
        taken["books"].low > 0.3,
        taken["diamonds"].high < 0,
        taken["shares"].high < 0,
    )
    page.claim("the extra is gone", extra[FREE].low < 0 < extra[FREE].high < 1.5)
    page.claim(
        "No other prices that we tried gave a clear extra",
        *(own.low < 0 for name, own in extra.items() if name != IN_USE),
    )
    page.claim("very generous tiles give less than the sum", extra[GENEROUS].high < 0)
    page.claim(
        "softens the tilt",
        (fresh["printed"] - fresh["mended"]).low > 0,
        (tuned["printed"] - tuned["mended"]).low > 0,
        above(mean_of(printed), mean_of(mended)),
    )
    page.claim("does not remove it", fresh["mended"].low > 0, mean_of(mended).low > 1)
    page.claim("not with the first game's set-up", "the first game's set-up" not in helped)
    page.claim("found no better play", *(not own.has_learned for own in learned.values()))
    page.claim(
        "roughly twice its cost", *(within(bonus / cost, 1.25, 2.5) for cost, bonus in even.items())
    )

    added = {name: gain + space for name, gain in tiles.items()}
    shown = {"tiles alone": tiles, "sum of the two parts": added, "both together": both}
    ours = {IN_USE: "a bonus of twice the cost (our usual stand-ins)"}
    groups = {
        part: {ours.get(name, name): gain for name, gain in gains.items()}
        for part, gains in shown.items()
    }
    title = "What the parts and the whole give the book player, at five sets of stand-in prices"
    label, line = "Change in wins, in percentage points", (0, "no change")
    parts = charts.forest(title, frames(groups), label, line=line, share=False)
    groups = {
        name: {TUNED: tuned[version]} | study.gains_by_case[version]
        for version, name in {"printed": "as printed", "mended": "paying 2, 3 and 5"}.items()
    }
    title = "What the book player gains on our best bots, with other stand-ins and players"
    label = "Change in its lead over their mean score, in pounds"
    checks = charts.forest(title, frames(groups), label, line=line, share=False)
    return f"""
# Mombasa: Cooked Books

**With our stand-in components, Cooked Books tilts the game towards bookkeeping, but leaning hard to
books still does not beat our best bots.** Of four players who each lean to one way of scoring, the
book player goes from winning {percent(study.before / 100)} of games to
{percent(study.after / 100)}.

{KEY}

## What each part does

The space tilts the game by itself: with no new tiles, it gives the book player {amount(space)}
points. The tiles can push either way, and we do not know their printed prices. Alone, our usual
stand-ins give {amount(tiles[IN_USE])} points, and very generous ones {amount(tiles[GENEROUS])}.

Together, the space and our usual tiles give {amount(both[IN_USE])} points, which is
{amount(extra[IN_USE])} more than the sum of the two. That is because **the space pays for the
tiles**. With its cash the book player takes {study.taken["books"]["both"]:.2} tiles a game, up from
{study.taken["books"]["tiles"]:.2}, and the diamond and share players take fewer. If the tiles cost
nothing and make the same profit, the extra is gone ({amount(extra[FREE])}). No other prices that we
tried gave a clear extra, and very generous tiles give less than the sum.

{page.figure("parts", parts)}

## When does a tile break even?

With our stand-ins and bots, a tile needs a bonus of roughly twice its cost. At these bonuses, six
like tiles leave the mean score as it is without them.

{prices}

## Does it survive?

We seated the book player among our best bots, in {len(printed)} cases of stand-ins,
readings and player counts. In each, the expansion let it gain on them, by
{amount(lowest(printed.values()))} to {amount(highest(printed.values()))} pounds. Yet it won less
than a fair share in every case.

When we tuned how all the bots value the tiles and the space, it still gained
{amount(tuned["printed"])} pounds. Tuned alone, it wins {percent(best_reply)}, where 25% is fair.
A bot that learns found no better play than our best bot's, so it adds no evidence.

{page.figure("checks", checks)}

## If you want less of a tilt

We found nothing that must be mended. **A space that pays 2, 3 and 5 pounds softens the tilt, but
does not remove it.** On fresh games between the four leanings, the book player then gains
{amount(fresh["mended"])} points, against {amount(fresh["printed"])} as printed. Among tuned bots,
it gains {amount(tuned["mended"])} pounds. The change clearly helped in {len(helped)} of the
{len(printed)} cases, but not with the first game's set-up.

## What it rests on

- **Stand-ins.** We invented nearly every card, book and region, so no score here predicts the
  printed game's. Our usual tiles cost 2 to 6 pounds, and score twice that. The space's payouts are
  the printed ones. With the real tiles, add `--set cooked=FILE.csv`.
- **Readings.** A tile is paid for when the ink jar enters it, and scores nothing face down.
  [All our readings](../../docs/games/mombasa.md#rules).
- **Bots.** They do not look ahead at their rivals' turns, and our searches were short, so a person
  may find a better plan. The book player counts the bookkeeping track at 1.4 times its worth.
"""
