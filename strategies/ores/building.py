"""Where the bots put their mines and roads. All four do it alike."""

from sim.games.ores.rules import Rules
from sim.games.ores.state import Move, Phase, State, worth_of
from sim.kernel import Moves, Rng, detail_of, kind_of, knob, uniform
from sim.kernel.bits import includes, lowest, without_lowest
from strategies.ores.sense import NO_MOVE, Standings, harvests_left

DEAR_QUOTE = 1.5  # The highest multiplier, against the mean one.


class Builder(Standings):
    payback: float = knob(1.0, "How many times a new mine must be able to repay its price", 0, 100)
    kept_back: float  # Memory: money that a new mine must leave it.


def build(state: State, rules: Rules, moves: Moves, knobs: Builder, rng: Rng) -> int:
    """First the roads that its mines lack, then the new mine that should gain it most."""
    player = state.players[state.to_move]
    may_found = state.open_sites != 0 and (state.go.quotes_left > 0 or player.mines == 0)
    is_placing, stranded = state.phase == Phase.PLACING, player.sites & ~player.linked
    if not (may_found or is_placing or stranded != 0):
        return NO_MOVE
    lacking = 0
    while stranded and harvests_left(state, rules) > 0:
        lacking |= rules.places[lowest(stranded)].route
        stranded = without_lowest(stranded)

    best, most = NO_MOVE, 0.0
    for index in range(moves.count):
        move, gain = moves.move[index], 0.0
        if kind_of(move) == Move.BUILD_ROAD:
            if includes(lacking, detail_of(move)):
                return move
            gain = 1.0 * (is_placing and rules.roads[detail_of(move)].ends & state.open_sites != 0)
        elif kind_of(move) == Move.PLACE_MINE:
            gain = 1 / (1 + rules.places[detail_of(move)].route_price + uniform(rng))
        elif kind_of(move) == Move.FOUND_MINE:
            gain = gain_from_mine(state, rules, knobs, detail_of(move))
        if gain > most:
            best, most = move, gain
    return best


def gain_from_mine(state: State, rules: Rules, knobs: Builder, place: int) -> float:
    player, site = state.players[state.to_move], rules.places[place]
    income = harvests_left(state, rules) * worth_of(state, site.holds, rules.base_tenths)
    road = 0 if includes(player.linked, place) else site.route_price
    if state.go.multiplier > 0:
        cost = state.price[site.holds] * state.go.multiplier
        return (income - knobs.payback * (cost + road)) * (cost + knobs.kept_back <= player.money)
    price = state.price[site.holds] * rules.mean_multiplier  # It must choose before the roll.
    chance_of_paying = min(player.money / (1 + DEAR_QUOTE * price), 1.0)
    return chance_of_paying * (income - knobs.payback * (price + road))
