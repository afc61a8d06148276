"""How a planner writes its orders: it plans each choice afresh, and then writes the plan down."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import BROWN, YELLOW, count, cube, held, missing
from sim.games.century_postal import GAME
from sim.games.century_postal.rules import CubesScore, LimitApplies, Rules
from sim.games.century_postal.state import (
    Move,
    Phase,
    State,
    card_price,
    cubes_to_play,
    hand_to_play,
    rest_fee,
)
from sim.kernel import Moves, Rng, bot_with, copy_record, detail_of, is_offered, kind_of, move_of
from strategies.century.engine import survey_hand
from strategies.century.outlook import (
    all_targets,
    imagine_turn,
    size_up,
    size_up_targets,
    spare_cube,
)
from strategies.century.planning import best_line, first_line, is_settled, set_horizon
from strategies.century.sifting import sift
from strategies.century_postal.bidding import bid_for_card, bid_for_pot, give_way, value_lots
from strategies.century_postal.knobs import Plans
from strategies.century_postal.planning import EVERY_CARD, extend_lines, listed_cards

FALLBACK_DEPTH = 2  # Turns. Most fallbacks are never used.


def write_orders(state: State, rules: Rules, moves: Moves, knobs: Plans, rng: Rng) -> int:
    phase, is_new_turn = state.draft.phase, knobs.planned_in != state.round
    if is_new_turn:
        seat = state.to_move
        survey_hand(knobs, rules, int(hand_to_play(state, seat) | state.players[seat].played))
        size_up(knobs, state, rules, rules.last_turn - state.round + 1)
        knobs.cube_points *= will_cubes_score(state, rules, knobs)
        size_up_targets(knobs, state, rules)
    if is_new_turn or (phase == Phase.PLAYING and not is_plan_current(state, moves, knobs)):
        make_plan(state, rules, moves, knobs)

    if phase == Phase.BIDDING or phase == Phase.BIDDING_FOR_POT:
        if knobs.valued_in != state.round:
            value_lots(state, rules, knobs)
            if knobs.yielding > 0:
                give_way(state, rules, knobs, rng)
        if phase == Phase.BIDDING:
            return listed(moves, bid_for_card(state, rules, moves, knobs, rng))
        return listed(moves, bid_for_pot(rules, knobs, rng))
    if phase == Phase.PAYING:
        is_short = held(state.draft.cubes, YELLOW) > held(knobs.plan.start, YELLOW)
        return listed(moves, move_of(Move.PAY_CUBE, YELLOW) if is_short else Move.PAY_POINTS)
    if phase == Phase.PLAYING:
        return listed(moves, planned_play(knobs))
    if phase == Phase.CLAIMING:
        return choose_claim(state, moves, knobs)
    if phase == Phase.RESTING:
        is_free = kind_of(moves.move[0]) == Move.FREE_REST
        return moves.move[0] if is_free or knobs.will_rest else Move.NO_REST
    if phase == Phase.DISCARDING_FROM_PLAY and knobs.plan.claim != NONE:
        return listed(moves, discard_for_claim(state, knobs))
    imagine_turn(knobs, 0)
    return spare_cube(knobs, int(state.draft.cubes), moves)


def will_cubes_score(state: State, rules: Rules, knobs: Plans) -> bool:
    if rules.cubes_score == CubesScore.NOT_AT_CAP:
        return state.round + knobs.turns_left <= rules.last_turn
    return rules.cubes_score == CubesScore.ALWAYS


def listed(moves: Moves, move: int) -> int:
    """If the move is forbidden, the last on the list, which is to do without."""
    return move if is_offered(moves, move) else moves.move[moves.count - 1]


def planned_play(knobs: Plans) -> int:
    return Move.NO_PLAY if knobs.plan.play == NONE else knobs.plan.play


def is_plan_current(state: State, moves: Moves, knobs: Plans) -> bool:
    is_this_choice = knobs.planned_choice == state.post[state.to_move].orders.choice_count
    as_foreseen = is_this_choice and knobs.plan.start == state.draft.cubes
    return as_foreseen and is_offered(moves, planned_play(knobs))


def make_plan(state: State, rules: Rules, moves: Moves, knobs: Plans) -> None:
    """For the choice about to be written, or else for the first. Only that decides on a Rest."""
    seat, is_playing = state.to_move, state.draft.phase == Phase.PLAYING
    choice = state.post[seat].orders.choice_count if is_playing else 0
    start_lines(state, rules, knobs, state.draft.named if is_playing else 0)
    cards = listed_cards(rules, moves) if is_playing else EVERY_CARD
    set_horizon(knobs, min(knobs.depth, FALLBACK_DEPTH) if choice else knobs.depth)
    for turn in range(knobs.horizon):
        extend_lines(knobs, rules, turn, EVERY_CARD if turn else cards)
        sift(knobs)
        if turn > 0 and is_settled(knobs):  # The second turn decides on a paid Rest.
            break
    copy_record(knobs.plan, best_line(knobs))
    if choice == 0:
        knobs.will_rest = knobs.plan.rests
    knobs.planned_in, knobs.planned_choice = state.round, choice


def start_lines(state: State, rules: Rules, knobs: Plans, gone: int) -> None:
    """One pays for its new card in points, and one in yellows as far as they go."""
    seat = state.to_move
    player, post, cubes = state.players[seat], state.post[seat], cubes_to_play(state, seat)
    knobs.has_many_tries, knobs.keeps_last_played = True, not rules.rest_recovers_play
    knobs.discards_before_claim = rules.limit_applies == LimitApplies.AFTER_EACH_GAIN
    hand, open = hand_to_play(state, seat), all_targets(knobs) & ~gone
    line = first_line(knobs, cubes, hand, int(player.played), open, rules.goal - player.claims)
    line.fee = rest_fee(state, rules, seat)
    yellows = min(card_price(post.due) - count(post.orders.payment), held(cubes, YELLOW))
    if state.draft.phase == Phase.PAYING and yellows > 0:
        other = knobs.lines[0][1]
        copy_record(other, line)
        other.slot = 1
        other.cubes = other.start = cubes - yellows * cube(YELLOW)
        other.banked = yellows * (1 + knobs.thrift)
        knobs.kept = 2


def discard_for_claim(state: State, knobs: Plans) -> int:
    """The cheapest cube that the planned Claim does not need."""
    spare, colour = missing(knobs.targets.cost[knobs.plan.claim], state.draft.cubes), YELLOW
    while colour < BROWN and held(spare, colour) == 0:
        colour += 1
    return move_of(Move.DISCARD, colour)


def choose_claim(state: State, moves: Moves, knobs: Plans) -> int:
    """As planned. After a Play that was not, the card that scores most."""
    orders = state.post[state.to_move].orders
    choice, plan = orders.choice_count - 1, knobs.plan
    if knobs.planned_choice == choice and orders.choices[choice].play == planned_play(knobs):
        return listed(
            moves, Move.NO_CLAIM if plan.claim == NONE else move_of(Move.CLAIM, plan.claim)
        )
    best, most = moves.move[moves.count - 1], 0
    for index in range(moves.count):
        move = moves.move[index]
        if kind_of(move) == Move.CLAIM and knobs.targets.points[detail_of(move)] > most:
            best, most = move, knobs.targets.points[detail_of(move)]
    return best


default = bot_with(GAME, write_orders, "default", Plans)
