"""Three plans: no cards, equipment, and sabotage. All found mines before they buy cards."""

from enum import IntEnum

from sim.games.ores import GAME
from sim.games.ores.rules import Ability, Level, Percentages, Rules
from sim.games.ores.state import Phase, State, stack_on, worth_of
from sim.kernel import Moves, Rng, bot, knob, total, uniform
from strategies.ores.building import Builder, build
from strategies.ores.sense import (
    ANY_PRICE,
    NO_MINE,
    NO_MOVE,
    at_stake,
    best_mine,
    buy_up_to,
    cards_last,
    harvests_left,
    level_in_stock,
    or_stop,
    play_lowest,
    rank_players,
    sell_above,
)


class Miner(Builder):
    asking: int = knob(0, "Once the map is full, it keeps ore under this price", 0, 100_000)


@bot(GAME)
def miner(state: State, rules: Rules, moves: Moves, knobs: Miner, rng: Rng) -> int:
    """Founds every mine that will repay its price, and never buys a card. It sells at once, unless
    it is given a price to wait for.
    """
    if state.phase == Phase.SELLING:
        low_price = ANY_PRICE if state.open_sites != 0 else knobs.asking - 1
        return or_stop(moves, sell_above(state, rules, moves, low_price))
    return or_stop(moves, build(state, rules, moves, knobs, rng))


class Hoarder(Builder):
    level: Level = knob(Level.LOW, "The level of the equipment that it buys, until that runs out")
    stack: int = knob(40, "The cards that it saves up, where they work for only one turn", 1, 2000)


@bot(GAME)
def hoarder(state: State, rules: Rules, moves: Moves, knobs: Hoarder, rng: Rng) -> int:
    """Once the map is full, it buys the cheapest equipment for its best mine. It plays lasting
    cards at once, and others forty at a time. It never attacks or defends.
    """
    player, harvests = state.players[state.to_move], harvests_left(state, rules)
    stack = min(knobs.stack, rules.hand_limit)
    if state.phase == Phase.SELLING:
        return or_stop(moves, sell_above(state, rules, moves, ANY_PRICE))
    mine, lasts = best_mine(state, rules), cards_last(rules)
    if state.phase == Phase.USING_CARDS:
        has_begun = mine != NO_MINE and stack_on(state.mines[mine]) > 0
        is_full = player.hand_size >= stack or total(state.supply[Ability.EQUIPMENT]) == 0
        wanted = player.hand_size if lasts or is_full or harvests == 1 or has_begun else 0
        return or_stop(moves, play_lowest(state, moves, Ability.EQUIPMENT, mine, wanted))
    move = build(state, rules, moves, knobs, rng)
    if move == NO_MOVE and state.open_sites == 0 and harvests > 0:
        level = level_in_stock(state, Ability.EQUIPMENT, knobs.level, Level.HIGH)
        wanted = rules.cards_a_turn if lasts else stack - player.hand_size
        if lasts or rules.percentages == Percentages.SUMMED:  # Each card can be judged alone.
            level = level if repays(state, rules, mine, level) else int(Level.LOW)
            wanted *= repays(state, rules, mine, level)
        move = buy_up_to(state, rules, moves, Ability.EQUIPMENT, level, wanted)
    return or_stop(moves, move)


def repays(state: State, rules: Rules, mine: int, level: int) -> bool:
    """Whether one more equipment card would."""
    stake = 0.0 if mine == NO_MINE else at_stake(state, rules, state.mines[mine])
    return stake * rules.cards[Ability.EQUIPMENT].strength[level] / 100 > rules.levels[level].price


class Weapon(IntEnum):
    CUT = Ability.CUT
    STRIP = Ability.STRIP
    STALL = Ability.STALL


class Saboteur(Builder):
    weapon: Weapon = knob(Weapon.STALL, "The kind of sabotage that it buys")
    level: Level = knob(Level.LOW, "The level of the sabotage that it buys")
    cards: int = knob(2, "The cards that it plays in a turn", 0, 20)
    begins: int = knob(3, "The turn in which it begins", 1, 100)


@bot(GAME)
def saboteur(state: State, rules: Rules, moves: Moves, knobs: Saboteur, rng: Rng) -> int:
    """From turn 3, it buys two cheap stalls a turn and plays them on the best mines of the best
    placed rivals. It never equips or defends.
    """
    if state.phase == Phase.SELLING:
        return or_stop(moves, sell_above(state, rules, moves, ANY_PRICE))
    if state.phase == Phase.USING_CARDS:
        mine = richest_target(state, rules, knobs, rng)
        return or_stop(moves, play_lowest(state, moves, knobs.weapon, mine, 1))
    move = build(state, rules, moves, knobs, rng)
    if move == NO_MOVE and state.round >= knobs.begins and harvests_left(state, rules) > 0:
        wanted = knobs.cards - state.players[state.to_move].hand_size
        move = buy_up_to(state, rules, moves, knobs.weapon, knobs.level, wanted)
    return or_stop(moves, move)


def richest_target(state: State, rules: Rules, knobs: Saboteur, rng: Rng) -> int:
    """A running mine, and for a strip one with equipment."""
    rank_players(state, rules, knobs)
    best, most, ties = NO_MINE, 0.0, 0
    for index in range(state.mine_count):
        mine = state.mines[index]
        is_bare = knobs.weapon == Weapon.STRIP and stack_on(mine) == 0
        if mine.owner != state.to_move and mine.stalled == 0 and not is_bare:
            appeal = worth_of(state, mine.ore, mine.output) * knobs.standing[mine.owner]
            ties = 1 if appeal > most else ties + (appeal == most)
            if appeal > most or (appeal == most and uniform(rng) * ties < 1):
                best, most = index, appeal
    return best
