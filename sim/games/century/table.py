"""What both games have on the table: players, two rows of cards and the coins, and the score."""

from enum import IntEnum
from typing import Annotated

from sim.games.century.cards import NONE, after_play, draw, way_of
from sim.games.century.cubes import COLOURS, YELLOW, count, held
from sim.games.century.rules import MERCHANT_ROW, SEATS, SharedRules
from sim.kernel import BaseState, Luck, Moves, Rng, move_of, offer_if


class Coin(IntEnum):
    NO_COIN = 0
    SILVER = 1
    GOLD = 2


class Player:
    cubes: int
    hand: int
    played: int
    claimed: int  # The set of point cards.
    claims: int
    card_points: int
    gold: int
    silver: int
    spent: int  # Points, which only the postal game charges.

    rests: int  # No rule reads these two.
    discarded: int


class Row:
    """Face-up cards from the left, and the deck behind them."""

    cards: Annotated[list[int], MERCHANT_ROW]
    length: int
    deck: int


class Table(BaseState):
    players: Annotated[list[Player], SEATS]
    merchants: Row
    points: Row
    gold: int
    silver: int
    silver_place: int


def lay_out(table: Table, rules: SharedRules) -> None:
    """All but the face-up cards. A card that is given to a seat leaves the deck."""
    table.merchants.deck = (1 << rules.merchant_cards_count) - 1
    table.points.deck = (1 << rules.point_cards_count) - 1
    table.gold = table.silver = rules.coins_a_player * rules.players
    table.silver_place = 1
    for seat in range(rules.players):
        table.players[seat].cubes = rules.first_cubes[seat]
        table.players[seat].hand = rules.first_hand
        table.merchants.deck &= ~gift_to(rules, seat)


def gift_to(rules: SharedRules, seat: int) -> int:
    """As a set of cards."""
    return 1 << rules.gift[seat] - 1 if rules.gift[seat] > 0 else 0


def refill_rows(table: Table, rules: SharedRules, luck: Luck) -> None:
    """Each deck has a stream to itself, so that two conditions see its cards in the same order."""
    refill(table.merchants, rules.merchant_row, rules.merchant_cards_count, luck.table)
    refill(table.points, rules.point_row, rules.point_cards_count, luck.seat[0])
    if table.gold == 0:
        table.silver_place = 0


def refill(row: Row, length: int, full_size: int, rng: Rng) -> None:
    """Close up the gaps and add cards on the right. Ruling: with no deck, the row shrinks."""
    kept = 0
    for place in range(row.length):
        row.cards[kept] = row.cards[place]
        kept += row.cards[place] != NONE
    while kept < length and row.deck:
        row.cards[kept] = draw(rng, row.deck, full_size)
        row.deck -= 1 << row.cards[kept]
        kept += 1
    row.length = kept


def take(row: Row, place: int) -> int:
    """Leaves a gap until the next refill."""
    card = row.cards[place]
    row.cards[place] = NONE
    return card


def play_card(player: Player, rules: SharedRules, play: int) -> None:
    card = 1 << way_of(rules, play).card
    player.hand -= card
    player.played += card
    player.cubes = after_play(rules, player.cubes, play)


def rest(player: Player, cards: int) -> None:
    player.hand += cards
    player.played -= cards
    player.rests += 1


def claim(table: Table, rules: SharedRules, player: Player, place: int, coin: int) -> None:
    card = take(table.points, place)
    player.cubes -= rules.cost[card]
    player.claimed += 1 << card
    player.claims += 1
    player.card_points += rules.point_cards[card].points
    if coin == Coin.GOLD:
        table.gold -= 1
        player.gold += 1
    elif coin == Coin.SILVER:
        table.silver -= 1
        player.silver += 1


def discard(player: Player, cubes: int) -> None:
    player.cubes -= cubes
    player.discarded += count(cubes)


def coin_at(table: Table, place: int) -> int:
    if place == 0 and table.gold > 0:
        return Coin.GOLD
    return Coin.SILVER if place == table.silver_place and table.silver > 0 else Coin.NO_COIN


def list_colours(cubes: int, kind: int, moves: Moves) -> None:
    """A move of this kind for each colour in a heap."""
    for colour in range(COLOURS):
        offer_if(held(cubes, colour) > 0, moves, move_of(kind, colour))


def coin_points(player: Player, rules: SharedRules) -> int:
    return player.gold * rules.gold_points + player.silver * rules.silver_points


def cube_points(cubes: int, rules: SharedRules) -> int:
    return (count(cubes) - held(cubes, YELLOW)) * rules.cube_points


def banked_points(player: Player, rules: SharedRules) -> int:
    return player.card_points + coin_points(player, rules) - player.spent


def most_claims(table: Table, rules: SharedRules) -> int:
    most = 0
    for seat in range(rules.players):
        most = max(most, table.players[seat].claims)
    return most
