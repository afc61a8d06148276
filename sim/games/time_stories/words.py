"""Moves, what they bring, and positions, as a player would say them."""

from sim.games.time_stories.rules import SKILLS, Face, Rules, Skill, Sort
from sim.games.time_stories.state import (
    FIRST_CLUE,
    FIRST_TOKEN,
    FIRST_TOOL,
    GOAL,
    Ending,
    Move,
    Phase,
    Place,
    State,
    dice_of,
    face_of,
    seat_of,
)
from sim.kernel import GAME_OVER, detail_of, kind_of
from sim.kernel.bits import includes, members

LETTERS = "BCDEFGH"
SKILL_NAMES = [skill.name.lower() for skill in Skill]


def tell_move(state: State, rules: Rules, move: int) -> str:
    detail, who = detail_of(move), host_name(state, rules, state.agent)
    match kind_of(move):
        case Move.HOST:
            return f"takes the {rules.hosts[detail].name} ({abilities(rules, detail)})"
        case Move.BEACON:
            return "uses a beacon"
        case Move.ENTER:
            return f"enters location {state.here + 1}"
        case Move.PASS_BY:
            return f"leaves location {state.here + 1} without entering"
        case Move.PLACE:
            return f"places {who} on {LETTERS[detail]}"
        case Move.SPEND:
            return "spends 1 TU"
        case Move.ROLL:
            skill = face_of(state, rules, state.agents[state.agent].card).skill
            dice = dice_of(state, rules, state.agent, skill)
            return f"rolls {dice} for {who}'s {SKILL_NAMES[skill]}"
        case Move.MOVE:
            return f"moves {who} to {LETTERS[detail]}"
        case Move.WAIT:
            return f"has {who} wait"
        case Move.GIVE_WAY:
            return f"lets {host_name(state, rules, detail)} act first"
        case Move.TAKE:
            return f"has {key_name(detail)} handed to {who}"
        case Move.RETURN:
            return f"brings {who} back on {LETTERS[detail]}"
        case Move.LEAVE:
            return f"leaves location {state.here + 1}"
    return f"travels to location {detail + 1}"


def tell_outcome(state: State, rules: Rules, move: int) -> str:
    news, said = state.news, []
    if kind_of(move) == Move.ROLL:
        said.append(f"hits {news.hits}, skulls {news.skulls}{': passed' * int(news.passed)}")
    place = state.places[news.place]
    said += [f"{LETTERS[card]} is {front(rules, place, card)}" for card in members(news.read)]
    said += [f"gains {key_name(key)}" for key in members(news.gained) if key != GOAL]
    if news.life_lost:
        said.append(f"{-news.life_lost:+} life")
    said += [f"{host_name(state, rules, agent)} dies" for agent in members(news.died)]
    if news.run_is_over:
        said.append(Ending(state.ending).name.lower().replace("_", " "))
    elif news.time_lost:
        said.append(f"{state.time} TU left")
    return "; ".join(said)


def tell_state(state: State, rules: Rules) -> str:
    """The whole mission. What the team does not know comes last in each line, in brackets."""
    held = [key_name(key) for key in members(state.keys) if FIRST_TOKEN <= key < FIRST_TOOL]
    kept = [key_name(key) for key in members(state.keys & state.mission.logos)]
    lines = [
        f"Run {state.round} of {rules.max_runs}, {state.time} TU left, at location "
        f"{state.here + 1}. Time Captain: seat {state.captain + 1}. Beacons for run "
        f"{rules.beacon_run}: {rules.beacons - state.beacons_used}",
        f"Held: {', '.join(held) or 'no token'}. Carries over: {', '.join(kept) or 'nothing'}",
    ]
    if state.phase != Phase.CHOOSING_HOSTS:
        lines += [agent_line(state, rules, agent) for agent in range(rules.agents)]
    lines += [place_line(state, rules, index) for index in range(state.mission.locations)]
    return "\n".join(lines)


def agent_line(state: State, rules: Rules, agent: int) -> str:
    own = state.agents[agent]
    if own.life == 0:
        said = [f"dead until {own.back_at} TU" if own.back_at > 0 else "dead for this run"]
    else:
        said = [f"life {own.life}"]
    if own.card >= 0:
        shields = state.shields[own.card]
        said.append(f"on {LETTERS[own.card]}" + f", shields left {shields}" * int(shields > 0))
    said += ["locked in"] * int(includes(state.locked, agent))
    said += [f"actions still to lose {own.lost_actions}"] * int(own.lost_actions > 0)
    said += ["yet to act"] * int(includes(state.to_act, agent) and state.to_move != GAME_OVER)
    for tool in members(own.tools):
        said.append(key_name(tool) + " (used)" * int(includes(state.used_tools, tool)))
    host = f"{rules.hosts[own.host].name} ({abilities(rules, own.host)})"
    return f"Seat {seat_of(state, rules, agent) + 1}, {host}: {', '.join(said)}"


def place_line(state: State, rules: Rules, index: int) -> str:
    place, notes = state.places[index], state.notes
    name = f"Location {index + 1}" + ", off the plan" * int(not includes(state.keys, index))
    red = "red" * int(includes(state.mission.red, index))
    if red and includes(notes.seen | notes.ever_held, index):
        name, red = f"{name}, red", ""
    if not includes(notes.seen, index):
        cards = (
            f"{secret(rules, place, card)} {back(place, card)}".strip()
            for card in members(place.laid)
        )
        return f"{name}: never seen [{', '.join(filter(None, [red, *cards]))}]"
    said = []
    for card in members(place.laid):
        is_known = includes(place.known, card)
        face = front(rules, place, card) if is_known else f"[{secret(rules, place, card)}]"
        over = "gone" if includes(place.gone, card) else "done" * int(includes(place.done, card))
        said.append(" ".join(filter(None, [LETTERS[card], back(place, card), over, face])))
    return f"{name}: {'; '.join(said)}"


def back(place: Place, card: int) -> str:
    if place.cards[card].seal:
        return f"(needs {key_name(members(place.cards[card].seal)[0])})"
    if includes(place.compulsory, card):
        return "(compulsory)"
    return "(now or never)" if includes(place.fleeting, card) else ""


def secret(rules: Rules, place: Place, card: int) -> str:
    """In one word, so that it is masked as one for a person at the table."""
    own = place.cards[card]
    gives = [key_name(key) for key in members(own.gives) if key != GOAL]
    return "_".join([rules.cards[own.face].name, *gives]).replace(" ", "_")


def front(rules: Rules, place: Place, card: int) -> str:
    own = place.cards[card]
    face = rules.cards[own.face]
    effects = [key_name(key) for key in members(own.gives)]
    effects += [f"{face.time:+} TU"] * int(face.time != 0)
    effects += [f"{face.life:+} life"] * int(face.life != 0)
    effects += [f"{face.lost_actions} lost actions"] * int(face.lost_actions > 0)
    effects += ["the run fails"] * int(face.fails)
    if face.sort == Sort.TEST and not effects:
        effects = ["a trinket"]
    if face.sort == Sort.FIND:
        return " and ".join(effects)
    details = " for ".join(filter(None, [shields_of(face), " and ".join(effects)]))
    return str(face.name).replace("_", " ") + f": {details}" * bool(details)


def shields_of(face: Face) -> str:
    stacks = {"normal": face.normal, "skull": face.skulls, "time": face.clocks}
    stacks["heart"] = face.hearts
    laid = " + ".join(f"{count} {name}" for name, count in stacks.items() if count)
    return laid and f"{'locked ' * int(face.locked)}{SKILL_NAMES[face.skill]} {laid}"


def key_name(key: int) -> str:
    if key < FIRST_TOKEN:
        return f"plan {key + 1}"
    if key < FIRST_CLUE:
        return f"token {key - FIRST_TOKEN + 1}"
    if key < FIRST_TOOL:
        return f"clue {key - FIRST_CLUE + 1}"
    number, skill = divmod(key - FIRST_TOOL, SKILLS)
    return "the mission" if key == GOAL else f"{'spare ' * number}{SKILL_NAMES[skill]} tool"


def host_name(state: State, rules: Rules, agent: int) -> str:
    return f"the {rules.hosts[state.agents[agent].host].name}"


def abilities(rules: Rules, host: int) -> str:
    own = rules.hosts[host]
    dice = (f"{name} {count}" for name, count in zip(SKILL_NAMES, own.dice, strict=True))
    return f"{', '.join(dice)}, resistance {own.resistance}, life {own.life}"
