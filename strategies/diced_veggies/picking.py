"""How `default` drafts: it prices each die for its own garden, and for the neighbour's."""

from sim.games.diced_veggies.moves import pick_of
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Player, State, is_own_pick, tray_held_by
from sim.kernel import Moves, Rng, below, detail_of, is_offered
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
    for turn in range(1 if is_own_pick(state) or knobs.spite == 0 else 2):
        owner = state.to_move if turn == 0 else tray_held_by(state, rules, state.to_move)
        price_dice(state, rules, moves, knobs, owner)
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


def price_dice(state: State, rules: Rules, moves: Moves, knobs: Knobs, seat: int) -> None:
    """It likes a die for what it adds to its own tray, and for what it would add to a rival's."""
    player, is_own = state.players[seat], seat == state.to_move
    prospects = knobs.prospects[int(is_own)]
    bring_up_to_date(state, rules, knobs, prospects, seat)
    has_hope = state.picks_made < knobs.hope
    helped = int(held(player, Face.HARVESTER) > 0 or has_hope)
    for index in range(moves.count):
        face = detail_of(moves.move[index])
        others = player.tray[face] if is_own_pick(state) else held(player, face) - is_own
        if face < CROPS:
            worth = crop_worth(prospects, player, helped, face, others) + CROP_FIRST
        elif is_own and not hires(knobs, face):
            worth = 0.0
        elif face == Face.SELLER:
            worth = seller_worth(rules, others)
        elif others > 0:
            worth = 0.0
        elif face == Face.HARVESTER:
            worth = 0.0 if is_own and has_hope else harvester_worth(prospects, player)
        else:
            worth = sowing_worth(rules, knobs, player, face)
        knobs.liking[face] = worth if is_own else knobs.liking[face] + knobs.spite * worth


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
    for crop in range(knobs.crops):
        by_hand = 3 if player.grown[crop] > 0 else 2
        idle = max(idle, held(player, crop) - by_hand)
    worth = idle * die_worth(rules, knobs) - rules.wage[labourer]
    return max(worth, 0.0) * hires(knobs, labourer)
