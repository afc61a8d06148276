"""Moves and positions, as a player would say them."""

from collections import Counter

from sim.games.busy_bees.hives import flower_of, part_of
from sim.games.busy_bees.lettering import COLUMNS, KEY, draw
from sim.games.busy_bees.meadow import DRONE, WIDTH, flower_at
from sim.games.busy_bees.rules import FLOWER_NAMES, Rules
from sim.games.busy_bees.state import Move, Phase, State, alike, bee_moved, rival_of
from sim.kernel import GAME_OVER, detail_of, kind_of

PART_NAMES = "top corner", "left corner", "right corner", "bottom side", "right side", "left side"
BEE_NAMES = "their own bee", "the rival's bee", "the drone"
PRIZES = {Phase.MOVING_A_BEE: "Bee", Phase.TAKING: "Hive", Phase.UPROOTING: "Flower"}
PLAIN_MOVES: dict[int, str] = {
    Move.FLY: "flies a bee",
    Move.REPLANT: "replants",
    Move.ATTACK: "attacks",
    Move.WILD_BATTLE: "starts a Wild Battle",
    Move.IDLE: "is an Idle Bee",
    Move.OPTIONAL_BATTLE: "battles the Idle Bee",
    Move.LET_BE: "lets the Idle Bee be",
    Move.TAKE_NOTHING: "finds the hive empty",
    Move.MOVE_NO_BEE: "moves no bee",
}


def tell_move(state: State, rules: Rules, move: int) -> str:
    """With the dice that led to it, since a replay shows the position only once a round."""
    news, deed = tell_dice(state, rules), tell_deed(state, rules, move)
    return f"{news} and {deed}" if news else deed


def tell_state(state: State, rules: Rules) -> str:
    lines = [draw(state)]
    if state.to_move == GAME_OVER:
        return lines[0]
    if state.round == 1:
        lines.append(KEY)
    if state.phase in (Phase.PLACING, Phase.PUTTING_BACK, Phase.SOWING):
        lines.append(f"Seat {state.to_move + 1} has a {FLOWER_NAMES[state.turn.flower]} in hand")
    elif news := tell_dice(state, rules):
        lines.append(f"Seat {state.to_move + 1} {news}")
    return "\n".join(lines)


def tell_dice(state: State, rules: Rules) -> str:
    """What chance has just done to the seat to move."""
    seat, rival, turn = state.to_move, rival_of(state.to_move), state.turn
    player = state.players[seat]
    draft = listed(dice_in(rules, player.draft))
    if state.phase in (Phase.DRAFTING, Phase.BATTLING):
        chased = f"was chased to {square_name(player.chased_to)}, " if player.was_chased else ""
        if state.phase == Phase.DRAFTING:
            return f"{chased}drafts {draft}"
        if seat != turn.seat:
            return f"{chased}battles against {alike(state, rules, rival)} alike with {draft}"
        return f"{chased}battles {'again after a tie ' if turn.was_tied else ''}with {draft}"
    if state.phase == Phase.PLAYING:
        return f"has {draft}"
    if state.phase == Phase.FLYING:
        drone = square_name(state.meadow.bee[DRONE])
        return f"rolls a flight of {turn.honeycombs} with the drone swapped to {drone}"
    if turn.has_battled and state.phase in PRIZES:
        result = f"{alike(state, rules, seat)} to {alike(state, rules, rival)}"
        return f"wins the battle by {result}, rolls a {PRIZES[state.phase]}"
    return ""


def tell_deed(state: State, rules: Rules, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    match kind:
        case Move.KEEP:
            return "keeps them"
        case Move.REROLL:
            kept = dice_in(rules, detail)
            rest = dice_in(rules, state.players[state.to_move].draft) - kept
            return f"re-rolls {listed(rest) if kept else 'them all'}"
        case Move.COLLECT:
            return f"collects {flower_on(state, detail)}"
        case Move.PLACE:
            return f"places it in the {PART_NAMES[part_of(detail)]}"
        case Move.REPLACE:
            return f"swaps it for {flower_in(detail)}"
        case Move.TAKE:
            return f"takes {flower_in(detail)} of the rival's hive"
        case Move.PUT_BACK:
            return f"puts the {FLOWER_NAMES[state.turn.flower]} back on {square_name(detail)}"
        case Move.UPROOT:
            return f"uproots {flower_on(state, detail)}"
        case Move.SOW:
            return f"sows a {FLOWER_NAMES[detail]} on {square_name(state.turn.square)}"
        case Move.MOVE_OWN_BEE | Move.MOVE_RIVAL | Move.MOVE_DRONE:
            left = square_name(state.meadow.bee[bee_moved(kind, state.to_move)])
            name = BEE_NAMES[kind - Move.MOVE_OWN_BEE]
            return f"moves {name} from {left} to {square_name(detail)}"
    return PLAIN_MOVES[kind]


def square_name(square: int) -> str:
    return f"{COLUMNS[square % WIDTH]}{square // WIDTH + 1}"


def flower_on(state: State, square: int) -> str:
    return f"the {FLOWER_NAMES[flower_at(state.meadow, square)]} on {square_name(square)}"


def flower_in(spot: int) -> str:
    return f"the {FLOWER_NAMES[flower_of(spot)]} in the {PART_NAMES[part_of(spot)]}"


def dice_in(rules: Rules, handful: int) -> Counter[int]:
    return Counter(rules.handfuls[handful].die[: rules.handfuls[handful].size])


def listed(dice: Counter[int]) -> str:
    return "-".join(FLOWER_NAMES[flower] for flower in dice.elements())
