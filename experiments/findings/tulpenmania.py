"""TulpenMania: the order of the opening bids, and money for the later seats."""

from sim import Estimate
from sim.reporting import charts

from .page import FRESH_SEED, KEY, Case, Page, above, frames, percents, table

MONEY = {"starting_money@2": 54, "starting_money@3": 57, "starting_money@4": 64}
SEARCH, SEARCHED_GAMES = "mcts:simulations=100", 400


def write(page: Page) -> str:
    tried, players = page.run("tulpenmania-seats"), page.run("tulpenmania-players")
    printed, mended = checks(page, {}), checks(page, MONEY)
    usual, fair = printed["usual"], mended["usual"]
    others = [name for name in printed if name != "usual"]
    chased = page.run("tulpenmania-bubbles")[usual.rule("tokens_a_turn")]
    paid = usual.results.bubbles(by="good").iloc[0]
    taken = Estimate(paid["turnover"], paid["turnover_low"], paid["turnover_high"])
    money = ", ".join(f"{start}k" for start in fair.rule("starting_money"))
    searched = page.run("tulpenmania", bots=SEARCH, games=SEARCHED_GAMES, seed=FRESH_SEED)[()]
    cheap, quarter = printed["cheaper tulips"], 1 / len(usual.seats)

    page.claim("the order of the opening bids decides too much", usual.seats[0].low > 0.35)
    page.claim("mends it", fair.is_fair)
    page.claim(
        "Smaller tables lean the same way",
        *(above(case.seats[0], case.seats[-1]) for case in players.values()),
    )
    page.claim("first pick is seldom worth its price", taken.high < 0.35)
    page.claim(
        "The simpler changes that we tried fail",
        *(case.summary["verdict"] == "tilted" for name, case in tried.items() if name != "fitted"),
    )
    page.claim(
        "The last seat was behind in every check",
        *(case.seats[-1].high < quarter - 0.05 for case in printed.values()),
    )
    page.claim(
        "the last seat is still behind",
        searched.seats[-1].high < quarter,
        above(searched.seats[0], searched.seats[-1]),
    )
    page.claim("it is the second seat that gains most", above(cheap.seats[1], cheap.seats[0]))
    page.claim("fits only our cards", *(not mended[name].is_fair for name in others))
    page.claim("Bubbles need a reckless bidder", bubbles(usual).high < 0.01 < bubbles(chased).low)

    seats = {
        name: {f"Seat {seat}": rate for seat, rate in enumerate(case.seats, 1)}
        for name, case in {"as printed": usual, "with more money": fair}.items()
    }
    last = {
        name: {check: case.seats[-1] for check, case in cases.items()}
        for name, cases in {"as printed": printed, "with more money": mended}.items()
    }
    line = quarter, "fair share"
    title = "Wins by seat, with our stand-in cards"
    by_seat = charts.forest(title, frames(seats), "Games won", line=line, share=True)
    title = "The last seat's wins with other bots, stand-in cards and readings"
    by_check = charts.forest(title, frames(last), "Games won", line=line, share=True)
    rows = [[count, percents(case.seats)] for count, case in sorted(players.items())]
    return f"""
# TulpenMania

**With our stand-in cards, the order of the opening bids decides too much: of four players, the
first wins {usual.seats[0]:.1%} of games and the last {usual.seats[-1]:.1%}.** More starting
money for the later seats mends it.

{KEY}

## What is broken

The auction runs backwards. The lowest bidder pays nothing and is paid by those above, and first
pick is seldom worth its price: the top bidder pays for it in {taken:.1%} of weeks. So players
race for the *low* bids, and whoever bids first gets them. Smaller tables lean the same way:

{table(["Players", "Games won, from the first seat to the last"], rows)}

## The smallest mend

Start four players with **{money}**. On fresh games, which played no part in choosing those sums,
the seats win {percents(fair.seats)}. The simpler changes that we tried fail: more money for the
last seat alone, small or even steps, and fewer opening tokens.

{page.figure("seats", by_seat)}

## Does it survive?

The last seat was behind in every check. But which early seat gains depends on the cards: with
cheaper tulips it is the second seat that gains most, winning {cheap.seats[1]:.1%}. And the
mend fits only our cards, readings and bot. Keep the idea, and fit the sums again to your own cards.
Value bidders, rentiers and chasers are [simpler bots](../../docs/games/tulpenmania.md#bots).

{page.figure("checks", by_check)}

Bubbles need a reckless bidder. First pick stays far above its worth, for weeks on end, in
{bubbles(usual):.1%} of games between our best bots, {bubbles(chased):.1%} with one
*chaser*, who keeps topping the bid, and {bubbles(printed["chasers"]):.1%} with four.

## What it rests on

- **Stand-ins.** The rulebook lacks the tulip cards and the futures cards, so we invented both
  lists. Every number here depends on them.
- **Readings.** Tokens come back on their owner's turn, so the last bidder pays nobody. If instead
  everyone pays everyone, the seats win {percents(printed["everyone pays everyone"].seats)}.
  [All our readings](../../docs/games/tulpenmania.md#rules).
- **Bots.** Our best bot bids by a nearly fixed pattern, and a slow search
  [beats it](../../docs/speed.md#search), mostly in the last weeks. At whole tables of a
  smaller such search the last seat is still behind: {percents(searched.seats)}. Our bots also
  linger over the last cards, and stop only because they are told to, so watch for stalling
  among people.
"""


def checks(page: Page, rules: dict[str, int]) -> dict[str, Case]:
    cases = page.run("tulpenmania-checks", seed=FRESH_SEED, rules=rules)
    rulings = page.run("tulpenmania-rulings", seed=FRESH_SEED, rules=rules)
    return cases | {name: case for name, case in rulings.items() if name != "our readings"}


def bubbles(case: Case) -> Estimate:
    return Estimate.of(case.results.bubbles(), "bubble")
