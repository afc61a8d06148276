"""Birds of Pair o' Dice: the privilege token, the last seat, and the length of the tracks."""

from sim.reporting import charts

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Page,
    above,
    amount,
    frames,
    percents,
    points,
    table,
    within,
)

MINUTES = 20  # The rulebook's.
LASTING = "privilege lasts until bought"


def write(page: Page) -> str:
    printed = page.run("birds-starting-token")
    checks = page.run("birds-checks", seed=FRESH_SEED)
    fresh = page.run("birds-fair-start", seed=FRESH_SEED)
    token, orders = page.run("birds-buying-token"), page.run("birds-dice-order")
    tracks = page.run("birds-track-lengths")
    usual, lasting, forced = checks["usual"], checks[LASTING], checks["nobody may pass"]
    helped = {len(case.seats): case for name, case in fresh.items() if "last" in name}
    never, early = (
        -token[name].gain(bot="tried") for name in ("never buys", "keener while it saves for dice")
    )
    dearest = -orders["d12_d10_d8"].gain(bot="tried")
    fitting = {count: nearest_to_the_box(tracks, count) for count in sorted(printed)}

    page.claim("is nearly fair", *(miss(case) < 0.04 for case in printed.values()))
    page.claim("must say when privilege ends", lasting.seats[0].low > 0.3, miss(usual) < 0.04)
    page.claim(
        "The last seat is still a little behind",
        *(case.seats[-1].high < 1 / count for count, case in printed.items()),
    )
    page.claim(
        "puts it a little ahead instead",
        *(case.seats[-1].low > 1 / count for count, case in helped.items()),
    )
    page.claim("worth doing with three", miss(helped[3]) < miss(printed[3]) - 0.01)
    page.claim(
        "stayed behind under every other reading and stand-in, and with two of three other bots",
        *(case.seats[-1].high < 0.25 for name, case in checks.items() if name != "twitchers"),
    )
    page.claim("favour the late seats", checks["twitchers"].seats[-1].low > 0.25)
    page.claim("may refuse to pay", above(usual.seats[-1], forced.seats[-1]))
    page.claim(
        "worth buying, but only late",
        never.low > 0.02,
        early.low > 0.02,
        within(token["not while it saves for dice"].gain(bot="tried"), -0.01, 0.01),
    )
    page.claim(
        "Buy the cheapest dice first",
        within(orders["d8_d10_d12"].gain(bot="tried"), -0.015, 0.015),
        *(case.gain(bot="tried").high < 0 for name, case in orders.items() if name[:2] == "d1"),
    )

    ends = {
        end: {name: case.seats[seat] for name, case in checks.items()}
        for end, seat in {"first seat": 0, "last seat": -1}.items()
    }
    title = "Wins of four players, by reading, stand-in board and kind of bot"
    chart = charts.forest(title, frames(ends), "Games won", line=(0.25, "fair share"), share=True)
    start, extra = usual.rule("starting_influence")[0], helped[4].rule("starting_influence")[-1]
    header = ["Players", f"All start with {start}", f"The last starts with {extra}"]
    rows = [[n, percents(printed[n].seats), percents(helped[n].seats)] for n in sorted(printed)]
    lengths = "; ".join(
        f"{case.rule('tracks')[0]['length']} spaces with {count} players "
        f"({amount(case.mean('minutes'))} minutes)"
        for count, case in fitting.items()
    )
    return f"""
# Birds of Pair o' Dice

**On our stand-in board the game is nearly fair, but the rulebook must say when privilege ends: if
the token stays on a board until it is bought, the first of four players wins
{lasting.seats[0]:.1%} of games and the last {lasting.seats[-1]:.1%}.**

{KEY}

## The smallest mend

The rulebook never takes the token off a board. Add one sentence:
**"A token on your board gives privilege for one round, and then moves in front
of it."** On fresh games, which played no part in choosing it, the seats then win
{percents(usual.seats)}, against {percents(lasting.seats)}. All that follows uses it.

Say too that a player may refuse to pay for a rival's die. If nobody may pass, the last seat wins
only {forced.seats[-1]:.1%}.

## What is left

The last seat is still a little behind. One more influence, tried on fresh games, puts it a little
ahead instead. That is worth doing with three players, and a matter of taste with more.

{table(header, rows)}

Without that help, the last seat stayed behind under every other reading and stand-in, and with two
of three other bots. Only [twitchers](../../docs/games/birds.md#bots), who pay for long moves from
the start and play badly, favour the late seats.

{page.figure("checks", chart)}

## What works

- **The token is worth buying, but only late.** A player who never buys it loses {points(never)}
  points. One who pays dearly for it while saving for dice loses {points(early)}.
- **Buy the cheapest dice first.** Saving for the dearest first loses {points(dearest)} points, so
  the order is hardly a choice.
- **For about {MINUTES} minutes,** make each track {lengths}.

## What it rests on

- **Stand-ins.** The rulebook does not show the board. We invented bird tracks of
  {usual.rule("tracks")[0]["length"]} spaces and an influence track of
  {usual.rule("most_influence")}. The minutes rest on an invented pace of
  {usual.rule("seconds_an_action"):g} seconds a pair and {usual.rule("seconds_a_roll"):g} a roll:
  nobody was timed.
- **Readings.** [Our readings](../../docs/games/birds.md#rules) fill the rulebook's other gaps.
- **Bots.** Our best bot blocks a winning move and breaks up the leader's pairs, but makes no deals.
  It was tuned for four players, with privilege lasting one round.
"""


def miss(case: Case) -> float:
    """How far the seat that is furthest from its fair share lies from it."""
    return max(abs(seat.value - 1 / len(case.seats)) for seat in case.seats)


def nearest_to_the_box(tracks: dict[tuple[str, int], Case], players: int) -> Case:
    even = (case for (name, n), case in tracks.items() if n == players and name.startswith("all"))
    return min(even, key=lambda case: abs(case.mean("minutes").value - MINUTES))
