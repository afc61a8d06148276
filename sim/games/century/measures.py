"""What is noted of a game: its own columns and figures, and the merchant cards that were taken."""

from sim.games.century.cubes import count
from sim.games.century.rules import Rules, SharedRules
from sim.games.century.state import Move, State
from sim.games.century.table import Table, coin_points
from sim.games.century.words import card_name
from sim.kernel import Breakdown, Trace, column, detail_of, kind_of
from sim.kernel.bits import size

ITEMS_NOTE = (
    "A merchant card is offered whenever a player acquires one and has the cubes to reach it. For "
    "what a card is worth, run the study century-cards."
)
ASSOCIATION = "An association: players who are doing well may simply choose differently."
FIGURES = (
    Breakdown("Wins, by merchant cards acquired", "merchants", "win", ASSOCIATION),
    Breakdown("Wins, by point cards claimed", "claims", "win", ASSOCIATION),
    Breakdown("Wins, by gold coins taken", "gold", "win", ASSOCIATION),
)


class SeatColumns:
    claims: int = column("Point cards claimed")
    card_points: int = column("Points from cards")
    gold: int = column("Gold coins")
    coin_points: int = column("Points from coins")
    merchants: int = column("Merchant cards gained")
    rests: int = column("Rests")
    discarded: int = column("Cubes discarded")


def measure_seat(table: Table, rules: SharedRules, seat: int, row: SeatColumns) -> None:
    player = table.players[seat]
    row.claims, row.card_points = player.claims, player.card_points
    row.gold, row.coin_points = player.gold, coin_points(player, rules)
    row.merchants = size((player.hand | player.played) & ~rules.first_hand)
    row.rests, row.discarded = player.rests, player.discarded


def items(rules: SharedRules) -> list[str]:
    cards = range(rules.merchant_cards_count)
    return [f"{rules.merchant_cards[card].name} {card_name(rules, card)}" for card in cards]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    if kind_of(move) == Move.ACQUIRE:
        picks, row = trace.picks[state.to_move], state.merchants
        for place in range(min(row.length, count(state.players[state.to_move].cubes) + 1)):
            picks[row.cards[place]].offered += 1
        picks[row.cards[detail_of(move)]].taken += 1
