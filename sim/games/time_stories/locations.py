"""Changing location, the beacon, entering, and what a card does."""

from sim.games.time_stories.agents import due_back, lose_life, revive, step_on
from sim.games.time_stories.notes import learn, see_backs
from sim.games.time_stories.rules import SIDES, Rules
from sim.games.time_stories.runs import pass_time
from sim.games.time_stories.state import (
    TOOLS,
    Phase,
    State,
    face_of,
    log_of,
    shown_by_beacon,
    unsealed,
)
from sim.kernel import Rng, below, left_of
from sim.kernel.bits import includes, lowest, size, without_lowest


def travel(state: State, rules: Rules, destination: int, rng: Rng) -> None:
    journey = rules.captain_die[below(rng, SIDES)].time
    pass_time(state, journey + rules.red_cost * includes(state.mission.red, state.here))
    state.captain, state.here = left_of(rules, state.captain), destination


def open_location(state: State, rules: Rules) -> None:
    """Ruling: a host that came due on the way is back in time to enter with the others."""
    place, due = state.places[state.here], due_back(state, rules)
    while due:
        revive(state, rules, lowest(due))
        due = without_lowest(due)
    see_backs(state, state.here)
    state.allowed = unsealed(place, state.keys) & ~place.gone
    state.phase, state.is_lit = Phase.ARRIVING, False
    log_of(state).arrivals += 1


def may_use_beacon(state: State, rules: Rules) -> bool:
    is_later = rules.beacon_works_later and state.round > rules.beacon_run
    is_the_run = state.round == rules.beacon_run or is_later
    return is_the_run and state.beacons_used < rules.beacons and not state.is_lit


def use_beacon(state: State, rules: Rules) -> int:
    """Gives the cards to be read. None of them takes effect."""
    cards = shown_by_beacon(state, rules)
    state.cards_shown += size(cards & ~state.places[state.here].known)
    state.beacons_used += 1
    state.is_lit = True
    return cards


def compulsory_card(state: State) -> int:
    """As a set. Ruling: once it has had its effect, it compels nobody again in that run."""
    place = state.places[state.here]
    return place.compulsory & ~place.done


def may_pass_by(state: State, rules: Rules) -> bool:
    is_bound = rules.beacon_binds and state.is_lit and state.allowed != 0
    return compulsory_card(state) == 0 and not is_bound


def place_pawn(state: State, rules: Rules, card: int) -> int:
    """Nobody reads until all are placed. Gives the cards that are then reached."""
    step_on(state, state.agent, card)
    state.to_act &= ~(1 << state.agent)
    if state.to_act:
        return 0
    state.phase = Phase.DEBATING
    return occupied(state, rules)


def occupied(state: State, rules: Rules) -> int:
    cards = 0
    for agent in range(rules.agents):
        if state.agents[agent].card >= 0:
            cards |= 1 << state.agents[agent].card
    return cards


def discard_missed(state: State, taken: int) -> None:
    """A now-or-never card that nobody takes as the location opens is gone for this run."""
    place = state.places[state.here]
    missed = place.fleeting & ~taken & ~place.gone
    if missed:
        place.gone |= missed
        state.notes.is_stale = True


def read(state: State, cards: int) -> None:
    state.news.read = cards & ~state.places[state.here].known
    learn(state, state.here, cards)


def face_tests(state: State, rules: Rules, cards: int) -> int:
    """Lay the shields of the cards just reached. Gives those without, which take effect at once."""
    plain, cards = 0, cards & ~state.places[state.here].done
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        face = face_of(state, rules, card)
        if state.shields[card] == 0:
            state.shields[card] = face.shields
        if face.locked:
            state.locked |= state.on[card]
        plain |= (face.shields == 0) << card
    return plain


def take_effect(state: State, rules: Rules, card: int) -> None:
    """Ruling: once in a run, on the team and on each agent who is there at the time."""
    place, face, agents = state.places[state.here], face_of(state, rules, card), state.on[card]
    place.done |= 1 << card
    gained = place.cards[card].gives & ~state.keys
    if gained:
        finder = state.agent if includes(agents, state.agent) else lowest(agents)
        state.agents[finder].tools |= gained & TOOLS
        state.keys |= gained
        state.news.gained |= gained
        state.notes.ever_held |= gained
        state.notes.is_stale = True
    state.has_failed |= face.fails
    if face.time:
        log_of(state).time_trapped += max(pass_time(state, -face.time), 0)
    while agents and (face.life or face.lost_actions):
        agent, agents = lowest(agents), without_lowest(agents)
        state.agents[agent].lost_actions += face.lost_actions
        lose_life(state, rules, agent, -face.life)
