"""Moves and positions, as a player would say them."""

from sim.games.mombasa import names
from sim.games.mombasa.books import cooked_bonus, pounds_from
from sim.games.mombasa.cards import goods_in, steps_for_merchant
from sim.games.mombasa.companies import change_in_value, cost_to_enter, toll_ahead
from sim.games.mombasa.markers import terms_of
from sim.games.mombasa.names import COMPANY, amounts, pounds
from sim.games.mombasa.rounds import book_score, share_score
from sim.games.mombasa.rules import (
    BOOKS_A_LETTER,
    COLUMNS,
    COMPANIES,
    PLACES,
    ROWS,
    Kind,
    Rules,
    Tile,
)
from sim.games.mombasa.state import (
    NONE,
    SLOTS,
    Move,
    Phase,
    Player,
    State,
    count_in,
    first_of,
    is_cooked,
    markers_left,
    open_slots,
    price_of,
    second_of,
    shares_of,
    units_in,
)
from sim.kernel import GAME_OVER, detail_of, kind_of
from sim.kernel.bits import includes, lowest, members, size


def tell_move(state: State, rules: Rules, move: int) -> str:
    kind, detail, player = kind_of(move), detail_of(move), state.players[state.to_move]
    match kind:
        case Move.KEEP_STARTING_TILE:
            return f"keeps {names.starting_tile(rules, detail)}"
        case Move.PLAN:
            return f"plans {names.card(rules, detail)} in slot {lowest(player.to_plan) + 1}"
        case Move.LEAVE_SLOT_EMPTY:
            return f"leaves slot {lowest(player.to_plan) + 1} empty"
    return (tell_action if state.phase == Phase.ACTING else tell_follow_up)(state, rules, move)


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    if state.phase == Phase.STARTING:
        return "keeps a starting tile"
    return "plans a card" if kind_of(move) == Move.PLAN else tell_move(state, rules, move)


def tell_action(state: State, rules: Rules, move: int) -> str:
    detail, player = detail_of(move), state.players[state.to_move]
    match kind_of(move):
        case Move.USE_GOODS:
            used = " and ".join(names.card(rules, player.slots[slot]) for slot in members(detail))
            return f"uses {used} as {amounts(unit=units_in(goods_in(rules, player, detail)))}"
        case Move.ADD_GOODS_TILE:
            return f"puts the goods tile on {names.card(rules, player.slots[detail])}"
        case Move.EXPAND:
            points = amounts(point=count_in(player.showing, Kind.EXPANSION))
            return f"expands {COMPANY[detail]} with {points}"
        case Move.USE_BOOKKEEPER:
            return f"uses {names.card(rules, detail)}"
        case Move.USE_MERCHANT:
            steps = amounts(diamond=steps_for_merchant(state, rules, detail))
            return f"uses {names.card(rules, detail)} for {steps}"
        case Move.FIRST_PLAYER_SPACE:
            return f"takes the lead and {amounts(book_point=rules.first_player_points)}"
        case Move.BUYING_SPACE:
            return f"pays {pounds(rules.buying_fee)} to buy a card for cash"
        case Move.DISCARD_SPACE:
            return f"takes the discard space (crates and {pounds(rules.discard_premium)})"
        case Move.MAJORITY | Move.BOOKKEEPER_MAJORITY:
            tier = rules.tiers[first_of(detail)][second_of(detail)]
            return f"claims the {names.KIND[first_of(detail)]} majority ({names.tier(tier)})"
        case Move.RESERVE_TILE:
            fee = pounds(rules.bonus_tiles[detail].fee)
            return f"reserves the {Tile(detail).name.lower()} tile for {fee}"
        case Move.TRACK_SPACE:
            company, level, option = terms_of(detail)
            terms = names.track_offer(rules, state.firms[company].side, company, level, option)
            return f"takes {COMPANY[company]}'s space {level} ({terms})"
    if state.round == rules.rounds or not player.resting[detail]:
        return "ends the phase"
    return f"ends the phase and picks up {names.cards(rules, player.resting[detail])}"


def tell_follow_up(state: State, rules: Rules, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    player, turn = state.players[state.to_move], state.turn
    match kind:
        case Move.BUY_CARD:
            price = price_of(state, rules, detail, turn.discount)
            paid = pounds(price) if turn.pays_cash else amounts(unit=price)
            return f"buys {names.card(rules, state.cards[detail])} for {paid}"
        case Move.DISCARD:
            paid = pounds(rules.cards[detail].crates + turn.premium)
            return f"discards {names.card(rules, detail)} for {paid}"
        case Move.ADVANCE:
            return f"advances {second_of(detail)} on {COMPANY[first_of(detail)]}"
        case Move.PAY_TOLL | Move.STOP_AT_TOLL:
            fee = pounds(toll_ahead(state, rules, turn.company))
            toll = f"{COMPANY[turn.company]}'s toll of {fee}"
            return f"pays {toll}" if kind == Move.PAY_TOLL else f"stops at {toll}"
        case Move.ENTER_REGION:
            cost = cost_to_enter(detail, state.firms[turn.company].borders.single, state.occupied)
            held = [f", ousting {COMPANY[n]}" for n in holders(state, detail)]
            return f"enters {names.region(rules, detail)} for {cost}{''.join(held)}"
        case Move.SEND_POST | Move.RETURN_POST | Move.REMOVE_POST:
            return tell_post(state, rules, kind, first_of(detail), second_of(detail))
        case Move.FLIP_BOOK:
            book = names.book(rules, player.shelves[detail].book)
            return f"pays {pounds(rules.flip_fee)} to turn down {book}"
        case Move.MOVE_INK_JAR:
            return tell_ink_jar(rules, player, detail)
        case Move.TAKE_BOOK | Move.TAKE_COOKED_BOOK:
            return f"takes {book_on_display(state, rules, detail)}"
        case Move.TAKE_POUNDS:
            return f"takes {pounds(turn.points)}"
        case Move.PLACE_BOOK:
            name = rules.books[turn.books[turn.books_placed]].name
            under = player.shelves[detail].book
            over = "" if under == NONE else f" over {rules.books[under].name}"
            return f"lays {name} on space {detail}{over}" if detail else f"has no space for {name}"
    return "buys nothing" if kind == Move.BUY_NOTHING else "stops expanding"


def holders(state: State, region: int) -> list[int]:
    return [n for n in range(COMPANIES) if includes(state.firms[n].regions, region)]


def tell_post(state: State, rules: Rules, kind: int, company: int, column: int) -> str:
    change = change_in_value(state, rules, company, column, 1 if kind == Move.RETURN_POST else -1)
    value = f" (value {state.firms[company].value + change})" if change else ""
    place = f"column {column + 1}{value}"
    if kind == Move.SEND_POST:
        return f"from {place}"
    if kind == Move.RETURN_POST:
        return f"returns a {COMPANY[company]} post to {place}"
    return f"removes a {COMPANY[company]} post from {place}"


def tell_ink_jar(rules: Rules, player: Player, stop: int) -> str:
    if stop == player.jar:
        return "leaves the ink jar"
    shelves = player.shelves[player.jar + 1 : stop + 1]
    paid = sum(rules.books[shelf.book].cost for shelf in shelves if not shelf.is_face_down)
    words = f"moves the ink jar to space {stop}" + f" at a cost of {pounds(paid)}" * int(paid > 0)
    if shelves[-1].is_face_down or is_cooked(shelves[-1].book):
        return words
    book = rules.books[shelves[-1].book]
    return f"{words} for {names.reward(book, pounds_from(book, player.showing), book.posts)}"


def book_on_display(state: State, rules: Rules, place: int) -> str:
    coins = f" with {pounds(state.coins[place])}" if state.coins[place] else ""
    return names.book(rules, state.books[place]) + coins


def tell_state(state: State, rules: Rules) -> str:
    """The whole position, plans included."""
    lines = [*displays(state, rules), *board(state, rules)]
    for seat in range(rules.players):
        lines += player_lines(state, rules, seat)
    turn = state.turn
    left = amounts(
        unit=turn.units,
        expansion_point=turn.expansion,
        track_step=sum(turn.steps),
        book_point=turn.points + turn.later_points,
        removal=turn.removals,
    )
    taken = [names.book(rules, book) for book in turn.books[turn.books_placed : turn.books_taken]]
    if state.to_move != GAME_OVER and state.phase > Phase.ACTING:
        lines.append(f"Left to use this turn: {', '.join([left, *taken])}")
    return "\n".join(lines)


def displays(state: State, rules: Rules) -> list[str]:
    lines = []
    for column, side in enumerate(("right", "middle", "left")):
        places = [n for n in range(column * ROWS, (column + 1) * ROWS) if state.cards[n] != NONE]
        cards = [
            f"{names.card(rules, state.cards[n])} at {price_of(state, rules, n, 0)}" for n in places
        ]
        lines.append(f"Cards, {side}: {', '.join(cards) or 'none'}")
    for first in range(0, PLACES, BOOKS_A_LETTER):
        places = [n for n in range(first, first + BOOKS_A_LETTER) if state.books[n] != NONE]
        lines.append("Books: " + ", ".join(book_on_display(state, rules, n) for n in places))
    return [*lines, f"Cards in the stack: {size(state.stack)}"]


def board(state: State, rules: Rules) -> list[str]:
    lines = []
    for company, firm in enumerate(state.firms):
        posts = "/".join(str(firm.posts[n]) + "*" * firm.cleared[n] for n in range(COLUMNS))
        held = " ".join(str(rules.regions[n].name) for n in members(firm.regions)) or "nothing"
        borders = names.borders(rules, firm.borders, firm.regions)
        lines.append(
            f"{COMPANY[company]}: value {firm.value}; posts {posts}; holds {held}, with "
            f"{amounts(mine=firm.mines)}; borders {borders}"
        )
        lines.append(f"  {names.track(rules, firm.side)}")
    return [*lines, *names.fixtures(rules)]


def player_lines(state: State, rules: Rules, seat: int) -> list[str]:
    player = state.players[seat]
    diamonds, books = rules.diamond_scale.value[player.diamonds], book_score(rules, player)
    total = player.cash + share_score(state, rules, player) + diamonds + books
    cooked = f", {pounds(bonus)} cooked" if (bonus := cooked_bonus(player)) else ""
    tracks = ", ".join(
        f"{COMPANY[n]} {player.steps[n]} ({amounts(share=shares_of(state, rules, player, n))})"
        for n in range(COMPANIES)
    )
    lines = [
        f"Seat {seat + 1}{' (first player)' * int(seat == state.start_player)}: worth "
        f"{pounds(total)}; cash {pounds(player.cash)}; diamonds {player.diamonds} "
        f"({pounds(diamonds)}); ink jar {player.jar} ({pounds(books)}{cooked}); {tracks}",
        f"  Hand: {names.cards(rules, player.hand)}",
    ]
    if state.phase == Phase.STARTING:
        dealt = [str(rules.starting_tiles[n].name) for n in members(player.tiles_dealt)]
        return [*lines, f"  Starting tiles: {' '.join(dealt)}"]
    ahead = [
        f"{space}: {'face down' if shelf.is_face_down else names.book(rules, shelf.book)}"
        for space, shelf in enumerate(player.shelves)
        if space > player.jar and shelf.book != NONE
    ]
    decks = [names.cards(rules, player.resting[n]) for n in members(open_slots(rules, player))]
    lines += [f"  Resting: {' | '.join(decks)}", f"  Books ahead: {', '.join(ahead) or 'none'}"]
    if state.to_move != GAME_OVER:
        lines.append(f"  {action_area(state, rules, player)}")
    return lines


def action_area(state: State, rules: Rules, player: Player) -> str:
    parts = []
    for slot in range(SLOTS):
        if (card := player.slots[slot]) != NONE:
            is_used = state.phase != Phase.PLANNING and not includes(player.face_up, card)
            marks = " with the goods tile" * int(includes(player.boosted, card))
            parts.append(f"{slot + 1}: {names.card(rules, card)}{marks}{' (used)' * int(is_used)}")
    parts += [
        names.card(rules, card) for card in members(player.face_up) if card not in player.slots
    ]
    parts += ["the goods tile"] * player.has_goods_tile
    placed = [names.bonus_space(space) for space in members(player.spaces)]
    markers = ", ".join([f"{markers_left(rules, player)} left", *placed])
    is_out = player.is_done and state.phase != Phase.PLANNING
    return f"In play: {', '.join(parts) or 'nothing'}. Markers: {markers}{'. Ended' * int(is_out)}"
