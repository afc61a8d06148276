"""What Isle of Skye conserves. The checked build asks after every move."""

from sim.games.isle_of_skye.rules import DRAWN, Rules
from sim.games.isle_of_skye.state import Fate, Phase, State, Territory, gold_on_tiles
from sim.kernel.bits import includes, size


def check(state: State, rules: Rules) -> None:
    check_gold(state, rules)
    check_tiles(state, rules)
    for seat in range(rules.players):
        check_edges(state.players[seat].territory)


def check_gold(state: State, rules: Rules) -> None:
    unexplained = 0
    for seat in range(rules.players):
        player = state.players[seat]
        on_tiles = gold_on_tiles(player)
        free = player.gold - on_tiles if state.phase == Phase.PRICING else player.gold
        assert free >= 0, "a player is in debt"
        from_bank = rules.starting_gold[seat] + player.ledger.income - player.ledger.paid_to_bank
        unexplained += free + on_tiles - from_bank
    assert unexplained == 0, "gold came or went other than through the bank"


def check_tiles(state: State, rules: Rules) -> None:
    """Each has a weight of its own, so one that is lost or doubled shows in the sum."""
    missing = 0
    for tile in range(1, rules.tiles_in_play):
        missing += weight_of(tile) * (1 - state.in_bag[tile])
    for seat in range(rules.players):
        player = state.players[seat]
        for place in range(DRAWN):
            offer = player.offers[place]
            missing -= weight_of(offer.tile) * (offer.fate != Fate.GONE)
            missing -= weight_of(player.hand[place]) * (place < player.hand_size)
        for index in range(1, player.territory.size):
            missing -= weight_of(player.territory.placed[index].tile)
    assert missing == 0, "tiles came or went"


def weight_of(tile: int) -> int:
    return tile * tile * tile + 1


def check_edges(territory: Territory) -> None:
    """Tiles, areas and openings each keep their own count of the edges that face nothing."""
    of_tiles = of_areas = of_openings = 0
    for index in range(territory.size):
        of_tiles += territory.placed[index].empty_sides
    for number in range(territory.areas_count):
        area = territory.areas[number]
        assert area.open_edges >= 0, "an area was closed twice"
        of_areas += area.open_edges * (area.part_of == number)
    for where in range(territory.openings_count):
        opening = territory.openings[where]
        assert not includes(territory.columns[opening.x], opening.y), "an opening holds a tile"
        of_openings += size(opening.sides)
    assert of_tiles == of_areas and of_tiles == of_openings, "open edges are miscounted"
