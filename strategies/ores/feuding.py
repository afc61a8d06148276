"""Whom `default` stalls, and how many stalls and defences it keeps."""

from sim.games.ores.rules import Ability, Level, Rules
from sim.games.ores.state import (
    TENTHS,
    Mine,
    Phase,
    State,
    blocks_of,
    rivals_mines,
    room_for_cards,
    stack_on,
)
from sim.kernel import Rng, below
from sim.kernel.bits import includes, lowest, without_lowest
from strategies.ores.knobs import Knobs
from strategies.ores.sense import NO_MINE, count_of, harvests_left
from strategies.ores.stacking import NO_LEVEL, TALL

LONG_RUN = 15  # With fewer harvests left, a race for sites is worth no feud.


def grudge_of(state: State, rules: Rules, knobs: Knobs) -> float:
    """What a rival's loss is worth to it, for each unit of that rival's standing."""
    rivals, standings = rules.players - 1, 0.0
    for seat in range(rules.players):
        standings += knobs.standing[seat] * (seat != state.to_move)
    if state.open_sites != 0 and harvests_left(state, rules) > LONG_RUN:
        dilution = knobs.dilution_early
    else:
        dilution = knobs.dilution if knobs.stack_level == NO_LEVEL else knobs.dilution_stacking
    return knobs.spite / (1 + dilution * (rivals - 1)) * rivals / standings


def weigh_rivals(state: State, rules: Rules, knobs: Knobs) -> None:
    """Each of a rival's mines bears its share of the cards that their defences would swallow."""
    price = rules.levels[Level.LOW].price
    for seat in range(rules.players):
        rival, spite = state.players[seat], knobs.grudge * knobs.standing[seat]
        toll = price * blocks_of(rival, rules) / rival.mines
        knobs.harm_weight[seat] = spite / TENTHS * (seat != state.to_move)
        knobs.stall_cost[seat] = price + max(1 - spite, 0.0) * toll


def gain_from_stall(state: State, knobs: Knobs, mine: Mine) -> float:
    """Below 0 for its own mines, and for those that are stalled already."""
    harm = mine.output * state.price[mine.ore] * (mine.stalled == 0)
    return knobs.harm_weight[mine.owner] * harm - knobs.stall_cost[mine.owner]


def stalls_to_keep(state: State, rules: Rules, knobs: Knobs) -> float:
    """For this turn's targets and their defences, and for each big hand that may be a stack."""
    weigh_rivals(state, rules, knobs)
    stalls, victims = 0.0, 0
    for index in range(state.mine_count):
        mine = state.mines[index]
        is_target = gain_from_stall(state, knobs, mine) > 0
        stalls += is_target
        victims |= is_target << mine.owner
    arsenal, share = 0.0, knobs.own_arsenal / (rules.players - 1)
    for seat in range(rules.players):
        rival = state.players[seat]
        blocks = blocks_of(rival, rules)
        unseen = rival.hand_size * (rival.hand_size < TALL) / (rules.players - 1) ** 2
        stalls += (blocks + knobs.suspicion * unseen) * (victims >> seat & 1)
        if seat != state.to_move and rival.hand_size >= TALL and share > 0:
            stalls += 1
            arsenal = max(arsenal, share * rival.hand_size + blocks)
    if victims != 0 and state.open_sites != 0 and state.phase == Phase.BUYING:
        yet_to_buy = rules.players - 1 - state.finished  # Each may found another mine.
        stalls += knobs.foresight * yet_to_buy / (rules.players - 1)
    return stalls + arsenal


def war_chest(state: State, rules: Rules, knobs: Knobs) -> float:
    """At a small table, a player who cannot pay for stalls may never produce again."""
    lacking = knobs.stalls_wanted - count_of(state.players[state.to_move], Ability.STALL)
    price = min(max(lacking, 0.0), room_for_cards(state, rules)) * rules.levels[Level.LOW].price
    return price if rules.players - 1 <= knobs.chest else 0.0


def usual_cover(state: State, knobs: Knobs) -> float:
    """The blocks that it wants on the field in any turn."""
    return knobs.caution * state.players[state.to_move].ledger.attacks_suffered / state.round


def mines_of_stackers(state: State, rules: Rules) -> int:
    """Of the rivals who have just played equipment, and may go on."""
    mines = 0
    for seat in range(rules.players if state.card_was_played else 0):
        rival = state.players[seat]
        may_go_on = (seat != state.to_move) & (rival.hand_size > 0) & (not rival.has_passed)
        mines |= rival.owned * (may_go_on & (rival.ledger.last_used == Ability.EQUIPMENT))
    return mines


def mine_to_stall(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> int:
    """None while a rival is still stacking and it is sure to be asked again."""
    weigh_rivals(state, rules, knobs)
    mines = watched = mines_of_stackers(state, rules)
    others = rivals_mines(state)
    while others:
        index, others = lowest(others), without_lowest(others)
        mines |= int(gain_from_stall(state, knobs, state.mines[index]) >= 0) << index
    best, most, ties = NO_MINE, 0.0, 0
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        mine = state.mines[index]
        if includes(watched, index) and stack_on(mine) > 0 and mine.stalled == 0:
            return NO_MINE
        gain = gain_from_stall(state, knobs, mine)
        if 0 < state.players[mine.owner].hand_size < TALL:
            gain *= knobs.armed  # They may stall the others, but never themselves.
        if gain >= most:
            ties = 1 if gain > most else ties + 1
            if ties == 1 or below(rng, ties) == 0:
                best, most = index, gain
    return best
