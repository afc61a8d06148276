"""The weather, and selling crops."""

from sim.games.diced_veggies.moves import (
    Move,
    count_in,
    handful_of,
    kinds_in,
    next_handful,
    price_of,
    profit_of,
    sale_of,
    sellers_in,
    size_of,
)
from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, WEATHER_FACES, Face, Rules
from sim.games.diced_veggies.state import Player, State, harvest_number, sellers_for_sale
from sim.kernel import Moves, Rng, detail_of, offer, roll, total


def roll_weather(state: State, rules: Rules, rng: Rng) -> None:
    """The rulebook's rain is on a 3 or a 6, and any two faces have the same odds."""
    state.rained = roll(rng, WEATHER_FACES) <= rules.rainy_faces
    state.rainy_weeks += state.rained


def note_loss(state: State, rules: Rules, player: Player) -> None:
    """What a rained-out market would have paid. A Seller that can wait for another is not lost."""
    sellers = player.tray[Face.SELLER] if state.is_tray_ending else 0
    harvest = harvest_number(rules, player, 0)
    player.ledger.washed_out += rules.best_sale[rules.lots][harvest][sellers]


def has_goods(rules: Rules, player: Player) -> bool:
    return total(player.harvest) + sellers_for_sale(rules, player) * rules.seller_only_lots > 0


def list_sales(state: State, rules: Rules, moves: Moves) -> None:
    """Every handful of the harvest, with each number of Sellers."""
    player, most, crops = state.players[state.to_move], 0, 0
    for crop in range(CROPS):
        most += handful_of(crop, player.harvest[crop])
    offer(moves, Move.PASS)
    while True:
        for sellers in range(sellers_for_sale(rules, player) + 1):
            offer_lots(rules, moves, crops, sellers)
        if crops == most:
            return
        crops = next_handful(crops, most)


def offer_lots(rules: Rules, moves: Moves, crops: int, sellers: int) -> None:
    """As all the same, and as all different. Ruling: the Sellers' wages come out of the sale."""
    size, kinds = size_of(crops) + sellers, kinds_in(crops)
    if not 0 < size <= LOT_SIZE or (crops == 0 and not rules.seller_only_lots):
        return
    wages = sellers * rules.seller_wage
    if kinds <= 1 and rules.same_price[size] >= wages:
        offer(moves, sale_of(crops, sellers, False))
    if size > 1 and kinds + sellers == size and rules.different_price[size] >= wages:
        offer(moves, sale_of(crops, sellers, True))


def sell(state: State, rules: Rules, sale: int) -> None:
    player, sellers = state.players[state.to_move], sellers_in(sale)
    for crop in range(CROPS):
        player.harvest[crop] -= count_in(detail_of(sale), crop)
    player.tray[Face.SELLER] -= sellers
    player.coins += profit_of(rules, sale)
    player.ledger.hired[Face.SELLER] += sellers
    player.ledger.sales += price_of(rules, sale)
    player.ledger.sales_with_sellers += price_of(rules, sale) * (sellers > 0)
    state.turn.lots_sold += 1


def discard_harvest(player: Player) -> None:
    for crop in range(CROPS):
        player.harvest[crop] = 0
