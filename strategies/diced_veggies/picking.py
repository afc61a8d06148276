"""How `default` drafts: it prices each die for its own garden, and for the neighbour's."""

from sim.games.diced_veggies.rules import CROPS, Face, Rules
from sim.games.diced_veggies.state import Player, State, is_own_pick, left_of, tray_held_by
from sim.kernel import Moves, detail_of
from strategies.diced_veggies.sense import NEVER, held
from strategies.diced_veggies.weights import DEPTH, LEFT, RIGHT, SELF, Prospects, Weights
from strategies.diced_veggies.worth import bed_worth, hires, plant_worth, rates_for


def price_dice(state: State, rules: Rules, moves: Moves, knobs: Weights) -> None:
    """Sets its liking for each die: what keeping it gains, or what giving it away costs."""
    seat, is_kept = state.to_move, is_own_pick(state)
    for index in range(moves.count):
        knobs.liking[detail_of(moves.move[index])] = 0.0
    for turn in range(1 if is_kept or knobs.spite == 0 else 2):
        is_own = turn == 0
        owner = seat if is_own else tray_held_by(state, rules, seat)
        side = SELF if is_own else LEFT if owner == left_of(rules, seat) else RIGHT
        player, prospects = state.players[owner], knobs.prospects[side]
        sellers = held(player, Face.SELLER) * (not is_own or hires(knobs, Face.SELLER))
        if prospects.week != state.round or prospects.sellers != sellers:
            prospects.week, prospects.sellers = state.round, sellers
            survey(state, rules, knobs, player, prospects, is_own)
        for index in range(moves.count):
            face = detail_of(moves.move[index])
            others = player.tray[face] if is_kept else held(player, face) - is_own
            worth = die_worth(state, rules, knobs, player, prospects, face, others, is_own)
            knobs.liking[face] += worth if is_own else knobs.spite * worth


def survey(
    state: State, rules: Rules, knobs: Weights, player: Player, prospects: Prospects, is_own: bool
) -> None:
    """Each crop is judged as if it went to market alone, with the Sellers."""
    rates, sales = rates_for(state, rules, knobs, player), rules.best_sale[rules.lots]
    for crop in range(knobs.crops if is_own else CROPS):
        by_hand, helped = prospects.by_hand[crop], prospects.with_harvester[crop]
        for dice in range(DEPTH + 1):
            by_hand[dice] = helped[dice] = NEVER
        for planting in range(min(player.open_plots, 1) + 1):
            for growing in range(min(player.seeds[crop] + planting * rules.same_week, 1) + 1):
                seeds, grown = player.seeds[crop] + planting - growing, player.grown[crop] + growing
                ripe = grown if rules.same_week else player.grown[crop]
                for plants in range(min(ripe, DEPTH - planting - growing) + 1):
                    worth = bed_worth(state, rules, knobs, rates, seeds, grown - plants)
                    worth += rules.dry_chance * sales[rules.with_pile[0][plants]][prospects.sellers]
                    dice = planting + growing + plants
                    if plants > 1:
                        helped[dice] = max(helped[dice], worth - rules.harvester_wage)
                    else:
                        by_hand[dice] = max(by_hand[dice], worth)
        helped[0] = by_hand[0]
        for dice in range(1, DEPTH + 1):
            by_hand[dice] = max(by_hand[dice], by_hand[dice - 1])
            helped[dice] = max(helped[dice], helped[dice - 1], by_hand[dice])


def die_worth(
    state: State,
    rules: Rules,
    knobs: Weights,
    player: Player,
    prospects: Prospects,
    face: int,
    others: int,
    is_own: bool,
) -> float:
    """What one more die of a face is worth to a player who has so many others of it."""
    hope = knobs.hope * (rules.tray_size - state.picks_made) / rules.tray_size
    if face < CROPS:
        help = 1.0 if held(player, Face.HARVESTER) > 0 else hope
        if is_own and not hires(knobs, Face.HARVESTER):
            help = 0.0
        fewer, more = min(others, DEPTH), min(others + 1, DEPTH)
        by_hand, helped = prospects.by_hand[face], prospects.with_harvester[face]
        return (1 - help) * (by_hand[more] - by_hand[fewer]) + help * (helped[more] - helped[fewer])
    if is_own and not hires(knobs, face):
        return 0.0
    if face == Face.SELLER:
        ripe = 0
        for crop in range(CROPS):
            ripe = max(ripe, min(player.grown[crop], held(player, crop), 1))
        sales = rules.best_sale[rules.lots][rules.with_pile[0][ripe]]
        gain = rules.dry_chance * (sales[others + 1] - sales[others])
        return gain + knobs.hawking * plant_worth(rules)
    if others > 0:
        return 0.0
    gain = 0.0
    if face == Face.HARVESTER:
        for crop in range(CROPS):
            dice = min(held(player, crop), DEPTH)
            gain += prospects.with_harvester[crop][dice] - prospects.by_hand[crop][dice]
        return gain * (1 - hope)
    for crop in range(CROPS):
        idle = held(player, crop) - 2 - min(player.grown[crop], 1)
        gain = max(gain, idle * knobs.later * plant_worth(rules) / 3 - rules.wage[face])
    return gain * (1 - hope)
