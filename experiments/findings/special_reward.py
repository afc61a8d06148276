"""T.I.M.E Stories' Special Reward: what two to four beacons do for a team in its third run."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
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
    points,
    table,
)

GAIN = "Percentage points gained in run 3, by teams that reach it"
EASY, NO_TRAPS, MANY_TRAPS = "60 TU a run", "Traps on 0% of cards", "Traps on 35% of cards"
BEACONS, GAMES = 3, 14_000
THREE_RUNS = {"max_runs": 3}  # So that a team adapts to win by the beacons' run.
KNOBS = ["depth", "sealed", "stale", "reading", "curiosity", "unread", "last_call"]


@dataclass
class Measured:
    """Rates are in percent, and gains in percentage points."""

    reach: Estimate
    wins_without: Estimate
    changes: Estimates  # By column, for the teams that reach run 3.
    gains_by_time: dict[int, Estimate]
    endless_gain: Estimate
    gains_by_recall: dict[str, dict[int, Estimate]]  # And then by the number of beacons.
    gains_by_moment: Estimates
    gains_by_case: Estimates
    reach_by_case: Estimates


def write(page: Page) -> str:
    study = page.study("special-reward", Measured)
    teams = {
        "Our usual team": without_and_with(page, "default"),
        "A team tuned for each game": [tuned(page, count) for count in (0, BEACONS)],
        "A team that learns each game": without_and_with(page, "learned"),
    }
    wins = {team: [wins_in(case) for case in cases] for team, cases in teams.items()}
    has_learned = any(case.has_learned for case in teams["A team that learns each game"])
    learner = (
        "The learning team found its own way to play."
        if has_learned
        else "The learning team found nothing better than the usual play, which is weak evidence."
    )
    time, by_recall, endless = study.gains_by_time, study.gains_by_recall, study.endless_gain
    one, two, three, four = by_recall["Recall 85%"].values()
    first, searching = (study.gains_by_moment[name] for name in ("first_chance", "searching"))
    checks = {name: gain for name, gain in study.gains_by_case.items() if name != EASY}
    readings = [gain for name, gain in checks.items() if name.startswith("Ruling")]
    others = [gain for name, gain in checks.items() if name != NO_TRAPS]

    page.claim("two to four beacons help a team that reaches run 3", two.low > 3, above(four, two))
    page.claim("Most of that comes from the traps", checks[NO_TRAPS].high < three.value / 2)
    page.claim(
        "Three are worth two to three more time units",
        above(three, time[1]),
        time[2].value < three.value < time[3].high,
    )
    page.claim(
        "Each further beacon adds less",
        one.value > (three - one).value / 2 > (four - three).value,
    )
    page.claim("Three give most of what any number can", (three / endless).low > 0.55)
    page.claim("Tell players to wait", first.high < searching.value / 2)
    page.claim(
        "The gain stays when teams adapt",
        *((after - before).low > 0.03 for before, after in wins.values()),
    )
    page.claim("No reading changes the answer", *(abs(r.value - three.value) < 3 for r in readings))
    page.claim("They helped in every other check", lowest(others).low > 0)
    page.claim("An easy mission never needs them", study.reach_by_case[EASY].high < 5)

    title = "What beacons gain, by how many cards a team remembers (stand-in missions)"
    by_beacons = charts.curves(title, frames(by_recall), ("Beacons", GAIN), line=None)
    title = "What three beacons gain, with other stand-ins, readings and bots"
    survival = charts.forest(title, frames({"": checks}), GAIN, line=(0, "no gain"), share=False)
    header = ["Missions won within three runs", "No beacons", "Three beacons", "Points gained"]
    rows = [[team, percent(a), percent(b), points(b - a)] for team, (a, b) in wins.items()]
    return f"""
# T.I.M.E Stories: the Special Reward

**On our stand-in missions, two to four beacons help a team that reaches run 3: it wins that run
{study.wins_without / 100:.1%} of the time without them, and they add from {amount(two)} to
{amount(four)} percentage points. Most of that comes from the traps that they show.** Nothing is
broken.

{KEY} We used no published mission: the real rules are played on generated ones, with no story.

## How many to give

The letter speaks of "these beacons" and "a very limited quantity", but gives no number. They work
only in run 3, which {study.reach / 100:.1%} of our teams reach.

**Give three.** They add {amount(three)} points in that run. Three are worth two to three more time
units (TU), which would add {amount(time[2])} and {amount(time[3])}. Each further beacon adds less.
Three give most of what any number can, since an endless supply adds only {amount(endless)}.

{page.figure("beacons", by_beacons)}

**Tell players to wait** for a location that they have come to search. Spent at the first three
locations of the run, the beacons add only {amount(first)} points.

## Does it survive?

**The gain stays when teams adapt.** These are fresh games. They count all teams, even those that
win before run 3, so the gains are smaller than those above.

{table(header, rows)}

Tuning searched for the best way to explore and to time the beacons. {learner}

**No reading changes the answer.** Under four other readings of the letter, three beacons add from
{amount(lowest(readings))} to {amount(highest(readings))} points.

**The mission matters more.** With no traps they add only {amount(checks[NO_TRAPS])} points, and if
a card in three is a trap, {amount(checks[MANY_TRAPS])}. They helped in every other check, by
{amount(lowest(others))} to {amount(highest(others))} points. An easy mission never needs them:
with twice the time, only {study.reach_by_case[EASY] / 100:.1%} of teams see run 3.

{page.figure("checks", survival)}

## What it rests on

- **Stand-ins.** We invented every mission, host and test, the time allowed, and how well players
  remember: 85% of cards, unless a figure says otherwise. A card in five is a trap. The dice follow
  fans' counts and memory. The missions are sized so that the typical team needs three runs.
- **Readings.** A beacon costs no time and triggers nothing.
  [All our readings](../../docs/games/time-stories.md#rules).
- **Bots.** They tell each other everything, and have no story to guess from.
"""


def without_and_with(page: Page, bot: str) -> list[Case]:
    options = {"rules": THREE_RUNS, "sweep": {"beacons": f"0,{BEACONS}"}, "games": GAMES}
    cases = page.run("time-stories-beacons", bots=bot, seed=FRESH_SEED, trace=0, **options)
    return list(cases.values())


def tuned(page: Page, beacons: int) -> Case:
    rules = THREE_RUNS | {"beacons": beacons}
    bot = page.tune("time-stories", bots="default", rules=rules, vary=KNOBS, games=7000, trials=60)
    cases = page.run("time-stories", bots=bot, rules=rules, seed=FRESH_SEED, games=GAMES, trace=0)
    return cases[()]


def wins_in(case: Case) -> Estimate:
    return Estimate.of(case.results.seats.query("seat == 1"), "win")
