"""Bots for Pig."""

from sim.games.pig import GAME, Move, Rules, State
from sim.kernel import Moves, Rng, bot, knob


class HoldAt:
    total: int = knob(20, "The turn total at which it holds", 1, 10_000)


@bot(GAME)
def hold_at(state: State, rules: Rules, moves: Moves, knobs: HoldAt, rng: Rng) -> int:
    """Rolls until the turn is worth its total."""
    return Move.HOLD if state.turn_total >= knobs.total else Move.ROLL


class KeepPace:
    boldness: float = knob(1.05, "Its aim when level, against the break-even total", 0.1, 5)
    pace: float = knob(0.125, "How much further it goes for each point that it trails by", 0, 1)
    sprint: float = knob(1.45, "It races once anyone is this many break-even totals short", 0, 5)


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: KeepPace, rng: Rng) -> int:
    """Risks more when behind and less when ahead, and races for the target once anyone is near it.

    This is Neller and Presser's "keep pace and end race" (Practical Play of the Dice Game Pig,
    2010), scaled to the die: with six sides it holds at 21 plus an eighth of the gap.
    """
    break_even = rules.sides * (rules.sides + 1) / 2 - 1
    own, rival = state.score[state.to_move], 0
    for seat in range(rules.players):
        if seat != state.to_move:
            rival = max(rival, state.score[seat])
    if rules.target - max(own, rival) <= knobs.sprint * break_even:
        return Move.ROLL
    aim = knobs.boldness * break_even + knobs.pace * (rival - own)
    return Move.HOLD if state.turn_total >= max(aim, 1.0) else Move.ROLL
