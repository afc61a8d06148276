"""What is noted of a game: its own columns, the prices of scrolls, and which are discarded."""

import math

from sim.games.isle_of_skye.rules import DRAWN, SCROLLS, Goal, Rules, Scroll
from sim.games.isle_of_skye.scoring import scroll_factor, scroll_points
from sim.games.isle_of_skye.state import Fate, Move, Phase, State, Territory, offer_in
from sim.kernel import Breakdown, Trace, column, detail_of, kind_of, quote
from sim.kernel.bits import lowest, size, without_lowest

MARKET_NOTE = (
    "A price is the mean of those set in a round on the tiles with one kind of scroll, or with "
    "none. Every price is paid: by a buyer, or else by the owner to the bank. No value is given, "
    "since a tile is worth something different to each player."
)
ITEMS_NOTE = (
    "A tile is offered to the player who draws it, and taken when they put a price on it and do "
    "not discard it. Tiles are grouped by their scrolls."
)
ASSOCIATION = "An association, and not an effect: a player who is doing well can afford more."
FIGURES = (
    Breakdown("Scores by the scoring tile in slot A", "slot_a", "score"),
    Breakdown("Wins by the size of the territory", "tiles", "win", ASSOCIATION),
    Breakdown("Wins by the number of scrolls", "scrolls", "win", ASSOCIATION),
)


class GameColumns:
    slot_a: Goal = column("Scoring tile A")
    slot_b: Goal = column("Scoring tile B")
    slot_c: Goal = column("Scoring tile C")
    slot_d: Goal = column("Scoring tile D")
    spread: int = column("Points from first to last")


class SeatColumns:
    tiles: int = column("Tiles in the territory")
    tiles_bought: int = column("Tiles bought")
    tiles_returned: int = column("Tiles that did not fit")
    catch_up: int = column("Catch-up gold")
    paid_to_rivals: int = column("Gold paid to rivals")
    paid_to_bank: int = column("Gold paid for own tiles")
    gold: int = column("Gold at the end")
    scrolls: int = column("Scrolls")
    scroll_points: int = column("Points from scrolls")
    sheep_scrolls: int = column("Sheep scrolls")
    sheep_doubled: int = column("Sheep scrolls doubled")
    sheep_points: int = column("Points from sheep scrolls")
    cattle_scrolls: int = column("Cattle scrolls")
    cattle_doubled: int = column("Cattle scrolls doubled")
    cattle_points: int = column("Points from cattle scrolls")
    farm_scrolls: int = column("Farm scrolls")
    farm_doubled: int = column("Farm scrolls doubled")
    farm_points: int = column("Points from farm scrolls")
    broch_scrolls: int = column("Broch scrolls")
    broch_doubled: int = column("Broch scrolls doubled")
    broch_points: int = column("Points from broch scrolls")
    lighthouse_scrolls: int = column("Lighthouse scrolls")
    lighthouse_doubled: int = column("Lighthouse scrolls doubled")
    lighthouse_points: int = column("Points from lighthouse scrolls")
    ship_scrolls: int = column("Ship scrolls")
    ship_doubled: int = column("Ship scrolls doubled")
    ship_points: int = column("Points from ship scrolls")
    whisky_scrolls: int = column("Whisky scrolls")
    whisky_doubled: int = column("Whisky scrolls doubled")
    whisky_points: int = column("Points from whisky scrolls")
    adjacent_sheep_scrolls: int = column("Adjacent sheep scrolls")
    adjacent_sheep_doubled: int = column("Adjacent sheep scrolls doubled")
    adjacent_sheep_points: int = column("Points from adjacent sheep scrolls")
    adjacent_cattle_scrolls: int = column("Adjacent cattle scrolls")
    adjacent_cattle_doubled: int = column("Adjacent cattle scrolls doubled")
    adjacent_cattle_points: int = column("Points from adjacent cattle scrolls")
    adjacent_farm_scrolls: int = column("Adjacent farm scrolls")
    adjacent_farm_doubled: int = column("Adjacent farm scrolls doubled")
    adjacent_farm_points: int = column("Points from adjacent farm scrolls")
    adjacent_broch_scrolls: int = column("Adjacent broch scrolls")
    adjacent_broch_doubled: int = column("Adjacent broch scrolls doubled")
    adjacent_broch_points: int = column("Points from adjacent broch scrolls")
    adjacent_lighthouse_scrolls: int = column("Adjacent lighthouse scrolls")
    adjacent_lighthouse_doubled: int = column("Adjacent lighthouse scrolls doubled")
    adjacent_lighthouse_points: int = column("Points from adjacent lighthouse scrolls")
    adjacent_ship_scrolls: int = column("Adjacent ship scrolls")
    adjacent_ship_doubled: int = column("Adjacent ship scrolls doubled")
    adjacent_ship_points: int = column("Points from adjacent ship scrolls")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    goals = state.goals
    row.slot_a, row.slot_b, row.slot_c, row.slot_d = goals[0], goals[1], goals[2], goals[3]
    most = least = state.players[0].points
    for seat in range(rules.players):
        most, least = max(most, state.players[seat].points), min(least, state.players[seat].points)
    row.spread = most - least


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger, territory = player.ledger, player.territory
    row.tiles, row.gold, row.catch_up = territory.size, player.gold, ledger.catch_up
    row.tiles_bought, row.tiles_returned = ledger.tiles_bought, ledger.tiles_returned
    row.paid_to_rivals, row.paid_to_bank = ledger.paid_to_rivals, ledger.paid_to_bank
    row.scrolls, row.scroll_points = size(territory.scrolls), ledger.scroll_points
    for scroll in range(SCROLLS):
        note_scrolls(row, scroll, tally_of(territory, rules, scroll))


def tally_of(territory: Territory, rules: Rules, scroll: int) -> tuple[int, int, int]:
    """The scrolls of one kind, how many of them are doubled, and their points."""
    held = doubled = points = 0
    tiles = territory.scrolls
    while tiles:
        placed, tiles = territory.placed[lowest(tiles)], without_lowest(tiles)
        if rules.scroll_on[placed.tile] == scroll:
            held += 1
            doubled += scroll_factor(territory, rules, placed) > 1
            points += scroll_points(territory, rules, placed)
    return held, doubled, points


def note_scrolls(row: SeatColumns, scroll: int, tally: tuple[int, int, int]) -> None:
    if scroll == Scroll.SHEEP:
        row.sheep_scrolls, row.sheep_doubled, row.sheep_points = tally
    elif scroll == Scroll.CATTLE:
        row.cattle_scrolls, row.cattle_doubled, row.cattle_points = tally
    elif scroll == Scroll.FARM:
        row.farm_scrolls, row.farm_doubled, row.farm_points = tally
    elif scroll == Scroll.BROCH:
        row.broch_scrolls, row.broch_doubled, row.broch_points = tally
    elif scroll == Scroll.LIGHTHOUSE:
        row.lighthouse_scrolls, row.lighthouse_doubled, row.lighthouse_points = tally
    elif scroll == Scroll.SHIP:
        row.ship_scrolls, row.ship_doubled, row.ship_points = tally
    elif scroll == Scroll.WHISKY:
        row.whisky_scrolls, row.whisky_doubled, row.whisky_points = tally
    elif scroll == Scroll.ADJACENT_SHEEP:
        row.adjacent_sheep_scrolls, row.adjacent_sheep_doubled, row.adjacent_sheep_points = tally
    elif scroll == Scroll.ADJACENT_CATTLE:
        row.adjacent_cattle_scrolls, row.adjacent_cattle_doubled, row.adjacent_cattle_points = tally
    elif scroll == Scroll.ADJACENT_FARM:
        row.adjacent_farm_scrolls, row.adjacent_farm_doubled, row.adjacent_farm_points = tally
    elif scroll == Scroll.ADJACENT_BROCH:
        row.adjacent_broch_scrolls, row.adjacent_broch_doubled, row.adjacent_broch_points = tally
    elif scroll == Scroll.ADJACENT_LIGHTHOUSE:
        row.adjacent_lighthouse_scrolls, row.adjacent_lighthouse_doubled = tally[0], tally[1]
        row.adjacent_lighthouse_points = tally[2]
    elif scroll == Scroll.ADJACENT_SHIP:
        row.adjacent_ship_scrolls, row.adjacent_ship_doubled, row.adjacent_ship_points = tally


def items(rules: Rules) -> list[str]:
    """The plain tiles come first, so that the base game's list is the start of the expansion's."""
    scrolls = list(Scroll)[:SCROLLS]
    in_tables = max(set(rules.scroll_on[: rules.tiles_in_play]) - {Scroll.NONE}, default=-1)
    return ["no_scroll", *(scroll.name.lower() for scroll in scrolls[: in_tables + 1])]


def item_of(rules: Rules, tile: int) -> int:
    return (rules.scroll_on[tile] + 1) % (SCROLLS + 1)


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    if kind_of(move) == Move.DISCARD:
        for place in range(DRAWN):
            tile = state.players[state.to_move].offers[place].tile
            pick = trace.picks[state.to_move][item_of(rules, tile)]
            pick.offered += 1
            pick.taken += place != detail_of(move)
    if state.phase == Phase.BUYING and state.to_move == state.start_player:
        for item in range(SCROLLS + 1):
            quote_price(state, rules, item, trace)
    if state.phase == Phase.BUYING and move != Move.PASS:
        trace.market[item_of(rules, offer_in(state, move).tile)].traded = True


def quote_price(state: State, rules: Rules, item: int, trace: Trace) -> None:
    gold = tiles = 0
    for seat in range(rules.players):
        for place in range(DRAWN):
            offer = state.players[seat].offers[place]
            if offer.fate == Fate.FOR_SALE and item_of(rules, offer.tile) == item:
                gold, tiles = gold + offer.price, tiles + 1
    if tiles:
        quote(trace, item, gold / tiles, math.nan)
