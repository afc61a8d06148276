"""Set-up, the four phases of a turn, and the end of the game."""

from sim.games.ores import building, cards, economy
from sim.games.ores.rules import ABILITIES, LEVELS, ORES, CardEffects, FirstPlayer, Rules
from sim.games.ores.state import Move, Phase, State, is_purchase, stack_on
from sim.kernel import GAME_OVER, Luck, Moves, Rng, Scores, detail_of, kind_of, left_of, offer
from sim.kernel.bits import includes


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for ore in range(ORES):
        state.price[ore] = rules.starting_price
        state.open_sites |= rules.area[ore]
    for ability in range(ABILITIES):
        for level in range(LEVELS):
            state.supply[ability][level] = rules.copies
    for seat in range(rules.players):
        state.players[seat].money = rules.starting_money[seat]
        state.players[seat].linked = rules.towns
    state.go.free_road = rules.free_road


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.USING_CARDS:
        cards.list_uses(state, moves)
    elif state.phase == Phase.SELLING:
        economy.list_sales(state, moves)
    elif state.players[state.to_move].mines == 0:
        building.list_mines(state, rules, moves, Move.PLACE_MINE)
    else:
        offer(moves, Move.DONE)
        building.list_roads(state, rules, moves)
        if state.phase == Phase.BUYING:
            if building.may_found_mine(state):
                building.list_mines(state, rules, moves, Move.FOUND_MINE)
            cards.list_purchases(state, rules, moves)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, go_is_over, use = kind_of(move), False, 0
    if state.phase == Phase.SELLING:
        go_is_over = economy.play_sale(state, move)
    elif is_purchase(move):
        cards.buy_cards(state, rules, move)
    elif kind == Move.PLACE_MINE:
        building.place_mine(state, rules, detail_of(move))
    elif kind == Move.FOUND_MINE:
        building.found_mine(state, rules, detail_of(move), luck.seat[state.to_move])
    elif kind == Move.BUILD_ROAD:
        building.build_road(state, rules, detail_of(move))
    elif kind == Move.DONE:
        go_is_over = True
    elif kind == Move.PASS:
        go_is_over = state.players[state.to_move].has_passed = True
    else:
        go_is_over, use = True, move
    if go_is_over:
        play_on(state, rules, use, luck)


def play_on(state: State, rules: Rules, use: int, luck: Luck) -> None:
    """Finish this go, with the use of a card if there is one, and go round to the next decision."""
    while True:
        if use != 0:
            cards.use_card(state, rules, use)
        state.finished = 0 if use != 0 else state.finished + 1
        state.to_move = left_of(rules, state.to_move)
        if state.finished == rules.players:
            end_phase(state, rules, luck.table)
            if state.to_move == GAME_OVER:
                return
        use = state.players[state.to_move].run
        if use == 0 and begin_go(state, rules, luck.seat[state.to_move]):
            return


def begin_go(state: State, rules: Rules, rng: Rng) -> bool:
    """Says whether the player has anything to decide."""
    player, go = state.players[state.to_move], state.go
    if state.phase == Phase.USING_CARDS:
        return player.hand_size > 0 and not player.has_passed
    if state.phase == Phase.SELLING:
        go.ore = economy.next_ore(player, 0)
        return go.ore < ORES
    if state.phase == Phase.BUYING:
        go.quotes_left, go.cards_bought = rules.quotes_a_turn, 0
        building.renew_quote(state, rules, rng)
    else:
        go.free_road = rules.free_road
    return True


def end_phase(state: State, rules: Rules, rng: Rng) -> None:
    """Ruling: once all have passed, they come back in if any card was played meanwhile."""
    state.finished = 0
    if state.phase == Phase.BUYING:
        state.phase = Phase.USING_CARDS
    elif state.phase != Phase.USING_CARDS:
        state.phase = Phase.BUYING
    else:
        for seat in range(rules.players):
            state.players[seat].has_passed = False
        if not state.card_was_played:
            gain_ore(state)
            clear_field(state, rules)
            end_turn(state, rules, rng)
        state.card_was_played = False


def gain_ore(state: State) -> None:
    for index in range(state.mine_count):
        mine = state.mines[index]
        owner = state.players[mine.owner]
        if mine.stalled > 0:
            mine.stalled -= 1
            continue
        if includes(owner.linked, mine.place):
            owner.ore[mine.ore] += mine.output
        else:
            mine.stranded += mine.output
        owner.ledger.tallest_stack = max(owner.ledger.tallest_stack, stack_on(mine))


def clear_field(state: State, rules: Rules) -> None:
    """A defence that has blocked goes back to the stack, whatever it has left."""
    for seat in range(rules.players):
        state.players[seat].blocks_left = 0
    if rules.card_effects == CardEffects.ONE_TURN:
        for index in range(state.mine_count):
            state.mines[index].output = rules.base_tenths
    if rules.card_effects == CardEffects.ONE_TURN or not rules.strip_old_equipment:
        for index in range(state.mine_count):
            for level in range(LEVELS):
                state.mines[index].equipment[level] = 0


def end_turn(state: State, rules: Rules, rng: Rng) -> None:
    if state.round == rules.turns:
        for seat in range(rules.players if rules.final_sale else 0):
            economy.sell_out(state, state.players[seat], 0, ORES)
        state.to_move = GAME_OVER
        return
    state.round += 1
    economy.roll_economy(state, rules, rng)
    if rules.first_player == FirstPlayer.ROTATES:
        state.start_player = left_of(rules, state.start_player)
    state.phase, state.to_move = Phase.SELLING, state.start_player


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Ruling: only money counts, and tied players share the win."""
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].money
