"""Three ways to play by habit. Each draws until the risk passes a limit, whatever is at stake.

They make the choices of books and cards as `default` does, and take its knobs for those.
"""

from enum import IntEnum

from sim.games.quacks import GAME
from sim.games.quacks.chips import Colour
from sim.games.quacks.pieces import mover
from sim.games.quacks.rules import Rules
from sim.games.quacks.state import Move, Question, State
from sim.kernel import Moves, Rng, bot, knob
from strategies.quacks.brewing import (
    has,
    is_sure_to_draw,
    kinds_listed,
    risk_of,
    room_left,
    second_thoughts,
)
from strategies.quacks.choices import best_answer
from strategies.quacks.knobs import Knobs, read_books
from strategies.quacks.worth import take_stock

RISK = "The greatest chance of exploding at which it draws"


class Favourite(IntEnum):
    ORANGE = Colour.ORANGE
    GREEN = Colour.GREEN
    BLUE = Colour.BLUE
    RED = Colour.RED
    YELLOW = Colour.YELLOW
    PURPLE = Colour.PURPLE
    BLACK = Colour.BLACK
    LOCOWEED = Colour.LOCOWEED


class Careful(Knobs):
    risk: float = knob(0, RISK, 0, 1)


class Greedy(Knobs):
    risk: float = knob(0.5, RISK, 0, 1)


class Fond(Knobs):
    risk: float = knob(0.25, RISK, 0, 1)
    colour: Favourite = knob(Favourite.GREEN, "The colour that it is fond of")
    fondness: float = knob(5, "Spaces added to the worth of that colour's chips", 0, 20)


@bot(GAME)
def careful(state: State, rules: Rules, moves: Moves, knobs: Careful, rng: Rng) -> int:
    """Stops as soon as a chip in its bag could explode the pot."""
    return by_habit(state, rules, moves, knobs, knobs.risk)


@bot(GAME)
def greedy(state: State, rules: Rules, moves: Moves, knobs: Greedy, rng: Rng) -> int:
    """Draws until the next chip is more likely to explode the pot than not."""
    return by_habit(state, rules, moves, knobs, knobs.risk)


@bot(GAME)
def fond(state: State, rules: Rules, moves: Moves, knobs: Fond, rng: Rng) -> int:
    """Buys its favourite colour nearly whenever it can, and draws up to a one in four risk."""
    if not knobs.has_read_books:
        read_books(state, rules, knobs)
        taste = knobs.taste[knobs.colour]
        taste.worth, taste.crowding, taste.late = taste.worth + knobs.fondness, 0.0, 0.0
    return by_habit(state, rules, moves, knobs, knobs.risk)


def by_habit(state: State, rules: Rules, moves: Moves, knobs: Knobs, risk: float) -> int:
    take_stock(state, rules, knobs)
    if state.question != Question.BREW:
        return best_answer(state, rules, moves, knobs)
    room = room_left(state, rules)
    if is_sure_to_draw(state, moves, room):
        return Move.DRAW
    kinds = kinds_listed(moves)
    move = second_thoughts(state, knobs, kinds, room)
    if move == Move.PASS:
        dares = has(kinds, Move.DRAW) and risk_of(mover(state), room) <= risk
        move = Move.DRAW if dares else Move.STOP
    return move if has(kinds, move) else moves.move[0]
