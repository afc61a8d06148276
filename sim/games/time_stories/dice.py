"""Tests: roll, hits, riposte and automatic penalty."""

from sim.games.time_stories.agents import lose_life
from sim.games.time_stories.rules import SIDES, Rules
from sim.games.time_stories.runs import pass_time
from sim.games.time_stories.state import State, dice_of, face_of, seat_of, stacks_left
from sim.kernel import Rng, below


def roll_dice(state: State, rules: Rules, rng: Rng) -> tuple[int, int]:
    """The hits and the skulls."""
    own = state.agents[state.agent]
    skill, hits, skulls = face_of(state, rules, own.card).skill, 0, 0
    for _ in range(dice_of(state, rules, state.agent, skill)):
        side = rules.action_die[below(rng, SIDES)]
        hits, skulls = hits + side.hits, skulls + side.skulls
    state.used_tools |= own.tools & rules.tools_for[skill]
    state.news.hits, state.news.skulls = hits, skulls
    state.ledgers[seat_of(state, rules, state.agent)].rolls += 1
    return hits, skulls


def struggle(state: State, rules: Rules, hits: int, skulls: int, is_idle: bool) -> int:
    """What follows a roll, or doing nothing, on a test. Gives the card as a set if it is passed."""
    own = state.agents[state.agent]
    card = own.card
    state.shields[card] = max(state.shields[card] - hits, 0)
    if state.shields[card] == 0:
        return defeat(state, card)
    skull_shields, clocks, hearts = stacks_left(face_of(state, rules, card), state.shields[card])
    is_overcome = skulls > 0 and skulls + skull_shields > rules.hosts[own.host].resistance
    is_struck = skull_shields > 0 and (is_idle or is_overcome)
    lose_life(state, rules, state.agent, is_struck + hearts)
    pass_time(state, clocks)
    return 0


def defeat(state: State, card: int) -> int:
    """Ruling: every passed test is gone for the rest of the run, as a beaten opponent is."""
    state.places[state.here].gone |= 1 << card
    state.allowed &= ~(1 << card)
    state.locked &= ~state.on[card]
    state.news.passed = True
    return 1 << card
