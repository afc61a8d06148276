"""The `default` bot."""

from sim.games.quacks import GAME
from sim.games.quacks.pieces import mover
from sim.games.quacks.rules import Rules
from sim.games.quacks.state import Move, Question, State
from sim.kernel import Moves, Rng, bot
from strategies.quacks.brewing import (
    dangers,
    has,
    is_sure_to_draw,
    kinds_listed,
    room_left,
    second_thoughts,
)
from strategies.quacks.choices import best_answer
from strategies.quacks.drawing import draw_or_stop
from strategies.quacks.knobs import Knobs
from strategies.quacks.worth import take_stock


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Works out the odds from its bag, and draws while the next chip is worth the risk. It buys
    the pair of chips that is worth most to it, and gambles in the last round if it is behind.
    """
    take_stock(state, rules, knobs)
    if state.question != Question.BREW:
        return best_answer(state, rules, moves, knobs)
    room = room_left(state, rules)
    if is_sure_to_draw(state, moves, room):
        return Move.DRAW
    kinds = kinds_listed(moves)
    move = second_thoughts(state, knobs, kinds, room)
    if move == Move.PASS:
        if has(kinds, Move.DRAW) and dangers(mover(state).bag, room) == 0:
            return Move.DRAW
        move = draw_or_stop(state, rules, knobs, kinds, room)
    return move if has(kinds, move) else moves.move[0]
