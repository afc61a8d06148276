"""A run's beginning and end, and the passing of time."""

from sim.games.time_stories.notes import remember
from sim.games.time_stories.rules import MOST_AGENTS, PANORAMA, TIME_TRACK, Rules
from sim.games.time_stories.state import (
    FIRST_PLACE,
    NOWHERE,
    SUCCESS,
    Ending,
    Phase,
    State,
    log_of,
)
from sim.kernel import GAME_OVER, Luck, reseed

# The team shares its dice, so each kind has a stream: a longer fight shifts no later journey.
CAPTAIN_DIE, ACTION_DICE = 0, 1


def begin_run(state: State, rules: Rules, luck: Luck) -> None:
    """All is reset but the items with the Agency's logo, and what the players remember."""
    kept = state.keys & state.mission.logos
    state.keys = state.mission.open_at_start | kept
    state.notes.ever_held |= state.keys
    for index in range(state.mission.locations):
        state.places[index].done = state.places[index].gone = 0
    for agent in range(rules.agents):
        state.agents[agent].tools &= kept
        state.agents[agent].life = 0
    leave_cards(state)
    remember(state, rules, luck.table)
    renew_dice(state, rules, luck)
    state.time, state.here, state.has_failed = time_for_run(state, rules), FIRST_PLACE, False
    state.living = state.allowed = 0
    state.phase, state.agent, state.to_move = Phase.CHOOSING_HOSTS, 0, 0


def time_for_run(state: State, rules: Rules) -> int:
    return min(rules.time + rules.bonus_time * (state.round == rules.beacon_run), TIME_TRACK)


def renew_dice(state: State, rules: Rules, luck: Luck) -> None:
    """A run's dice do not depend on how the earlier runs went, so conditions pair well."""
    sequence = rules.dice_sequence if state.round >= rules.beacon_run else 0
    for stream in (CAPTAIN_DIE, ACTION_DICE):
        reseed(luck.seat[stream], luck.table, sequence)


def leave_cards(state: State) -> None:
    """Every pawn comes off the board, and so every unfinished test is reset."""
    for card in range(PANORAMA):
        state.on[card] = state.shields[card] = 0
    for agent in range(MOST_AGENTS):
        state.agents[agent].card, state.agents[agent].lost_actions = NOWHERE, 0
    state.locked = state.to_act = state.used_tools = 0
    state.has_priority = False


def pass_time(state: State, time: int) -> int:
    """Less than none is time gained. Gives what the track allowed: at 0, it is too late."""
    time = max(min(time, state.time), state.time - TIME_TRACK) if state.time > 0 else 0
    state.time -= time
    state.news.time_lost += time
    log_of(state).time_used += time
    return time


def run_is_over(state: State) -> bool:
    return state.time == 0 or state.living == 0 or state.has_failed or has_won(state)


def has_won(state: State) -> bool:
    return state.keys & SUCCESS != 0


def end_run(state: State, rules: Rules, luck: Luck) -> None:
    state.news.run_is_over = True
    if has_won(state):
        state.ending = Ending.MISSION_SUCCESSFUL
    elif state.has_failed:
        state.ending = Ending.FAILED_BY_A_CARD
    else:
        state.ending = Ending.ALL_DEAD if state.living == 0 else Ending.OUT_OF_TIME
    if has_won(state) or state.round == rules.max_runs:
        state.to_move = GAME_OVER
    else:
        state.round += 1
        begin_run(state, rules, luck)
