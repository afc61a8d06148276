"""How a planner writes its orders: it plans each choice afresh, and then writes the plan down."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import BROWN, YELLOW, count, cube, held, missing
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
from sim.kernel import Moves, Rng, copy_record, detail_of, is_offered, kind_of, move_of
from strategies.century.engine import survey_hand
from strategies.century.outlook import all_targets, imagine_turn, size_up, spare_cube
from strategies.century.planning import (
    EVERY_CARD,
    best_line,
    extend_lines,
    first_line,
    listed_cards,
    set_horizon,
)
from strategies.century.sifting import sift
from strategies.century_postal.bidding import bid_for_card, bid_for_pot, value_lots
from strategies.century_postal.plans import Plans

FALLBACK_DEPTH = 2  # Turns. Most fallbacks are never used.


def write_orders(state: State, rules: Rules, moves: Moves, mind: Plans, rng: Rng) -> int:
    phase, is_new_turn = state.draft.phase, mind.planned_in != state.round
    if is_new_turn:
        seat = state.to_move
        survey_hand(mind, rules, int(hand_to_play(state, seat) | state.players[seat].played))
        size_up(mind, state, rules, rules.last_turn - state.round + 1)
        mind.cube_points *= will_cubes_score(state, rules, mind)
    if is_new_turn or (phase == Phase.PLAYING and not is_plan_current(state, moves, mind)):
        make_plan(state, rules, moves, mind)

    if phase == Phase.BIDDING or phase == Phase.BIDDING_FOR_POT:
        if mind.valued_in != state.round:
            value_lots(state, rules, mind)
        if phase == Phase.BIDDING:
            return listed(moves, bid_for_card(state, rules, mind, rng))
        return listed(moves, bid_for_pot(rules, mind, rng))
    if phase == Phase.PAYING:
        is_short = held(state.draft.cubes, YELLOW) > held(mind.plan.start, YELLOW)
        return listed(moves, move_of(Move.PAY_CUBE, YELLOW) if is_short else Move.PAY_POINTS)
    if phase == Phase.PLAYING:
        return listed(moves, planned_play(mind))
    if phase == Phase.CLAIMING:
        return choose_claim(state, moves, mind)
    if phase == Phase.RESTING:
        is_free = kind_of(moves.move[0]) == Move.FREE_REST
        return moves.move[0] if is_free or mind.will_rest else Move.NO_REST
    if phase == Phase.DISCARDING_FROM_PLAY and mind.plan.claim != NONE:
        return listed(moves, discard_for_claim(state, mind))
    imagine_turn(mind, 0)
    return spare_cube(mind, int(state.draft.cubes), moves)


def will_cubes_score(state: State, rules: Rules, mind: Plans) -> bool:
    if rules.cubes_score == CubesScore.NOT_AT_CAP:
        return state.round + mind.turns_left <= rules.last_turn
    return rules.cubes_score == CubesScore.ALWAYS


def listed(moves: Moves, move: int) -> int:
    """If the move is forbidden, the last on the list, which is to do without."""
    return move if is_offered(moves, move) else moves.move[moves.count - 1]


def planned_play(mind: Plans) -> int:
    return Move.NO_PLAY if mind.plan.play == NONE else mind.plan.play


def is_plan_current(state: State, moves: Moves, mind: Plans) -> bool:
    is_this_choice = mind.planned_choice == state.post[state.to_move].orders.choice_count
    as_foreseen = is_this_choice and mind.plan.start == state.draft.cubes
    return as_foreseen and is_offered(moves, planned_play(mind))


def make_plan(state: State, rules: Rules, moves: Moves, mind: Plans) -> None:
    """For the choice about to be written, or else for the first. Only that decides on a Rest."""
    seat, is_playing = state.to_move, state.draft.phase == Phase.PLAYING
    choice = state.post[seat].orders.choice_count if is_playing else 0
    start_lines(state, rules, mind, state.draft.named if is_playing else 0)
    cards = listed_cards(rules, moves) if is_playing else EVERY_CARD
    set_horizon(mind, min(mind.depth, FALLBACK_DEPTH) if choice else mind.depth)
    for turn in range(mind.horizon):
        extend_lines(mind, rules, turn, EVERY_CARD if turn else cards, True)
        sift(mind)
    copy_record(mind.plan, best_line(mind))
    if choice == 0:
        mind.will_rest = mind.plan.rests
    mind.planned_in, mind.planned_choice = state.round, choice


def start_lines(state: State, rules: Rules, mind: Plans, gone: int) -> None:
    """One pays for its new card in points, and one in yellows as far as they go."""
    seat = state.to_move
    player, post, cubes = state.players[seat], state.post[seat], cubes_to_play(state, seat)
    mind.is_postal, mind.keeps_last_played = True, not rules.rest_recovers_play
    mind.fee_rise, mind.fee_weight = rules.rest_fee_rise, mind.fee_dread
    mind.fee_limit = mind.dearest_rest
    mind.discards_before_claim = rules.limit_applies == LimitApplies.AFTER_EACH_GAIN
    hand, open = hand_to_play(state, seat), all_targets(mind) & ~gone
    line = first_line(mind, cubes, hand, int(player.played), open, rules.goal - player.claims)
    line.fee = rest_fee(state, rules, seat)
    yellows = min(card_price(post.due) - count(post.orders.payment), held(cubes, YELLOW))
    if state.draft.phase == Phase.PAYING and yellows > 0:
        other = mind.lines[0][1]
        copy_record(other, line)
        other.cubes = other.start = cubes - yellows * cube(YELLOW)
        other.banked = yellows * (1 + mind.thrift)
        mind.kept = 2


def discard_for_claim(state: State, mind: Plans) -> int:
    """The cheapest cube that the planned Claim does not need."""
    spare, colour = missing(mind.costs[mind.plan.claim], state.draft.cubes), YELLOW
    while colour < BROWN and held(spare, colour) == 0:
        colour += 1
    return move_of(Move.DISCARD, colour)


def choose_claim(state: State, moves: Moves, mind: Plans) -> int:
    """As planned. After a Play that was not, the card that scores most."""
    orders = state.post[state.to_move].orders
    choice, plan = orders.choice_count - 1, mind.plan
    if mind.planned_choice == choice and orders.choices[choice].play == planned_play(mind):
        return listed(
            moves, Move.NO_CLAIM if plan.claim == NONE else move_of(Move.CLAIM, plan.claim)
        )
    best, most = moves.move[moves.count - 1], 0
    for index in range(moves.count):
        move = moves.move[index]
        if kind_of(move) == Move.CLAIM and mind.targets[detail_of(move)].points > most:
            best, most = move, mind.targets[detail_of(move)].points
    return best
