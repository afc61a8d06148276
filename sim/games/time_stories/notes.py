"""What the team learns, what it forgets, and what follows from what it knows."""

from sim.games.time_stories.rules import PANORAMA, Rules
from sim.games.time_stories.state import CLUES, PLANS, TOOLS, State, log_of, unsealed
from sim.kernel import Rng, uniform
from sim.kernel.bits import includes, lowest, size, without_lowest


def see_backs(state: State, index: int) -> None:
    state.notes.seen |= 1 << index
    for card in range(PANORAMA):
        state.notes.seals |= state.places[index].cards[card].seal


def learn(state: State, index: int, cards: int) -> None:
    """To know a clue is to hold it."""
    place = state.places[index]
    cards &= ~place.known
    place.known |= cards
    while cards:
        key, cards = place.cards[lowest(cards)].gives, without_lowest(cards)
        state.notes.found |= key
        state.keys |= key & CLUES
        state.notes.ever_held |= key & CLUES
        state.notes.is_stale |= key != 0


def remember(state: State, rules: Rules, rng: Rng) -> None:
    """As a run begins. Every card takes a draw, so that teams who know more keep the same luck."""
    state.notes.found, state.notes.is_stale = 0, True
    state.notes.seen_before, state.notes.held_before = state.notes.seen, state.notes.ever_held
    for index in range(state.mission.locations):
        place, lucky = state.places[index], 0
        chance = rules.briefed if state.round == 1 else rules.recall
        for card in range(size(place.laid) if chance > 0 else 0):
            lucky |= (uniform(rng) < chance) << card
        cards = lucky if state.round == 1 else lucky & place.known
        place.known = 0
        if cards:
            see_backs(state, index)
            learn(state, index, cards)
        log_of(state).known_before += size(cards)


def take_stock(state: State, rules: Rules) -> None:
    """After a key is found, gained or lost: where agents may go, and the way to each key."""
    notes, mission, here = state.notes, state.mission, state.places[state.here]
    state.allowed = unsealed(here, state.keys) & ~here.gone
    to_be_had, notes.guarded, keys = 0, 0, notes.found
    while keys:
        key, keys = lowest(keys), without_lowest(keys)
        place, card = state.places[lowest(mission.needs[key])], mission.card[key]
        to_be_had |= (not includes(place.gone, card)) << key
        notes.guarded |= (rules.cards[place.cards[card].face].shields > 0) << key
    notes.in_reach, notes.is_stale = state.keys, False
    keys = (notes.found | state.keys) & ~mission.open_at_start & ~TOOLS
    while keys:
        key, keys = lowest(keys), without_lowest(keys)
        notes.way[key], notes.stops[key] = way_to(state, key, state.keys)
        notes.depth[key] = size(way_to(state, key, mission.open_at_start)[0])
        notes.in_reach |= (notes.way[key] & ~to_be_had == 0) << key


def way_to(state: State, key: int, held: int) -> tuple[int, int]:
    """That key and those before it, back to one held or not found; and the locations on the way."""
    way, needs, ahead = 0, 0, 1 << key & ~held
    while ahead:
        step = lowest(ahead)
        way |= 1 << step
        needs |= state.mission.needs[step] if includes(state.notes.found, step) else 0
        ahead = needs & ~held & ~way
    return way, needs & PLANS
