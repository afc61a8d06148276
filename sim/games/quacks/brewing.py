"""Brewing: drawing chips, exploding, the flask, and stopping."""

from sim.games.quacks.bags import add, draw, pour
from sim.games.quacks.books import blue, locoweed, red, yellow
from sim.games.quacks.chips import ANY_2, Chip, Colour, colour_of, value_of
from sim.games.quacks.pieces import allow_taking, is_full, lift, mover, place
from sim.games.quacks.rules import LAST_SPACE, Rules
from sim.games.quacks.state import Card, Move, Player, Pot, Question, State
from sim.kernel import Moves, Rng, detail_of, kind_of, left_of, move_of, offer, offer_if

SECOND_CHANCE_AFTER = 5  # Chips.


def list_choices(state: State, moves: Moves) -> None:
    """Whatever can be undone of the last draw is offered along with the next."""
    player = mover(state)
    pot = player.pot
    if may_draw(player):
        offer(moves, Move.DRAW)
    if may_stop(player):
        offer(moves, Move.STOP)
    offer_if(pot.white_is_fresh & player.has_flask, moves, Move.USE_FLASK)
    offer_if(pot.may_decline, moves, Move.DECLINE)
    if state.card == Card.WELL_STIRRED and pot.white_is_fresh and pot.whites_drawn == 1:
        offer(moves, Move.RETURN_WHITE)
    if pot.may_restart and (pot.placed == SECOND_CHANCE_AFTER or pot.has_exploded):
        offer(moves, Move.START_AGAIN)
    if player.reds_kept.size > 0:
        for chip in range(Chip.RED_1, Chip.RED_4 + 1):
            offer_if(player.reds_kept.count[chip] > 0, moves, move_of(Move.RETURN_RED, chip))


def may_draw(player: Player) -> bool:
    return player.bag.size > 0 and not player.pot.has_exploded and not is_full(player.pot)


def may_stop(player: Player) -> bool:
    return player.pot.has_drawn or player.bag.size == 0


def choose(state: State, move: int) -> None:
    player, kind = mover(state), kind_of(move)
    pot = player.pot
    if kind == Move.DRAW or kind == Move.STOP:
        pot.will_draw = kind == Move.DRAW
        return
    if kind == Move.DECLINE:
        decline(pot)
    elif kind == Move.RETURN_RED:
        red.return_to_bag(player, detail_of(move))
    elif kind == Move.START_AGAIN:
        pour(player.reds_drawn, player.bag)
        empty_pot(player)
    else:
        return_white(player)
        if kind == Move.USE_FLASK:
            player.has_flask = False
            player.ledger.flasks_used += 1
    state.question = Question.BREW  # Still to draw or stop.


def reveal_choice(state: State, rules: Rules, rng: Rng) -> None:
    player = mover(state)
    if player.pot.will_draw:
        player.pot.will_draw = False
        state.in_hand = draw(player.bag, rng)
    else:
        stop(state, rules)


def play_chip(state: State, rules: Rules, chip: int, rng: Rng) -> None:
    player = mover(state)
    pot = player.pot
    pot.has_drawn = True
    pot.white_is_fresh = pot.may_decline = False
    pot.extra_spaces, pot.pushes_before = 0, pot.pushes
    if pot.cover > 0 or pot.was_covered:
        pot.was_covered, pot.cover = pot.cover > 0, max(pot.cover - 1, 0)
    if red.is_set_aside(state, chip):
        add(player.reds_drawn, chip, 1)
        return

    acts_as = locoweed.acts_as(state, pot) if chip == Chip.LOCOWEED else chip
    place(pot, chip, acts_as, spaces_for(state, player, acts_as))
    pot.doubles_next = False
    pot.placed += 1
    if pot.may_restart:
        pot.may_restart = pot.placed <= SECOND_CHANCE_AFTER

    # The commonest colours take no branch, since the processor cannot guess a chip.
    colour, value = colour_of(acts_as), value_of(acts_as)
    is_white = colour == Colour.WHITE
    explodes = is_white & (pot.whites > limit_of(state, rules, pot))
    pot.whites_drawn += is_white
    pot.white_is_fresh = is_white & (not explodes)
    if pot.pushes > 0:
        pot.pushes -= colour == Colour.ORANGE
    if explodes:
        pot.has_exploded = True
        if not pot.may_restart:
            stop(state, rules)
    elif colour == Colour.BLUE:
        blue.act(state, rules, value, rng)
    elif colour == Colour.RED:
        red.act(state, rules, value)
    elif colour == Colour.YELLOW:
        yellow.act(state, value)


def spaces_for(state: State, player: Player, chip: int) -> int:
    """How far a chip goes before its own action. Its value is doubled before anything is added."""
    value = locoweed.value(state, player) if chip == Chip.LOCOWEED else value_of(chip)
    spaces = yellow.doubled(player.pot, value) + red.extra_space(state, player.pot, chip)
    return spaces + (state.card == Card.PUMPKIN_PATCH_PARTY and colour_of(chip) == Colour.ORANGE)


def limit_of(state: State, rules: Rules, pot: Pot) -> int:
    if state.card == Card.LIVING_IN_LUXURY:
        return rules.white_limit + 2
    return rules.white_limit + yellow.raises_limit_by(state, pot)


def stop(state: State, rules: Rules) -> None:
    player = mover(state)
    player.pot.has_stopped = True
    if player.pot.has_exploded:
        player.ledger.explosions += 1
        if state.card == Card.SCHADENFREUDE:
            state.to_move = left_of(rules, state.to_move)
            allow_taking(state, Question.CARD, ANY_2)


def return_white(player: Player) -> None:
    pot = player.pot
    add(player.bag, lift(pot, pot.size - 1), 1)
    pot.tip = pot.chips[pot.size - 1].space if pot.size > 0 else pot.start
    pot.placed -= 1
    pot.white_is_fresh = False


def decline(pot: Pot) -> None:
    pot.tip -= pot.extra_spaces
    pot.chips[pot.size - 1].space = pot.tip
    pot.pushes = pot.pushes_before
    pot.doubles_next = pot.may_decline = False


def empty_pot(player: Player) -> None:
    """The chips go back into the bag, and whatever they were doing ends."""
    pot = player.pot
    for index in range(pot.size):
        if pot.chips[index].chip != Chip.NONE:
            add(player.bag, pot.chips[index].chip, 1)
    for colour in range(len(pot.count)):
        pot.count[colour] = 0
    pot.tip = pot.start
    pot.size = pot.whites = pot.whites_drawn = pot.placed = pot.cover = pot.pushes = 0
    pot.has_drawn = pot.has_exploded = pot.has_stopped = pot.may_restart = False
    pot.white_is_fresh = pot.may_decline = pot.doubles_next = pot.was_covered = False


def begin(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        player = state.players[seat]
        player.pot.tip = player.pot.start = min(player.droplet + player.rats, LAST_SPACE - 1)
        player.pot.may_restart = state.card == Card.A_SECOND_CHANCE
