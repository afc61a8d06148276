"""Whom `default` stalls, and how many stalls and defences it keeps."""

from sim.games.ores.rules import Ability, Level, Rules
from sim.games.ores.state import Mine, State, blocks_of, stack_on, worth_of
from sim.kernel import Rng, uniform
from strategies.ores.sense import NO_MINE
from strategies.ores.stacking import NO_LEVEL, TALL
from strategies.ores.weights import Weights


def grudge_of(state: State, rules: Rules, knobs: Weights) -> float:
    """What a rival's loss is worth to it, for each unit of that rival's standing."""
    rivals, standings = rules.players - 1, 0.0
    for seat in range(rules.players):
        standings += knobs.standing[seat] * (seat != state.to_move)
    if state.open_sites != 0:
        dilution = knobs.dilution_early
    else:
        dilution = knobs.dilution if knobs.stack_level == NO_LEVEL else knobs.dilution_stacking
    return knobs.spite / (1 + dilution * (rivals - 1)) * rivals / standings


def gain_from_stall(state: State, rules: Rules, knobs: Weights, mine: Mine) -> float:
    """Each of a rival's mines bears its share of the cards that their defences would swallow."""
    owner, price = state.players[mine.owner], rules.levels[Level.LOW].price
    toll = price * blocks_of(owner, rules) / owner.mines
    harm = worth_of(state, mine.ore, mine.output) + toll
    return knobs.grudge * knobs.standing[mine.owner] * harm - price - toll


def is_target(state: State, mine: Mine) -> bool:
    return mine.owner != state.to_move and mine.stalled == 0


def stalls_to_keep(state: State, rules: Rules, knobs: Weights) -> float:
    """For this turn's targets and their defences, and for the biggest hand that may be a stack."""
    stalls, victims = 0.0, 0
    for index in range(state.mine_count):
        mine = state.mines[index]
        if is_target(state, mine) and gain_from_stall(state, rules, knobs, mine) > 0:
            stalls += 1
            victims |= 1 << mine.owner
    arsenal = 0.0
    for seat in range(rules.players):
        rival = state.players[seat]
        blocks = blocks_of(rival, rules)
        stalls += blocks * (victims >> seat & 1)
        if seat != state.to_move and rival.hand_size >= TALL and knobs.arsenal > 0:
            arsenal = max(arsenal, knobs.arsenal * rival.hand_size + blocks)
    return stalls + arsenal


def usual_cover(state: State, knobs: Weights) -> float:
    """The blocks that it wants on the field in any turn."""
    return knobs.caution * state.players[state.to_move].ledger.attacks_suffered / state.round


def is_being_stacked(state: State, mine: Mine) -> bool:
    owner = state.players[mine.owner]
    may_go_on = owner.hand_size > 0 and not owner.has_passed
    return may_go_on and owner.ledger.last_used == Ability.EQUIPMENT and stack_on(mine) > 0


def mine_to_stall(state: State, rules: Rules, knobs: Weights, rng: Rng) -> int:
    """None while a rival is still stacking and it is sure to be asked again."""
    best, most, ties = NO_MINE, 0.0, 0
    for index in range(state.mine_count):
        mine = state.mines[index]
        if not is_target(state, mine):
            continue
        if state.card_was_played and is_being_stacked(state, mine):
            return NO_MINE
        gain = gain_from_stall(state, rules, knobs, mine)
        ties = 1 if gain > most else ties + (gain == most)
        if gain > most or (gain == most > 0 and uniform(rng) * ties < 1):
            best, most = index, gain
    return best
