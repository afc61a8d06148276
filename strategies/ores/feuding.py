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
from sim.kernel import Rng, below, left_of
from sim.kernel.bits import includes, lowest, without_lowest
from strategies.ores.knobs import Knobs
from strategies.ores.sense import NO_MINE, cards_last, count_of, harvests_left
from strategies.ores.stacking import NO_LEVEL, TALL

LONG_RUN = 15  # With fewer harvests left, a race for sites is worth no feud.


def grudge_of(state: State, rules: Rules, knobs: Knobs) -> float:
    """What a rival's loss is worth to it, for each unit of that rival's standing."""
    rivals, standings = rules.players - 1, 0.0
    for seat in range(rules.players):
        standings += knobs.standing[seat] * (seat != state.to_move)
    spite = knobs.spite_lasting if cards_last(rules) else knobs.spite
    if cards_last(rules):
        dilution = knobs.dilution_lasting
    elif state.open_sites != 0 and harvests_left(state, rules) > LONG_RUN:
        dilution = knobs.dilution_early
    else:
        dilution = knobs.dilution if knobs.stack_level == NO_LEVEL else knobs.dilution_stacking
    return spite / (1 + dilution * (rivals - 1)) * rivals / standings


def find_targets(state: State, rules: Rules, knobs: Knobs) -> None:
    """Most mines are not worth a stall's price, so it need not look at them on every go.

    Each of a rival's mines bears its share of the cards that their defences would swallow.
    """
    seat, price, targets = state.to_move, stall_price(rules), 0
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        rival, spite = knobs.rivals[seat], knobs.grudge * knobs.standing[seat]
        rival.harm_weight, rival.most_harm = spite / TENTHS, 0
        rival.toll = max(1 - spite, 0.0) * price / state.players[seat].mines
    mines = rivals_mines(state)
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        mine = state.mines[index]
        rival, harm = knobs.rivals[mine.owner], harm_from_stall(state, knobs, mine)
        rival.most_harm = max(rival.most_harm, harm)
        targets |= (harm >= price) << index
    knobs.targets, knobs.growth_seen = targets, growth_so_far(state, rules)


def growth_so_far(state: State, rules: Rules) -> int:
    """Mines founded, and rivals' equipment played. Within a turn, nothing else makes a target."""
    seat, growth = state.to_move, state.mine_count
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        growth += state.players[seat].ledger.cards_used[Ability.EQUIPMENT]
    return growth


def price_stalls(state: State, rules: Rules, knobs: Knobs) -> int:
    """Gives the targets whose owners have any mine that is worth a stall, defences and all."""
    seat, mines = state.to_move, 0
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        player, rival = state.players[seat], knobs.rivals[seat]
        rival.stall_cost = stall_price(rules) + rival.toll * blocks_of(player, rules)
        theirs = player.owned & knobs.targets
        mines |= theirs if rival.most_harm >= rival.stall_cost else 0
    return mines


def stall_price(rules: Rules) -> int:
    return rules.levels[Level.LOW].price


def harm_from_stall(state: State, knobs: Knobs, mine: Mine) -> float:
    return knobs.rivals[mine.owner].harm_weight * (mine.output * state.price[mine.ore])


def gain_from_stall(state: State, knobs: Knobs, mine: Mine) -> float:
    return harm_from_stall(state, knobs, mine) - knobs.rivals[mine.owner].stall_cost


def stalls_to_keep(state: State, rules: Rules, knobs: Knobs) -> float:
    """For this turn's targets and their defences."""
    stalls, victims, mines = 0.0, 0, price_stalls(state, rules, knobs)
    while mines:
        mine, mines = state.mines[lowest(mines)], without_lowest(mines)
        is_target = (mine.stalled == 0) & (gain_from_stall(state, knobs, mine) > 0)
        stalls += is_target
        victims |= is_target << mine.owner
    for seat in range(rules.players):
        rival = state.players[seat]
        blocks = blocks_of(rival, rules)
        unseen = rival.hand_size * (rival.hand_size < TALL) / (rules.players - 1) ** 2
        stalls += (blocks + knobs.suspicion * unseen) * (victims >> seat & 1)
    if victims != 0 and state.open_sites != 0 and state.phase == Phase.BUYING:
        yet_to_buy = rules.players - 1 - state.finished  # Each may found another mine.
        stalls += knobs.foresight * yet_to_buy / (rules.players - 1)
    return stalls


def arsenal_to_keep(state: State, rules: Rules, knobs: Knobs) -> float:
    """Stalls for each big hand that may be a stack, and for the defences of the worst."""
    stacks, stalls, share = 0, 0.0, knobs.own_arsenal / (rules.players - 1)
    for seat in range(rules.players):
        rival = state.players[seat]
        if seat != state.to_move and rival.hand_size >= TALL and share > 0:
            stacks += 1
            stalls = max(stalls, share * rival.hand_size + blocks_of(rival, rules))
    return stacks + stalls


def war_chest(state: State, rules: Rules, knobs: Knobs) -> float:
    """At a small table, a player who cannot pay for stalls may never produce again."""
    lacking = knobs.stalls_wanted - count_of(state.players[state.to_move], Ability.STALL)
    price = min(max(lacking, 0.0), room_for_cards(state, rules)) * stall_price(rules)
    return price if rules.players - 1 <= knobs.chest and not cards_last(rules) else 0.0


def usual_cover(state: State, rules: Rules, knobs: Knobs) -> float:
    """The blocks that it wants on the field in any turn."""
    attacks = state.players[state.to_move].ledger.attacks_suffered
    if cards_last(rules):
        return min(knobs.caution_lasting * attacks / state.round, knobs.wall_lasting)
    return knobs.caution * attacks / state.round


def mines_of_stackers(state: State, rules: Rules) -> int:
    """Of the rivals who have just played equipment, and may go on."""
    seat, mines = state.to_move, 0
    for _ in range(rules.players - 1 if state.card_was_played else 0):
        seat = left_of(rules, seat)
        rival = state.players[seat]
        may_go_on = (rival.hand_size > 0) & (not rival.has_passed)
        mines |= rival.owned * (may_go_on & (rival.ledger.last_used == Ability.EQUIPMENT))
    return mines


def mine_to_stall(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> int:
    """None while a rival is still stacking and it is sure to be asked again."""
    if knobs.growth_seen != growth_so_far(state, rules):
        find_targets(state, rules, knobs)
    targets = price_stalls(state, rules, knobs) if knobs.targets else 0
    watched = mines_of_stackers(state, rules) if targets else 0
    best, most, ties, mines = NO_MINE, 0.0, 0, targets | watched
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        mine = state.mines[index]
        if mine.stalled > 0:
            knobs.targets &= ~(1 << index)
            continue
        if includes(watched, index) and stack_on(mine) > 0:
            return NO_MINE
        gain = gain_from_stall(state, knobs, mine)
        if 0 < state.players[mine.owner].hand_size < TALL:
            gain *= knobs.armed  # They may stall the others, but never themselves.
        if gain >= most:
            ties = 1 if gain > most else ties + 1
            if ties == 1 or below(rng, ties) == 0:
                best, most = index, gain
    return best
