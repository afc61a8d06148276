"""What any player reads off the table, and the moves that every bot makes alike.

A function that suggests a move gives NO_MOVE if it has none, or if its move is not listed.
"""

from sim.games.ores.rules import (
    LEVELS,
    ORES,
    TALLEST_RECKONED,
    Ability,
    CardEffects,
    Percentages,
    Rules,
)
from sim.games.ores.state import (
    EVERY_ORE,
    TENTHS,
    Mine,
    Move,
    Player,
    State,
    basis_of,
    most_cards,
    purchase_of,
    use_of,
    worth_of,
)
from sim.kernel import Moves, PerSeat, is_offered, move_of
from sim.kernel.bits import includes, lowest, without_lowest

NO_MOVE = NO_MINE = -1
ANY_PRICE = -1  # Lower than an ore's price can be.


class Standings:
    """Memory: what each seat stands to end with, if nobody plays another card."""

    standing: PerSeat[float]
    ranked_in: int  # The turn.


def if_listed(moves: Moves, move: int) -> int:
    return move if is_offered(moves, move) else NO_MOVE


def or_stop(moves: Moves, move: int) -> int:
    """Each phase lists its plainest move first: to sell, to be done, or to pass."""
    return moves.move[0] if move == NO_MOVE else move


def cards_last(rules: Rules) -> bool:
    return rules.card_effects == CardEffects.LASTING


def harvests_left(state: State, rules: Rules) -> int:
    """How many more times, this turn included, a mine will give ore that can be sold."""
    return rules.turns - state.round + rules.final_sale


def sell_above(state: State, rules: Rules, moves: Moves, low_price: int) -> int:
    """Keeps ore at or under this price, until the last turn."""
    player, keeps_some = state.players[state.to_move], False
    if state.round == rules.turns:
        low_price = ANY_PRICE
    if state.price[state.go.ore] <= low_price:
        return if_listed(moves, Move.HOLD)
    for ore in range(state.go.ore + 1, ORES):
        keeps_some |= player.ore[ore] > 0 and state.price[ore] <= low_price
    return NO_MOVE if keeps_some else if_listed(moves, move_of(Move.SELL, EVERY_ORE))


def buy_up_to(
    state: State, rules: Rules, moves: Moves, ability: int, level: int, wanted: float
) -> int:
    most = most_cards(state, rules, ability, level) if wanted >= 1 else 0
    if most < 1:
        return NO_MOVE
    return if_listed(moves, purchase_of(ability, level, most if wanted >= most else 1))


def level_in_stock(state: State, ability: int, level: int, dearest: int) -> int:
    """That level unless it has run out, or else the next cheaper one, or else the next dearer."""
    for other in range(level, -1, -1):
        if state.supply[ability][other] > 0:
            return other
    for other in range(level + 1, dearest + 1):
        if state.supply[ability][other] > 0:
            return other
    return level


def count_of(player: Player, ability: int) -> int:
    return player.hand[ability][0] + player.hand[ability][1] + player.hand[ability][2]


def play_lowest(state: State, moves: Moves, ability: int, mine: int, wanted: float) -> int:
    """Its cheapest card of an ability: in a run, if it wants to play all that it has of those."""
    hand = state.players[state.to_move].hand[ability]
    for level in range(LEVELS if mine != NO_MINE and wanted >= 1 else 0):
        if hand[level] > 0:
            return if_listed(moves, use_of(ability, level, mine, 1 < hand[level] <= wanted))
    return NO_MOVE


def growth_with(rules: Rules, growth: float, level: int, cards: int) -> float:
    """How many times its output a mine gives, with so many more equipment cards."""
    if rules.percentages == Percentages.SUMMED:
        return growth + cards * rules.cards[Ability.EQUIPMENT].strength[level] / 100
    return growth * rules.growth[level][max(min(cards, TALLEST_RECKONED), 0)]


def at_stake(state: State, rules: Rules, mine: Mine) -> float:
    """What the ore of which a card takes its percentage will fetch, at today's price."""
    harvests = harvests_left(state, rules)
    if not cards_last(rules):
        harvests = min(harvests, 1)
    return worth_of(state, mine.ore, basis_of(mine, rules)) * max(harvests - mine.stalled, 0)


def best_mine(state: State, rules: Rules) -> int:
    """The one of its own on which equipment would do most."""
    player = state.players[state.to_move]
    best, most, mines = NO_MINE, 0.0, player.owned
    while mines:
        index, mines = lowest(mines), without_lowest(mines)
        mine = state.mines[index]
        stake = at_stake(state, rules, mine) * includes(player.linked, mine.place)
        best, most = index if stake > most else best, max(most, stake)
    return best


def rank_players(state: State, rules: Rules, memory: Standings) -> None:
    """Once a turn."""
    if memory.ranked_in == state.round:
        return
    memory.ranked_in, harvests = state.round, harvests_left(state, rules)
    for seat in range(rules.players):
        player, tenths_worth = state.players[seat], 0.0
        for ore in range(ORES):
            tenths_worth += player.ore[ore] * state.price[ore]
        mines = player.owned
        while mines:
            mine, mines = state.mines[lowest(mines)], without_lowest(mines)
            tenths_worth += mine.output * (max(harvests - mine.stalled, 0) * state.price[mine.ore])
        memory.standing[seat] = 1 + player.money + tenths_worth / TENTHS
