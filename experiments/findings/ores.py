"""A Game of Ores: equipment that compounds, two mends for it, and the first seat's lead."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim import Estimate
from sim.reporting import charts

from .page import (
    FRESH_SEED,
    LUCK,
    Case,
    Estimates,
    Page,
    above,
    amount,
    frames,
    highest,
    lowest,
    percents,
    quantile,
    table,
    within,
)

LASTING, ONE_TURN = "lasting", "one_turn"
READINGS = {LASTING: "Lasting", ONE_TURN: "One turn"}
PRINTED, LIMITED, SUMMED = "printed", "hand limit", "summed"
PERCENTAGES = {PRINTED: "compounded", SUMMED: "summed"}
OURS, SAMPLE = 10, 17.3  # A mine's output.
CHECK_AT = {OURS: "our stand-ins", SAMPLE: f"output {SAMPLE}"}
NO_RETURN = "played cards never return"
FAIRER = {"first_player": "rotates", "copies": 40}
ATTACKER = "default:dilution_lasting=0"
KNOBS = {
    LASTING: [
        "dilution_lasting=10,30,70,200",
        "deterrence=0,1.4,5",
        "wall_lasting=22,40",
        "reserve_lasting=0,2000",
    ],
    ONE_TURN: ["spite", "dilution", "dilution_early", "caution", "hope"],
}
RUNAWAY = 25  # Times the money of a game without cards.


def write(page: Page) -> str:
    plain = page.run("ores-checks", seed=FRESH_SEED, bots="miner", games=2000)
    checks = {
        (rule, reading): multiples(
            page.run("ores-checks", seed=FRESH_SEED, rules=rules_of(rule, reading)), plain
        )
        for reading in READINGS
        for rule in PERCENTAGES
    }
    ours, sample = plain[CHECK_AT[OURS]], plain[CHECK_AT[SAMPLE]]
    hoarder = {output: mends(page, ["tried=hoarder", "miner"], output) for output in CHECK_AT}
    wins = {key: [cases[key].bot() for cases in hoarder.values()] for key in hoarder[OURS]}
    lone = {key: fortune(case, sample) for key, case in mends(page, ["default", "miner"]).items()}
    learners = mends(page, ["learned"])
    learned = {key: fortune(case, sample) for key, case in learners.items()}
    gains = sum(case.has_learned for case in learners.values())
    worst_tenth = fortune(learners[PRINTED, ONE_TURN], sample, below=0.9)
    few_cards = {"card_effects": ONE_TURN, "base_output": SAMPLE, "copies": 5}
    starved = play(page, ["default", "miner"], few_cards)
    war, defender = play(page, [ATTACKER], {}), play(page, ["tried=default", ATTACKER], {})
    usual = checks[PRINTED, LASTING][CHECK_AT[OURS]]

    broken = tuned(page, rules_of(PRINTED, LASTING))
    summed = {
        (reading, output): tuned(page, rules_of(SUMMED, reading) | {"base_output": output})
        for reading in READINGS
        for output in CHECK_AT
    }
    retuned = highest(fortune(case, plain[CHECK_AT[key[1]]]) for key, case in summed.items())
    most = highest(money for reading in READINGS for money in checks[SUMMED, reading].values())

    seats = page.run("ores-seats", seed=FRESH_SEED)
    fairer = page.run("ores-seats", seed=FRESH_SEED, rules=FAIRER)
    fairer_tuned = {
        reading: tuned(page, rules_of(SUMMED, reading) | {"base_output": SAMPLE} | FAIRER)
        for reading in READINGS
    }
    miners = seats["miners"].seats
    mines = seats["miners"].results.seats.groupby("seat")["mines"].mean()
    orders = {
        "Miners": (seats["miners"], fairer["miners"]),
        "Best bots, lasting": (seats[SUMMED], fairer[SUMMED]),
        f"Tuned, lasting, {SAMPLE}": (summed[LASTING, SAMPLE], fairer_tuned[LASTING]),
        "Best bots, one turn": (seats["summed, one turn"], fairer["summed, one turn"]),
        f"Tuned, one turn, {SAMPLE}": (summed[ONE_TURN, SAMPLE], fairer_tuned[ONE_TURN]),
    }
    one_turn_orders = seats["summed, one turn"], summed[ONE_TURN, SAMPLE]
    with_cards = [pair for name, pair in orders.items() if name != "Miners"]

    page.claim(
        "fortunes run away",
        *(money.low > RUNAWAY for n, money in checks[PRINTED, LASTING].items() if n != NO_RETURN),
        learned[PRINTED, LASTING].low > 1e6,
        fortune(broken, ours).low > 1e6,
    )
    page.claim(
        "stops that, whether effects last or not",
        most.high < RUNAWAY,
        retuned.high < RUNAWAY,
        *(money[SUMMED, r].high < RUNAWAY for money in (lone, learned) for r in READINGS),
    )
    page.claim("that does not pay", above(usual, fortune(war, ours)), defender.bot().low > 0.5)
    page.claim("unless played cards never return", checks[PRINTED, LASTING][NO_RETURN].high < 3)
    page.claim("saved-up equipment can run away too", lone[PRINTED, ONE_TURN].low > RUNAWAY)
    page.claim("but not with only 5 copies of each card", fortune(starved, sample).high < 2)
    page.claim(
        "Three rivals who fight back usually hold it down",
        learned[PRINTED, ONE_TURN].high < RUNAWAY < worst_tenth.low,
        checks[PRINTED, ONE_TURN][CHECK_AT[OURS]].high < 3,
    )
    page.claim(
        "we also tuned it for summing",
        *(knobs_in(case) != knobs_in(seats[SUMMED]) for case in summed.values()),
    )
    page.claim(
        "A hand limit does nothing for lasting cards",
        lone[LIMITED, LASTING].low > 1e6,
        learned[LIMITED, LASTING].low > 1e6,
    )
    page.claim("still lets the hoarder win most games", wins[LIMITED, ONE_TURN][1].low > 0.5)
    page.claim("everyone must buy it", *(rate.low > 0.9 for rate in wins[SUMMED, LASTING]))
    page.claim("next to nothing", *(within(rate, 0.2, 0.3) for rate in wins[SUMMED, ONE_TURN]))
    page.claim(
        "Early seats are favoured",
        *(lead(case) > 0.1 for name, case in seats.items() if name.startswith("miners")),
        lead(broken) > 0.1,
        *(lead(summed[LASTING, output]) > 0.1 for output in CHECK_AT),
    )
    page.claim("get more of the scarce sites", mines.iloc[0] > mines.iloc[-1] + 0.3)
    page.claim(
        "buy up the best cards", lead(seats[SUMMED]) > lead(seats["summed, 40 copies"]) + 0.1
    )
    page.claim(
        "the last seat leads instead",
        *(above(case.seats[-1], case.seats[0]) for case in one_turn_orders),
    )
    page.claim(
        "That evens out most of the gap among bots that buy cards",
        *(spread(after) < spread(before) / 2 for before, after in with_cards),
    )
    page.claim("but not among miners", spread(fairer["miners"]) > spread(seats["miners"]) / 2)

    header = [
        "Effects and rule",
        f"Hoarder's wins at outputs {OURS} and {SAMPLE}",
        f"Best bot's fortune at {SAMPLE}",
        f"Learners' fortune at {SAMPLE}",
    ]
    rows = [
        [label(*key), percents(wins[key]), times(lone[key]), times(learned[key])]
        for key in sorted(wins, key=lambda key: key[1])
    ]
    seat_rows = [[name, *(percents(case.seats) for case in pair)] for name, pair in orders.items()]
    copies = ours.rule("copies")
    return f"""
# A Game of Ores

**With our stand-in cards, fortunes run away if equipment's effect lasts and played cards go back to
the stack. Adding up the cards' percentages, in place of compounding them, stops that, whether
effects last or not.** Early seats are favoured if nobody buys cards, or if lasting cards are
scarce.

{LUCK} A *miner* buys no cards, and a *hoarder* piles equipment on one mine. A *fortune* is the
typical winner's money, as a multiple of that among miners.

## What is broken

Each equipment card multiplies a mine's output. Among four of our best bots, a fortune is
{times(usual)}, a number of {len(f"{usual.value:.0f}")} digits. If everyone attacks all out, it
falls to {times(fortune(war, ours))}. But that does not pay, since one player who equips and defends
instead wins {defender.bot():.1%}. A small stack is no cure, unless played cards never return.

If effects end with the turn, saved-up equipment can run away too, but not with only 5 copies of
each card. Three rivals who fight back usually hold it down, though a tenth of the learners'
games below end on over {times(worst_tenth)}.

## The smallest mend

**Take each card's percentage from the mine's starting output.** Three cards of 20% then add 60%.
We compared that with a limit of 10 cards in hand, at our output of {OURS} ore a turn and the
rulebook's sample of {SAMPLE}. The hoarder and our best bot each play three miners. Four learners,
trained under each rule, play each other.

{table(header, rows)}

A hand limit does nothing for lasting cards. With one-turn cards, it still lets the hoarder win
most games at {SAMPLE}.

The learners improved on our best bot in {gains} of these rows, and otherwise just copy it. So we
also tuned it for summing, under both readings and at both outputs. Its largest fortune is
{times(retuned)}.

{page.figure("fortunes", fortunes_chart(checks))}

Summing does not set equipment's price. If it lasts, everyone must buy it. If not, it gains a
hoarder next to nothing.

## The seats

Among miners, seat 1 wins {miners[0]:.1%} and seat 4 {miners[3]:.1%}, because early seats get more
of the scarce sites. With lasting cards, they also buy up the best cards in each turn. With summed
one-turn cards, the last seat leads instead.

**Rotate the first player each turn, and stock {FAIRER["copies"]} of each card.** That evens out
most of the gap among bots that buy cards, but not among miners. With summing, seats 1 to 4 win:

{table(["Players", f"Fixed order, {copies} copies", "Both changes"], seat_rows)}

## What it rests on

- **Stand-ins.** The rulebook lacks the map, a mine's output, the cards' strength and the size of
  the stack, so we invented them. Our equipment adds 10 to 30%, and there are {copies} copies of
  each card at each level.
- **Readings.** The rulebook's formula and sample sheet suggest that effects last, though the cards
  leave the field each turn. [All our readings](../../docs/games/ores.md#rules).
- **Bots.** None makes deals, or buys cards just to keep them from a rival.
"""


def rules_of(rule: str, reading: str) -> dict[str, Any]:
    return {"percentages": PERCENTAGES[rule], "card_effects": reading}


def mends(page: Page, bots: list[str], output: float = SAMPLE) -> dict[tuple[str, str], Case]:
    return page.run("ores-mends", seed=FRESH_SEED, bots=bots, rules={"base_output": output})


def play(page: Page, bots: list[str], rules: dict[str, Any]) -> Case:
    return page.run("ores", seed=FRESH_SEED, bots=bots, rules=rules, games=5000, trace=0)[()]


def tuned(page: Page, rules: dict[str, Any]) -> Case:
    """Tune one `default` against three others, and then give every seat the tuned bot."""
    vary = KNOBS[rules["card_effects"]]
    bot = page.tune("ores", bots="default", rules=rules, vary=vary, games=3000, trials=48)
    return play(page, [bot], rules)


def knobs_in(case: Case) -> Mapping[str, Any]:
    return case.experiment.bots[0].knobs


def winners_money(case: Case) -> pd.Series:
    return case.results.seats.groupby("game")["score"].max()


def fortune(case: Case, plain: Case, below: float = 0.5) -> Estimate:
    """The median ratio of the winner's money to that in the plain game with the same dice."""
    return quantile((winners_money(case) / winners_money(plain)).dropna(), below)


def multiples(cases: Mapping[str, Case], plain: Mapping[str, Case]) -> Estimates:
    return {check: fortune(case, plain[check]) for check, case in cases.items()}


def label(rule: str, reading: str) -> str:
    return f"{READINGS[reading]}, {rule}"


def times(money: Estimate) -> str:
    if money.value < 10_000:
        return amount(money)
    return f"10<sup>{amount(Estimate(*map(float, np.log10(tuple(money)))))}</sup>"


def lead(case: Case) -> float:
    """The least by which the first seat's wins exceed the last's."""
    return case.seats[0].low - case.seats[-1].high


def spread(case: Case) -> float:
    return highest(case.seats).value - lowest(case.seats).value


def fortunes_chart(checks: Mapping[tuple[str, str], Estimates]) -> charts.Chart:
    groups = {label(*key): rows for key, rows in checks.items()}
    title = "Fortunes among our best bots, with our stand-ins and one change at a time"
    axis = "Winner's money, as a multiple of that among miners (squeezed scale)"
    chart = charts.forest(title, frames(groups), axis, line=(1, "miners"), share=False)
    axes, powers = chart.axes[0], (0, 1, 3, 6, 12, 24)
    axes.set_xlim(0.1, 1e40)
    squeeze = lambda x: np.arcsinh(np.log10(np.maximum(x, 1e-9))), lambda y: 10 ** np.sinh(y)
    axes.set_xscale("function", functions=squeeze)
    labels = [f"{10**power:,}" if power < 6 else f"$10^{{{power}}}$" for power in powers]
    axes.set_xticks([10.0**power for power in powers], labels)
    return chart
