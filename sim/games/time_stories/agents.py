"""Agents and their hosts: pawns, life, death and return, and the tools that they carry."""

from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import NOWHERE, Phase, State, log_of, seat_of
from sim.kernel.bits import includes


def choose_host(state: State, rules: Rules, host: int) -> None:
    agent = state.agents[state.agent]
    agent.host, agent.life = host, rules.hosts[host].life
    state.living |= 1 << state.agent


def step_on(state: State, agent: int, card: int) -> None:
    state.agents[agent].card = card
    state.on[card] |= 1 << agent


def step_off(state: State, agent: int) -> None:
    """A test that everyone has left is reset."""
    card = state.agents[agent].card
    state.agents[agent].card = NOWHERE
    state.on[card] &= ~(1 << agent)
    if state.on[card] == 0:
        state.shields[card] = 0


def lose_life(state: State, rules: Rules, agent: int, life: int) -> None:
    """Less than none is life gained, up to the host's own figure."""
    own, ledger = state.agents[agent], state.ledgers[seat_of(state, rules, agent)]
    life = max(min(life, own.life), own.life - rules.hosts[own.host].life)
    own.life -= life
    state.news.life_lost += life
    ledger.life_lost += max(life, 0)
    log_of(state).life_lost += max(life, 0)
    if own.life == 0:
        ledger.deaths += 1
        die(state, rules, agent)


def die(state: State, rules: Rules, agent: int) -> None:
    """With too little time left, the run ends before the host can return."""
    own, others = state.agents[agent], ~(1 << agent)
    step_off(state, agent)
    own.back_at, own.left_behind, own.lost_actions = state.time - rules.time_dead, own.tools, 0
    state.living &= others
    state.to_act &= others
    state.locked &= others
    state.news.died |= 1 << agent


def due_back(state: State, rules: Rules) -> int:
    """The dead whom the time marker has reached."""
    due = 0
    for agent in range(rules.agents):
        due |= (state.time <= state.agents[agent].back_at) << agent
    return due & ~state.living


def revive(state: State, rules: Rules, agent: int) -> None:
    own = state.agents[agent]
    own.life = rules.hosts[own.host].life
    state.living |= 1 << agent
    hand_over(state, rules, own.left_behind, agent)


def tools_at_hand(state: State, rules: Rules) -> int:
    """What the agent may be given: by anyone while travelling, on a shared card, or by the dead."""
    tools, card = 0, state.agents[state.agent].card
    for agent in range(rules.agents):
        is_near = state.phase == Phase.PLACING or state.agents[agent].card == card
        if agent != state.agent and (is_near or not includes(state.living, agent)):
            tools |= state.agents[agent].tools
    return tools


def hand_over(state: State, rules: Rules, tools: int, taker: int) -> None:
    for agent in range(rules.agents):
        state.agents[agent].tools &= ~tools
    state.agents[taker].tools |= tools
