"""Appraising the tiles that a bot must price, may buy or must place, and naming prices."""

from sim.games.isle_of_skye.rules import DRAWN, FEATURES, Rules, Scroll
from sim.games.isle_of_skye.state import (
    Fate,
    Move,
    Phase,
    Player,
    State,
    count_of,
    count_offers,
    features_on,
    gold_on_tiles,
    next_to_price,
    offer_in,
)
from sim.kernel import Moves, detail_of, is_offered, move_of
from strategies.isle_of_skye.knobs import Judgement
from strategies.isle_of_skye.mind import NOWHERE, Mind, Option
from strategies.isle_of_skye.outlook import look_ahead
from strategies.isle_of_skye.placing import add_option, find_places, list_hand
from strategies.isle_of_skye.survey import pull_of
from strategies.isle_of_skye.wants import USUAL_EDGES, weigh_wants

LEAST_ASKED = 0.1  # So that two worthless tiles share a budget evenly.


def appraise(state: State, rules: Rules, moves: Moves, knobs: Judgement) -> None:
    """Fills the mind's options. One appraisal serves for the discard and both prices."""
    mind, player = knobs.mind, state.players[state.to_move]
    drawn = name_for_draw(state, player) if state.phase == Phase.PRICING else 0
    if drawn and drawn == mind.appraised:
        return
    mind.appraised = drawn
    list_options(state, moves, mind)
    look_ahead(state, rules, knobs)
    if state.phase != Phase.BUILDING:
        weigh_wants(state, rules, knobs)
    find_places(mind, state, rules, player.territory, mind.options)
    if drawn:
        for place in range(DRAWN):
            compare_wants(state, rules, mind, place)


def name_for_draw(state: State, player: Player) -> int:
    name = player.gold * 8 + state.round
    for place in range(DRAWN):
        name = name * 128 + player.offers[place].tile
    return name


def list_options(state: State, moves: Moves, mind: Mind) -> None:
    options, player = mind.options, state.players[state.to_move]
    options.count = 0
    if state.phase == Phase.BUILDING:
        list_hand(options, player)
    elif state.phase == Phase.PRICING:
        for place in range(DRAWN):
            add_option(options, player.offers[place].tile, move_of(Move.DISCARD, place))
    else:
        for index in range(moves.count):
            if moves.move[index] != Move.PASS:
                add_option(options, offer_in(state, moves.move[index]).tile, moves.move[index])


def compare_wants(state: State, rules: Rules, mind: Mind, place: int) -> None:
    mind.rival_worth[place] = 0.0
    for seat in range(rules.players):
        worth = worth_to(state, rules, mind, mind.options.option[place], seat)
        if seat == state.to_move:
            mind.own_worth[place] = worth
        else:
            mind.rival_worth[place] = max(mind.rival_worth[place], worth)


def worth_to(state: State, rules: Rules, mind: Mind, option: Option, seat: int) -> float:
    """It takes a rival to have as good a place for the tile as it has itself."""
    fits = option.gains[0] > NOWHERE
    if seat == state.to_move and not fits:
        return 0.0
    worth, features = option.gains[0] * fits, features_on(state, rules, option.tile)
    for feature in range(FEATURES):
        worth += mind.wants[seat][feature] * count_of(features, feature)
    scroll = rules.scroll_on[option.tile]
    if scroll < Scroll.ADJACENT_SHEEP:
        placed = state.players[state.to_move].territory.features
        more = count_of(mind.stock[seat], scroll) - count_of(placed, scroll)
        worth += more * pull_of(mind.outlook, rules, scroll, USUAL_EDGES)
    return worth


def has_discarded(player: Player) -> bool:
    return count_offers(player, Fate.DISCARDED) > 0


def discard(mind: Mind, selling: float) -> int:
    """The tile that is worth least, to itself and, weighed by `selling`, to a rival."""
    worst, least = 0, -NOWHERE
    for place in range(DRAWN):
        worth = mind.own_worth[place] + selling * mind.rival_worth[place]
        if worth < least:
            worst, least = place, worth
    return move_of(Move.DISCARD, worst)


def ask(player: Player, moves: Moves, mind: Mind, budget: float, contrast: float) -> int:
    """Shares a budget between the two tiles by their `asking` prices, which it never passes in
    all. A `contrast` over 1 makes the dearer one dearer still."""
    both = 0.0
    for place in range(DRAWN):
        both += max(mind.asking[place], LEAST_ASKED) * (player.offers[place].fate != Fate.DISCARDED)
    gold = int(min(budget, both) + 0.5)
    if count_offers(player, Fate.FOR_SALE):
        return nearest_price(moves, gold - gold_on_tiles(player))
    share = max(mind.asking[next_to_price(player)], LEAST_ASKED) / both
    return nearest_price(moves, min(gold * (0.5 + contrast * (share - 0.5)), gold - 1))


def nearest_price(moves: Moves, gold: float) -> int:
    """The list runs from the lowest price to the highest."""
    steps = int(gold + 0.5) - detail_of(moves.move[0])
    return moves.move[min(max(steps, 0), moves.count - 1)]


def best_buy(state: State, rules: Rules, moves: Moves, mind: Mind, gold: float) -> int:
    """The tile that is worth most beyond its price, at so many points for each gold."""
    best, best_gain = int(Move.PASS), 0.0 if is_offered(moves, Move.PASS) else NOWHERE
    for number in range(mind.options.count):
        option = mind.options.option[number]
        gain = worth_to(state, rules, mind, option, state.to_move)
        gain -= gold * offer_in(state, option.move).price
        if gain > best_gain:
            best, best_gain = option.move, gain
    return best
