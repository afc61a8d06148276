"""How `default` saves up equipment that works for one turn, and when it plays it all."""

from sim.games.ores.rules import LEVELS, Ability, Level, Rules
from sim.games.ores.state import State, blocks_of, room_for_cards, stack_on, worth_of
from sim.kernel import total
from sim.kernel.bits import lowest, without_lowest
from strategies.ores.knobs import Knobs
from strategies.ores.sense import (
    NO_MINE,
    at_stake,
    best_mine,
    cards_last,
    count_of,
    growth_with,
    harvests_left,
    level_in_stock,
)

NO_LEVEL = -1
TALL = 15  # Fewer cards than this make no stack that could decide a game.


def growth_in_hand(state: State, rules: Rules) -> float:
    growth, hand = 1.0, state.players[state.to_move].hand[Ability.EQUIPMENT]
    for level in range(LEVELS):
        growth = growth_with(rules, growth, level, hand[level])
    return growth


def level_that_pays(state: State, rules: Rules, knobs: Knobs) -> int:
    """The highest level at which all the cards that it can yet gather would repay their price.

    Cheaper cards make up for any that the supply lacks.
    """
    player, harvests = state.players[state.to_move], harvests_left(state, rules)
    for seat in range(rules.players):
        if state.players[seat].hand_size > knobs.awe * max(player.hand_size, TALL):
            return NO_LEVEL
    cards = min(rules.cards_a_turn * harvests, rules.hand_limit - player.hand_size)
    stake, mines = 0.0, player.owned
    while mines:
        mine, mines = state.mines[lowest(mines)], without_lowest(mines)
        if harvests > mine.stalled:  # A stall will pass, unless this is the last harvest.
            later = worth_of(state, mine.ore, mine.output)
            stake = max(stake, at_stake(state, rules, mine), later)
    best, in_hand = NO_LEVEL, growth_in_hand(state, rules)
    for dearest in range(LEVELS):
        growth, price, room = in_hand, 0, cards
        for level in range(dearest, -1, -1):
            count = min(room, state.supply[Ability.EQUIPMENT][level])
            growth = growth_with(rules, growth, level, count)
            price, room = price + count * rules.levels[level].price, room - count
        if knobs.hope * stake * (growth - in_hand) > price:
            best = dearest
    return best


def equipment_to_buy(state: State, rules: Rules, knobs: Knobs) -> tuple[int, float]:
    """A level and a number: as many cards as it may, and as good as its money allows."""
    spare = state.players[state.to_move].money - knobs.reserve * (state.open_sites != 0)
    room, level = room_for_cards(state, rules), 0
    wanted = 0.0 if knobs.stack_level == NO_LEVEL else spare / rules.levels[Level.LOW].price
    for better in range(1, knobs.stack_level + 1):
        price, cheaper = rules.levels[better].price, rules.levels[better - 1].price
        if spare >= price + (room - 1) * cheaper:
            level, wanted = better, float(room if spare >= room * price else 1)
    in_stock = level_in_stock(state, Ability.EQUIPMENT, level, knobs.stack_level)
    return in_stock, wanted if in_stock == level else spare / rules.levels[in_stock].price


def blocks_to_hand(state: State, rules: Rules) -> int:
    """On the field and in its hand."""
    player = state.players[state.to_move]
    blocks = blocks_of(player, rules)
    for level in range(LEVELS):
        blocks += player.hand[Ability.DEFENCE][level] * rules.cards[Ability.DEFENCE].strength[level]
    return blocks


def cover_for_stack(state: State, rules: Rules, knobs: Knobs) -> float:
    """The blocks that it wants over the equipment that it holds."""
    player = state.players[state.to_move]
    cards, size = count_of(player, Ability.EQUIPMENT), player.hand_size
    feared, cover = knobs.own_guard * size / (rules.players - 1), float(knobs.margin)
    for seat in range(rules.players):
        cover += min(feared, state.players[seat].hand_size) * (seat != state.to_move)
    return cover if cards >= TALL else 0.0


def is_time_to_cash_in(state: State, rules: Rules, knobs: Knobs) -> bool:
    """At the last harvest; when its stack can grow no more; or to pay for one of better cards."""
    player, harvests = state.players[state.to_move], harvests_left(state, rules)
    mine = best_mine(state, rules) if count_of(player, Ability.EQUIPMENT) > 0 else NO_MINE
    if mine == NO_MINE:
        return False
    if harvests == 1 or cards_last(rules):
        return True
    if stack_on(state.mines[mine]) > 0 or player.hand_size == rules.hand_limit:
        return True
    growth, price = growth_in_hand(state, rules), rules.levels[Level.HIGH].price
    cards = min(rules.cards_a_turn * (harvests - 1), rules.hand_limit)
    is_sold_out = total(state.supply[Ability.EQUIPMENT]) == 0
    needs_funds = (
        player.money < price * rules.cards_a_turn
        and growth * at_stake(state, rules, state.mines[mine]) >= knobs.funding * price * cards
        and growth_with(rules, 1.0, Level.HIGH, cards)
        > growth_with(rules, growth, Level.LOW, cards)
    )
    is_covered = blocks_to_hand(state, rules) + 1 > cover_for_stack(state, rules, knobs)
    return (is_sold_out or needs_funds) and is_covered
