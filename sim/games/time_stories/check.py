"""What T.I.M.E Stories conserves. The checked build asks after every move, and every redeal."""

from sim.games.time_stories.missions import all_keys, all_reached
from sim.games.time_stories.rules import PANORAMA, TIME_TRACK, Rules
from sim.games.time_stories.runs import time_for_run
from sim.games.time_stories.state import CLUES, TOOLS, Phase, State, log_of
from sim.kernel.bits import includes, lowest


def check(state: State, rules: Rules) -> None:
    assert 0 <= state.time <= TIME_TRACK, "the time marker left its track"
    assert state.time + log_of(state).time_used == time_for_run(state, rules), "time came or went"
    assert state.beacons_used <= rules.beacons, "a beacon was used twice"
    check_mission(state, rules)
    check_agents(state, rules)


def check_mission(state: State, rules: Rules) -> None:
    given = found = 0
    for index in range(state.mission.locations):
        place = state.places[index]
        assert (place.known | place.gone) & ~place.laid == 0, "a card came from nowhere"
        assert place.done & ~place.known == 0, "a card took effect unread"
        for card in range(PANORAMA):
            key = place.cards[card].gives
            if key:
                assert given & key == 0, "two cards give the same thing"
                needs = state.mission.needs[lowest(key)]
                assert needs == 1 << index | place.cards[card].seal, "a key is misfiled"
                given |= key
                found |= key * includes(place.known, card)
    assert given == all_keys(state, rules), "a key is on no card"
    assert found == state.notes.found, "the notes differ from the cards that are known"
    assert state.keys & CLUES == found & CLUES, "a riddle is solved without its clue"
    held = all_reached(state, given, state.mission.open_at_start)
    assert given & ~held == 0, "part of the mission cannot be reached"


def check_agents(state: State, rules: Rules) -> None:
    tools = 0
    for agent in range(rules.agents):
        own = state.agents[agent]
        assert tools & own.tools == 0, "two hosts carry one tool"
        tools |= own.tools
        assert (own.life > 0) == includes(state.living, agent), "the living are miscounted"
        assert 0 <= own.life <= rules.hosts[own.host].life, "life is out of bounds"
        for card in range(PANORAMA):
            assert includes(state.on[card], agent) == (own.card == card), "a pawn is misplaced"
        if state.phase == Phase.ACTING:
            assert (own.card >= 0) == (own.life > 0), "a living agent is not on a card"
        if includes(state.locked, agent):
            assert state.shields[own.card] > 0, "an agent is locked in without a test"
    assert tools == state.keys & TOOLS, "a tool came or went"
