"""Every choice but drawing: each move is given a worth in points, and the best is played."""

from sim.games.quacks.books.black import NO_DISTANCE, distance
from sim.games.quacks.books.yellow import doubled
from sim.games.quacks.chips import Chip, Colour, colour_of, value_of
from sim.games.quacks.evaluation import RUBY_PRICE
from sim.games.quacks.pieces import mover, upgraded
from sim.games.quacks.rules import ROUNDS, Book, Rules
from sim.games.quacks.shop import is_purchase
from sim.games.quacks.state import Card, Move, Phase, Question, State
from sim.kernel import Moves, detail_of, kept_apart, kind_of, move_of
from sim.kernel.bits import only, size
from strategies.quacks.brewing import room_left
from strategies.quacks.knobs import Knobs
from strategies.quacks.outlook import ending_on, for_last_chips, size_up_rivals
from strategies.quacks.shopping import best_purchase
from strategies.quacks.worth import owned, points_for

WITHOUT_A_WHITE = 1.5  # The spaces that losing a white 1 gains in each round.
PURPLE_KEPT = 0.6  # The share of its worth that a purple has if Set 2 does not take it now.
NEXT_ROUND_GAIN = 0.4  # A kept red is sure to count next round. One in the bag is so much less so.


@kept_apart
def best_answer(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    best, best_worth, listed = moves.move[0], -1e9, 0
    if state.question == Question.SHOP:
        listed = chips_among(moves.move, moves.count)
        # A bot that may not buy a colour does not brew for the coins to buy it.
        if moves.count < state.option_count:
            knobs.barred |= chips_among(state.options, state.option_count)
        knobs.barred &= ~listed
        if listed:
            chip, spaces = best_purchase(state, knobs, listed)
            best = move_of(colour_of(chip), chip)
            best_worth = knobs.drawn * knobs.space_later * spaces
    elif Phase.REVEAL < state.phase < Phase.GREEN:
        size_up_rivals(state, rules, knobs)
    for index in range(size(listed), moves.count):  # The purchases come first.
        move = moves.move[index]
        worth = worth_of(state, rules, knobs, kind_of(move), detail_of(move))
        is_better = (worth > best_worth) | ((worth == best_worth) & (move == Move.PASS))
        best, best_worth = move if is_better else best, max(best_worth, worth)
    return best


def chips_among(moves: list[int], count: int) -> int:
    """The set of those that these moves buy."""
    chips = 0
    for index in range(count):
        chips |= only(detail_of(moves[index])) if is_purchase(moves[index]) else 0
    return chips


def worth_of(state: State, rules: Rules, knobs: Knobs, kind: int, detail: int) -> float:
    if kind == Move.TAKE_POINTS:
        return float(detail)
    if kind == Move.TAKE_CHIP:
        return taking(state, knobs, detail)
    if kind == Move.TAKE_RUBIES:
        return detail * (knobs.ruby - knobs.space_now * (state.card == Card.A_GOOD_START))
    if kind == Move.MOVE_DROPLET:
        return detail * (knobs.space_later - cost_of_step(state, knobs))
    if kind == Move.REFILL_FLASK:
        return refilling(state, knobs)
    if kind == Move.REMOVE_WHITE:
        return WITHOUT_A_WHITE * knobs.space_later
    if kind == Move.UPGRADE or kind == Move.DOUBLE_UPGRADE:
        return points_for(knobs, upgraded(kind, detail)) - points_for(knobs, detail)
    if kind == Move.USE_PURPLES:
        return using_purples(state, knobs, detail)
    if kind == Move.MOVE_PUMPKIN:
        return moving_pumpkin(state, rules, knobs, detail)
    if kind == Move.PLACE and state.question == Question.BLUE:
        return placing_next(state, rules, knobs, detail)
    if kind == Move.PLACE or kind == Move.ADVANCE:
        return going_on(state, rules, knobs, kind, detail)
    if kind == Move.RETURN_RED:
        return -1.0
    return 1.0 if kind == Move.RETURN_WHITE else 0.0


def taking(state: State, knobs: Knobs, chip: int) -> float:
    if state.question == Question.BLUE:  # For a pumpkin, which is lost to this round's books too.
        share = 0.0 if state.round == ROUNDS else knobs.drawn * knobs.space_later
        loss = knobs.space_now * max(knobs.spare_pumpkin - 1, 0.0) / 2
        pumpkin = mover(state).pot.chips[mover(state).pot.size - 2].chip
        given = knobs.spare_pumpkin + value_of(pumpkin) - 1
        return share * (knobs.worth[chip] - given) - loss
    if state.question == Question.CARD and state.card == Card.WHEEL_AND_DEAL:
        return points_for(knobs, chip) - knobs.ruby
    return points_for(knobs, chip) + 1e-3 * knobs.worth[chip]


def cost_of_step(state: State, knobs: Knobs) -> float:
    """The points forgone by paying rubies for one step of the droplet."""
    if state.question == Question.GREEN:
        return knobs.ruby
    if state.question != Question.RUBIES:
        return 0.0
    player = mover(state)
    # Green Set 4 sells a step for one ruby, so a player with several greens keeps rubies for it.
    is_saving = state.book[Colour.GREEN] == Book.SET4 and state.round < ROUNDS - 3
    if is_saving and player.rubies == RUBY_PRICE and owned(player, Chip.GREEN_1, Chip.GREEN_4) >= 3:
        return 2 * knobs.space_later
    return 1.0


def refilling(state: State, knobs: Knobs) -> float:
    """A flask is worth a few spaces of one round, and the rubies a point at the end."""
    return knobs.flask * knobs.space_now - 1.0


def using_purples(state: State, knobs: Knobs, purples: int) -> float:
    if state.book[Colour.PURPLE] == Book.SET1:
        if purples == 3:
            return 2 + knobs.space_later
        return 1 + knobs.ruby * (purples - 1)
    loss = purples * PURPLE_KEPT * points_for(knobs, Chip.PURPLE)
    if purples == 1:
        return 1 + knobs.ruby + points_for(knobs, Chip.BLACK) - loss
    if purples == 2:
        chips = points_for(knobs, Chip.GREEN_1) + points_for(knobs, Chip.BLUE_2)
        return 3 + knobs.space_later + chips - loss
    return 6 + knobs.ruby + 2 * knobs.space_later + points_for(knobs, Chip.YELLOW_4) - loss


def moving_pumpkin(state: State, rules: Rules, knobs: Knobs, index: int) -> float:
    """It gains a space. The earliest goes first, unless it is the one that lies beside a black."""
    pot = mover(state).pot
    worth = knobs.space_now * (0.1 if rules.yellow_closes_gaps else 1.0) - 1e-4 * index
    if state.book[Colour.BLACK] == Book.PUMPKIN and pot.count[Colour.BLACK] > 0:
        black = pot.size - 1
        while pot.chips[black].acts_as != Chip.BLACK:
            black -= 1
        after = min(distance(pot, index), pot.tip + 1 - pot.chips[black].space, NO_DISTANCE)
        worth += knobs.space_later * (1 / (after + 1) - 1 / (distance(pot, -1) + 1))
    return worth


def placing_next(state: State, rules: Rules, knobs: Knobs, chip: int) -> float:
    """Blue Set 1: the best coloured chip, or a white that fills the last of the room."""
    if colour_of(chip) != Colour.WHITE:
        return max(knobs.worth[chip], 1.0)
    return 0.5 if value_of(chip) == room_left(state, rules) == 1 else -1.0


def going_on(state: State, rules: Rules, knobs: Knobs, kind: int, detail: int) -> float:
    """After stopping: a kept red, a Strong Ingredient, or Green Set 3's advance."""
    player = mover(state)
    pot, spaces, worth, more = player.pot, detail, 0.0, 0
    if kind == Move.PLACE:
        spaces = value_of(detail)
        is_idle = state.question == Question.CARD and colour_of(detail) != Colour.ORANGE
        worth = for_last_chips(state, knobs, Chip.WHITE_1 if is_idle else detail)
        worth -= for_last_chips(state, knobs, Chip.NONE)
    cost = 0.0  # For each space that a red would move next round.
    if state.question == Question.RED:
        more, spaces = player.reds_kept.value - spaces, doubled(pot, spaces)
        cost = NEXT_ROUND_GAIN * knobs.space_now * (state.round < ROUNDS)
    no_die = pot.has_exploded != 0 or state.phase >= Phase.GREEN
    gets_both = not pot.has_exploded or pot.was_covered != 0
    alone = ending_on(rules, knobs, pot.tip + spaces, no_die, gets_both)
    with_rest = ending_on(rules, knobs, pot.tip + spaces + more, no_die, gets_both)
    worth += max(alone, with_rest - cost * more) - cost * spaces
    return worth - ending_on(rules, knobs, pot.tip, no_die, gets_both) + 1e-3 * spaces
