"""Century by post: tied bids and the fifth seat, the pot, and what a referee must rule on."""

from sim import Estimate
from sim.reporting import charts
from sim.reporting.format import listed

from .page import (
    FRESH_SEED,
    KEY,
    Case,
    Page,
    above,
    amount,
    estimate_in,
    frames,
    highest,
    lowest,
    percent,
    percents,
    points,
    table,
    within,
)

GAME, FAIR = "century-postal", 1 / 5
OFTEN, SELDOM = "often ties", "seldom ties"
DEALT = {False: "tied cards stay", True: "tied cards are dealt"}
LONGER = 18  # A turn cap.
BIDDING = ["shading", "whim", "fussiness", "blind", "raising", "yielding", "thrift"]
AVOIDING_TIES = ["outbids a tie", "gives way after a tie", "alone seldom ties"]
# The study century-postal-cards ranks these first.
CARDS = ["M11 YY→RR", "M14 YYY→RRR", "M22 RR→GG", "M26 RRR→GGG", "M36 YYG→BB"]
READINGS = {  # Between them, they change every other ruling that applies with five players.
    "no coins, and two more readings": {
        "coins": False,
        "empty_deck": "keep_burning",
        "cubes_score": "not_at_cap",
    },
    "shared wins, and six more readings": {
        "tie": "shared",
        "cards_slide": True,
        "limit_applies": "after_each_gain",
        "rest_recovers_play": False,
        "empty_deck": "reshuffle_burned",
        "pot_includes_new_payments": True,
        "cubes_score": "never",
    },
    "level scores go to the highest seat": {"tie": "highest_seat"},
}

Tables = dict[str, dict[bool, Case]]  # By the kind of table, and by whether tied cards are dealt.


def tuned_table(page: Page, dealt: bool) -> Case:
    """Give a table of bots whose bidding was tuned as a best reply to the usual bot's."""
    options = {"players": 5, "rules": {"tied_card_is_dealt": dealt}}
    bot = page.tune(GAME, bots="default", vary=BIDDING, games=2000, trials=40, **options)
    return page.run(GAME, bots=bot, games=5000, trace=0, **options)[()]


def by_table(cases: dict[tuple[str, bool], Case]) -> Tables:
    return {name: {dealt: cases[name, dealt] for dealt in DEALT} for name, _ in cases}


def write(page: Page) -> str:
    fresh = by_table(page.run("century-postal-ties", seed=FRESH_SEED))
    others = by_table(page.run("century-postal-checks", games=4000))
    tuned = {dealt: tuned_table(page, dealt) for dealt in DEALT}
    sweep = {"tied_card_is_dealt": "false,true"}
    learned = page.run(GAME, bots="learned", players=5, sweep=sweep, games=60, trace=0)
    readings = {
        name: by_table(page.run("century-postal-ties", rules=rules, games=5000))
        for name, rules in READINGS.items()
    }
    rules, sweep = {"tied_card_is_dealt": False}, {"players": "3,4"}
    fewer = page.run("century-postal-seats", rules=rules, sweep=sweep, games=8000)
    bidding = page.run("century-postal-bidding", games=5000)
    caps = page.run("century-postal-cap", players=5, sweep={"turn_cap": f"15,{LONGER}"}, games=1000)
    rulings = page.run("century-postal-rulings", games=1000)
    cards = page.worth(GAME, bots="default", players=5, only="+".join(CARDS), games=3000)

    often, seldom = fresh[OFTEN], fresh[SELDOM]
    tying = {"our usual bots": often, "tuned bidders": tuned} | others
    tying |= {name: tables[OFTEN] for name, tables in readings.items()}
    sparing = {"our usual readings": seldom}
    sparing |= {name: tables[SELDOM] for name, tables in readings.items()}
    shown = {f"{OFTEN}: {name}": own for name, own in tying.items()}
    shown |= {f"{SELDOM}: {name}": own for name, own in sparing.items()}
    behind, level = ([own[False].seats[-1] for own in kind.values()] for kind in (tying, sparing))
    overshot = highest(own[True].seats[-1] for own in shown.values())
    second = others["deeper plans"][True].seats[1]
    outbids, gives_way, abstains = (bidding[name].bot() for name in AVOIDING_TIES)
    free, in_cubes = bidding["alone bids freely"].bot(), bidding["pays in yellows"].bot()
    fed = 5 * often[False].mean("cubes_for_cards")
    empty = [empty_pots(own[False]) for own in shown.values()]
    cap = often[False].rule("turn_cap")
    good, weak = (
        {turns: caps[bot, turns].mean("capped") for turns in (cap, LONGER)}
        for bot in ("planners", "no look ahead")
    )
    usual, sixth, limit = (
        rulings[name].mean("capped")
        for name in ("our readings", "six cards with three players", "limit after each gain")
    )
    best_cards = estimate_in(cards.items.iloc[0], "worth")

    page.claim("is behind only if bids often tie", *(seat.high < FAIR for seat in behind))
    page.claim("about its fair fifth", *(within(seat, 0.18, 0.235) for seat in level))
    page.claim("Three and four players are nearly fair", *map(is_nearly_fair, fewer.values()))
    page.claim(
        "That lifted the last seat at every table that ties often",
        *(own[True].seats[-1].value > own[False].seats[-1].value for own in tying.values()),
        *(within(own[True].seats[-1], 0.175, 0.25) for own in tying.values()),
    )
    page.claim("moves to the second seat", often[True].seats[1].high < FAIR, second.high < 0.19)
    page.claim("it can overshoot", overshot.low > FAIR + 0.01)
    page.claim("Self-interest does not stop the ties", gives_way.high < FAIR, abstains.high < FAIR)
    page.claim("gains a little", within(outbids, FAIR, 0.25))
    page.claim("one free bidder gains", free.low > FAIR)
    page.claim("tie no less", above(*(own[False].mean("tied_cards") for own in (tuned, often))))
    page.claim("found no better play", *(not own.has_learned for own in learned.values()))
    page.claim("The Spice Pot is empty in most turns", lowest(empty).low > 0.5)
    page.claim("Paying in cubes loses", in_cubes.high < FAIR - 0.03)
    page.claim("lets most games finish", good[LONGER].high < 0.5, weak[LONGER].high < 0.5)
    page.claim("Two more readings change the game", above(sixth, usual), above(limit, usual))
    page.claim("are worth bidding for", best_cards.low > 0)

    last = {
        rule: {name: own[dealt].seats[-1] for name, own in shown.items()}
        for dealt, rule in DEALT.items()
    }
    title, line = "The last of five seats, by bots and readings", (FAIR, "fair share")
    chart = charts.forest(title, frames(last), "Games won", line=line, share=True)
    header = ["The table", "Ties a game", "Seats win, if tied cards stay", "If they are dealt"]
    rows = [
        [name, amount(own[False].mean("tied_cards")), *(percents(c.seats) for c in own.values())]
        for name, own in fresh.items()
    ]
    return f"""
# Century: Spice Road by post

**With five players, the last seat is behind only if bids often tie. It then wins
{percent(often[False].seats[-1])} of games, and at a table that seldom ties it wins about its fair
fifth, {percent(seldom[False].seats[-1])}. The Spice Pot is empty in most turns.** Three and four
players are nearly fair.

{KEY} Seats are numbered by the first turn's Claim Order, and there are five unless we say so.

## Ties and the last seat

A tie leaves a merchant card unsold, and our usual bots tie on the same card turn after turn. The
other table names few cards, scatters its bids, and mostly accepts an unspecified card. Count the
ties in your own games, to see which table is more like yours.

{table(header, rows)}

Self-interest does not stop the ties. Among our usual bots, a player who gives way after a tie wins
{percent(gives_way)}, and one who seldom ties wins {percent(abstains)}. One who outbids a tie gains
a little, at {percent(outbids)}. At the table that seldom ties, one free bidder gains, at
{percent(free)}. Bots whose bidding was tuned against the usual bots tie no less.

## The smallest mend

**If your players often tie, let a tied card be dealt as an unspecified one.** That lifted the last
seat at every table that ties often, with bidders tuned to the new rule too. But part of the burden
moves to the second seat, which wins only {percent(second)} among bots that plan further ahead. If
your players seldom tie, change nothing. Under some readings it can overshoot, to
{percent(overshot)}.

{page.figure("last-seat", chart)}

## The Spice Pot

Only cubes that are paid for cards feed the pot, and our usual table pays {amount(fed)} of them in a
whole game. Across the figure's tables, it is empty in {percent(lowest(empty))} to
{percent(highest(empty))} of auctions. Paying in cubes loses: a player who pays in yellows when it
can wins {percent(in_cubes)}. So a richer pot needs another source of cubes. We have not tested one.

## For the referee

- **The cap of {cap} turns** cuts short {percent(good[cap])} of games between good planners, and
  {percent(weak[cap])} between players who do not look ahead. A cap of {LONGER} lets most games
  finish, and cuts short {percent(good[LONGER])} and {percent(weak[LONGER])}.
- **Two more readings change the game.** With three players, {percent(usual)} of games hit the cap.
  If it takes a sixth point card to end, as face to face, {percent(sixth)} do. If a caravan is cut
  to its limit before the Claim, {percent(limit)} do.
- **Rule on a level score,** which ends {percent(often[False].mean("level"))} of games.
- **The merchants** {faces(CARDS)} are worth bidding for: a player who may have none of them loses
  {points(best_cards)} points. Y, R, G and B are the cubes, from turmeric to cinnamon.

## What it rests on

- **Bots.** They plan a few turns ahead, and react at most to last turn's tie, where people may
  guess each other's bids. Builders, scavengers and rushers are
  [simpler bots](../../docs/games/century-postal.md#bots). A bot that learns found no better play
  than our usual bot's, so it adds no evidence.
- **Readings.** Across the figure's bots and readings, the last seat wins from
  {percent(lowest(behind))} to {percent(highest(behind))} if bids often tie, and from
  {percent(lowest(level))} to {percent(highest(level))} if they seldom do.
  [All our readings](../../docs/games/century-postal.md#rules).
- **Cards.** They follow published lists, and were not checked against a box. We invented no
  numbers.
"""


def empty_pots(case: Case) -> Estimate:
    """Give the share of a game's auctions whose pot holds no cubes. The last turn has none."""
    return Estimate.of(case.results.games.eval("empty = 1 - stocked_pots / (rounds - 1)"), "empty")


def is_nearly_fair(case: Case) -> bool:
    """Say whether every seat is surely within 3 percentage points of a fair share."""
    fair = 1 / len(case.seats)
    return all(within(seat, fair - 0.03, fair + 0.03) for seat in case.seats)


def faces(cards: list[str]) -> str:
    """List the cards without our own names for them."""
    return listed(card.partition(" ")[2] for card in cards)
