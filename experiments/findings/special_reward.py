"""T.I.M.E Stories' Special Reward: a small help, if it is used in the right place."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts

from .page import FRESH_SEED, KEY, Estimates, Page, above, amount, frames, table, within

GAIN = "Points gained in run 3, by teams that reach it"
EASY = "60 TU a run"


@dataclass
class Measured:
    """Rates are in percent, and gains in percentage points."""

    reach: Estimate
    wins_without: Estimate
    changes: Estimates  # By column, for the teams that reach run 3.
    gains_by_time: dict[int, Estimate]
    gains_by_recall: dict[str, dict[int, Estimate]]  # And then by the number of beacons.
    gains_by_moment: Estimates
    gain_in_hindsight: Estimate
    gains_by_case: Estimates
    reach_by_case: Estimates


def write(page: Page) -> str:
    study = page.study("special-reward", Measured)
    fresh = page.run("time-stories-beacons", seed=FRESH_SEED)
    before, reach, easy = study.wins_without, study.reach, study.reach_by_case[EASY]
    gain, time, by_number = study.changes["won_run_3"], study.gains_by_time, study.gains_by_recall
    saved = {column: amount(-change) for column, change in study.changes.items()}
    first, unread, searching = (
        study.gains_by_moment[name] for name in ("first_chance", "most_unread", "searching")
    )
    bound, checks = study.gain_in_hindsight, study.gains_by_case
    no_traps, many_traps = checks["Traps on 0% of cards"], checks["Traps on 35% of cards"]
    one, three = (-fresh[count].change("rounds") for count in (1, 3))

    page.claim("one beacon is a small help", within(gain, 2, 10))
    page.claim(
        "about as much as one more time unit",
        above(time[2], gain),
        gain.value > time[1].low,
    )
    page.claim("Three beacons save over twice as many runs as one", three.value > 2 * one.value)
    page.claim(
        "Memory hardly matters",
        *(abs(gains[1].value - gain.value) < 1 for gains in by_number.values()),
    )
    page.claim("Using it at once wastes it", first.high < 1, above(unread, first))
    page.claim("Most of its worth is the traps that it shows", no_traps.high < gain.value / 2)
    page.claim(
        "In no check was one beacon a large help",
        *(check.value < 10 for check in checks.values()),
    )

    title = "What beacons gain, on our stand-in missions"
    by_beacons = charts.curves(title, frames(by_number), ("Beacons", GAIN), line=None)
    title = "One beacon, with other stand-ins, readings and bots"
    rows = {name: check for name, check in checks.items() if name != EASY}
    survival = charts.forest(title, frames({"": rows}), GAIN, line=(0, "no gain"), share=False)
    moments = {
        "At the first chance": first,
        "Where most cards are unread": unread,
        "Where the team has come to search": searching,
        "At the best moment in hindsight, which no team can know": bound,
    }
    uses = [(moment, amount(gained)) for moment, gained in moments.items()]
    return f"""
# T.I.M.E Stories: the Special Reward

**On our stand-in missions one beacon is a small help: of the teams that reach run 3,
{before / 100:.1%} win it without, and the beacon adds {amount(gain)} points.** That is about as
much as one more time unit in that run. Nothing is broken.

{KEY} We used no published mission: the real rules are played on generated ones, with no story.

## What it does

Runs 1 and 2 cannot change, and {reach / 100:.1%} of teams reach run 3. For those, one
beacon saves {saved["rounds"]} runs, {saved["time_used"]} time units and
{saved["team_life_lost"]} life points. Memory hardly matters.

{page.figure("beacons", by_beacons)}

## If you want it to be felt

The letter gives no number of beacons. **Give three.** Three beacons save over twice as many runs as
one: on fresh games, over all teams, {three:.3} against {one:.3}.

Tell players to wait. Using it at once wastes it, since every run begins in a place that they know:

{table(["One beacon, used", "Points gained in run 3"], uses)}

## Does it survive?

In no check was one beacon a large help. Most of its worth is the traps that it shows: it gains
{amount(no_traps)} points with none, and {amount(many_traps)} if a card in three is one. It is
worthless in an easy mission: with twice the time, only {easy / 100:.1%} of teams ever see run 3.

{page.figure("checks", survival)}

## What it rests on

- **Stand-ins.** We invented every mission, host and test, the time allowed, and how well players
  remember. The dice follow fans' counts and memory. The missions are sized so that the typical team
  needs three runs.
- **Readings.** The beacon costs no time, triggers nothing and shows no sealed card.
  [All our readings](../../docs/games/time-stories.md#rules).
- **Bots.** They tell each other everything, and have no story to guess from.
"""
