"""The fortune teller's cards that pay out or offer a choice, and the rat tails.

The cards that last for a round are found where they apply, in `brewing` and `evaluation`.
"""

from sim.games.quacks.bags import add, reveal
from sim.games.quacks.chips import ANY_1, ANY_2, ANY_4, Chip, Colour, colour_of, value_of
from sim.games.quacks.evaluation import roll_die
from sim.games.quacks.pieces import (
    allow,
    allow_pass,
    allow_placing,
    allow_taking,
    allow_upgrading,
    gain,
    is_full,
    mover,
    place,
    upgraded,
)
from sim.games.quacks.rules import Rules
from sim.games.quacks.state import Card, Move, Pot, Question, State
from sim.kernel import Luck, Rng, detail_of, kind_of
from sim.kernel.bits import set_of

PURPLE = set_of([Chip.PURPLE])
BLACK_OR_ANY_2 = ANY_2 | set_of([Chip.BLACK])
ORANGE_OR_ANY_1 = ANY_1 | set_of([Chip.ORANGE_1])


def tails_below(points: int) -> int:
    """A lap of 50 has a tail after 1, 4, 7 and 10, and after each even number from 12 to 48."""
    laps, rest = points // 50, points % 50
    return 23 * laps + (min(rest, 11) + 1) // 3 + max(rest - 11, 0) // 2


def count_rats(state: State, rules: Rules) -> None:
    lead = 0
    for seat in range(rules.players):
        lead = max(lead, state.players[seat].points)
    for seat in range(rules.players):
        player = state.players[seat]
        player.rats = tails_below(lead) - tails_below(player.points) if state.round > 1 else 0


def settle_rats(state: State, rules: Rules) -> None:
    """They are counted after the card, unless it is about them and has counted them already."""
    if state.card == Card.RAT_INFESTATION:
        for seat in range(rules.players):
            state.players[seat].rats *= 2
    elif state.card != Card.A_GOOD_START and state.card != Card.RATS_ARE_YOUR_FRIENDS:
        count_rats(state, rules)


def reward_the_lowest(state: State, rules: Rules, luck: Luck) -> None:
    """The three cards that compare everyone before they pay anyone."""
    card, least, lowest = state.card, 0, 0  # `lowest` has a bit for each seat.
    if card != Card.CHARITY and card != Card.BEGINNERS_BONUS and card != Card.LESS_IS_MORE:
        return
    for seat in range(rules.players):
        player = state.players[seat]
        own = player.rubies if card == Card.CHARITY else player.points
        if card == Card.LESS_IS_MORE:
            own = reveal(player.bag, 5, luck.seat[seat])[1]
        if seat == 0 or own < least:
            least, lowest = own, 0
        lowest |= (own == least) << seat
    for turn in range(rules.players):
        seat = (state.start_player + turn) % rules.players
        player, is_lowest = state.players[seat], lowest >> seat & 1
        if card == Card.CHARITY:
            player.rubies += is_lowest
        elif is_lowest:
            gain(state, player.bag, Chip.BLUE_2 if card == Card.LESS_IS_MORE else Chip.GREEN_1)
        elif card == Card.LESS_IS_MORE:
            player.rubies += 1


def act(state: State, rng: Rng) -> None:
    """What the card does for the seat to move, at the start of the round."""
    player, card, chips = mover(state), state.card, 0
    if card == Card.CHOOSE_WISELY:
        allow(state, Question.CARD, Move.MOVE_DROPLET, 2)
        chips = PURPLE
    elif card == Card.THE_POT_IS_FILLING_UP:
        player.droplet += 1
    elif card == Card.YOU_ONLY_GET_TO_CHOOSE_ONE:
        allow(state, Question.CARD, Move.TAKE_RUBIES, 3)
        chips = BLACK_OR_ANY_2
    elif card == Card.WHEEL_AND_DEAL and player.rubies > 0:
        allow(state, Question.CARD, Move.PASS, 0)
        chips = ORANGE_OR_ANY_1
    elif card == Card.JUST_IN_TIME:
        allow(state, Question.CARD, Move.TAKE_POINTS, 4)
        if player.bag.count[Chip.WHITE_1] > 0:
            allow(state, Question.CARD, Move.REMOVE_WHITE, 0)
    elif card == Card.ROLL_THE_DIE:
        roll_die(state, player, rng)
    elif card == Card.AN_OPPORTUNISTIC_MOMENT:
        seen = reveal(player.bag, 4, rng)[0]
        allow_upgrading(state, Question.CARD, Move.UPGRADE, seen & (ANY_1 | ANY_2))
        if state.option_count == 0:
            gain(state, player.bag, Chip.GREEN_1)
        allow_pass(state)
    elif card == Card.A_GOOD_START:
        for rubies in range(1, min(player.rats, 3) + 1):
            allow(state, Question.CARD, Move.TAKE_RUBIES, rubies)
        allow_pass(state)
    elif card == Card.RATS_ARE_YOUR_FRIENDS:
        allow(state, Question.CARD, Move.TAKE_POINTS, player.rats)
        chips = ANY_4
    if chips:
        allow_taking(state, Question.CARD, chips)


def offer_strong_ingredient(state: State, rng: Rng) -> None:
    player = mover(state)
    if not player.pot.has_exploded and not is_full(player.pot):
        allow_placing(state, Question.CARD, reveal(player.bag, 5, rng)[0])
        allow_pass(state)


def answer(state: State, move: int) -> None:
    player, kind, detail = mover(state), kind_of(move), detail_of(move)
    if kind == Move.TAKE_CHIP:
        gain(state, player.bag, detail)
        player.rubies -= state.card == Card.WHEEL_AND_DEAL
    elif kind == Move.TAKE_RUBIES:
        player.rubies += detail
        player.rats -= detail if state.card == Card.A_GOOD_START else 0
    elif kind == Move.TAKE_POINTS:
        player.points += detail
    elif kind == Move.MOVE_DROPLET:
        player.droplet += detail
    elif kind == Move.REMOVE_WHITE:
        add(player.bag, Chip.WHITE_1, -1)
        state.supply[Chip.WHITE_1] += 1
    elif kind == Move.UPGRADE:
        add(player.bag, detail, -1)
        state.supply[detail] += 1
        gain(state, player.bag, upgraded(kind, detail))
    elif kind == Move.PLACE:
        add(player.bag, detail, -1)
        place_without_action(player.pot, detail)


def place_without_action(pot: Pot, chip: int) -> None:
    """It cannot explode the pot. A white or a pumpkin still counts for other chips' books."""
    is_plain = colour_of(chip) <= Colour.ORANGE
    place(pot, chip, chip if is_plain else Chip.NONE, value_of(chip))
