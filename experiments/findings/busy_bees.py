"""Busy Bees: how attacks stretch the game."""

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    LUCK,
    Case,
    Page,
    above,
    amount,
    frames,
    percent,
    percents,
    quantile,
    table,
    within,
)

GAME = "busy-bees"
PRINTED, MENDED, PEACE = "as printed", "triples cannot attack", "no attacks at all"
# The dice alike that allow an attack, and the hives on the Bee-Battle die.
ATTACKS = {PRINTED: (3, 2), MENDED: (4, 2), PEACE: (4, 0)}
NO_HIVES = 3, 0
BEST, BUILDERS, TUNED = "our best bot", "bots that only build", "bots fitted to each rule"
HABITS = ["attack", "spite", "shove", "fly", "thrift", "leap"]  # The knobs that bear on fighting.
UNHURRIED = {"max_moves": 20_000}  # So that a slow game is not taken for a stalled one.


def write(page: Page) -> str:
    length = page.run("busy-bees-length", seed=FRESH_SEED, trace=0)
    cases = {
        rule: {check: case for (check, *attacks), case in length.items() if (*attacks,) == setting}
        for rule, setting in ATTACKS.items()
    }
    cases[PRINTED][TUNED] = cases[PRINTED][BEST]  # It was tuned for the printed rules.
    for rule in MENDED, PEACE:
        cases[rule][TUNED] = among_tuned_bots(page, rule)
    learned = page.run(
        GAME,
        bots="learned",
        rules=UNHURRIED,
        sweep={"alike_to_attack": [3, 4]},
        games=1000,
        seed=FRESH_SEED,
        trace=0,
    )
    seats = page.run("busy-bees-seats", games=15_000, trace=0)
    duels = page.run("busy-bees-attack", games=2500, trace=0)

    rounds = {
        rule: {check: mean_rounds(case) for check, case in checks.items()}
        for rule, checks in cases.items()
    }
    before, after, peace = (rounds[rule][BEST] for rule in ATTACKS)
    fighters = [check for check in rounds[PRINTED] if check != BUILDERS]
    no_wild, no_hives = rounds[PRINTED]["no Wild Battles"], mean_rounds(length[BEST, *NO_HIVES])
    starts = seats["printed"].wins_by("start")
    peaceful = duels["default that never attacks with a triple"].bot()
    raid, tamed = (duels[f"raider against builder{rule}"].bot() for rule in ("", f", {MENDED}"))
    has_learned = any(case.has_learned for case in learned.values())

    page.claim(
        "attacks make the game at least a third longer",
        *((rounds[PRINTED][check] / rounds[PEACE][check]).low > 4 / 3 for check in fighters),
    )
    page.claim(
        "removes most of that",
        *(share_removed(rounds, check).low > 0.5 for check in fighters),
    )
    page.claim("cannot opt out", peaceful.high < 0.3)
    page.claim("Every game did end", *(not c.summary["unfinished"] for c in length.values()))
    page.claim("The fight stays in the game", tamed.low > 0.55)
    page.claim("do less", above(no_wild, after), above(no_hives, after))
    page.claim(
        "The mend held among both",
        (rounds[MENDED][TUNED] / rounds[PRINTED][TUNED]).high < 0.85,
        (mean_rounds(learned[4]) / mean_rounds(learned[3])).high < 0.85,
    )
    page.claim(
        "play a short game under any of these rules",
        *(rounds[rule][BUILDERS].high < 27 for rule in ATTACKS),
    )
    page.claim("found no better play, which is only weak evidence", not has_learned)
    page.claim(
        "The seats are nearly fair", *(within(case.seats[0], 0.47, 0.54) for case in seats.values())
    )
    page.claim("A bee that starts inside has an edge", above(starts["inside"], starts["edge"]))

    usual = [cases[rule][BEST] for rule in ATTACKS]
    rows = [
        ["Rounds, on average", *map(amount, (before, after, peace))],
        ["One game in twenty lasts beyond round", *map(tail, usual)],
        ["Games with a hive robbed one flower from winning", *map(robbed, usual[:2]), "none"],
    ]
    title = "Busy Bees: mean length with and without attacks. Each row keeps one kind of bot"
    chart = charts.forest(title, frames(rounds), "Rounds", line=None, share=False)
    return f"""
# Busy Bees

**Between players who fight, attacks make the game at least a third longer: our best bot takes
{amount(before)} rounds with them and {amount(peace)} without. Taking the Hive Attack away from
triples removes most of that, and leaves {amount(after)}.**

{LUCK} A round is a turn each.

## What drags

Each attack undoes a turn's work, and a player cannot opt out: one who never attacks with a triple
wins {peaceful:.1%} of games against one who does. Every game did end, so this is a drag and not
a stall. The rulebook gives no playing time, so whether it is too long is for you to say.

## The smallest mend

**Strike "Hive Attack" from the plays of a triple,** and leave it on the Bee-Battle die. These are
fresh games, which played no part in choosing the change. The same bot played them all.

{table(["", "As printed", "Mended", "No attacks at all"], rows)}

The fight stays in the game. A bot that seeks attacks still beats one that only builds in
{tamed:.1%} of games, down from {raid:.1%}. Other small changes do less: a game takes
{amount(no_wild)} rounds with no Wild Battles, and {amount(no_hives)} if a hive on the Bee-Battle
die is rolled again.

## How far it holds

Players might answer the mend by starting more battles, so we let two kinds of bot adapt to it. The
mend held among both.

- Our best bot's fighting habits were fitted to the printed rules. We fitted them again to the mend,
  and gave it both seats. It took {amount(rounds[MENDED][TUNED])} rounds.
- A bot that starts from our best and learns by playing found no better play, which is only weak
  evidence.

We also tried other bots, and the other reading of a flight. Two players who never choose to hinder
each other play a short game under any of these rules: {amount(rounds[PRINTED][BUILDERS])} rounds as
printed.

{page.figure("checks", chart)}

## The rest of the game

- **The seats are nearly fair.** The first player wins {seats["printed"].seats[0]:.1%} of games as
  printed, and {seats[MENDED].seats[0]:.1%} mended.
- **A bee that starts inside has an edge.** From inside, a side and a corner of the meadow, it wins
  {percents([starts[square] for square in ("inside", "edge", "corner")])}.

## What it rests on

- **Readings.** The hive is the rim of a triangle, and a battle's draft has the usual re-roll.
  [Our other readings](../../docs/games/busy-bees.md#rules) fill smaller gaps. We invented no
  numbers.
- **Bots.** They re-roll by exact odds, but look no further than the turn in play. They break off a
  chain of battles unless they are behind: the rules would let two stubborn players battle for ever.
"""


def among_tuned_bots(page: Page, rule: str) -> Case:
    """Fit `default` to a rule, and give the result both seats."""
    alike, hives = ATTACKS[rule]
    rules = UNHURRIED | {"alike_to_attack": alike, "hive_faces": hives}
    bot = page.tune(GAME, bots="default", vary=HABITS, rules=rules, games=4000, trials=30)
    return page.run(GAME, bots=bot, rules=rules, games=3000, seed=FRESH_SEED, trace=0)[()]


def mean_rounds(case: Case) -> Estimate:
    """Unlike `Case.mean`, this is paired by game with any other case of the same seed."""
    return Estimate.of(case.results.games, "rounds")


def share_removed(rounds: dict[str, dict[str, Estimate]], check: str) -> Estimate:
    """Give the share of the rounds added by attacks that the mend takes off again."""
    before, after, peace = (rounds[rule][check] for rule in ATTACKS)
    return (before - after) / (before - peace)


def robbed(case: Case) -> str:
    return percent(Estimate.of(case.results.games, lambda games: games["setbacks"] > 0))


def tail(case: Case) -> str:
    return format(quantile(case.results.games["rounds"], 0.95), ".0")
