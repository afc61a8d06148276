"""What is noted of a game: its own columns and figures, its market, and the cards bought."""

from sim.games.ores.rules import ABILITIES, LEVELS, ORES, Ability, Holds, Level, Rules
from sim.games.ores.state import Move, Phase, State, affordable_cards, cards_in, is_purchase
from sim.kernel import Breakdown, Trace, column, quote

MARKET_NOTE = (
    "Only the dice move a price, so every bubble here is pure chance: players decide only how soon "
    "an ore is mined. From then on it has a price, which counts as traded, and its value is the "
    "starting price."
)
ITEMS_NOTE = (
    "A card is offered at each step of a player's buying at which they could have it, and taken "
    "when they buy one or more. What each card does is a stand-in. Where cards work for only one "
    "turn, the game's own bots never consider a cut or a strip unless their knobs are changed."
)
FIGURES = (
    Breakdown(
        "Wins by the multiplier first rolled for a new mine",
        by="first_quote",
        of="win",
        note="The dice alone decide the multiplier, so this is an effect.",
    ),
    Breakdown(
        "Wins by the number of mines",
        by="mines",
        of="win",
        note="An association: whoever can afford more mines is already ahead.",
    ),
    Breakdown(
        "Each bot's tallest stack of equipment",
        by="bot",
        of="tallest_stack",
        note="As printed, equipment on one mine compounds. Its strength is a stand-in.",
    ),
    Breakdown(
        "How many digits the winner's money has",
        by="winner_digits",
        note="Where a stack pays, a few vast fortunes swamp every mean of money. Go by digits.",
    ),
)


class GameColumns:
    winner_digits: int = column("Digits in the winner's money")


class SeatColumns:
    digits: int = column("Digits in a player's money")
    mines: int = column("Mines")
    first_quote: int = column("First multiplier rolled")
    spent_on_cards: int = column("Spent on cards")
    equipment_used: int = column("Equipment cards played")
    sabotage_used: int = column("Sabotage cards played")
    defences_used: int = column("Defence cards played")
    attacks_blocked: int = column("Sabotage cards blocked")
    tallest_stack: int = column("Most equipment on a mine that then gave ore")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    most = 0.0
    for seat in range(rules.players):
        most = max(most, state.players[seat].money)
    row.winner_digits = digits_in(most)


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger, used = player.ledger, player.ledger.cards_used
    row.digits, row.mines = digits_in(player.money), player.mines
    row.first_quote, row.spent_on_cards = ledger.first_quote, ledger.spent_on_cards
    row.equipment_used, row.defences_used = used[Ability.EQUIPMENT], used[Ability.DEFENCE]
    row.sabotage_used = used[Ability.CUT] + used[Ability.STRIP] + used[Ability.STALL]
    row.attacks_blocked, row.tallest_stack = ledger.attacks_blocked, ledger.tallest_stack


def digits_in(money: float) -> int:
    digits, bound = 1, 10.0
    while money >= bound:
        digits, bound = digits + 1, bound * 10
    return digits


def goods(rules: Rules) -> list[str]:
    return [Holds(ore).name.lower() for ore in range(ORES)]


def items(rules: Rules) -> list[str]:
    return [f"{level.name} {ability.name}".lower() for ability in Ability for level in Level]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    if state.phase != Phase.BUYING:
        return
    picks = trace.picks[state.to_move]
    for level in range(LEVELS):
        if affordable_cards(state, rules, level) > 0:
            for ability in range(ABILITIES):
                picks[ability * LEVELS + level].offered += state.supply[ability][level] > 0
    if is_purchase(move):
        ability, level, _ = cards_in(move)
        picks[ability * LEVELS + level].taken += 1
    if move == Move.DONE and state.finished == rules.players - 1:
        for ore in range(ORES):
            if state.mines_of[ore] > 0:
                quote(trace, ore, state.price[ore], rules.starting_price)
                trace.market[ore].traded = True
