"""The weather, and selling crops."""

from sim.games.diced_veggies.moves import (
    Move,
    count_in,
    handful_of,
    price_of,
    profit_of,
    sale_of,
    sellers_in,
    size_of,
)
from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, WEATHER_FACES, Face, Rules
from sim.games.diced_veggies.state import Player, State, harvest_number
from sim.kernel import Moves, Rng, detail_of, offer, offer_if, roll, total


def roll_weather(state: State, rules: Rules, rng: Rng) -> None:
    """The rulebook's rain is on a 3 or a 6, and any two faces have the same odds."""
    state.rained = roll(rng, WEATHER_FACES) <= rules.rainy_faces
    if state.rained:
        state.rainy_weeks += 1
        for seat in range(rules.players):
            note_loss(state, rules, state.players[seat])


def note_loss(state: State, rules: Rules, player: Player) -> None:
    """A Seller is lost to the rain only if it cannot come to another market."""
    sellers = player.tray[Face.SELLER] if state.is_tray_ending else 0
    harvest = harvest_number(rules, player, 0)
    player.ledger.washed_out += rules.best_sale[rules.lots][harvest][sellers]


def has_goods(rules: Rules, player: Player) -> bool:
    return total(player.harvest) + player.tray[Face.SELLER] * rules.seller_only_lots > 0


def list_sales(state: State, rules: Rules, moves: Moves) -> None:
    player, one_of_each = state.players[state.to_move], 0
    offer(moves, Move.PASS)
    for crop in range(CROPS):
        one_of_each += handful_of(crop, min(player.harvest[crop], 1))
        for count in range(2, min(player.harvest[crop], LOT_SIZE) + 1):
            offer_lots(rules, player, moves, handful_of(crop, count), False)
    crops = one_of_each
    while crops > 0 or rules.seller_only_lots:
        offer_lots(rules, player, moves, crops, True)
        if size_of(crops) <= 1:
            offer_lots(rules, player, moves, crops, False)
        if crops == 0:
            return
        crops = (crops - 1) & one_of_each  # The next selection from them.


def offer_lots(rules: Rules, player: Player, moves: Moves, crops: int, is_mixed: bool) -> None:
    """These crops with each number of Sellers. Ruling: their wages come out of the sale."""
    size, smallest = size_of(crops), 2 if is_mixed else 1
    for sellers in range(min(player.tray[Face.SELLER], LOT_SIZE - size) + 1):
        sale = sale_of(crops, sellers, is_mixed)
        offer_if((size + sellers >= smallest) & (profit_of(rules, sale) >= 0), moves, sale)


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
