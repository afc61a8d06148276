"""Set-up, the score, and a turn: one action, and then the small decisions that it leads to."""

from sim.games.mombasa import books, cards, companies, markers
from sim.games.mombasa.books import refill_books
from sim.games.mombasa.companies import found_company
from sim.games.mombasa.rounds import (
    book_score,
    deal_starting_tiles,
    end_phase,
    list_endings,
    pass_on,
    plan,
    playable,
    refill_cards,
    seat_player,
    share_score,
)
from sim.games.mombasa.rules import (
    COMPANIES,
    LETTERS,
    PILES,
    PLACES,
    Kind,
    Rules,
)
from sim.games.mombasa.state import (
    NONE,
    Move,
    Phase,
    State,
    any_of,
    first_of,
    markers_left,
    second_of,
    tally_of,
    with_expansion_ability,
)
from sim.kernel import (
    Luck,
    Moves,
    Scores,
    below,
    clear,
    detail_of,
    kind_of,
    move_of,
    offer,
    offer_each,
    offer_if,
)
from sim.kernel.bits import only


def setup(state: State, rules: Rules, luck: Luck) -> None:
    letters = (1 << COMPANIES) - 1
    for company in range(COMPANIES):
        letter = company if rules.first_game else any_of(luck.table, letters)
        letters ^= only(letter)
        side = 0 if rules.first_game else below(luck.table, 2)
        found_company(state, rules, company, 2 * letter + side)
    tiles = (1 << rules.starting_tiles_count) - 1
    for seat in range(rules.players):
        seat_player(state.players[seat], rules, seat)
        tiles = deal_starting_tiles(state, rules, seat, tiles, luck.table)
    for pile in range(PILES):
        state.stack |= rules.in_pile[pile]
    for letter in range(LETTERS):
        state.supply[letter] = rules.supply[letter]
    for place in range(PLACES):
        state.cards[place] = state.books[place] = NONE
    refill_cards(state, rules, luck.table)
    refill_books(state, rules, luck.seat[0])


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    phase, player = state.phase, state.players[state.to_move]
    if phase == Phase.ACTING:
        list_actions(state, rules, moves)
    elif phase == Phase.PLANNING:
        offer(moves, Move.LEAVE_SLOT_EMPTY)
        offer_each(moves, Move.PLAN, playable(rules, player))
    elif phase == Phase.BUYING:
        cards.list_purchases(state, rules, moves)
    elif phase == Phase.DISCARDING:
        offer_each(moves, Move.DISCARD, state.turn.may_discard)
    elif phase == Phase.ADVANCING:
        companies.list_advances(state, moves)
    elif phase == Phase.AT_TOLL:
        offer(moves, Move.STOP_AT_TOLL)
        offer(moves, Move.PAY_TOLL)
    elif phase == Phase.EXPANDING:
        companies.list_regions(state, moves)
    elif phase == Phase.SENDING:
        companies.list_posts(state, moves, Move.SEND_POST, state.turn.company)
    elif phase == Phase.RETURNING:
        companies.list_returns(state, moves)
    elif phase == Phase.REMOVING:
        for company in range(COMPANIES):
            companies.list_posts(state, moves, Move.REMOVE_POST, company)
    elif phase == Phase.INKING:
        books.list_entries(state, rules, moves)
    elif phase == Phase.SPENDING:
        books.list_books(state, rules, moves)
    elif phase == Phase.PLACING:
        books.list_shelves(state, rules, moves)
    else:
        offer_each(moves, Move.KEEP_STARTING_TILE, player.tiles_dealt)


def list_actions(state: State, rules: Rules, moves: Moves) -> None:
    player = state.players[state.to_move]
    if player.face_up:
        cards.list_goods(state, rules, moves)
        if player.face_up & rules.of_kind[Kind.EXPANSION]:
            for company in range(COMPANIES):
                offer_if(state.firms[company].in_base > 0, moves, move_of(Move.EXPAND, company))
        offer_each(moves, Move.USE_BOOKKEEPER, player.face_up & rules.of_kind[Kind.BOOKKEEPER])
        offer_each(moves, Move.USE_MERCHANT, player.face_up & rules.of_kind[Kind.MERCHANT])
    if markers_left(rules, player) > 0:
        markers.list_spaces(state, rules, moves)
    list_endings(state, rules, moves)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail, player = kind_of(move), detail_of(move), state.players[state.to_move]
    if state.phase == Phase.STARTING:
        player.tile_kept, player.is_done = detail, True
        passes = True
    elif state.phase == Phase.PLANNING:
        plan(player, detail if kind == Move.PLAN else NONE)
        passes = player.to_plan == 0
    else:
        state.phase = Phase.SETTLING  # Unless the move itself leads to another decision.
        if kind <= Move.ADD_GOODS_TILE:
            act(state, rules, kind, detail)
        else:
            follow_up(state, rules, kind, detail)
        passes = state.phase == Phase.SETTLING and settle(state, rules)
        if passes:
            end_turn(state, rules, luck)
    if passes:
        pass_on(state, rules, luck.table)


def act(state: State, rules: Rules, kind: int, detail: int) -> None:
    if kind == Move.USE_GOODS:
        cards.use_goods(state, rules, detail)
    elif kind == Move.EXPAND:
        companies.expand(state, rules, detail)
    elif kind == Move.USE_BOOKKEEPER:
        state.phase, state.turn.bookkeeper = Phase.INKING, detail
    elif kind == Move.USE_MERCHANT:
        cards.use_merchant(state, rules, detail)
    elif kind == Move.END_PHASE:
        end_phase(state.players[state.to_move], detail)
    elif kind == Move.ADD_GOODS_TILE:
        cards.add_goods_tile(state, rules, detail)
    else:
        markers.place_marker(state, rules, kind, detail)


def follow_up(state: State, rules: Rules, kind: int, detail: int) -> None:
    """To buy nothing and to stop expanding need nothing done."""
    turn = state.turn
    if kind == Move.BUY_CARD:
        cards.buy_card(state, rules, detail)
    elif kind == Move.DISCARD:
        cards.discard(state, rules, detail)
    elif kind == Move.ADVANCE:
        turn.units -= second_of(detail)
        turn.steps[first_of(detail)] = second_of(detail)
    elif kind == Move.PAY_TOLL:
        companies.pay_toll(state, rules)
    elif kind == Move.STOP_AT_TOLL:
        turn.steps[turn.company] = 0
    elif kind == Move.ENTER_REGION:
        companies.enter_region(state, rules, detail)
    elif Move.SEND_POST <= kind <= Move.REMOVE_POST:
        companies.move_post(state, rules, kind, first_of(detail), second_of(detail))
    elif kind == Move.FLIP_BOOK:
        books.flip_book(state, rules, detail)
    elif kind == Move.MOVE_INK_JAR:
        books.move_ink_jar(state, rules, detail)
    elif kind == Move.TAKE_BOOK or kind == Move.TAKE_COOKED_BOOK:
        books.take_book(state, rules, detail)
    elif kind == Move.TAKE_POUNDS:
        state.players[state.to_move].cash += turn.points
        turn.points = 0
    elif kind == Move.PLACE_BOOK:
        books.place_book(state, detail)


def settle(state: State, rules: Rules) -> bool:
    """Go on to whatever the turn has still to decide. Says whether there is nothing.

    Points come before steps, since they can bring the cash for a toll.
    """
    turn = state.turn
    if books.has_points_to_spend(state, rules):
        state.phase = Phase.SPENDING
    elif companies.take_steps(state, rules):
        state.phase = Phase.AT_TOLL
    elif turn.units > 0:
        state.phase = Phase.ADVANCING
    elif turn.removals > 0 and companies.posts_in_bases(state) > 0:
        state.phase = Phase.REMOVING
    elif companies.find_return(state):
        state.phase = Phase.RETURNING
    elif turn.books_placed < turn.books_taken:
        state.phase = Phase.PLACING
    return state.phase == Phase.SETTLING


def end_turn(state: State, rules: Rules, luck: Luck) -> None:
    """Only now is the book display refilled, and do new abilities take effect."""
    player = state.players[state.to_move]
    if state.turn.books_taken:
        books.refill_books(state, rules, luck.seat[state.to_move])
    for company in range(COMPANIES):
        track = rules.tracks[state.firms[company].side]
        level = track.levels.value[player.steps[company]]
        if level != player.level[track.ability]:
            player.level[track.ability] = level
            player.showing = with_expansion_ability(player, tally_of(rules, player, player.face_up))
    clear(state.turn)
    state.phase, state.is_opening_turn = Phase.ACTING, False


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        player = state.players[seat]
        tracks = rules.diamond_scale.value[player.diamonds] + book_score(rules, player)
        scores.points[seat] = player.cash + share_score(state, rules, player) + tracks
