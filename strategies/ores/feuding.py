"""Whom `default` stalls, and how many stalls and defences it keeps."""

from sim.games.ores.rules import Ability, Level, Rules
from sim.games.ores.state import TENTHS, Mine, Phase, State, blocks_of, room_for_cards, stack_on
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
    for seat in range(rules.players):
        spite = knobs.grudge * knobs.standing[seat]
        knobs.harm_weight[seat], knobs.toll_weight[seat] = spite / TENTHS, max(1 - spite, 0.0)
    knobs.harm_weight[state.to_move] = 0
    find_targets(state, rules, knobs)


def find_targets(state: State, rules: Rules, knobs: Knobs) -> None:
    """Most mines are never worth a stall's price, so it need not look at them on every go."""
    targets = 0
    for index in range(state.mine_count):
        is_target = harm_from_stall(state, knobs, state.mines[index]) >= stall_price(rules)
        targets |= is_target << index
    knobs.targets, knobs.growth_seen = targets, growth_so_far(state, rules)


def growth_so_far(state: State, rules: Rules) -> int:
    """Mines founded and equipment played. Within a turn, nothing else makes a new target."""
    growth = state.mine_count
    for seat in range(rules.players):
        growth += state.players[seat].ledger.cards_used[Ability.EQUIPMENT]
    return growth


def stall_price(rules: Rules) -> int:
    return rules.levels[Level.LOW].price


def harm_from_stall(state: State, knobs: Knobs, mine: Mine) -> float:
    return knobs.harm_weight[mine.owner] * (mine.output * state.price[mine.ore])


def gain_from_stall(state: State, rules: Rules, knobs: Knobs, mine: Mine) -> float:
    """Each of a rival's mines bears its share of the cards that their defences would swallow."""
    rival, price = state.players[mine.owner], stall_price(rules)
    toll = price * blocks_of(rival, rules) / rival.mines
    return harm_from_stall(state, knobs, mine) - (price + knobs.toll_weight[mine.owner] * toll)


def stalls_to_keep(state: State, rules: Rules, knobs: Knobs) -> float:
    """For this turn's targets and their defences, and for each big hand that may be a stack."""
    stalls, victims, mines = 0.0, 0, knobs.targets
    while mines:
        mine, mines = state.mines[lowest(mines)], without_lowest(mines)
        is_target = (mine.stalled == 0) & (gain_from_stall(state, rules, knobs, mine) > 0)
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
    price = min(max(lacking, 0.0), room_for_cards(state, rules)) * stall_price(rules)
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
    if knobs.growth_seen != growth_so_far(state, rules):
        find_targets(state, rules, knobs)
    watched = mines_of_stackers(state, rules)
    best, most, ties, mines = NO_MINE, 0.0, 0, knobs.targets | watched
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        mine = state.mines[index]
        if mine.stalled > 0:
            continue
        if includes(watched, index) and stack_on(mine) > 0:
            return NO_MINE
        gain = gain_from_stall(state, rules, knobs, mine)
        if 0 < state.players[mine.owner].hand_size < TALL:
            gain *= knobs.armed  # They may stall the others, but never themselves.
        if gain >= most:
            ties = 1 if gain > most else ties + 1
            if ties == 1 or below(rng, ties) == 0:
                best, most = index, gain
    return best
