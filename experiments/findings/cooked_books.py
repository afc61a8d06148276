"""Mombasa's Cooked Books: it tilts the game to books, and the space pays for the tiles."""

from dataclasses import dataclass
from importlib import import_module

from sim import Estimate
from sim.reporting import charts

from .page import KEY, Case, Estimates, Page, above, amount, frames, highest, lowest, percent

STUDY = import_module("experiments.cooked-books")
IN_USE, FREE, GENEROUS, VERSIONS = STUDY.IN_USE, STUDY.FREE, STUDY.GENEROUS, STUDY.VERSIONS
KNOBS = ["auditing=-4..4", "cooking=-4..4", "gathering", "wages"]  # None acts in the base game.
TUNED, GAMES = "all bots tuned to each version", 4800


@dataclass
class Measured:
    """Wins are in percent. Gains and edges are in percentage points, unless they are by case."""

    before: Estimate
    after: Estimate
    gains: dict[str, Estimates]  # By part, and then by the tiles' prices.
    beyond_sum: Estimates
    taken: dict[str, Estimates]  # Tiles in a game, by leaning and then by arm.
    fresh_gains: Estimates  # By version.
    gains_by_case: dict[str, Estimates]  # In pounds, by version and then by case.
    edges: Estimates


def among_tuned(page: Page) -> tuple[Estimates, Estimates, Estimates]:
    """Give by version the book player's gain in pounds, its edge, and the tuned bot's own edge."""

    def play(version: str, *bots: str) -> Case:
        return page.run("mombasa", bots=bots, rules=VERSIONS[version], games=GAMES, trace=0)[()]

    before = STUDY.lead(play("base", STUDY.KEEN, "default").results.seats)
    gains, edges, tuned_edges = {}, {}, {}
    for version in ("printed", "mended"):
        tuned = page.tune(
            "mombasa", bots="default", rules=VERSIONS[version], vary=KNOBS, games=1200, trials=24
        )
        case = play(version, f"{STUDY.KEEN},{tuned.partition(':')[2]}".rstrip(","), tuned)
        gains[version] = STUDY.lead(case.results.seats) - before
        edges[version] = 100 * case.bot("accountant") - 25
        tuned_edges[version] = 100 * play(version, f"tried={tuned}", "default").bot() - 25
    return gains, edges, tuned_edges


def mean_of(estimates: Estimates) -> Estimate:
    first, *rest = estimates.values()
    return sum(rest, first) / len(estimates)


def write(page: Page) -> str:
    study = page.study("cooked-books", Measured)
    tuned, tuned_edges, tuning = among_tuned(page)
    payouts = dict(zip(STUDY.MEND, ("5,3", "9,5"), strict=True))
    learned = page.run("mombasa", bots="learned", rules=STUDY.BOTH, sweep=payouts, games=48)

    tiles, both, extra = study.gains["tiles alone"], study.gains["both"], study.beyond_sum
    space, fresh, edges = study.gains["space alone"][IN_USE], study.fresh_gains, study.edges
    printed, mended = (study.gains_by_case[version] for version in ("printed", "mended"))
    taken = {leaning: own["both"] - own["tiles"] for leaning, own in study.taken.items()}
    generous = f"tiles with {GENEROUS}"

    page.claim(
        "tilts the game towards bookkeeping",
        fresh["printed"].low > 2,
        *(gain.low > 0 for gain in (*both.values(), *printed.values(), tuned["printed"])),
    )
    page.claim(
        "leaning hard to books still does not beat our best bots",
        *(edge.high < 2 for edge in (*edges.values(), *tuned_edges.values())),
    )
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
    page.claim("the extra is gone", extra[FREE].low < 0, extra[FREE].high < 1)
    page.claim(
        "no other prices that we tried gave a clear extra",
        *(own.low < 0 for name, own in extra.items() if name != IN_USE),
    )
    page.claim(
        "softens the tilt",
        (fresh["printed"] - fresh["mended"]).low > 0,
        (tuned["printed"] - tuned["mended"]).low > 0,
        above(mean_of(printed), mean_of(mended)),
    )
    page.claim("does not remove it", mean_of(mended).low > 0.5, mended[generous].low > 2)
    page.claim("Tuning found no clear gain", *(edge.low < 0 for edge in tuning.values()))
    page.claim("nor did a bot that learns", *(not own.has_learned for own in learned.values()))

    ours = {IN_USE: "a bonus of twice the cost (our usual stand-ins)"}
    groups = {
        part: {ours.get(name, name): gain for name, gain in gains.items()}
        for part, gains in (study.gains | {"both, less the two alone": extra}).items()
    }
    title = "What each part gives the book player, at five sets of stand-in tile prices"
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

{KEY} The rules are Mombasa's, but we invented nearly every card, book and region, so no score here
predicts the printed game's.

## What each part does

The space tilts the game by itself: with no new tiles, it gives the book player {amount(space)}
points. The tiles can push either way, and we do not know their printed prices. Alone, our usual
stand-ins give {amount(tiles[IN_USE])} points, and very generous ones {amount(tiles[GENEROUS])}.

Together, the space and our usual tiles give {amount(both[IN_USE])} points, which is
{amount(extra[IN_USE])} more than the sum of the two. That is because **the space pays for the
tiles**. With its cash the book player takes {study.taken["books"]["both"]:.2} tiles a game, up from
{study.taken["books"]["tiles"]:.2}, and the diamond and share players take fewer. If the tiles cost
nothing and make the same profit, the extra is gone ({amount(extra[FREE])}). It may not be in your
game either, since no other prices that we tried gave a clear extra.

{page.figure("parts", parts)}

## Does it survive?

We seated the book player among three of our best bots, in {len(printed)} cases of stand-ins,
readings and player counts. In each, the expansion let it gain on them, by
{amount(lowest(printed.values()))} to {amount(highest(printed.values()))} pounds. Yet with our usual
stand-ins it wins {amount(-edges["as shipped"])} points less than a fair share, and in its best case
{amount(-highest(edges.values()))} less.

We then tuned how the bots value the tiles and the space, and the book player still gained
{amount(tuned["printed"])} pounds. Tuning found no clear gain on our best bot, and nor did a bot
that learns each version. Both searches were short, so a person may yet find a better plan.

{page.figure("checks", checks)}

## If you want less of a tilt

We found nothing that must be mended. **A space that pays 2, 3 and 5 pounds softens the tilt, but
does not remove it.** On fresh games between the four leanings, the book player then gains
{amount(fresh["mended"])} points, against {amount(fresh["printed"])} as printed. Among our best
bots, its mean gain over the {len(printed)} cases falls from {amount(mean_of(printed))} pounds to
{amount(mean_of(mended))}, and it is {amount(tuned["mended"])} among tuned bots. With very
generous tiles, {amount(mended[generous])} pounds remain.

## What it rests on

- **Stand-ins.** The cards, books, map, tracks and the six tiles' prices are ours. Our usual tiles
  cost 2 to 6 pounds. The space's payouts are the printed ones. With the real tiles, add
  `--set cooked=FILE.csv`.
- **Readings.** A tile is paid for when the ink jar enters it, and scores nothing face down.
  [All our readings](../../docs/games/mombasa.md#rules).
- **Bots.** They do not look ahead at their rivals' turns. The book player counts the bookkeeping
  track at 1.4 times its worth.
"""
