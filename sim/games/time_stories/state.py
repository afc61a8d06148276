"""A position of T.I.M.E Stories, and the questions that rules and bots alike ask of it.

A *key* is anything that a card can give: a location's plan card, a state token, a riddle's clue, a
tool, or the mission's success. Sets of keys, cards and agents are numbers with a bit for each.
"""

from enum import IntEnum
from typing import Annotated

from sim.games.time_stories.rules import (
    MOST_AGENTS,
    MOST_PLACES,
    MOST_RIDDLES,
    MOST_RUNS,
    MOST_TOKENS,
    MOST_TOOLS,
    PANORAMA,
    Face,
    Rules,
)
from sim.kernel import BaseState
from sim.kernel.bits import lowest, size, without_lowest

FIRST_TOKEN = MOST_PLACES  # Location n's plan card is key n.
FIRST_CLUE = FIRST_TOKEN + MOST_TOKENS
FIRST_TOOL = FIRST_CLUE + MOST_RIDDLES
GOAL = FIRST_TOOL + MOST_TOOLS
KEYS = GOAL + 1

PLANS = (1 << FIRST_TOKEN) - 1
TOKENS = (1 << FIRST_CLUE) - (1 << FIRST_TOKEN)
CLUES = (1 << FIRST_TOOL) - (1 << FIRST_CLUE)
TOOLS = (1 << GOAL) - (1 << FIRST_TOOL)
SUCCESS = 1 << GOAL

FIRST_PLACE = 0  # Where every run begins.
NOWHERE = -1


class Move(IntEnum):
    HOST = 0  # With the host.
    BEACON = 1
    ENTER = 2
    PASS_BY = 3  # Leave without entering.
    PLACE = 4  # With the card.
    SPEND = 5  # One TU, for an action each.
    ROLL = 6
    MOVE = 7  # With the card.
    WAIT = 8
    GIVE_WAY = 9  # With the agent who acts first.
    TAKE = 10  # With the tool that is handed over.
    RETURN = 11  # With the card.
    LEAVE = 12
    TRAVEL = 13  # With the location.


class Phase(IntEnum):
    CHOOSING_HOSTS = 0
    ARRIVING = 1
    PLACING = 2
    DEBATING = 3
    ACTING = 4
    RETURNING = 5
    TRAVELLING = 6


class Ending(IntEnum):
    """Of a run. The game's is that of its last run."""

    OUT_OF_TIME = 0
    ALL_DEAD = 1
    FAILED_BY_A_CARD = 2
    MISSION_SUCCESSFUL = 3


class Card:
    seal: int  # On its back: the key that opens it, as a set.
    face: int  # Hidden unless the card is known, as is what it gives.
    gives: int  # A set of one key, or of none.


class Place:
    """A location, with sets of its cards. Their backs are hidden until the team has been there."""

    laid: int
    sealed: int
    compulsory: int
    fleeting: int  # Now or never.
    known: int  # Read, and not forgotten.
    done: int  # They have had their effect in this run.
    gone: int  # Beaten or missed in this run.
    blank: int  # Still without a face, while the mission is being dealt.
    cards: Annotated[list[Card], PANORAMA]


class Mission:
    """All is hidden but the number of locations, and what the team has met."""

    locations: int
    open_at_start: int
    red: int
    logos: int  # The items that carry over.
    steps: int
    route: float  # The TU that an informed team should need.
    needs: Annotated[list[int], KEYS]  # For each key, the plan card and any seal of its card.
    card: Annotated[list[int], KEYS]  # And which card of that location it is.


class Notes:
    """What the team knows, besides each location's `known` cards."""

    seen: int  # The locations whose backs it has seen.
    seals: int  # The keys that those backs ask for.
    ever_held: int
    seen_before: int  # In earlier runs.
    held_before: int
    found: int  # The keys whose cards it knows.
    is_stale: bool  # What follows is worked out from those.
    in_reach: int  # The keys that it holds, or knows how to get in this run.
    guarded: int  # The found keys that are the reward of a test.
    way: Annotated[list[int], KEYS]  # To each key: those still to fetch, itself included.
    stops: Annotated[list[int], KEYS]  # The locations where those lie.
    depth: Annotated[list[int], KEYS]  # How many known steps lead to it from the start.


class Agent:
    host: int
    life: int
    card: int  # Or NOWHERE.
    tools: int
    lost_actions: int
    back_at: int  # While dead: the time at which the host returns,
    left_behind: int  # and the tools that it gets back.


class News:
    """What the last move brought. Only the words read it."""

    place: int
    read: int  # The cards that were not known.
    hits: int
    skulls: int
    passed: bool
    gained: int
    life_lost: int
    died: int
    time_lost: int
    run_is_over: bool


class RunLog:
    """What the report counts of a run. Of the rules, only the check reads it."""

    known_before: int
    arrivals: int
    time_used: int
    time_trapped: int
    life_lost: int


class Ledger:
    """What the report counts of a seat."""

    rolls: int
    life_lost: int
    deaths: int


class State(BaseState):
    """`round` is the run."""

    phase: Phase
    time: int
    captain: int  # A seat.
    keys: int
    here: int
    agent: int  # The one who is choosing.
    has_priority: bool  # Another gave way to that agent, who must now act.
    has_failed: bool  # A card says so.

    living: int
    to_act: int
    locked: int
    agents: Annotated[list[Agent], MOST_AGENTS]
    used_tools: int  # In this TU.

    allowed: int  # The cards here that an agent may go to.
    on: Annotated[list[int], PANORAMA]  # The agents on each.
    shields: Annotated[list[int], PANORAMA]  # Left, of a test that somebody faces.
    is_lit: bool  # By a beacon, on this arrival.
    beacons_used: int
    cards_shown: int  # By beacons, that were not known.

    news: News
    ledgers: Annotated[list[Ledger], MOST_AGENTS]
    runs: Annotated[list[RunLog], MOST_RUNS]
    notes: Notes
    mission: Mission
    places: Annotated[list[Place], MOST_PLACES]


def span(first: int, count: int) -> int:
    """The set of `count` numbers from `first` on."""
    return ((1 << count) - 1) << first


def seat_of(state: State, rules: Rules, agent: int) -> int:
    """Two players run two hosts each. If they share a third, the Time Captain has the last word."""
    if agent < rules.players:
        return agent
    return agent - rules.players if rules.agents == MOST_AGENTS else state.captain


def face_of(state: State, rules: Rules, card: int) -> Face:
    return rules.cards[state.places[state.here].cards[card].face]


def sealed_by(place: Place, keys: int) -> int:
    cards, sealed = 0, place.sealed
    while sealed:
        card = lowest(sealed)
        cards |= (place.cards[card].seal & keys != 0) << card
        sealed = without_lowest(sealed)
    return cards


def unsealed(place: Place, keys: int) -> int:
    """The cards that those keys give access to."""
    return (place.laid & ~place.sealed) | sealed_by(place, keys)


def dice_of(state: State, rules: Rules, agent: int, skill: int) -> int:
    """A tool adds a die, unless another host has used it in this TU."""
    own = state.agents[agent]
    tools = own.tools & rules.tools_for[skill] & ~state.used_tools
    return min(rules.hosts[own.host].dice[skill] + size(tools), rules.action_dice)


def stacks_left(face: Face, shields: int) -> tuple[int, int, int]:
    """The skull, time and heart shields among the last so many of a test."""
    hearts = min(shields, face.hearts)
    clocks = min(shields - hearts, face.clocks)
    return min(shields - hearts - clocks, face.skulls), clocks, hearts


def shown_by_beacon(state: State, rules: Rules) -> int:
    """All the cards here, "except those with state tokens or other special restrictions"."""
    place = state.places[state.here]
    cards = state.allowed
    if not rules.beacon_shows_sealed:
        cards &= ~place.sealed
    if not rules.beacon_shows_marked:
        cards &= ~(place.compulsory | place.fleeting)
    return cards


def log_of(state: State) -> RunLog:
    return state.runs[state.round - 1]
