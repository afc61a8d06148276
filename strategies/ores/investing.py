"""What cards are worth to `default` where their effects last, and where it cuts and strips."""

from sim.games.ores.rules import ABILITIES, LEVELS, Ability, Level, Percentages, Rules
from sim.games.ores.state import (
    Mine,
    State,
    basis_of,
    blocks_of,
    room_for_cards,
    stack_on,
    worth_of,
)
from sim.kernel import Moves, Rng, below
from sim.kernel.bits import lowest, without_lowest
from strategies.ores.feuding import harm_from_stall
from strategies.ores.knobs import Knobs
from strategies.ores.sense import (
    NO_MINE,
    NO_MOVE,
    best_mine,
    buy_up_to,
    count_of,
    harvests_left,
    level_in_stock,
)
from strategies.ores.stacking import blocks_to_hand


def best_purchase(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """Stalls for big hands come first, and then the card that gains most.

    It buys a dear card only if cheap ones could still fill its turn.
    """
    if knobs.appraised_in != state.round:
        knobs.appraised_in = state.round
        appraise_cards(state, rules, knobs)
    lacking = knobs.arsenal_wanted - count_of(state.players[state.to_move], Ability.STALL)
    level = level_in_stock(state, Ability.STALL, Level.LOW, Level.MEDIUM)
    best, most = buy_up_to(state, rules, moves, Ability.STALL, level, lacking), 0.0
    if best != NO_MOVE:
        return best
    cheapest = rules.levels[Level.LOW].price
    money, room = state.players[state.to_move].money, room_for_cards(state, rules)
    for ability in range(ABILITIES):
        spare = money if ability == Ability.DEFENCE else money - knobs.reserve_lasting
        for level in range(LEVELS - 1, -1, -1):
            price = rules.levels[level].price
            if knobs.worth[ability][level] - price > most:
                wanted = min(cards_wanted(state, rules, knobs, ability), spare / price)
                if price > cheapest:
                    wanted = min(wanted, (spare - room * cheapest) / (price - cheapest))
                move = buy_up_to(state, rules, moves, ability, level, wanted)
                if move != NO_MOVE:
                    best, most = move, knobs.worth[ability][level] - price
    return best


def cards_wanted(state: State, rules: Rules, knobs: Knobs, ability: int) -> float:
    held = count_of(state.players[state.to_move], ability)
    if ability == Ability.DEFENCE:
        return knobs.blocks_wanted - blocks_to_hand(state, rules)
    return (knobs.stalls_wanted if ability == Ability.STALL else rules.cards_a_turn) - held


def appraise_cards(state: State, rules: Rules, knobs: Knobs) -> None:
    """Each kind of card, on the mine where it would do most."""
    own, stake, income = best_mine(state, rules), 0.0, 0.0
    if own != NO_MINE:
        mine = state.mines[own]
        stake = worth_of(state, mine.ore, basis_of(mine, rules))
        stake *= harvests_in_view(state, rules, knobs, mine)
    mines = state.players[state.to_move].owned
    while mines:
        mine, mines = state.mines[lowest(mines)], without_lowest(mines)
        income = max(income, worth_of(state, mine.ore, mine.output))
    for ability in range(ABILITIES):
        is_sabotage = Ability.CUT <= ability <= Ability.STALL
        targets = best_targets(state, rules, knobs, ability) if is_sabotage else 0
        for level in range(LEVELS):
            strength, worth = rules.cards[ability].strength[level], 0.0
            if ability == Ability.EQUIPMENT:
                worth = knobs.faith * stake * strength / 100
            elif ability == Ability.DEFENCE:
                worth = knobs.fear * income * strength
            elif targets != 0:
                mine = state.mines[lowest(targets)]
                worth = harm_from(state, rules, knobs, mine, ability, strength)
            knobs.worth[ability][level] = worth


def best_targets(state: State, rules: Rules, knobs: Knobs, ability: int) -> int:
    """Of the mines that are worth a stall, the set on which a sabotage card would do most."""
    strength = rules.cards[ability].strength[Level.LOW]
    targets, most, mines = 0, 0.0, knobs.targets
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        harm = harm_from(state, rules, knobs, state.mines[index], ability, strength)
        if harm > 0 and harm >= most:
            targets, most = (targets if harm == most else 0) | 1 << index, harm
    return targets


def mine_to_harm(state: State, rules: Rules, knobs: Knobs, ability: int, rng: Rng) -> int:
    """Any one of the best targets."""
    choice, ties, targets = NO_MINE, 0, best_targets(state, rules, knobs, ability)
    while targets:
        ties += 1
        if ties == 1 or below(rng, ties) == 0:
            choice = lowest(targets)
        targets = without_lowest(targets)
    return choice


def harm_from(
    state: State, rules: Rules, knobs: Knobs, mine: Mine, ability: int, strength: int
) -> float:
    """What a sabotage card's harm is worth to it, allowing for the victim's defences."""
    harvests = harvests_in_view(state, rules, knobs, mine)
    if ability == Ability.STALL:
        harm = harm_from_stall(state, knobs, mine) * min(strength, harvests) * (mine.stalled == 0)
    else:
        ore = harvests * output_lost(rules, mine, ability, strength)
        harm = knobs.rivals[mine.owner].harm_weight * ore * state.price[mine.ore]
    if harm == 0:
        return 0.0
    return harm / (1 + knobs.deterrence * blocks_of(state.players[mine.owner], rules))


def harvests_in_view(state: State, rules: Rules, knobs: Knobs, mine: Mine) -> int:
    """Rivals will undo a card in the end, so it does not count on the whole game."""
    return max(min(harvests_left(state, rules), knobs.outlook) - mine.stalled, 0)


def output_lost(rules: Rules, mine: Mine, ability: int, strength: int) -> float:
    """To a cut or a strip. It takes all that is stripped to be as good as the first card."""
    if ability == Ability.CUT:
        return min(basis_of(mine, rules) * strength / 100, mine.output)
    percent = 0
    for level in range(LEVELS):
        if mine.equipment[level] > 0:
            percent = rules.cards[Ability.EQUIPMENT].strength[level]
    whole = 100 if rules.percentages == Percentages.SUMMED else 100 + percent
    return min(basis_of(mine, rules) * min(strength, stack_on(mine)) * percent / whole, mine.output)
