"""Where to look next, and what that asks of the team here. It reads only what the team knows."""

from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import (
    CLUES,
    GOAL,
    PLANS,
    SUCCESS,
    TOKENS,
    TOOLS,
    Phase,
    State,
    face_of,
)
from sim.kernel.bits import includes, lowest, size, without_lowest
from strategies.time_stories.knobs import Mind

TOO_FAR = 1e-6  # What is left of a lead's worth when the run would end on the way.
SLIM = 1e-3
NO_SEARCH = 63  # No location has this number.


def plan(state: State, rules: Rules, mind: Mind) -> None:
    """Make for the final test if the way is known, and otherwise for the best unread cards."""
    notes, here, untried = state.notes, state.places[state.here], 0
    mind.target, mind.way, mind.to_read = NO_SEARCH, 0, 0
    cards = here.known & state.allowed & ~here.done
    if notes.in_reach & SUCCESS:
        mind.way = notes.way[GOAL]
    elif state.phase == Phase.TRAVELLING or may_hold_more(state):
        untried = choose_search(state, rules, mind) & ~state.keys
    mind.wanted = 0
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        key = here.cards[card].gives
        is_cheap = face_of(state, rules, card).effort < mind.curiosity
        if key & mind.way or (key & untried and is_cheap):
            mind.wanted |= 1 << card


def may_hold_more(state: State) -> bool:
    """If not, there is nothing to weigh until the team leaves."""
    here = state.places[state.here]
    cards = state.allowed & ~here.done
    if cards & ~here.known:
        return True
    while cards and here.cards[lowest(cards)].gives & ~TOOLS == 0:
        cards = without_lowest(cards)
    return cards != 0


def choose_search(state: State, rules: Rules, mind: Mind) -> int:
    """The cards elsewhere that promise most for their time, and those here if they promise more.

    Gives the keys that open something unread, or whose use is unknown.
    """
    notes, best, worth_here = state.notes, 0.0, 0.0
    untried = (PLANS & ~notes.seen) | (TOKENS & ~notes.seals)
    (old, new), hunch = old_and_new(state, mind), hope_of_seals(state, mind)
    indices = notes.in_reach & PLANS
    while indices:
        index, indices = lowest(indices), without_lowest(indices)
        place, way, stops = state.places[index], notes.way[index], notes.stops[index] | 1 << index
        is_seen = includes(notes.seen, index)
        unread = place.laid & ~place.known & ~place.gone if is_seen else 0
        if is_seen and unread == 0:
            continue
        each, is_old = promise(mind, notes.depth[index]), includes(notes.seen_before, index)
        count = size(unread & ~place.sealed) if is_seen else rules.usual_size
        worth = (count * each + hunch * (not is_seen)) * (old if is_old else new)
        sealed = unread & place.sealed
        while sealed:
            seal, sealed = lowest(place.cards[lowest(sealed)].seal), without_lowest(sealed)
            if not includes(notes.in_reach, seal):
                continue
            own = each if includes(CLUES, seal) else max(each, promise(mind, notes.depth[seal]))
            own *= mind.sealed * (old if is_old and includes(notes.held_before, seal) else new)
            if notes.way[seal] & ~way == 0:
                count, worth = count + 1, worth + own
                continue
            untried |= 1 << seal
            own *= pace(state, rules, mind, way | notes.way[seal], stops | notes.stops[seal], 1.0)
            if own > best:
                best, mind.target, mind.way = own, index, way | notes.way[seal]
        if index == state.here:
            worth_here = worth / (mind.reading * max(count, 1.0))
            continue
        worth *= pace(state, rules, mind, way, stops, count)
        if worth > best:
            best, mind.target, mind.way = worth, index, way
    if worth_here > best:
        mind.to_read = state.allowed & ~state.places[state.here].known
    return 0 if notes.found & SUCCESS else untried


def old_and_new(state: State, mind: Mind) -> tuple[float, float]:
    """The weights of an unknown card that the team may have read in an earlier run, and of another.

    A team that has met the final test and lost the way to it needs only what it has forgotten.
    """
    notes = state.notes
    if notes.found & SUCCESS:
        return 1.0, SLIM
    has_lost_a_lead = notes.held_before & (PLANS | TOKENS) & ~notes.found & ~state.keys != 0
    return mind.forgotten if has_lost_a_lead else mind.stale, 1.0


def promise(mind: Mind, depth: int) -> float:
    """`mind.depth` to that power, up to the 15th, by steps that come out alike on any machine."""
    factor, result = mind.depth, 1.0
    for bit in range(4):
        result *= factor if includes(min(depth, 15), bit) else 1.0
        factor *= factor
    return result


def hope_of_seals(state: State, mind: Mind) -> float:
    """A token whose seal the team has not met must open a card where it has not been."""
    hope, tokens = 0.0, state.notes.in_reach & TOKENS & ~state.notes.seals
    while tokens:
        hope += mind.hunch * promise(mind, state.notes.depth[lowest(tokens)])
        tokens = without_lowest(tokens)
    return hope


def pace(state: State, rules: Rules, mind: Mind, way: int, stops: int, cards: float) -> float:
    """One over the time that it would take to fetch the keys, get there and read so many cards."""
    stops &= ~(1 << state.here)
    delay = rules.usual_journey * size(stops) + mind.step * size(way & state.notes.guarded)
    stays = rules.red_cost * size(stops & state.notes.ever_held & state.mission.red)
    return (1.0 if delay < state.time else TOO_FAR) / (delay + stays + mind.reading * max(cards, 1))


def destination(state: State, mind: Mind) -> int:
    """Where the first key on the way lies, or else the target."""
    way = mind.way
    while way:
        needs, way = state.mission.needs[lowest(way)], without_lowest(way)
        if needs & ~state.keys == 0:
            return lowest(needs)
    return mind.target
