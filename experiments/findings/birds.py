"""Birds of Pair o' Dice: the last seat, the right to pass, and the length of the tracks."""

from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Page,
    above,
    amount,
    estimate_in,
    frames,
    percents,
    points,
    table,
    within,
)

GAME = "birds"
MINUTES = 20  # The rulebook's.
SEARCH = "mcts:simulations=24,horizon=40,caution=1.5"  # Small, so that it can fill a table.
USUAL, FORCED, HASTY = "our usual bot", "nobody may pass", "bots that pay to move early"


def write(page: Page) -> str:
    printed = page.run("birds-starting-token", games=25_000, seed=FRESH_SEED, trace=0)
    fresh = page.run("birds-fair-start", games=25_000, seed=FRESH_SEED, trace=0)
    checks = page.run("birds-checks", games=12_000, seed=FRESH_SEED, trace=0)
    learned = page.run("birds-last-seat", bots="learned", seed=FRESH_SEED)
    searched = page.run(GAME, bots=SEARCH, games=1500, seed=FRESH_SEED, trace=0)[()]
    learner, searcher = (
        page.run(GAME, bots=[f"tried={bot}", "rivals=default"], games=games, trace=0)[()].bot()
        for bot, games in (("learned", 3000), (SEARCH, 400))
    )
    token = page.worth(GAME, bots="default", only="privilege token", games=6000).items.iloc[0]
    tracks = page.run("birds-track-lengths", games=500, trace=0)

    helped = {len(case.seats): case for name, case in fresh.items() if "last" in name}
    strong, strong_helped = learned["usual"], learned["the last starts with 6"]
    fitting = {count: nearest_to_the_box(tracks, count) for count in sorted(printed)}
    others = [case for name, case in checks.items() if name not in (FORCED, HASTY)]
    mended = {count: miss(printed[count]) - miss(case) for count, case in helped.items()}
    token_worth = estimate_in(token, "worth")

    page.claim(
        "the seats are nearly fair",
        *(miss(case) < 0.04 for case in (*printed.values(), strong, searched)),
    )
    page.claim(
        "No seat was 4 points from its fair share",
        *(miss(case) < 0.04 for case in (*printed.values(), strong, searched, *others)),
        miss(checks[HASTY]) < 0.04,
    )
    page.claim(
        "the last seat falls well behind",
        checks[FORCED].seats[-1].high < 0.21,
        above(checks[USUAL].seats[-1], checks[FORCED].seats[-1]),
        learned[FORCED].gain(seat=4).high < 0,
    )
    page.claim(
        "Two stronger bots",
        learner.low > 0.28,
        searcher.low > 0.28,
        *(case.has_learned for case in learned.values()),
    )
    page.claim(
        "the last seat is a little behind",
        *(case.seats[-1].high < 1 / count for count, case in printed.items()),
    )
    page.claim(
        "stayed behind on every other board and with two of three simpler bots",
        *(case.seats[-1].high < 0.25 for case in others),
    )
    page.claim("did not show the handicap either", searched.seats[-1].high > 0.25)
    page.claim("favour the late seats", checks[HASTY].seats[-1].low > 0.25)
    page.claim(
        "That is a little more than it lacks",
        *(within(case.seats[-1], 1 / count, 1 / count + 0.025) for count, case in helped.items()),
    )
    page.claim("have adapted to it, gain", strong_helped.gain(seat=4).low > 0)
    page.claim("It helps most with three players", mended[3] > max(mended[4], mended[5]))
    page.claim("The token is worth buying", token_worth.low > 0.02)
    page.claim(
        f"For about {MINUTES} minutes",
        *(within(case.mean("minutes"), MINUTES - 2, MINUTES + 2) for case in fitting.values()),
    )

    cases = {
        USUAL: printed[4],
        "bots that learn": strong,
        "bots that search": searched,
        FORCED: checks[FORCED],
        f"{FORCED}, bots that learn": learned[FORCED],
    }
    cases |= {name: case for name, case in checks.items() if name not in cases}
    start, extra = (case.rule("starting_influence")[-1] for case in (printed[4], helped[4]))
    header = ["Players", f"All start with {start}", f"The last starts with {extra}"]
    rows = [[n, percents(printed[n].seats), percents(helped[n].seats)] for n in sorted(printed)]
    rows.append(["4 that learn", percents(strong.seats), percents(strong_helped.seats)])
    lengths = "; ".join(
        f"{case.rule('tracks')[0]['length']} spaces with {count} players "
        f"({amount(case.mean('minutes'))} minutes)"
        for count, case in fitting.items()
    )
    usual = printed[4]
    return f"""
# Birds of Pair o' Dice

**On our stand-in board the seats are nearly fair, provided that a player may refuse to pay for a
rival's die. The last of four then wins {usual.seats[-1]:.1%} of games among our usual bots, and
{strong.seats[-1]:.1%} and {searched.seats[-1]:.1%} among two stronger kinds.**

{KEY}

## What the rulebook should say

Add: **"You may pass if every pair open to you needs another player's die."** The rulebook does not
mention passing. If nobody may pass, the last seat falls well behind. It wins
{checks[FORCED].seats[-1]:.1%}, or {learned[FORCED].seats[-1]:.1%} among bots that learn by
playing and have adapted to that rule.

It also never takes the privilege token off a board. We take it that the token gives privilege for
one round, since most influence would otherwise never give it. Say so.

## How far it holds

Two stronger bots played too. Against three of our usual bot, the one that learns wins
{learner:.1%} of games, and one that searches ahead wins {searcher:.1%}. We then gave each a whole
table. The search is slow, so we kept it small and its figures are rough: its seats win
{percents(searched.seats)}.

{page.figure("checks", ends_chart(cases))}

No seat was 4 points from its fair share in any check that allowed passing. Among our usual bots,
the last seat is a little behind. It stayed behind on every other board and with two of three
simpler bots. The third kind pay for long moves from the start, and they favour the late seats.
The bots that search did not show the handicap either, so it may depend on how people play.

## Should the last seat get help?

**It hardly needs any.** One more influence is the least that you can give. That is a little more
than it lacks, so it ends just ahead. Bots that learn, and have adapted to it, gain
{points(strong_helped.gain(seat=4))} points by it in the last seat. It helps most with three
players, but the stronger bots played only at tables of four. These are the wins of each seat, in
turn order:

{table(header, rows)}

## The rest of the game

- **The token is worth buying.** Our usual bot loses {points(token_worth)} points if it never does.
- **For about {MINUTES} minutes,** at our stand-in pace, make each track {lengths}.

## What it rests on

- **Stand-ins.** The rulebook does not show the board. We invented bird tracks of
  {usual.rule("tracks")[0]["length"]} spaces and an influence track of
  {usual.rule("most_influence")}. We also invented a pace of
  {usual.rule("seconds_an_action"):g} seconds a pair and {usual.rule("seconds_a_roll"):g} a roll:
  nobody was timed.
- **Readings.** [Our readings](../../docs/games/birds.md#rules) fill the rulebook's other gaps.
- **Bots.** None makes deals, and none is perfect. Both stronger bots start from the usual one's
  choices, so they may share its blind spots.
"""


def miss(case: Case) -> float:
    """Give how far the seat that is furthest from its fair share lies from it."""
    return max(abs(seat.value - 1 / len(case.seats)) for seat in case.seats)


def nearest_to_the_box(tracks: dict[tuple[str, int], Case], players: int) -> Case:
    even = (case for (name, n), case in tracks.items() if n == players and name.startswith("all"))
    return min(even, key=lambda case: abs(case.mean("minutes").value - MINUTES))


def ends_chart(cases: dict[str, Case]) -> charts.Chart:
    ends = {
        end: {name: case.seats[seat] for name, case in cases.items()}
        for end, seat in {"first seat": 0, "last seat": -1}.items()
    }
    title = "Birds: wins of four players, by kind of bot, reading and stand-in board"
    return charts.forest(title, frames(ends), "Games won", line=(0.25, "fair share"), share=True)
