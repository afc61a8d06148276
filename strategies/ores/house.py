"""Three plans: no cards, equipment, and sabotage. All found mines before they buy cards."""

from enum import IntEnum

from sim.games.ores import GAME
from sim.games.ores.rules import Ability, Level, Rules
from sim.games.ores.state import Phase, State, stack_on, worth_of
from sim.kernel import Moves, Rng, bot, knob, uniform
from strategies.ores.building import Builder, build
from strategies.ores.sense import (
    ANY_PRICE,
    NO_MINE,
    NO_MOVE,
    best_mine,
    buy_up_to,
    harvests_left,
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
    level: Level = knob(Level.LOW, "The level of the equipment that it buys")
    stack: int = knob(40, "The cards that it saves up before it plays them", 1, 2000)


@bot(GAME)
def hoarder(state: State, rules: Rules, moves: Moves, knobs: Hoarder, rng: Rng) -> int:
    """Once the map is full, it saves up cheap equipment, and plays forty cards at a time on its
    best mine. It never attacks or defends.
    """
    player, harvests = state.players[state.to_move], harvests_left(state, rules)
    stack = min(knobs.stack, rules.hand_limit)
    if state.phase == Phase.SELLING:
        return or_stop(moves, sell_above(state, rules, moves, ANY_PRICE))
    if state.phase == Phase.USING_CARDS:
        mine = best_mine(state, rules)
        has_begun = mine != NO_MINE and stack_on(state.mines[mine]) > 0
        is_time = player.hand_size >= stack or harvests == 1 or has_begun
        wanted = player.hand_size if is_time else 0
        return or_stop(moves, play_lowest(state, moves, Ability.EQUIPMENT, mine, wanted))
    move = build(state, rules, moves, knobs, rng)
    if move == NO_MOVE and state.open_sites == 0 and harvests > 0:
        wanted = stack - player.hand_size
        move = buy_up_to(state, rules, moves, Ability.EQUIPMENT, knobs.level, wanted)
    return or_stop(moves, move)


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
