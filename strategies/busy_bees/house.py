"""Three fixed plans. They are as deft as `default` with dice, flights and hives, so only the plan
differs: each puts the plays in one order until it can win, however the race stands."""

from sim.games.busy_bees import GAME
from sim.games.busy_bees.hives import SPACES
from sim.games.busy_bees.rules import Rules
from sim.games.busy_bees.state import State
from sim.kernel import Moves, Rng, bot, knob
from strategies.busy_bees.choices import best_move
from strategies.busy_bees.knobs import WIN, Aims, Knobs
from strategies.busy_bees.pastures import look_around
from strategies.busy_bees.routine import is_routine, routine_move

SHUNNED = -2.0


class Builder(Knobs):
    junk: float = knob(-0.2, "The worth of collecting a flower that it does not want", -2, 1)


@bot(GAME)
def builder(state: State, rules: Rules, moves: Moves, knobs: Builder, rng: Rng) -> int:
    """Minds its own hive: it collects what it wants, or else replants or flies to find some. It
    never chooses an attack or a battle.
    """
    aim_to_build(knobs.aims)
    knobs.aims.junk = knobs.junk
    return pursue(state, rules, moves, knobs)


class Raider(Knobs):
    attack: float = knob(8.0, "The worth of a Hive Attack, in flowers of its own", 0, 100)


@bot(GAME)
def raider(state: State, rules: Rules, moves: Moves, knobs: Raider, rng: Rng) -> int:
    """Re-rolls for triples to attack with, and would rather keep the rival from flowers than find
    its own. It battles every Idle Bee.
    """
    aims = knobs.aims
    aim_to_build(aims)
    aims.attack, aims.rival_pasture, aims.battle = knobs.attack, 2.0, 0.1
    return pursue(state, rules, moves, knobs)


class Brawler(Knobs):
    battle: float = knob(0.8, "The worth of a battle, in flowers", 0, 10)


@bot(GAME)
def brawler(state: State, rules: Rules, moves: Moves, knobs: Brawler, rng: Rng) -> int:
    """Picks fights. It flies to land beside the rival, battles every Idle Bee, and spends a Wild
    Battle whenever it can neither collect what it wants nor attack.
    """
    aims = knobs.aims
    aim_to_build(aims)
    aims.attack, aims.rival_pasture = 1.5, 0.5
    aims.battle = aims.wild_battle = knobs.battle
    return pursue(state, rules, moves, knobs)


def aim_to_build(aims: Aims) -> None:
    aims.pollen, aims.replant, aims.fly, aims.idle, aims.junk = 1.0, 0.6, 0.4, 0.0, -0.2
    aims.attack = aims.wild_battle = aims.battle = SHUNNED
    aims.own_pasture, aims.rival_pasture = 1.0, 0.0


def pursue(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    if is_routine(state):
        return routine_move(state, rules, moves)
    if state.players[state.to_move].hive.right == SPACES - 1:
        knobs.aims.pollen = WIN
    look_around(state, knobs)
    return best_move(state, rules, moves, knobs)
