"""What all the bots do with a plan: hosts, beacons, staying or leaving, and where to go."""

from sim.games.time_stories.rules import SKILLS, Rules
from sim.games.time_stories.state import (
    PLANS,
    TOOLS,
    Move,
    Phase,
    State,
    log_of,
    shown_by_beacon,
)
from sim.kernel import Moves, detail_of, is_offered, move_of
from sim.kernel.bits import includes, lowest, size, without_lowest
from strategies.time_stories.acting import act
from strategies.time_stories.knobs import Mind, Moment
from strategies.time_stories.planning import destination, plan

USUAL_SHIELDS = 12.0, 5.0, 5.0  # That a run meets unforeseen, for each characteristic.


def decide(state: State, rules: Rules, moves: Moves, mind: Mind) -> int:
    if state.phase == Phase.CHOOSING_HOSTS:
        return choose_host(state, rules, moves, mind)
    plan(state, rules, mind)
    if state.phase == Phase.DEBATING:
        wish = int(Move.SPEND if mind.wanted | mind.to_read else Move.LEAVE)
    elif state.phase == Phase.TRAVELLING:
        wish = move_of(Move.TRAVEL, destination(state, mind))
    elif state.phase == Phase.ARRIVING:
        if is_offered(moves, Move.BEACON) and is_the_moment(state, rules, mind):
            return Move.BEACON
        here = state.places[state.here]
        is_worth_entering = mind.wanted | mind.to_read or has_a_gift(state, rules, here.known)
        wish = int(Move.ENTER if is_worth_entering else Move.PASS_BY)
    else:
        return act(state, rules, moves, mind)
    return wish if is_offered(moves, wish) else moves.move[0]


def has_a_gift(state: State, rules: Rules, known: int) -> bool:
    here = state.places[state.here]
    cards = known & state.allowed & ~here.done
    while cards:
        card, cards = here.cards[lowest(cards)], without_lowest(cards)
        face = rules.cards[card.face]
        if face.shields == 0 and (face.time > 0 or face.life > 0 or card.gives & ~state.keys):
            return True
    return False


def choose_host(state: State, rules: Rules, moves: Moves, mind: Mind) -> int:
    """The one with most dice for the tests that the team remembers, and for those it expects."""
    best, most = moves.move[0], -1.0
    for index in range(moves.count):
        host = rules.hosts[detail_of(moves.move[index])]
        dice = shields = 0.0
        for skill in range(SKILLS):
            dice += USUAL_SHIELDS[skill] * host.dice[skill]
            shields += USUAL_SHIELDS[skill]
        keys = state.notes.found & ~TOOLS
        while keys:
            key, keys = lowest(keys), without_lowest(keys)
            place = state.places[lowest(state.mission.needs[key])]
            face = rules.cards[place.cards[state.mission.card[key]].face]
            dice += face.shields * host.dice[face.skill]
            shields += face.shields
        worth = dice / shields + mind.toughness * (host.life + host.resistance) / 2
        if worth > most:
            best, most = moves.move[index], worth
    return best


def is_the_moment(state: State, rules: Rules, mind: Mind) -> bool:
    unread = shown_by_beacon(state, rules) & ~state.places[state.here].known
    if mind.moment == Moment.FIRST_CHANCE:
        return True
    if mind.moment == Moment.ARRIVAL:
        return log_of(state).arrivals >= mind.arrival
    is_pressed = state.time <= mind.last_call * (rules.beacons - state.beacons_used)
    if mind.moment == Moment.MOST_UNREAD:
        return size(unread) >= (1 if is_pressed else max(most_unread_elsewhere(state, rules), 1))
    return size(unread & mind.to_read) >= (1 if is_pressed else mind.unread)


def most_unread_elsewhere(state: State, rules: Rules) -> int:
    most, indices = 0, state.notes.in_reach & PLANS & ~(1 << state.here)
    while indices:
        index, indices = lowest(indices), without_lowest(indices)
        place = state.places[index]
        if includes(state.notes.seen, index):
            most = max(most, size(place.laid & ~place.sealed & ~place.known))
        else:
            most = max(most, round(rules.usual_size))
    return most
