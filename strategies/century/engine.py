"""What a merchant card adds to a hand. Its yield is the worth that a play of it usually gains."""

from sim.games.century.cards import Play
from sim.games.century.cubes import COLOURS, count, held, missing
from sim.games.century.rules import SharedRules
from sim.kernel.bits import lowest, without_lowest
from strategies.century.mind import Mind


def survey_hand(mind: Mind, rules: SharedRules, owned: int) -> None:
    if owned == mind.surveyed:
        return
    mind.surveyed = owned
    survey_cubes(mind, rules, owned)
    cards, total, squares = owned, 0.0, 0.0
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        gain = mind.wear[card] = yield_of(mind, rules, card)
        total, squares = total + gain, squares + gain * gain
    mind.usual_yield = squares / total  # Good cards count for more, since they are played more.
    cards = owned
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        mind.wear[card] *= mind.tiredness / total


def survey_cubes(mind: Mind, rules: SharedRules, cards: int) -> None:
    """What the hand makes, against what its trades use."""
    made = used = size = 0
    for colour in range(COLOURS):
        mind.as_fuel[colour] = 0.0
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card, pay = rules.cards[number], int(rules.pay[number])
        made, used, size = made + card.get, used + pay, size + 1
        for colour in range(COLOURS):
            if held(pay, colour):
                mind.as_fuel[colour] = max(mind.as_fuel[colour], mind.fuel * card.gain / count(pay))
    mind.wanted, mind.hand_size = missing(made, 2 * used), size
    stock = mind.stock
    for colour in range(COLOURS):
        supply = stock + mind.supply * held(made, colour)
        mind.to_hand[colour] = supply / (1 + mind.crowding * held(used, colour))
        stock *= mind.scarcity


def yield_of(mind: Mind, rules: SharedRules, number: int) -> float:
    """Never quite nothing, so that a hand's yields can be shared out."""
    card, pay = rules.cards[number], int(rules.pay[number])
    if card.kind == Play.UPGRADE:
        return max(mind.upgrading * card.gain, 0.1)
    get, times = int(card.get), 1.0
    if card.kind == Play.TRADE:
        times = rules.caravan_limit / max(count(pay), count(get))
        for colour in range(COLOURS):
            if held(pay, colour):
                times = min(times, mind.to_hand[colour] / held(pay, colour))
    fed = count(get - missing(mind.wanted, get))
    gain = card.gain + mind.feeding * fed + mind.growing * (count(get) - count(pay))
    return max(times * gain, 0.1)


def lasting_worth(mind: Mind, gain: float) -> float:
    """Of a new card with this yield: its edge on the hand, for each time that it may come round."""
    plays = max(mind.turns_left - 2, 0.0) / (mind.hand_size + 2)
    return mind.engine * plays * max(gain - mind.par * mind.usual_yield, 0.0)
