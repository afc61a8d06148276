"""Three ways of trading. All three put one tile at a time in the place where it gains most."""

from sim.games.isle_of_skye import GAME
from sim.games.isle_of_skye.rules import DRAWN, Rules
from sim.games.isle_of_skye.state import Phase, State
from sim.kernel import Moves, Rng, bot, knob
from strategies.isle_of_skye.knobs import Judgement
from strategies.isle_of_skye.placing import best_placing
from strategies.isle_of_skye.trading import appraise, ask, best_buy, discard, has_discarded

PLENTY = 100.0  # Gold for each point of worth, at which only the budget limits a price.


class Habits(Judgement):
    stake: float = knob(0.5, "The share of its gold that it puts on its two tiles", 0, 1)
    haggling: float = knob(1.0, "The weight of the price when it buys", 0, 5)
    selling: float = knob(0.0, "The weight of rivals' wants in its discards and prices", 0, 5)


class Miser(Habits):
    stake: float = knob(0.25, "The share of its gold that it puts on its two tiles", 0, 1)
    haggling: float = knob(2.0, "The weight of the price when it buys", 0, 5)


class Merchant(Habits):
    stake: float = knob(0.9, "The share of its gold that it puts on its two tiles", 0, 1)
    selling: float = knob(3.0, "The weight of rivals' wants in its discards and prices", 0, 5)


class Opportunist(Habits):
    horizon: float = knob(0.5, "The weight of each round's scoring against the one before", 0, 1.5)
    haggling: float = knob(0.1, "The weight of the price when it buys", 0, 5)


@bot(GAME)
def miser(state: State, rules: Rules, moves: Moves, knobs: Miser, rng: Rng) -> int:
    """Puts little gold on its tiles, buys only bargains, and saves the rest."""
    return by_habit(state, rules, moves, knobs)


@bot(GAME)
def merchant(state: State, rules: Rules, moves: Moves, knobs: Merchant, rng: Rng) -> int:
    """Keeps the tiles that rivals want, puts nearly all its gold on them, and buys only with what
    its sales bring in."""
    return by_habit(state, rules, moves, knobs)


@bot(GAME)
def opportunist(state: State, rules: Rules, moves: Moves, knobs: Opportunist, rng: Rng) -> int:
    """Builds for the next scoring or two, and keeps half its gold to buy the best tile that it can
    afford, almost whatever the price."""
    return by_habit(state, rules, moves, knobs)


def by_habit(state: State, rules: Rules, moves: Moves, knobs: Habits) -> int:
    mind, player = knobs.mind, state.players[state.to_move]
    appraise(state, rules, moves, knobs)
    if state.phase == Phase.BUILDING:
        return best_placing(mind.options)
    if state.phase == Phase.BUYING:
        return best_buy(state, rules, moves, mind, knobs.haggling * mind.outlook.gold)
    if not has_discarded(player):
        return discard(mind, knobs.selling)
    for place in range(DRAWN):
        mind.asking[place] = PLENTY * (
            mind.own_worth[place] + knobs.selling * mind.rival_worth[place]
        )
    return ask(player, moves, mind, knobs.stake * player.gold, 1.0)
