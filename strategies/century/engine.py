"""What a merchant card adds to a hand. Its yield is the worth that a play of it usually gains."""

from sim.games.century.cards import Play
from sim.games.century.cubes import COLOURS, count, held, missing
from sim.games.century.rules import SharedRules
from sim.kernel.bits import includes, lowest, without_lowest
from strategies.century.knobs import Knobs


def survey_hand(knobs: Knobs, rules: SharedRules, owned: int) -> None:
    if owned == knobs.surveyed:
        return
    knobs.surveyed, knobs.yields_known = owned, 0
    survey_cubes(knobs, rules, owned)
    cards, total, squares = owned, 0.0, 0.0
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        gain = knobs.wear[card] = yield_of(knobs, rules, card)
        total, squares = total + gain, squares + gain * gain
    knobs.usual_yield = squares / total  # Good cards count for more, since they are played more.
    cards = owned
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        knobs.wear[card] *= knobs.tiredness / total


def survey_cubes(knobs: Knobs, rules: SharedRules, cards: int) -> None:
    """What the hand makes, against what its trades use."""
    made = used = size = 0
    for colour in range(COLOURS):
        knobs.as_fuel[colour] = 0.0
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card, pay = rules.cards[number], int(rules.pay[number])
        made, used, size = made + card.get, used + pay, size + 1
        for colour in range(COLOURS):
            if held(pay, colour):
                knobs.as_fuel[colour] = max(
                    knobs.as_fuel[colour], knobs.fuel * card.gain / count(pay)
                )
    knobs.wanted, knobs.hand_size = missing(made, 2 * used), size
    stock = knobs.stock
    for colour in range(COLOURS):
        supply = stock + knobs.supply * held(made, colour)
        knobs.to_hand[colour] = supply / (1 + knobs.crowding * held(used, colour))
        stock *= knobs.scarcity


def yield_of(knobs: Knobs, rules: SharedRules, number: int) -> float:
    """It is worked out once for each hand."""
    if not includes(knobs.yields_known, number):
        knobs.yields[number] = work_out_yield(knobs, rules, number)
        knobs.yields_known |= 1 << number
    return knobs.yields[number]


def work_out_yield(knobs: Knobs, rules: SharedRules, number: int) -> float:
    """Never quite nothing, so that a hand's yields can be shared out."""
    card, pay = rules.cards[number], int(rules.pay[number])
    if card.kind == Play.UPGRADE:
        return max(knobs.upgrading * card.gain, 0.1)
    get, times = int(card.get), knobs.gathering
    if card.kind == Play.TRADE:
        times = rules.caravan_limit / max(count(pay), count(get))
        for colour in range(COLOURS):
            if held(pay, colour):
                times = min(times, knobs.to_hand[colour] / held(pay, colour))
    fed = count(get - missing(knobs.wanted, get))
    gain = card.gain + knobs.feeding * fed + knobs.growing * (count(get) - count(pay))
    return max(times * gain, 0.1)


def lasting_worth(knobs: Knobs, gain: float) -> float:
    """Of a new card with this yield: its edge on the hand, for each time that it may come round."""
    plays = max(knobs.turns_left - 2, 0.0) / (knobs.hand_size + 2)
    return knobs.engine * plays * max(gain - knobs.par * knobs.usual_yield, 0.0)
