"""What follows from the card tables. This is ordinary Python, run once for a set of rules."""

from itertools import product

from sim.games.century.cards import Play
from sim.games.century.cubes import COLOURS, count, packed, worth
from sim.games.century.rules import (
    MERCHANT_ROW,
    MOST_OF_A_COLOUR,
    MOST_WAYS,
    POINT_ROW,
    Merchant,
    SharedRules,
)
from sim.kernel import MAX_MOVES, InputError
from sim.kernel.bits import set_of

FEW = 3  # Players.


def derive(rules: SharedRules) -> None:
    rules.goal = rules.cards_to_end_with_few if rules.players <= FEW else rules.cards_to_end
    for seat, row in enumerate(rules.starting_cubes):
        rules.first_cubes[seat] = packed(row.cubes)
    for card in range(rules.point_cards_count):
        rules.cost[card] = packed(rules.point_cards[card].cost)
    rules.first_hand = (1 << int(rules.starting_cards_count)) - 1 << int(rules.merchant_cards_count)
    refuse_unplayable(rules)
    number_ways(rules)
    cards = all_cards(rules)
    for colour, cubes in product(range(COLOURS), range(MOST_OF_A_COLOUR + 1)):
        payable = (number for number, card in enumerate(cards) if card.pay[colour] <= cubes)
        rules.payable[colour][cubes] = set_of(payable)


def all_cards(rules: SharedRules) -> list[Merchant]:
    return [
        *rules.merchant_cards[: rules.merchant_cards_count],
        *rules.starting_cards[: rules.starting_cards_count],
    ]


def refuse_unplayable(rules: SharedRules) -> None:
    for card in all_cards(rules):
        if any(card.get) == bool(card.upgrades) or (card.upgrades and any(card.pay)):
            raise InputError(f'the card "{card.name}" must either get cubes, or only upgrade')
        if any(paid and got for paid, got in zip(card.pay, card.get, strict=True)):
            raise InputError(f'the card "{card.name}" must not get a colour that it pays')
    needed = rules.players * (rules.goal - 1) + 1
    if rules.point_cards_count < needed:
        raise InputError(
            f"point_cards has {rules.point_cards_count} cards, and needs {needed} for one of "
            f"{rules.players} players to be sure of reaching {rules.goal}"
        )
    for seat in range(rules.players):
        if rules.gift[seat] > rules.merchant_cards_count:
            raise InputError(
                f"gift@{seat + 1} is {rules.gift[seat]}, but merchant_cards has only "
                f"{rules.merchant_cards_count} rows"
            )
        if count(rules.first_cubes[seat]) > rules.caravan_limit:
            raise InputError(f"starting_cubes gives seat {seat + 1} more than the caravan_limit")


def number_ways(rules: SharedRules) -> None:
    ways: list[tuple[int, int, int, int]] = []
    plays = 0
    for number, merchant in enumerate(all_cards(rules)):
        card, pay, get = rules.cards[number], packed(merchant.pay), packed(merchant.get)
        card.kind = Play.UPGRADE if merchant.upgrades else Play.TRADE if pay else Play.SPICE
        outcomes = upgrades(merchant.upgrades) if merchant.upgrades else [(pay, get)]
        gains = [worth(got) - worth(paid) for paid, got in outcomes]
        rules.pay[number], card.get, card.gain = pay, get, gains[0]
        card.first_way, card.last_way = len(ways), len(ways) + len(outcomes) - 1
        card.first_partial_way = len(ways) + gains.count(card.gain)
        ways += [(number, card.kind, *outcome) for outcome in outcomes]
        plays += rules.caravan_limit // count(pay) if pay else len(outcomes)
    if len(ways) > MOST_WAYS or plays > MAX_MOVES - MERCHANT_ROW - POINT_ROW - 1:
        raise InputError(
            "the cards can be played in too many ways: use fewer upgrade cards, or a lower "
            "caravan_limit"
        )
    for way, values in zip(rules.ways, ways, strict=False):
        way.card, way.kind, way.pay, way.get = values


def upgrades(most: int) -> list[tuple[int, int]]:
    """Every outcome of so many steps or fewer, as cubes paid and got, with the most steps first."""
    outcomes = []
    for steps in sorted(product(range(most + 1), repeat=3), key=sum, reverse=True):
        if sum(steps) <= most:
            change = [came - left for came, left in zip((0, *steps), (*steps, 0), strict=True)]
            outcomes.append((packed(max(-n, 0) for n in change), packed(max(n, 0) for n in change)))
    return outcomes
