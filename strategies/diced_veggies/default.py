"""The `default` bot."""

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.garden import may_hire
from sim.games.diced_veggies.moves import Move, wages_in
from sim.games.diced_veggies.rules import Face, Rules
from sim.games.diced_veggies.state import Phase, State, labourer_for, sellers_for_sale
from sim.kernel import Moves, Rng, bot, detail_of, is_offered, kind_of, total
from strategies.diced_veggies.knobs import Knobs
from strategies.diced_veggies.picking import choose_pick
from strategies.diced_veggies.planning import planned_move
from strategies.diced_veggies.sense import best_lot, nearest_work
from strategies.diced_veggies.worth import hires


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Keeps the dice that its garden can use best, and gives neighbours those that theirs cannot.
    It leaves plants standing until they make a good lot, hires a labourer only when that pays,
    and sows no more than it has time to harvest.
    """
    if state.phase == Phase.DRAFTING:
        return choose_pick(state, rules, moves, knobs, rng)
    player = state.players[state.to_move]
    if state.phase == Phase.SELLING:
        if sellers_for_sale(rules, player) > 0 and total(player.harvest) > 0:
            note_ban(moves, knobs, Face.SELLER, Move.HIRE_SELLER)
        return best_lot(state, rules, moves, hires(knobs, Face.SELLER))
    while True:
        wish = planned_move(state, rules, knobs)
        if kind_of(wish) != Move.HIRE_SELLER:
            break
        if is_offered(moves, wish):
            return wish
        knobs.refused |= 1 << Face.SELLER  # It is forbidden them, so it plans again.
    labourer = labourer_for(state.phase)
    if wages_in(detail_of(wish)) > 0 and may_hire(rules, player, labourer):
        note_ban(moves, knobs, labourer, kind_of(wish))
    return nearest_work(moves, detail_of(wish))


def note_ban(moves: Moves, knobs: Knobs, labourer: int, kind: int) -> None:
    """If `never` has taken a labourer's moves off the list, it stops counting on that labourer."""
    for index in range(moves.count):
        if kind_of(moves.move[index]) == kind:
            return
    knobs.refused |= 1 << labourer
