"""Century by post: tied bids and the fifth seat, the turn cap, and what a referee must rule on."""

from dataclasses import dataclass

from sim import Estimate
from sim.reporting import charts
from sim.reporting.format import listed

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
    percents,
    points,
    table,
    within,
)

LONGER = 18  # A turn cap.


@dataclass
class Cards:
    """The percentage points that each card gains at the lowest price, and at the top bid."""

    cheap: Estimates
    dear: Estimates


def write(page: Page) -> str:
    seats = page.run("century-postal-seats", seed=FRESH_SEED)
    checks, caps = page.run("century-postal-checks"), page.run("century-postal-cap")
    rulings, missed = page.run("century-postal-rulings"), page.run("century-postal-missed-turn")
    pot, rests = page.run("century-postal-pot"), page.run("century-postal-rest")
    cards = page.study("century-postal-cards", Cards)
    printed, mended, deep = seats[5, False], seats[5, True], checks["deeper plans", True]
    checks = {("usual", dealt): seats[5, dealt] for dealt in (False, True)} | checks
    names = list(dict.fromkeys(name for name, _ in checks))
    cap, top = printed.rule("turn_cap"), printed.rule("max_bid")
    good, weak = (
        {turns: capped(caps[bot, 5, turns]) for turns in (cap, LONGER)}
        for bot in ("planners", "no look ahead")
    )
    usual, sixth, limit = (
        capped(rulings[name])
        for name in ("our readings", "six cards with three players", "limit after each gain")
    )
    costs = [-case.gain(seat=1) for name, case in missed.items() if "misses turn" in name]
    idle = pot["all but it bid"].gain(bot="tried")
    never = -rests["when it plans to gain", 0].gain(bot="tried")
    best = [card for card, gain in cards.dear.items() if gain.low > 0]
    worst = [card for card, gain in cards.cheap.items() if gain.high < 0]

    page.claim("the last seat is behind", printed.seats[-1].high < 0.185)
    page.claim("evens the seats", mended.is_fair)
    page.claim("Three players are fair", seats[3, False].is_fair)
    page.claim("four lean a little the same way", within(seats[4, False].seats[-1], 0.22, 0.25))
    page.claim(
        "The last seat was behind with every bot, and the change lifted it with every bot",
        *(checks[name, False].seats[-1].high < 0.2 for name in names),
        *(above(checks[name, True].seats[-1], checks[name, False].seats[-1]) for name in names),
    )
    page.claim(
        "part of the burden moves to the second seat",
        *(seats[n, True].seats[1].high < 1 / n for n in (3, 4, 5)),
        deep.seats[1].high < 0.19,
    )
    page.claim(
        "with three or four players it gains nothing",
        *(lowest(seats[n, True].seats).low < lowest(seats[n, False].seats).high for n in (3, 4)),
    )
    page.claim("lets most games finish", good[LONGER].high < 0.5, weak[LONGER].high < 0.5)
    page.claim("Two more readings change the game", above(sixth, usual), above(limit, usual))
    page.claim("A missed turn is dear", lowest(costs).low > 0.04)
    page.claim("The Spice Pot hardly matters", within(idle, -0.02, 0.02))
    page.claim("A paid Rest pays", never.low > 0.1)
    page.claim("are clearly worth the top bid", len(best) > 1)
    page.claim("is worse than no card", len(worst) == 1)

    last = {
        rule: {name: checks[name, dealt].seats[-1] for name in names}
        for rule, dealt in {"tied cards stay": False, "tied cards are dealt": True}.items()
    }
    title, line = "The last of five seats, by kind of bot", (0.2, "fair share")
    chart = charts.forest(title, frames(last), "Games won", line=line, share=True)
    header = ["Players", "Seats win, if tied cards stay", "If they are dealt"]
    rows = [[n, *(percents(seats[n, dealt].seats) for dealt in (False, True))] for n in (3, 4, 5)]
    return f"""
# Century: Spice Road by post

**With five players the last seat is behind: it wins {printed.seats[-1]:.1%} of games, for a
fair share of a fifth.** Dealing tied cards as unspecified ones evens the seats for our usual bot.
Three players are fair, and four lean a little the same way.

{KEY} Seats are numbered by the first turn's Claim Order.

## The smallest mend

A tie leaves a merchant card unsold, which happens {amount(printed.mean("tied_cards"))} times in a
game of five. The rules do not say whether that card may then be dealt to someone who accepts an
unspecified one. **With five players, say that it may.** These are fresh games, which played no part
in choosing the change:

{table(header, rows)}

The last seat was behind with every bot, and the change lifted it with every bot. But part of the
burden moves to the second seat, which wins only {deep.seats[1]:.1%} among our strongest bots.
So this is no cure for all tables, and with three or four players it gains nothing. Builders,
scavengers and rushers are [simpler bots](../../docs/games/century-postal.md#bots).

{page.figure("last-seat", chart)}

## For the referee

- **The cap of {cap} turns** cuts short {good[cap]:.1%} of five-player games between good
  planners, and {weak[cap]:.1%} between players who do not look ahead. A cap of {LONGER} lets
  most games finish, and cuts short {good[LONGER]:.1%} and {weak[LONGER]:.1%}.
- **Two more readings change the game.** With three players, {usual:.1%} of games hit the cap.
  If it takes a sixth point card to end, as face to face, {sixth:.1%} do. If a caravan is cut to
  its limit before the Claim, {limit:.1%} do.
- **Rule on a level score,** which ends {Estimate.of(printed.results.games, "level"):.1%} of
  five-player games.

## For four players

- **A missed turn is dear.** It costs from {points(lowest(costs))} to {points(highest(costs))}
  points of a fair quarter.
- **The Spice Pot hardly matters** among players who pay in points: never bidding for it changes a
  player's wins by {points(idle)} points.
- **A paid Rest pays,** given a plan for the cards. Never paying for one loses {points(never)}
  points.
- **In the first auction,** {faces(best)} are clearly worth the top bid of {top}. The first gains
  {amount(cards.dear[best[0]])} points. At the lowest price, {faces(worst)} is worse than no card.
  Y, R, G and B are the cubes, from turmeric to cinnamon.

## What it rests on

- **Bots.** They plan a few turns ahead, but do not guess their rivals' bids, so they probably tie
  more than people do. The mend depends on ties. With bids scattered at random, there are still
  {amount(checks["scattered bids", False].mean("tied_cards"))} a game, so we have not seen a table
  that seldom ties.
- **Readings.** [All our readings](../../docs/games/century-postal.md#rules). The cards follow
  published lists, and were not checked against a box. We invented no numbers.
"""


def faces(cards: list[str]) -> str:
    """Without our own names for them."""
    return listed(card.partition(" ")[2] for card in cards)


def capped(case: Case) -> Estimate:
    return Estimate.of(case.results.games, "capped")
