"""One agent's part in the team's plan: which card to stand on, and what to do there."""

from sim.games.time_stories.rules import Face, Rules
from sim.games.time_stories.state import (
    TOOLS,
    Move,
    Phase,
    State,
    dice_of,
    face_of,
)
from sim.kernel import Moves, detail_of, is_offered, kind_of, move_of
from sim.kernel.bits import includes, lowest, size, without_lowest
from strategies.time_stories.knobs import Mind

# What it is worth to stand on a card. A TU is worth about `TU`.
TU, NEEDED, UNREAD, WINDFALL, SPARE_KEY, HEALING = 4.0, 20.0, 5.0, 3.0, 2.0, 0.5
UNKNOWN_RISK, NEVER = -2.0, -1000.0
STAYING, MARKED, TOGETHER = 0.1, 1.0, 50.0
CROWDED = 0.3  # What is left of a die's worth at a test that has an agent for each shield.


def act(state: State, rules: Rules, moves: Moves, mind: Mind) -> int:
    best, best_card, most = moves.move[0], state.agents[state.agent].card, NEVER * 2
    for index in range(moves.count):
        move = moves.move[index]
        kind, card = kind_of(move), detail_of(move)
        if kind == Move.TAKE or kind == Move.GIVE_WAY:
            break
        if kind == Move.WAIT or kind == Move.ROLL:
            card = state.agents[state.agent].card
        worth = worth_of_card(state, rules, mind, card)
        if kind == Move.ROLL:
            worth += 2 * STAYING
        elif kind == Move.WAIT:
            worth += STAYING if state.shields[card] == 0 else NEVER
        if worth > most:
            best, best_card, most = move, card, worth
    if best_card >= 0 and is_a_known_test(state, rules, best_card):
        return prepare(state, rules, moves, best, best_card)
    return best


def is_a_known_test(state: State, rules: Rules, card: int) -> bool:
    here = state.places[state.here]
    return includes(here.known & ~here.done, card) and face_of(state, rules, card).shields > 0


def worth_of_card(state: State, rules: Rules, mind: Mind, card: int) -> float:
    here, others = state.places[state.here], state.on[card] & ~(1 << state.agent)
    company = TOGETHER if mind.keeps_together and others & ~state.to_act else 0.0
    if includes(here.done, card):
        return company
    is_placing = state.phase == Phase.PLACING
    marked = MARKED * (is_placing and includes(here.compulsory | here.fleeting, card))
    if not includes(here.known, card):
        if others:
            return company - STAYING  # It will be read anyway.
        return marked + (UNREAD if includes(mind.to_read, card) else UNKNOWN_RISK)
    face = face_of(state, rules, card)
    if face.shields > 0:
        return company + worth_of_test(state, rules, mind, card, others)
    if others:
        return company + min(face.life, 0) - face.lost_actions
    if includes(mind.wanted, card):
        return NEEDED
    return worth_of_effect(state, rules, face, here.cards[card].gives & ~state.keys)


def worth_of_effect(state: State, rules: Rules, face: Face, key: int) -> float:
    own = state.agents[state.agent]
    healed = min(face.life, rules.hosts[own.host].life - own.life)
    gift = WINDFALL if key & TOOLS else SPARE_KEY * (key != 0)
    return gift + TU * face.time + HEALING * healed - face.lost_actions + NEVER * face.fails


def worth_of_test(state: State, rules: Rules, mind: Mind, card: int, others: int) -> float:
    """A test is worth an agent's dice if the team needs it passed, or cannot leave until it is."""
    face = face_of(state, rules, card)
    is_forced = state.phase == Phase.PLACING and others != 0 and face.locked
    if not (includes(mind.wanted, card) or state.on[card] & state.locked or is_forced):
        harm = face.skulls + face.hearts + TU * face.clocks
        return -TU * face.effort if face.locked else -2 * STAYING - harm
    dice = dice_of(state, rules, state.agent, face.skill)
    if dice == 0 or (face.clocks and 2 * dice < best_dice(state, rules, face.skill)):
        return -TU  # With time shields, each roll that falls short costs time.
    if others == 0 or state.agents[state.agent].card == card:
        return UNREAD + mind.teamwork * dice
    shields = state.shields[card] if state.shields[card] else face.shields
    return mind.teamwork * dice * (1.0 if size(others) < shields else CROWDED)


def best_dice(state: State, rules: Rules, skill: int) -> int:
    most = 0
    for agent in range(rules.agents):
        if includes(state.living, agent):
            most = max(most, rules.hosts[state.agents[agent].host].dice[skill])
    return most


def prepare(state: State, rules: Rules, moves: Moves, move: int, card: int) -> int:
    """Before a test: take a tool that would lie idle, and let the best dice there roll first."""
    skill = face_of(state, rules, card).skill
    first, most = state.agent, 0
    if kind_of(move) == Move.ROLL:
        most = dice_of(state, rules, state.agent, skill)
    for agent in range(rules.agents):
        tools = state.agents[agent].tools & rules.tools_for[skill]
        if tools and not includes(state.on[card], agent):
            taking = move_of(Move.TAKE, lowest(tools))
            if is_offered(moves, taking):
                return taking
    others = state.on[card] & state.to_act if state.phase == Phase.ACTING else 0
    while others:
        agent, others = lowest(others), without_lowest(others)
        dice = dice_of(state, rules, agent, skill)
        if dice > most:
            first, most = agent, dice
    giving_way = move_of(Move.GIVE_WAY, first)
    return giving_way if first != state.agent and is_offered(moves, giving_way) else move
