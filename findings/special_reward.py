"""T.I.M.E Stories' Special Reward: a small help, if it is used in the right place."""

from findings.page import FRESH_SEED, KEY, Estimate, Page, frames, table
from sim.reporting import charts

GAIN = "Points gained in run 3, by teams that reach it"
THIRD, WON = "Teams that reach run 3", "Win run 3 (points)"


def write(page: Page) -> str:
    shown, fresh = page.study("special-reward"), page.run("time-stories-beacons", seed=FRESH_SEED)
    teams, time = (
        shown["Without beacons, and what they change"],
        shown["The Special Reward beside more time in run 3"][""],
    )
    before, gain = teams[f"{THIRD}: without"][WON], time["The Special Reward"]
    reach = teams["All teams: without"]["Reach run 3 (points)"]
    saved = teams[f"{THIRD}: change"]
    by_number = shown["What each number of beacons gains"]
    first, unread, searching = shown["One beacon, by the rule for using it"][""].values()
    bound = shown["Hindsight, and how much of it is luck"][""]["The best moment in hindsight"]
    checks = shown["The gain under other stand-ins, rulings and bots"][""]
    no_traps, many_traps = checks["Traps on 0% of cards"], checks["Traps on 35% of cards"]
    easy = shown["What else those settings change"]["Reach run 3 (%)"]["60 TU a run"]
    one, three = (-fresh[count].change("rounds") for count in (1, 3))

    page.claim("one beacon is a small help", gain.within(2, 10))
    page.claim(
        "about as much as one more time unit",
        time["2 more TU instead"].above(gain),
        gain.size > time["1 more TU instead"].low,
    )
    page.claim("Three beacons save over twice as many runs as one", three.size > 2 * one.size)
    page.claim(
        "Memory hardly matters",
        *(abs(own["1"].size - gain.size) < 1 for own in by_number.values()),
    )
    page.claim("Using it at once wastes it", first.high < 1, unread.above(first))
    page.claim("Most of its worth is the traps that it shows", no_traps.high < gain.size / 2)
    page.claim(
        "In no check was one beacon a large help",
        *(own.size < 10 for own in checks.values()),
    )

    curves = frames({k: {int(n): e for n, e in own.items()} for k, own in by_number.items()})
    title = "What beacons gain, on our stand-in missions"
    by_beacons = charts.curves(title, curves, ("Beacons", GAIN), line=None)
    title = "One beacon, with other stand-ins, readings and bots"
    rows = {name: own for name, own in checks.items() if name != "60 TU a run"}
    survival = charts.forest(title, frames({"": rows}), GAIN, line=(0, "no gain"), share=False)
    moments = {
        "At the first chance": first,
        "Where most cards are unread": unread,
        "Where the team has come to search": searching,
        "At the best moment in hindsight, which no team can know": bound,
    }
    return f"""
# T.I.M.E Stories: the Special Reward

**On our stand-in missions one beacon is a small help: of the teams that reach run 3,
{before.hundredths.percent} win it without, and the beacon adds {gain} points.** That is about as
much as one more time unit in that run. Nothing is broken.

{KEY} We used no published mission: the real rules are played on generated ones, with no story.

## What it does

Runs 1 and 2 cannot change, and {reach.hundredths.percent} of teams reach run 3. For those, one
beacon saves {-saved["Runs played"]} runs, {-saved["TU used in all runs"]} time units and
{-saved["Life lost in all runs"]} life points. Memory hardly matters.

{page.figure("beacons", by_beacons)}

## If you want it to be felt

The letter gives no number of beacons. **Give three.** Three beacons save over twice as many runs as
one: on fresh games, over all teams, {runs(three)} against {runs(one)}.

Tell players to wait. Using it at once wastes it, since every run begins in a place that they know:

{table(["One beacon, used", "Points gained in run 3"], moments.items())}

## Does it survive?

In no check was one beacon a large help. Most of its worth is the traps that it shows: it gains
{no_traps} points with none, and {many_traps} if a card in three is one. It is worthless in an easy
mission: with twice the time, only {easy.hundredths.percent} of teams ever see run 3.

{page.figure("checks", survival)}

## What it rests on

- **Stand-ins.** We invented every mission, host and test, the time allowed, and how well players
  remember. The dice follow fans' counts and memory. The missions are sized so that the typical team
  needs three runs.
- **Readings.** The beacon costs no time, triggers nothing and shows no sealed card.
  [All our readings](../../docs/games/time-stories.md#rules).
- **Bots.** They tell each other everything, and have no story to guess from.
"""


def runs(saved: Estimate) -> str:
    return f"{saved.size:.3f} ± {saved.reach:.3f}"
