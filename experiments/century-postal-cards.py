"""What each merchant card is worth in the first postal auction, found by handing it to a seat."""

from typing import Any

import sim
from sim import Estimate

GAME = "century-postal"
QUESTION = "Which merchant cards are worth a bid of 5, and which not even 1?"
GAMES = 3000  # For each of up to 90 conditions.
DEAR, CHEAP = 5, 1
NO_CARD, USUAL = "no card", "bidding as usual"

WORTH_DEAR = f"Which cards are worth a bid of {DEAR}?"
WORTH_CHEAP = f"Which are not worth even {CHEAP}?"
EFFECTS = (
    "These are effects: seat 1 wins the card in turn 1 at that price, in place of bidding, and "
    "the same games are played without. A card won later has fewer turns in which to pay. "
    "The intervals hold for all the cards at once."
)

Gains = dict[str, Estimate]


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    cards = lab.run("cards", bots=["default"], games=1, trace=1).items["item"].cat.categories
    rows = {card: row for row, card in enumerate(cards, 1)}

    cheap, run = effects(lab, CHEAP, {NO_CARD: -1, USUAL: 0} | rows)
    only_cards = {card: gain for card, gain in cheap.items() if card != USUAL}
    judge(lab, WORTH_CHEAP, only_cards, run, f"At {CHEAP}, against taking {NO_CARD}")
    label = f"Points of win rate gained by paying {CHEAP} for the card, against {NO_CARD}"
    lab.show(WORTH_CHEAP, "The merchant cards, best first", {"": in_points(cheap)}, label=label)
    lab.note(WORTH_CHEAP, EFFECTS)

    hopeful = [card for card, gain in only_cards.items() if gain.high >= cheap[USUAL].value]
    if hopeful:
        dear, run = effects(lab, DEAR, {USUAL: 0} | {card: rows[card] for card in hopeful})
        judge(lab, WORTH_DEAR, dear, run, f"At {DEAR}, against {USUAL}")
        label = f"Points of win rate gained by paying {DEAR} for the card, against {USUAL}"
        lab.show(WORTH_DEAR, f"The better cards at {DEAR}", {"": in_points(dear)}, label=label)
    left_out = f"{len(rows) - len(hopeful)} cards do worse than {USUAL} even at {CHEAP}"
    lab.note(WORTH_DEAR, f"{EFFECTS} {left_out}, and were not tried at {DEAR}.")
    return lab.finish(first=WORTH_DEAR)


def in_points(gains: Gains) -> Gains:
    return {card: 100 * gain for card, gain in gains.items()}


def effects(lab: sim.Study, price: int, gifts: dict[str, int]) -> tuple[Gains, sim.Results]:
    """Give seat 1's gain in win rate from each gift, against the first, with the best first."""
    variants = {name: {"rules": {"gift@1": gift}} for name, gift in gifts.items()}
    rules = {"gift_price": price}
    run = lab.run(f"at {price}", bots=["default"], trace=0, rules=rules, variants=variants)
    rows = run.compare("win").query("seat == 1").sort_values("difference", ascending=False)
    gains = {row.variant: Estimate(row.difference, row.low, row.high) for row in rows.itertuples()}
    return gains, run


def judge(lab: sim.Study, question: str, gains: Gains, run: sim.Results, against: str) -> None:
    groups = {
        "clearly gain": [card for card, gain in gains.items() if gain.low > 0],
        "may gain or lose": [card for card, gain in gains.items() if gain.low <= 0 <= gain.high],
        "clearly lose": [card for card, gain in gains.items() if gain.high < 0],
    }
    for verdict, cards in groups.items():
        if not cards:
            lab.find(question, f"{against}, no cards {verdict}.", run=run)
            continue
        sizes = (f"{card} {100 * gains[card].value:+.1f}" for card in cards)
        reach = 100 * max(gains[card].reach for card in cards)
        answer = (
            f"{against}, these {verdict} (points of win rate, each ± {reach + 0.05:.1f}): "
            f"{', '.join(sizes)}."
        )
        lab.find(question, answer, gains[cards[0]], run, f"the win rate added by {cards[0]}")
