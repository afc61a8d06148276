"""Mines and roads."""

from sim.games.ores.economy import roll_two_dice
from sim.games.ores.rules import MineQuote, Rules
from sim.games.ores.state import Move, Phase, Player, State
from sim.kernel import Moves, Rng, move_of, offer_if
from sim.kernel.bits import includes, lowest, without_lowest


def list_mines(state: State, rules: Rules, moves: Moves, kind: int) -> None:
    """With no multiplier on the table, for the free mine or before the roll, any open site."""
    money, sites = state.players[state.to_move].money, state.open_sites
    while sites:
        place, sites = lowest(sites), without_lowest(sites)
        offer_if(mine_price(state, rules, place) <= money, moves, move_of(kind, place))


def mine_price(state: State, rules: Rules, place: int) -> int:
    return state.price[rules.places[place].holds] * state.go.multiplier


def roll_quote(state: State, rules: Rules, rng: Rng) -> None:
    state.go.multiplier = roll_two_dice(rules, rng).multiplier
    ledger = state.players[state.to_move].ledger
    ledger.first_quote = ledger.first_quote or state.go.multiplier


def renew_quote(state: State, rules: Rules, rng: Rng) -> None:
    state.go.multiplier = 0
    if rules.mine_quote == MineQuote.ROLL_FIRST and may_found_mine(state):
        roll_quote(state, rules, rng)


def may_found_mine(state: State) -> bool:
    return state.go.quotes_left > 0 and state.open_sites != 0


def found_mine(state: State, rules: Rules, place: int, rng: Rng) -> None:
    """Ruling: where the site is chosen before the roll, a quote that cannot be paid lapses."""
    if rules.mine_quote == MineQuote.COMMIT_FIRST:
        roll_quote(state, rules, rng)
    player, price = state.players[state.to_move], mine_price(state, rules, place)
    if price <= player.money:
        pay_for_building(player, price)
        place_mine(state, rules, place)
    state.go.quotes_left -= 1
    renew_quote(state, rules, rng)


def place_mine(state: State, rules: Rules, place: int) -> None:
    player, mine = state.players[state.to_move], state.mines[state.mine_count]
    mine.owner, mine.place, mine.ore = state.to_move, place, rules.places[place].holds
    mine.output = rules.base_tenths
    player.owned |= 1 << state.mine_count
    state.mine_count += 1
    player.mines += 1
    player.sites |= 1 << place
    player.frontier |= rules.places[place].roads
    state.mines_of[mine.ore] += 1
    is_full = state.mines_of[mine.ore] == rules.mines_an_area
    state.open_sites &= ~(rules.area[mine.ore] if is_full else 1 << place)


def list_roads(state: State, rules: Rules, moves: Moves) -> None:
    """Ruling: a segment starts from one of the player's mines, or from a road that they may use."""
    player, is_free = state.players[state.to_move], state.phase == Phase.PLACING
    if state.open_sites == 0 and player.sites & ~player.linked == 0:
        return  # No road could ever serve them.
    unbuilt = player.frontier & ~player.roads
    while unbuilt:
        segment, unbuilt = lowest(unbuilt), without_lowest(unbuilt)
        road = rules.roads[segment]
        can_pay = road.length <= state.go.free_road if is_free else road.price <= player.money
        offer_if(can_pay, moves, move_of(Move.BUILD_ROAD, segment))


def build_road(state: State, rules: Rules, segment: int) -> None:
    road = rules.roads[segment]
    if state.phase == Phase.PLACING:
        state.go.free_road -= road.length
    else:
        pay_for_building(state.players[state.to_move], road.price)
    for seat in range(rules.players):
        if seat == state.to_move or rules.shared_roads:
            player = state.players[seat]
            player.roads |= 1 << segment
            player.frontier |= road.adjoining
            link_to_towns(player, rules)
    fetch_stranded_ore(state)


def link_to_towns(player: Player, rules: Rules) -> None:
    before = 0
    while player.linked != before:
        before, roads = player.linked, player.roads
        while roads:
            ends, roads = rules.roads[lowest(roads)].ends, without_lowest(roads)
            player.linked |= ends if ends & player.linked != 0 else 0


def fetch_stranded_ore(state: State) -> None:
    for index in range(state.mine_count):
        mine = state.mines[index]
        owner = state.players[mine.owner]
        if includes(owner.linked, mine.place):
            owner.ore[mine.ore] += mine.stranded
            mine.stranded = 0


def pay_for_building(player: Player, price: int) -> None:
    player.money -= price
    player.ledger.spent_on_building += price
