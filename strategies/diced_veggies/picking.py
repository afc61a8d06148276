"""How `default` drafts: it prices each die for its own garden, and for the neighbour's."""

from sim.games.diced_veggies.moves import pick_of
from sim.games.diced_veggies.rules import CROPS, FACES, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Player, State, is_own_pick, tray_held_by
from sim.kernel import Moves, Rng, below, is_offered
from strategies.diced_veggies.knobs import Knobs
from strategies.diced_veggies.prospects import bring_up_to_date, crop_worth, harvester_worth
from strategies.diced_veggies.sense import held, pick_by_liking
from strategies.diced_veggies.worth import hires, plant_worth

DICE_A_PLANT = 3
USUAL_HARVESTS = 3
CROP_FIRST = 0.01  # Other things equal, a crop die is more use than a labourer.


def choose_pick(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    plain = plain_pick(state, rules, knobs, rng)
    if plain >= 0 and is_offered(moves, plain):
        return plain
    for face in range(FACES):
        knobs.liking[face] = 0
    for turn in range(1 if is_own_pick(state) or knobs.spite == 0 else 2):
        owner = state.to_move if turn == 0 else tray_held_by(state, rules, state.to_move)
        price_dice(state, rules, knobs, owner)
    return pick_by_liking(state, moves, knobs, rng)


def plain_pick(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> int:
    """What needs no thought, or -1: keep a Seller that is worth two crop dice, and give an idle
    Planter or Grower away.

    That leaves the close choices for last, when it has seen most of its own gifts.
    """
    player = state.players[state.to_move]
    if is_own_pick(state):
        if player.rolled[Face.SELLER] == 0 or not hires(knobs, Face.SELLER):
            return -1
        is_prize = seller_worth(rules, player.tray[Face.SELLER]) > 2 * die_worth(rules, knobs)
        return pick_of(Face.SELLER, True) if is_prize else -1
    planter = player.rolled[Face.PLANTER] > 0 and is_spare(rules, knobs, player, Face.PLANTER)
    grower = player.rolled[Face.GROWER] > 0 and is_spare(rules, knobs, player, Face.GROWER)
    if planter and grower:
        return pick_of(Face.PLANTER + below(rng, 2), False)
    return pick_of(Face.PLANTER if planter else Face.GROWER, False) if planter or grower else -1


def is_spare(rules: Rules, knobs: Knobs, player: Player, labourer: int) -> bool:
    return held(player, labourer) > 1 or sowing_worth(rules, knobs, player, labourer) == 0


def price_dice(state: State, rules: Rules, knobs: Knobs, seat: int) -> None:
    """It likes a die for what it adds to its own tray, and for what it would add to a rival's."""
    player, is_own = state.players[seat], seat == state.to_move
    prospects, weight = knobs.prospects[int(is_own)], 1.0 if is_own else knobs.spite
    bring_up_to_date(state, rules, knobs, prospects, seat)
    helped = int((held(player, Face.HARVESTER) > 0) | (state.picks_made < knobs.hope))
    worths = (  # All four at once, rolled or not, since they share most of the work.
        crop_worth(prospects, player, helped, 0, beside(state, seat, 0)),
        crop_worth(prospects, player, helped, 1, beside(state, seat, 1)),
        crop_worth(prospects, player, helped, 2, beside(state, seat, 2)),
        crop_worth(prospects, player, helped, 3, beside(state, seat, 3)),
    )
    for crop in range(CROPS):
        knobs.liking[crop] += weight * (worths[crop] + CROP_FIRST)
    for face in range(CROPS, FACES):
        if state.players[state.to_move].rolled[face] > 0:
            knobs.liking[face] += weight * labourer_worth(state, rules, knobs, seat, face)


def beside(state: State, seat: int, face: int) -> int:
    """The dice of its face that the one picked would join in a seat's tray."""
    player = state.players[seat]
    to_come = max(player.rolled[face] - (seat == state.to_move), 0)
    return player.tray[face] + (0 if is_own_pick(state) else to_come)


def labourer_worth(state: State, rules: Rules, knobs: Knobs, seat: int, labourer: int) -> float:
    player, is_own, others = (
        state.players[seat],
        seat == state.to_move,
        beside(state, seat, labourer),
    )
    if is_own and not hires(knobs, labourer):
        return 0.0
    if labourer == Face.SELLER:
        return seller_worth(rules, others)
    if others > 0:
        return 0.0
    if labourer != Face.HARVESTER:
        return sowing_worth(rules, knobs, player, labourer)
    if is_own and state.picks_made < knobs.hope:
        return 0.0
    return harvester_worth(knobs.prospects[int(is_own)], player)


def die_worth(rules: Rules, knobs: Knobs) -> float:
    """Of a crop die, as a rule."""
    return knobs.later * plant_worth(rules) / DICE_A_PLANT


def seller_worth(rules: Rules, others: int) -> float:
    """What one more adds to a usual market, with no plant, one, or two different ones to sell."""
    harvest, gain, more = 0, 0, min(others + 1, MOST_DICE)
    for _ in range(USUAL_HARVESTS):
        sales = rules.best_sale[rules.lots][harvest]
        gain += sales[more] - sales[others]
        harvest = rules.with_pile[harvest][1]
    return rules.dry_chance * gain / USUAL_HARVESTS


def sowing_worth(rules: Rules, knobs: Knobs, player: Player, labourer: int) -> float:
    """A Planter or Grower finds a use for the dice of a crop that one pair of hands cannot."""
    idle = 0
    for crop in range(CROPS):
        by_hand = 3 if player.grown[crop] > 0 else 2
        if crop < knobs.crops:
            idle = max(idle, held(player, crop) - by_hand)
    worth = idle * die_worth(rules, knobs) - rules.wage[labourer]
    return max(worth, 0.0) * hires(knobs, labourer)
