"""Who decides what, and when. The Time Captain speaks for the team, and each agent for itself."""

from sim.games.time_stories import agents, dice, locations, runs
from sim.games.time_stories.missions import deal, outline
from sim.games.time_stories.notes import take_stock
from sim.games.time_stories.rules import Rules
from sim.games.time_stories.runs import (
    begin_run,
    has_won,
)
from sim.games.time_stories.state import (
    PLANS,
    TOOLS,
    Move,
    Phase,
    State,
    dice_of,
    face_of,
    seat_of,
    span,
)
from sim.kernel import Luck, Moves, Scores, clear, detail_of, kind_of, offer, offer_each, offer_if
from sim.kernel.bits import includes, lowest, without_lowest


def setup(state: State, rules: Rules, luck: Luck) -> None:
    outline(state, rules, luck.table)
    deal(state, rules, luck.table, True)
    begin_run(state, rules, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.ACTING:
        list_actions(state, rules, moves)
    elif state.phase == Phase.PLACING:
        offer_each(moves, Move.PLACE, cards_to_enter(state, rules))
    elif state.phase == Phase.DEBATING:
        offer(moves, Move.SPEND)
        offer_if(state.locked == 0, moves, Move.LEAVE)
    elif state.phase == Phase.ARRIVING:
        offer_if(state.allowed != 0, moves, Move.ENTER)
        offer_if(locations.may_pass_by(state, rules), moves, Move.PASS_BY)
        offer_if(locations.may_use_beacon(state, rules), moves, Move.BEACON)
    elif state.phase == Phase.TRAVELLING:
        offer_each(moves, Move.TRAVEL, state.keys & PLANS & ~(1 << state.here))
    elif state.phase == Phase.RETURNING:
        offer_each(moves, Move.RETURN, locations.occupied(state, rules))
    else:
        offer_each(moves, Move.HOST, free_hosts(state, rules))
    if state.keys & TOOLS and (state.phase == Phase.ACTING or state.phase == Phase.PLACING):
        offer_each(moves, Move.TAKE, agents.tools_at_hand(state, rules))


def free_hosts(state: State, rules: Rules) -> int:
    hosts = span(0, rules.hosts_count)
    for agent in range(state.agent):
        hosts &= ~(1 << state.agents[agent].host)
    return hosts


def cards_to_enter(state: State, rules: Rules) -> int:
    """The last agent must take a compulsory card that nobody else has."""
    compulsory = locations.compulsory_card(state)
    is_last = without_lowest(state.to_act) == 0
    if compulsory and is_last and state.on[lowest(compulsory)] == 0:
        return compulsory
    return state.allowed


def list_actions(state: State, rules: Rules, moves: Moves) -> None:
    """Agents act in any order: the next may give way to any other, who must then act."""
    card = state.agents[state.agent].card
    offer(moves, Move.WAIT)
    if state.shields[card] > 0:
        skill = face_of(state, rules, card).skill
        offer_if(dice_of(state, rules, state.agent, skill) > 0, moves, Move.ROLL)
    if not includes(state.locked, state.agent):
        offer_each(moves, Move.MOVE, state.allowed & ~(1 << card))
    if not state.has_priority:
        offer_each(moves, Move.GIVE_WAY, state.to_act & ~(1 << state.agent))


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail = kind_of(move), detail_of(move)
    clear(state.news)
    state.news.place = state.here
    if kind == Move.TAKE:
        agents.hand_over(state, rules, 1 << detail, state.agent)
    elif kind == Move.GIVE_WAY:
        state.agent, state.has_priority = detail, True
    elif kind == Move.HOST or kind == Move.TRAVEL:
        set_out(state, rules, kind, detail, luck)
    elif kind == Move.ENTER:
        state.phase, state.to_act = Phase.PLACING, state.living
    elif kind == Move.LEAVE or kind == Move.PASS_BY:
        if kind == Move.PASS_BY:
            locations.discard_missed(state, 0)
        runs.leave_cards(state)
        state.phase = Phase.TRAVELLING
    elif kind == Move.SPEND:
        spend_time_unit(state, rules)
    else:
        explore(state, rules, kind, detail, luck)
    if runs.run_is_over(state):
        runs.end_run(state, rules, luck)
    else:
        call_next(state, rules)
    if state.notes.is_stale and state.phase != Phase.CHOOSING_HOSTS:
        take_stock(state, rules)


def set_out(state: State, rules: Rules, kind: int, detail: int, luck: Luck) -> None:
    """The journey to the first location, once all have hosts, is free."""
    if kind == Move.HOST:
        agents.choose_host(state, rules, detail)
    else:
        locations.travel(state, rules, detail, luck.seat[runs.CAPTAIN_DIE])
    if kind == Move.HOST and state.agent + 1 < rules.agents:
        state.agent += 1
    elif state.time > 0:
        locations.open_location(state, rules)


def spend_time_unit(state: State, rules: Rules) -> None:
    runs.pass_time(state, 1)
    state.to_act, state.used_tools = state.living, 0
    for agent in range(rules.agents):
        if state.agents[agent].lost_actions > 0:
            state.agents[agent].lost_actions -= 1
            state.to_act &= ~(1 << agent)


def explore(state: State, rules: Rules, kind: int, card: int, luck: Luck) -> None:
    """The moves that read cards or roll dice."""
    shown = reached = effective = 0
    if kind == Move.BEACON:
        shown = locations.use_beacon(state, rules)
    elif kind == Move.PLACE:
        reached = locations.place_pawn(state, rules, card)
        if reached:
            locations.discard_missed(state, reached)
    elif kind == Move.MOVE or kind == Move.RETURN:
        if kind == Move.MOVE:
            agents.step_off(state, state.agent)
        else:
            agents.revive(state, rules, state.agent)
        agents.step_on(state, state.agent, card)
        reached = 1 << card
    elif state.shields[state.agents[state.agent].card] > 0:
        hits = skulls = 0
        if kind == Move.ROLL:
            hits, skulls = dice.roll_dice(state, rules, luck.seat[runs.ACTION_DICE])
        effective = dice.struggle(state, rules, hits, skulls, kind == Move.WAIT)
    if shown | reached:
        locations.read(state, shown | reached)
        effective = locations.face_tests(state, rules, reached)
    while effective:
        locations.take_effect(state, rules, lowest(effective))
        effective = without_lowest(effective)
    state.to_act &= ~(1 << state.agent)
    state.has_priority = False


def call_next(state: State, rules: Rules) -> None:
    """A host that is due back returns at once, and acts from the next TU on."""
    phase = state.phase
    if phase == Phase.DEBATING or phase == Phase.ACTING or phase == Phase.RETURNING:
        due = agents.due_back(state, rules) if state.living != span(0, rules.agents) else 0
        if due:
            state.phase, state.agent = Phase.RETURNING, lowest(due)
        else:
            state.phase = Phase.ACTING if state.to_act else Phase.DEBATING
    if state.to_act and state.phase != Phase.RETURNING and not state.has_priority:
        state.agent = lowest(state.to_act)
    phase = state.phase
    is_for_team = phase == Phase.ARRIVING or phase == Phase.DEBATING or phase == Phase.TRAVELLING
    state.to_move = state.captain if is_for_team else seat_of(state, rules, state.agent)


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Fewer runs is better: a point for the mission, and one for each run to spare."""
    scores.nobody_wins = not has_won(state)
    for seat in range(rules.players):
        scores.side[seat] = 0
        scores.points[seat] = rules.max_runs + 1 - state.round if has_won(state) else 0
