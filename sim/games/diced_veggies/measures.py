"""What is noted of a game: its own columns and figures, and the dice that players kept."""

from sim.games.diced_veggies.rules import CROPS, FACES, Face, Rules
from sim.games.diced_veggies.state import Phase, State, is_own_pick
from sim.kernel import Breakdown, Trace, column, detail_of, total

ITEMS_NOTE = (
    "A die is offered to the player who rolls it, and taken when they put it in their own tray. "
    "Half of a roll or more must be kept, wanted or not. The four crops play alike, and "
    "differ here only by how the bots break ties."
)
FIGURES = (
    Breakdown("Coins at the end, by the markets rained out", "rainy_weeks", "score"),
    Breakdown(
        "How often the rain changes the winner, by the markets rained out",
        "rainy_weeks",
        "rain_changed_winner",
        "Each player is credited with the best sale of all that they took to a rained-out market.",
    ),
    Breakdown(
        "Wins, by the Sellers that a player rolled",
        "sellers_rolled",
        "win",
        "The dice alone decide how many are rolled, so this is their effect.",
    ),
    Breakdown(
        "Wins, by how many of the four crops a player harvested",
        "kinds_harvested",
        "win",
        "Only an association: it mostly tells the bots apart.",
    ),
)


class GameColumns:
    rainy_weeks: int = column("Markets rained out")
    rain_changed_winner: bool = column("The rain changed the winner")


class SeatColumns:
    harvested: int = column("Plants harvested")
    kinds_harvested: int = column("Different crops harvested")
    unharvested: int = column("Seeds and plants left in the garden")
    dice_unused: int = column("Crop dice never used")
    planters_hired: int = column("Times a Planter was paid")
    growers_hired: int = column("Times a Grower was paid")
    harvesters_hired: int = column("Times a Harvester was paid")
    sellers_rolled: int = column("Sellers rolled")
    sellers_hired: int = column("Times a Seller was paid")
    sales: int = column("Coins from sales, before wages")
    sales_with_sellers: int = column("Coins from lots with a Seller, before wages")
    washed_out: int = column("Coins lost to rain")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    row.rainy_weeks = state.rainy_weeks
    row.rain_changed_winner = has_rain_changed_winner(state, rules)


def has_rain_changed_winner(state: State, rules: Rules) -> bool:
    """Whether no winner would have come first, had the rained-out markets been held."""
    most = most_if_dry = 0
    for seat in range(rules.players):
        player = state.players[seat]
        most = max(most, player.coins)
        most_if_dry = max(most_if_dry, player.coins + player.ledger.washed_out)
    for seat in range(rules.players):
        player = state.players[seat]
        if player.coins == most and player.coins + player.ledger.washed_out == most_if_dry:
            return False
    return True


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    ledger = state.players[seat].ledger
    row.harvested, row.kinds_harvested = total(ledger.harvested), 0
    for crop in range(CROPS):
        row.kinds_harvested += ledger.harvested[crop] > 0
    row.unharvested = rules.plots - state.players[seat].open_plots
    row.dice_unused = ledger.dice_unused
    row.planters_hired, row.growers_hired = ledger.hired[Face.PLANTER], ledger.hired[Face.GROWER]
    row.harvesters_hired = ledger.hired[Face.HARVESTER]
    row.sellers_rolled, row.sellers_hired = ledger.sellers_rolled, ledger.hired[Face.SELLER]
    row.sales, row.sales_with_sellers = ledger.sales, ledger.sales_with_sellers
    row.washed_out = ledger.washed_out


def items(rules: Rules) -> list[str]:
    return [face.name.title() for face in Face]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    if state.phase == Phase.DRAFTING and is_own_pick(state):
        picks = trace.picks[state.to_move]
        picks[detail_of(move)].taken += 1
        if state.picks_made == 0:
            for face in range(FACES):
                picks[face].offered += state.players[state.to_move].rolled[face]
