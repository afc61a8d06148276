"""Busy Bees: how attacks stretch the game."""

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
    percent,
    points,
    quantile,
    table,
)

PRINTED, MENDED = 3, 4  # Dice alike that allow an attack.
LONG = 80  # Rounds.


def write(page: Page) -> str:
    length = page.run("busy-bees-length", seed=FRESH_SEED)
    seats, duels = page.run("busy-bees-seats"), page.run("busy-bees-attack")
    wild = page.run("busy-bees-wild-battles")
    rounds = {key: case.mean("rounds") for key, case in length.items()}
    usual, mended = length["usual", PRINTED], length["usual", MENDED]
    before, after, race = (
        rounds[key] for key in (("usual", PRINTED), ("usual", MENDED), ("builders", PRINTED))
    )
    no_wild, no_hive = rounds["no Wild Battles", PRINTED], rounds["battles never attack", PRINTED]
    names = list(dict.fromkeys(name for name, _ in length))
    first, starts = seats["printed"], seats["printed"].wins_by("start")
    peaceful = duels["default that never attacks with a triple"].bot()
    raid, tamed = (
        duels[f"raider against builder{rule}"].bot() for rule in ("", ", triples cannot attack")
    )
    without = -wild["seat 1 has none"].gain(seat=1)
    eager = wild["one player does not save them"].bot("eager")

    page.claim("The seats are fair", first.is_fair, seats["flights may stop short"].is_fair)
    page.claim("attacks double the game's length", 1.8 < before.value / race.value < 2.4)
    page.claim("cannot opt out", peaceful.high < 0.3)
    page.claim("Every game did end", *(not case.summary["unfinished"] for case in length.values()))
    page.claim("shortens it", after.high < 0.8 * before.low)
    page.claim("The fight stays in the game", tamed.low > 0.55)
    page.claim("do less", above(no_wild, after), above(no_hive, after))
    page.claim(
        "with every bot that fights",
        *(above(rounds[n, PRINTED], rounds[n, MENDED]) for n in names if n != "builders"),
    )
    page.claim(
        "the fighting evens the seats out", above(seats["nobody attacks"].seats[0], first.seats[0])
    )
    page.claim("The starting square matters more", starts["corner"].high < first.seats[1].low)
    page.claim("Wild Battles are worth having, and worth saving", without.low > 0, eager.high < 0.5)

    both = {"triples may attack": PRINTED, "triples cannot attack": MENDED}
    counts = {
        name: length["usual", n].results.games["rounds"].value_counts() for name, n in both.items()
    }
    spread = charts.histogram("How long a game lasts", counts, "Rounds", "games")
    means = {rule: {name: rounds[name, n] for name in names} for rule, n in both.items()}
    title = "Mean length with other rules and bots"
    checks = charts.forest(title, frames(means), "Rounds", line=None, share=False)
    robbed = (percent(over(case, "setbacks", 0)) for case in (usual, mended))
    rows = [
        ["Rounds, on average", amount(before), amount(after)],
        ["One game in twenty lasts beyond round", *map(tail, (usual, mended))],
        [
            f"Games over {LONG} rounds",
            *(percent(over(case, "rounds", LONG)) for case in (usual, mended)),
        ],
        ["Games in which a hive is robbed one flower from winning", *robbed],
        ["The first player wins", percent(usual.seats[0]), percent(mended.seats[0])],
    ]
    return f"""
# Busy Bees

**The seats are fair, but attacks double the game's length: it takes {amount(before)} rounds, where
a peaceful race takes {amount(race)}.** Taking the Hive Attack away from triples shortens it to
{amount(after)}.

{KEY} A round is a turn each.

## What drags

Each attack undoes a turn's work, and a player cannot opt out: one who never attacks with a triple
wins {peaceful:.1%} of games against one who does. Every game did end, so this is a drag and not
a stall. The rulebook gives no playing time, so whether it is too long is for you to say.

## The smallest mend

**Strike "Hive Attack" from the plays of a triple,** and leave it on the Bee-Battle die. These are
fresh games, which played no part in choosing the change:

{table(["", "As printed", "Mended"], rows)}

{page.figure("length", spread)}

The fight stays in the game. A raider still beats a peaceful builder in {tamed:.1%} of games, down
from {raid:.1%}. Other small changes do less: a game takes {amount(no_wild)} rounds with no Wild
Battles, and {amount(no_hive)} with no hives on the Bee-Battle die.

The mend worked with every bot that fights
([raiders and brawlers](../../docs/games/busy-bees.md#bots)), and if a flight may stop short.

{page.figure("checks", checks)}

## What works

- **Going first** wins {first.seats[0]:.1%} of games. In a peaceful race it wins
  {seats["nobody attacks"].seats[0]:.1%}, so the fighting evens the seats out.
- **The starting square matters more.** A bee wins {starts["corner"]:.1%} from a corner,
  {starts["edge"]:.1%} from an edge and {starts["inside"]:.1%} from inside.
- **Wild Battles are worth having, and worth saving.** A player with none loses {points(without)}
  points. One who spends them freely wins {eager:.1%}.

## What it rests on

- **Readings.** The hive is the rim of a triangle, and a battle's draft has the usual re-roll.
  [All our readings](../../docs/games/busy-bees.md#rules). We invented no numbers.
- **Bots.** They re-roll by exact odds but look no further than the turn in play, and were tuned for
  the printed rules. They play to win, and so attack more than a friendly table might. They also
  break off a chain of battles unless they are behind: the rules would let two stubborn players
  battle for ever.
"""


def over(case: Case, column: str, limit: int) -> Estimate:
    """Give the share of games in which a column exceeds the limit."""
    return Estimate.of(case.results.games, lambda games: games[column] > limit)


def tail(case: Case) -> str:
    return format(quantile(case.results.games["rounds"], 0.95), ".0")
