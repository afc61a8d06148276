"""The `default` bot, and how it plans a round's tiles together."""

from sim.games.isle_of_skye import GAME
from sim.games.isle_of_skye.rules import DRAWN, SIDES, Rules
from sim.games.isle_of_skye.state import Move, Phase, State
from sim.games.isle_of_skye.territory import build
from sim.kernel import Moves, Rng, bot, copy_record, uniform
from strategies.isle_of_skye.knobs import Knobs
from strategies.isle_of_skye.mind import NOWHERE
from strategies.isle_of_skye.placing import add_option, best_placing, find_places, placing_for
from strategies.isle_of_skye.trading import appraise, ask, best_buy, discard, has_discarded

LOST_TILE = -5.0  # Points, for leaving a tile with no place.


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Tries each tile in every place, for the scoring tiles still to come, its scrolls and its
    income. It prices by what a tile is worth to itself and to the keenest rival, keeps gold back
    to buy the best bargain, and plans where a round's tiles go together.
    """
    mind, player = knobs.mind, state.players[state.to_move]
    appraise(state, rules, moves, knobs)
    if state.phase == Phase.BUILDING:
        if player.hand_size > 1 and knobs.foresight > 0:
            return best_start(state, rules, knobs)
        return best_placing(mind.options)
    if state.phase == Phase.BUYING:
        return best_buy(state, rules, moves, mind, knobs.haggling * mind.outlook.gold)
    if not has_discarded(player):
        knobs.mood = 2 * uniform(rng) - 1
        return discard(mind, knobs.selling)
    name_prices(state, rules, knobs)
    return ask(player, moves, mind, player.gold - reserve_of(state, rules, knobs), knobs.contrast)


def name_prices(state: State, rules: Rules, knobs: Knobs) -> None:
    mind = knobs.mind
    rate = (knobs.last_markup if state.round == rules.last_round else 1.0) / mind.outlook.gold
    for place in range(DRAWN):
        own, rival = mind.own_worth[place], mind.rival_worth[place]
        mind.asking[place] = rate * (knobs.own_share * own + knobs.rival_share * rival)


def reserve_of(state: State, rules: Rules, knobs: Knobs) -> float:
    """Gold to buy with. Rich rivals ask more, and a later buyer may be paid for a tile first."""
    own, all_gold = state.players[state.to_move].gold, 0
    for seat in range(rules.players):
        all_gold += state.players[seat].gold
    buyers_after = (state.start_player - state.to_move - 1) % rules.players
    share = knobs.market + knobs.first_reserve * buyers_after / (rules.players - 1)
    of_own = (knobs.reserve + knobs.whim * knobs.mood) * own
    return knobs.spare + of_own + share * (all_gold - own) / (rules.players - 1)


def best_start(state: State, rules: Rules, knobs: Knobs) -> int:
    """The placing that gains most together with the best places left for the other tiles."""
    options, best, best_gain = knobs.mind.options, int(Move.RETURN_TILES), NOWHERE
    for held in range(options.count):
        for rank in range(knobs.foresight):
            gain = options.option[held].gains[rank]
            if gain > NOWHERE:
                gain += gain_after(state, rules, knobs, held, rank)
                if gain > best_gain:
                    best, best_gain = placing_for(options, held, rank), gain
    return best


def gain_after(state: State, rules: Rules, knobs: Knobs, first: int, rank: int) -> float:
    player, sequels = state.players[state.to_move], knobs.sequels
    tile, place = player.hand[first], knobs.mind.options.option[first].places[rank]
    copy_record(knobs.imagined, player.territory)
    build(knobs.imagined, rules, tile, state.first_face[tile] + place % SIDES, place // SIDES)
    sequels.count = 0
    for held in range(player.hand_size):
        if held != first:
            add_option(sequels, player.hand[held], Move.PLACE)
    find_places(knobs.mind, state, rules, knobs.imagined, sequels)
    gain = 0.0
    for number in range(sequels.count):
        gain += max(sequels.option[number].gains[0], LOST_TILE)
    return gain
