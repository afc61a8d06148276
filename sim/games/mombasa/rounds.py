"""Starting tiles, planning, ending a player's phase, preparing the next round, and what scores."""

from sim.games.mombasa.books import cooked_bonus
from sim.games.mombasa.rules import (
    COMPANIES,
    FIRST_STARTING,
    FIRST_TILE,
    MOST_SPACES,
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
    Space,
    State,
    any_of,
    open_slots,
    shares_of,
    tally_of,
    with_expansion_ability,
)
from sim.kernel import GAME_OVER, Moves, Rng, left_of, move_of, offer_if
from sim.kernel.bits import includes, lowest, only, without_lowest


def seat_player(player: Player, rules: Rules, seat: int) -> None:
    player.cash, player.hand = rules.starting_cash, rules.starting_hand[seat]
    for slot in range(SLOTS):
        player.slots[slot] = NONE
    for space in range(MOST_SPACES + 1):
        player.shelves[space].book = NONE
    cards = player.hand
    while cards:
        player.card_shares[rules.cards[lowest(cards)].share] += 1
        cards = without_lowest(cards)


def deal_starting_tiles(state: State, rules: Rules, seat: int, tiles: int, rng: Rng) -> int:
    """Gives the tiles that are left."""
    player = state.players[seat]
    player.tiles_dealt, player.tile_kept, player.is_done = 0, NONE, False
    for _ in range(1 if rules.first_game else 2):
        tile = seat if rules.first_game else any_of(rng, tiles & ~player.tiles_dealt)
        player.tiles_dealt |= only(tile)
    return tiles & ~player.tiles_dealt


def take_starting_tile(player: Player, rules: Rules) -> None:
    """The first three slots are alike, so it makes no difference which card rests where."""
    tile = rules.starting_tiles[player.tile_kept]
    for slot in range(len(tile.resting)):
        player.resting[slot] = only(tile.resting[slot] - 1)
        player.hand ^= player.resting[slot]
    for company in range(COMPANIES):
        player.steps[company] = tile.steps[company]
    player.diamonds = tile.head_start_diamonds
    player.shelves[1].book = FIRST_STARTING + player.tile_kept


def planned(player: Player) -> int:
    cards = 0
    for slot in range(SLOTS):
        if player.slots[slot] != NONE:
            cards |= only(player.slots[slot])
    return cards


def playable(rules: Rules, player: Player) -> int:
    return player.hand & ~planned(player) & ~rules.of_kind[Kind.SHARE]


def plan(player: Player, card: int) -> None:
    player.slots[lowest(player.to_plan)] = card
    player.to_plan = without_lowest(player.to_plan)
    player.is_done = player.to_plan == 0


def reveal(player: Player, rules: Rules) -> None:
    cards = planned(player)
    player.hand ^= cards
    player.face_up |= cards
    player.showing = with_expansion_ability(player, tally_of(rules, player, player.face_up))


def list_endings(state: State, rules: Rules, moves: Moves) -> None:
    """After the last round, every deck is picked up anyway."""
    player, listed = state.players[state.to_move], moves.count
    if state.round < rules.rounds:
        for slot in range(SLOTS):
            offer_if(player.resting[slot] != 0, moves, move_of(Move.END_PHASE, slot))
    offer_if(moves.count == listed, moves, Move.END_PHASE)


def end_phase(player: Player, deck: int) -> None:
    """First a deck is picked up, and only then do the played cards go to rest."""
    player.hand |= player.resting[deck]
    player.resting[deck] = 0
    for slot in range(SLOTS):
        if player.slots[slot] != NONE:
            player.resting[slot] |= only(player.slots[slot])
            player.slots[slot] = NONE
    player.face_up = player.boosted = player.showing = 0
    player.has_goods_tile, player.is_done = False, True


def pass_on(state: State, rules: Rules, rng: Rng) -> None:
    """To the next player who is not done, or else to the next part of the round."""
    seat = state.to_move
    for _ in range(rules.players):
        seat = left_of(rules, seat)
        if not state.players[seat].is_done:
            state.to_move = seat
            return
    if state.phase == Phase.ACTING:
        if state.round == rules.rounds:
            state.to_move = GAME_OVER
            return
        prepare_next_round(state, rules, rng)
    for seat in range(rules.players):
        player = state.players[seat]
        player.is_done = False
        if state.phase == Phase.STARTING:
            take_starting_tile(player, rules)
        if state.phase == Phase.PLANNING:
            reveal(player, rules)
        else:
            player.to_plan = open_slots(rules, player)
    state.phase = Phase.ACTING if state.phase == Phase.PLANNING else Phase.PLANNING
    state.to_move, state.is_opening_turn = state.start_player, True


def prepare_next_round(state: State, rules: Rules, rng: Rng) -> None:
    """The book display has a column of two places for each of rounds 2 to 7."""
    for row in range(rules.round_coins[state.round - 1].coins[rules.players - 2]):
        state.coins[2 * (state.round - 1) + row] += 1
    state.round += 1
    for row in range(ROWS):
        slide_row(state, row)
    refill_cards(state, rules, rng)
    state.blocked = 0
    for seat in range(rules.players):
        player = state.players[seat]
        tiles = player.spaces >> Space.TILE
        player.face_up = (tiles & (1 << Tile.GOODS) - 1) << FIRST_TILE
        player.has_goods_tile = includes(tiles, Tile.GOODS)
        player.spaces = player.markers_placed = 0


def slide_row(state: State, row: int) -> None:
    if state.cards[row] != NONE:
        state.discards |= only(state.cards[row])
    state.cards[row], free = NONE, row
    for place in range(row + ROWS, PLACES, ROWS):
        card, state.cards[place] = state.cards[place], NONE
        if card != NONE:
            state.cards[free] = card
            free += ROWS


def refill_cards(state: State, rules: Rules, rng: Rng) -> None:
    pile = 0
    for place in range(PLACES):
        if state.cards[place] == NONE and state.stack:
            while state.stack & rules.in_pile[pile] == 0:
                pile += 1
            state.cards[place] = any_of(rng, state.stack & rules.in_pile[pile])
            state.stack ^= only(state.cards[place])


def share_score(state: State, rules: Rules, player: Player) -> int:
    pounds = 0
    for company in range(COMPANIES):
        pounds += shares_of(state, rules, player, company) * state.firms[company].value
    return pounds


def book_score(rules: Rules, player: Player) -> int:
    return rules.book_scale.value[player.jar] + cooked_bonus(player)
