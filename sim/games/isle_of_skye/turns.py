"""Set-up, the score, and a round's choices, each once round the table: to price, buy and build."""

from sim.games.isle_of_skye.rounds import begin_round, draw_goals, end_round, fill_bag
from sim.games.isle_of_skye.rules import (
    DRAWN,
    SIDES,
    Rules,
)
from sim.games.isle_of_skye.state import (
    Fate,
    Move,
    Phase,
    Player,
    State,
    count_offers,
    gold_on_tiles,
    next_to_price,
    offer_in,
    parts_of,
    placing_of,
    purchase_of,
    seller_in,
)
from sim.games.isle_of_skye.territory import build, found, openings_for
from sim.kernel import Luck, Moves, Scores, detail_of, kind_of, left_of, move_of, offer, offer_if
from sim.kernel.bits import lowest, without_lowest

MOST_PRICE = 1000  # So that the prices fit a list of moves.


def setup(state: State, rules: Rules, luck: Luck) -> None:
    draw_goals(state, rules, luck.table)
    fill_bag(state, rules, luck.table)
    for seat in range(rules.players):
        state.players[seat].gold = rules.starting_gold[seat]
        found(state.players[seat].territory, rules)
    begin_round(state, rules, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    player = state.players[state.to_move]
    if state.phase == Phase.BUILDING:
        list_placings(state, rules, player, moves)
    elif state.phase == Phase.BUYING:
        list_purchases(state, rules, player, moves)
    elif count_offers(player, Fate.DISCARDED) == 0:
        for place in range(DRAWN):
            offer(moves, move_of(Move.DISCARD, place))
    else:
        for price in range(rules.least_price, highest_price(player, rules) + 1):
            offer(moves, move_of(Move.PRICE, price))


def highest_price(player: Player, rules: Rules) -> int:
    """The first price must leave enough for the second."""
    kept_back = rules.least_price * (count_offers(player, Fate.UNDECIDED) - 1)
    return min(player.gold - gold_on_tiles(player) - kept_back, MOST_PRICE)


def list_purchases(state: State, rules: Rules, player: Player, moves: Moves) -> None:
    offer(moves, Move.PASS)
    seller = left_of(rules, state.to_move)
    while seller != state.to_move:
        for place in range(DRAWN):
            tile = state.players[seller].offers[place]
            can_buy = tile.fate == Fate.FOR_SALE and tile.price <= player.gold
            offer_if(can_buy, moves, purchase_of(state, rules, seller, place))
        seller = left_of(rules, seller)


def list_placings(state: State, rules: Rules, player: Player, moves: Moves) -> None:
    for held in range(player.hand_size):
        for turn in range(SIDES):
            face = rules.faces[state.first_face[player.hand[held]] + turn]
            fitting = openings_for(player.territory, face)
            while fitting:
                offer(moves, placing_of(held, lowest(fitting), turn))
                fitting = without_lowest(fitting)
    offer_if(moves.count == 0, moves, Move.RETURN_TILES)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    player, kind = state.players[state.to_move], kind_of(move)
    if kind == Move.DISCARD:
        player.offers[detail_of(move)].fate = Fate.DISCARDED
    elif kind == Move.PRICE:
        set_price(state, rules, player, detail_of(move))
    elif state.phase == Phase.BUYING:
        if kind != Move.PASS:
            buy(state, player, move)
        if pass_turn(state, rules):
            keep_unsold(state, rules)
    elif kind == Move.PLACE:
        place_tile(state, rules, player, move)
    else:
        return_tiles(state, player)
    while state.phase == Phase.BUILDING and state.players[state.to_move].hand_size == 0:
        if pass_turn(state, rules):
            end_round(state, rules, luck)
            return


def pass_turn(state: State, rules: Rules) -> bool:
    """Whether everyone has now had theirs."""
    state.to_move = left_of(rules, state.to_move)
    return state.to_move == state.start_player


def set_price(state: State, rules: Rules, player: Player, price: int) -> None:
    tile = player.offers[next_to_price(player)]
    tile.fate, tile.price = Fate.FOR_SALE, price
    if count_offers(player, Fate.UNDECIDED) == 0 and pass_turn(state, rules):
        show_prices(state, rules)


def show_prices(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        player = state.players[seat]
        player.gold -= gold_on_tiles(player)
        for place in range(DRAWN):
            if player.offers[place].fate == Fate.DISCARDED:
                player.offers[place].fate = Fate.GONE
                state.in_bag[player.offers[place].tile] = True
    state.phase = Phase.BUYING


def buy(state: State, player: Player, purchase: int) -> None:
    """The seller takes the price, and the gold that lay on the tile."""
    bought = offer_in(state, purchase)
    player.gold -= bought.price
    state.players[seller_in(purchase)].gold += 2 * bought.price
    bought.fate = Fate.GONE
    take(player, bought.tile)
    player.ledger.tiles_bought += 1
    player.ledger.paid_to_rivals += bought.price


def keep_unsold(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        player = state.players[seat]
        player.ledger.paid_to_bank += gold_on_tiles(player)
        for place in range(DRAWN):
            if player.offers[place].fate == Fate.FOR_SALE:
                player.offers[place].fate = Fate.GONE
                take(player, player.offers[place].tile)
    state.phase = Phase.BUILDING


def take(player: Player, tile: int) -> None:
    player.hand[player.hand_size] = tile
    player.hand_size += 1


def place_tile(state: State, rules: Rules, player: Player, placing: int) -> None:
    held, where, turn = parts_of(placing)
    tile = player.hand[held]
    player.hand_size -= 1
    player.hand[held] = player.hand[player.hand_size]
    build(player.territory, rules, tile, state.first_face[tile] + turn, where)


def return_tiles(state: State, player: Player) -> None:
    for held in range(player.hand_size):
        state.in_bag[player.hand[held]] = True
    player.ledger.tiles_returned += player.hand_size
    player.hand_size = 0


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        gold = state.players[seat].gold
        scores.points[seat] = state.players[seat].points
        scores.tie_break[seat][0] = gold if rules.ties_by_all_gold else gold % rules.gold_per_point
