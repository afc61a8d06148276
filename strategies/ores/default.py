"""The `default` bot, and how it spends each phase."""

from sim.games.ores import GAME
from sim.games.ores.rules import Ability, Level, Rules
from sim.games.ores.state import Phase, State, blocks_of, room_for_cards
from sim.kernel import Moves, Rng, bot, uniform
from strategies.ores.building import build
from strategies.ores.feuding import (
    arsenal_to_keep,
    find_targets,
    grudge_of,
    mine_to_stall,
    stalls_to_keep,
    usual_cover,
    war_chest,
)
from strategies.ores.investing import best_purchase, mine_to_harm
from strategies.ores.knobs import Knobs
from strategies.ores.sense import (
    ANY_PRICE,
    NO_MINE,
    NO_MOVE,
    best_mine,
    buy_up_to,
    cards_last,
    count_of,
    harvests_left,
    level_in_stock,
    or_stop,
    play_lowest,
    rank_players,
    sell_above,
)
from strategies.ores.stacking import (
    TALL,
    blocks_to_hand,
    cover_for_stack,
    equipment_to_buy,
    is_time_to_cash_in,
    level_that_pays,
)


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Founds mines first. Where cards last, it buys those that gain it most, or do its best placed
    rivals most harm, and plays them at once. Where they do not, it saves up equipment to play on
    one mine, behind defences, and keeps stalls for rivals who do the same. It holds ore whose
    price is near the floor.
    """
    if state.phase == Phase.SELLING:
        # A price is as likely to rise as to fall, except near the floor.
        can_wait = state.players[state.to_move].money >= knobs.purse
        low_price = knobs.bargain if can_wait else ANY_PRICE
        return or_stop(moves, sell_above(state, rules, moves, low_price))
    if harvests_left(state, rules) == 0:
        return or_stop(moves, NO_MOVE)
    if state.phase != Phase.PLACING:
        make_plans(state, rules, knobs, rng)
    if state.phase == Phase.USING_CARDS:
        return or_stop(moves, use_card(state, rules, moves, knobs, rng))
    knobs.kept_back = war_chest(state, rules, knobs)
    move = build(state, rules, moves, knobs, rng)
    if move == NO_MOVE and state.phase == Phase.BUYING and room_for_cards(state, rules) > 0:
        if cards_last(rules):
            move = best_purchase(state, rules, moves, knobs)
        else:
            move = buy_for_a_stack(state, rules, moves, knobs)
    return or_stop(moves, move)


def make_plans(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> None:
    """Once a turn. Hands are hidden, so it pays to differ from game to game."""
    if knobs.planned_in == 0:
        knobs.own_arsenal = knobs.arsenal * (1 + knobs.whim * (2 * uniform(rng) - 1))
        knobs.own_guard = knobs.guard * (1 + knobs.whim * (2 * uniform(rng) - 1))
    if knobs.planned_in != state.round:
        knobs.planned_in = state.round
        rank_players(state, rules, knobs)
        if not cards_last(rules):
            knobs.stack_level = level_that_pays(state, rules, knobs)
        knobs.grudge = grudge_of(state, rules, knobs)
        find_targets(state, rules, knobs)
        knobs.arsenal_wanted = arsenal_to_keep(state, rules, knobs)
        knobs.stalls_wanted = stalls_to_keep(state, rules, knobs) + knobs.arsenal_wanted
        knobs.blocks_wanted = usual_cover(state, rules, knobs)
        knobs.blocks_wanted += cover_for_stack(state, rules, knobs)


def buy_for_a_stack(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """Stalls, then defences, then equipment."""
    player = state.players[state.to_move]
    is_rich = player.money >= rules.cards_a_turn * rules.levels[Level.HIGH].price
    dearest = int(Level.HIGH if is_rich else Level.LOW)
    for ability in (Ability.STALL, Ability.DEFENCE, Ability.EQUIPMENT):
        if ability == Ability.DEFENCE:
            level = level_in_stock(state, ability, dearest, dearest)
            wanted = shortfall(rules, knobs.blocks_wanted, blocks_to_hand(state, rules))
        elif ability == Ability.STALL:
            level = level_in_stock(state, ability, Level.LOW, dearest)
            wanted = shortfall(rules, knobs.stalls_wanted, count_of(player, ability))
        else:
            level, wanted = equipment_to_buy(state, rules, knobs)
        move = buy_up_to(state, rules, moves, ability, level, wanted)
        if move != NO_MOVE:
            return move
    return NO_MOVE


def shortfall(rules: Rules, wanted: float, held: int) -> float:
    """A large stock is topped up a whole turn's cards at a time."""
    is_large = wanted > TALL and wanted >= held + 1
    return float(rules.cards_a_turn) if is_large else wanted - held


def use_card(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Defences must come before the stack that they cover. Stalls can wait for the last word."""
    player = state.players[state.to_move]
    if knobs.timed_in != state.round:
        knobs.timed_in = state.round
        knobs.cashes_in = is_time_to_cash_in(state, rules, knobs)
    for ability in (Ability.DEFENCE, Ability.EQUIPMENT, Ability.STRIP, Ability.CUT, Ability.STALL):
        mine, wanted = 0, float(count_of(player, ability))
        if wanted == 0:
            continue
        if ability == Ability.EQUIPMENT:
            mine = best_mine(state, rules) if knobs.cashes_in else NO_MINE
        elif ability == Ability.STALL:
            mine, wanted = mine_to_stall(state, rules, knobs, rng), 1.0
        elif ability != Ability.DEFENCE:
            mine, wanted = mine_to_harm(state, rules, knobs, ability, rng), 1.0
        elif not (cards_last(rules) or knobs.cashes_in):
            wanted = max(usual_cover(state, rules, knobs), knobs.wall) - blocks_of(player, rules)
        move = play_lowest(state, moves, ability, mine, wanted)
        if move != NO_MOVE:
            return move
    return NO_MOVE
