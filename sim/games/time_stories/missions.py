"""Missions with no story. All of this is a stand-in for a published deck.

One chain of steps leads to the final test: each step's card gives the plan card or state token
that opens the next one's. The other keys lie anywhere, and lead to dead ends. `deal` draws only
what the team does not know, so it serves both a new game and a redeal.
"""

from sim.games.time_stories.rules import PANORAMA, Pile, Rules, Sort
from sim.games.time_stories.state import (
    CLUES,
    FIRST_CLUE,
    FIRST_PLACE,
    FIRST_TOKEN,
    FIRST_TOOL,
    NOWHERE,
    PLANS,
    SUCCESS,
    TOKENS,
    TOOLS,
    Place,
    State,
    sealed_by,
    span,
    unsealed,
)
from sim.kernel import Rng, below, uniform
from sim.kernel.bits import includes, lowest, size, without_lowest

MOST_TRIES, GUESSES = 100_000, 16
TRIES_WITH_A_CHAIN = 10  # What a team knows may leave no room for a whole one.
NO_MISSION = "no mission fits the rules: widen shortest_route and longest_route, or add locations"


def outline(state: State, rules: Rules, rng: Rng) -> None:
    """What the team is told."""
    state.mission.locations = between(rng, rules.fewest_locations, rules.most_locations)
    state.mission.open_at_start = span(0, between(rng, rules.fewest_open, rules.most_open))


def deal(state: State, rules: Rules, rng: Rng, is_new: bool) -> None:
    """A new mission is accepted only if its route is neither too short nor too long."""
    mission = state.mission
    for tries in range(MOST_TRIES):
        lay_out(state, rules, rng)
        hidden = state.notes.found
        if is_new or tries < TRIES_WITH_A_CHAIN:
            hidden = lay_chain(state, rules, rng)
        fits = hidden & SUCCESS and rules.shortest_route <= mission.route <= rules.longest_route
        if (fits or not is_new) and scatter(state, rules, hidden, rng):
            fill_blanks(state, rules, rng)
            return
    raise ValueError(NO_MISSION)


def all_keys(state: State, rules: Rules) -> int:
    """Those that some card gives."""
    plans = span(0, state.mission.locations) & ~state.mission.open_at_start
    seals = span(FIRST_TOKEN, rules.tokens) | span(FIRST_CLUE, rules.riddles)
    return plans | seals | span(FIRST_TOOL, rules.tools) | SUCCESS


def lay_out(state: State, rules: Rules, rng: Rng) -> None:
    """Red names, the Agency's logos and the cards' backs. Every unknown card is left blank."""
    mission, notes = state.mission, state.notes
    named = notes.ever_held | notes.seen
    reds = between(rng, 0, rules.most_red)
    mission.red = topped_up(mission.red & named, span(0, mission.locations) & ~named, reds, rng)
    unheld = all_keys(state, rules) & (PLANS | TOOLS) & ~notes.ever_held
    kept = between(rng, rules.fewest_kept, rules.most_kept)
    mission.logos = topped_up(mission.logos & notes.ever_held, unheld, kept, rng)
    mission.steps, mission.route = 0, 0.0
    for index in range(mission.locations):
        place = state.places[index]
        if not includes(notes.seen, index):
            draw_backs(place, rules, rng)
        place.blank = place.laid & ~place.known


def draw_backs(place: Place, rules: Rules, rng: Rng) -> None:
    count = rules.sizes[draw_row(rules.size_pile, rng)].cards
    place.laid, place.sealed = span(0, count), 0
    for card in range(PANORAMA):
        place.cards[card].seal = place.cards[card].face = place.cards[card].gives = 0
    for card in range(count):
        if uniform(rng) < rules.sealed_share:
            seal = below(rng, rules.tokens + rules.riddles)
            seal += FIRST_TOKEN if seal < rules.tokens else FIRST_CLUE - rules.tokens
            place.cards[card].seal = 1 << seal
            place.sealed |= 1 << card
    plain = place.laid & ~place.sealed
    place.compulsory = one_of(plain, rng) if uniform(rng) < rules.compulsory_share else 0
    plain &= ~place.compulsory
    place.fleeting = one_of(plain, rng) if uniform(rng) < rules.fleeting_share else 0


def lay_chain(state: State, rules: Rules, rng: Rng) -> int:
    """Go as far as the known cards lead, and add steps from there. Gives the keys now hidden.

    An informed team knows the riddles' answers, so a step may lie behind one at no cost.
    """
    mission, hidden = state.mission, state.notes.found
    steps = between(rng, rules.fewest_steps, rules.most_steps)
    held, lead = mission.open_at_start | CLUES, mission.open_at_start
    following = next_keys(state, hidden, held)
    while following:
        held, lead = held | following, following
        mission.steps += 1
        following = next_keys(state, hidden, held)
    choices = all_keys(state, rules) & (PLANS | TOKENS) & ~hidden
    last, key = FIRST_PLACE, 0
    index, card = blank_card(state, held, lead, rng)
    while index != NOWHERE and key != SUCCESS and not hidden & SUCCESS:
        key = SUCCESS if mission.steps >= steps else one_of(choices & ~hidden, rng)
        if key == 0:
            break
        next_index, next_card = blank_card(state, held | key, key, rng)
        if next_index == NOWHERE and key != SUCCESS:
            choices &= ~key  # It would open nothing.
            continue
        hide(state, rules, key, index, card, rng)
        mission.route += time_for_step(state, rules, last, index, card)
        mission.steps += key != SUCCESS
        held, hidden = held | key, hidden | key
        last, index, card = index, next_index, next_card
    return hidden


def time_for_step(state: State, rules: Rules, last: int, index: int, card: int) -> float:
    effort = rules.cards[state.places[index].cards[card].face].effort
    if index == last:
        return effort + (state.mission.steps > 0)  # A move, unless the team is entering.
    return effort + rules.usual_journey + rules.red_cost * includes(state.mission.red, last)


def scatter(state: State, rules: Rules, hidden: int, rng: Rng) -> bool:
    """Hide each other key where it can be reached without itself. Says whether there was room."""
    held, left = state.mission.open_at_start, all_keys(state, rules) & ~hidden
    while True:
        held = all_reached(state, hidden, held)
        if left == 0:
            return hidden & ~held == 0
        doors = left & ~(TOOLS | SUCCESS)
        key = one_of(doors if doors else left, rng)
        index, card = any_blank_card(state, held, rng)
        if index == NOWHERE:
            return False
        hide(state, rules, key, index, card, rng)
        hidden, left = hidden | key, left & ~key


def all_reached(state: State, keys: int, held: int) -> int:
    """The held keys, and all of the others to which they lead."""
    while True:
        following = next_keys(state, keys, held)
        if following == 0:
            return held
        held |= following


def next_keys(state: State, keys: int, held: int) -> int:
    """Those of the keys, not yet held, whose cards the held ones open."""
    reached, keys = 0, keys & ~held
    while keys:
        key = lowest(keys)
        reached |= (state.mission.needs[key] & ~held == 0) << key
        keys = without_lowest(keys)
    return reached


def any_blank_card(state: State, held: int, rng: Rng) -> tuple[int, int]:
    """While many are blank, it is quicker to guess at one than to count them."""
    for _ in range(GUESSES):
        index, card = divmod(below(rng, state.mission.locations * PANORAMA), PANORAMA)
        place = state.places[index]
        if includes(place.blank, card) and (1 << index | place.cards[card].seal) & ~held == 0:
            return index, card
    return blank_card(state, held, held, rng)


def blank_card(state: State, held: int, lead: int, rng: Rng) -> tuple[int, int]:
    """A location and a blank card there, which the keys `held` open and which needs a `lead`."""
    chosen, among, count = NOWHERE, 0, 0
    indices = (lead if lead & ~PLANS == 0 else held) & PLANS
    while indices:
        index, indices = lowest(indices), without_lowest(indices)
        place = state.places[index]
        cards = unsealed(place, held) if includes(lead, index) else sealed_by(place, lead)
        cards &= place.blank
        count += size(cards)
        if below(rng, max(count, 1)) < size(cards):
            chosen, among = index, cards
    return chosen, lowest(one_of(among, rng))


def hide(state: State, rules: Rules, key: int, index: int, card: int, rng: Rng) -> None:
    """A clue has only to be read. Any other key may be the reward of a test."""
    is_tested = uniform(rng) * (rules.test_share + rules.useful_share) < rules.test_share
    sort = Sort.TEST if is_tested and not key & CLUES else Sort.FIND
    place = state.places[index]
    own = place.cards[card]
    own.face = draw_row(rules.piles[Sort.FINAL if key == SUCCESS else sort], rng)
    own.gives = key
    place.blank &= ~(1 << card)
    state.mission.needs[lowest(key)] = 1 << index | own.seal
    state.mission.card[lowest(key)] = card


def fill_blanks(state: State, rules: Rules, rng: Rng) -> None:
    """The cards that give no key, in the shares that bring the whole mission to the rules' own."""
    cards = 0
    for index in range(state.mission.locations):
        cards += size(state.places[index].laid)
    keyed, helpful = size(all_keys(state, rules)) / cards, rules.useful_share + rules.test_share
    spare = max(1 - keyed / helpful, 0.0)
    aids, tests, traps = spare * rules.useful_share, spare * helpful, spare * helpful
    traps += rules.trap_share
    for index in range(state.mission.locations):
        place = state.places[index]
        while place.blank:
            card, place.blank = lowest(place.blank), without_lowest(place.blank)
            draw = uniform(rng) * (1 - keyed)
            sort = Sort.AID + (draw >= aids) + (draw >= tests) + (draw >= traps)
            face = draw_row(rules.piles[sort], rng)
            if rules.cards[face].fails and includes(place.compulsory, card):
                face = rules.piles[Sort.EMPTY].rows[0]  # Or no team could get past.
            place.cards[card].face, place.cards[card].gives = face, 0


def between(rng: Rng, low: int, high: int) -> int:
    return low + below(rng, high - low + 1)


def draw_row(pile: Pile, rng: Rng) -> int:
    return pile.rows[below(rng, pile.count)]


def one_of(members: int, rng: Rng) -> int:
    """A set of one of them, or of none if there is none."""
    for _ in range(below(rng, max(size(members), 1))):
        members &= members - 1
    return members & -members


def topped_up(members: int, others: int, count: int, rng: Rng) -> int:
    for _ in range(count - size(members)):
        members |= one_of(others & ~members, rng)
    return members
