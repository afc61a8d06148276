"""The course of a game: its setup, the phases of a round, and the final score."""

from sim.games.quacks import brewing, cards, evaluation, shop
from sim.games.quacks.bags import add, pour
from sim.games.quacks.books import black, blue, green, purple, red, yellow
from sim.games.quacks.chips import CHIPS, COLOURS, Chip, Colour, colour_of
from sim.games.quacks.pieces import allow, gain, mover
from sim.games.quacks.rules import ROUNDS, Book, Rules
from sim.games.quacks.state import CARDS, SEATS, Card, Move, Phase, Question, State
from sim.kernel import GAME_OVER, Luck, Moves, Scores, below, draw_from, offer
from sim.kernel.bits import lowest, without_lowest

YELLOW_ROUND, PURPLE_ROUND, EXTRA_WHITE_ROUND = 2, 3, 6


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for colour in range(Colour.ORANGE, COLOURS):
        shelf = rules.shelves[colour]
        state.book[colour] = shelf.book[below(luck.table, shelf.count)]
    for chip in range(CHIPS):
        stock = rules.chips[chip]
        state.price[chip] = rules.price_with[state.book[colour_of(chip)]][chip]
        state.supply[chip] = stock.in_box - rules.players * stock.in_bag
        for seat in range(rules.players):
            add(state.players[seat].bag, chip, stock.in_bag)
    for seat in range(rules.players):
        state.players[seat].rubies = rules.starting_rubies[seat]
        state.players[seat].has_flask = True
    for card in range(1, CARDS):
        state.deck[card] = 1
    state.in_hand = Chip.NONE
    begin_round(state, rules, luck)


def begin_round(state: State, rules: Rules, luck: Luck) -> None:
    state.start_player = state.to_move = (state.round - 1) % rules.players
    state.phase, state.turns_taken = Phase.FORTUNE, 0
    for chip in range(CHIPS):
        state.unlocked |= is_unlocked(state, rules, chip) << chip
    for seat in range(rules.players):
        player = state.players[seat]
        brewing.empty_pot(player)
        pour(player.waiting, player.bag)
        if state.round == EXTRA_WHITE_ROUND:
            gain(state, player.bag, Chip.WHITE_1)
    cards.count_rats(state, rules)
    state.card = draw_from(luck.table, state.deck) if rules.fortune_cards else Card.NONE
    allow(state, Question.NEW_CARD, Move.READ_CARD, 0)


def is_unlocked(state: State, rules: Rules, chip: int) -> bool:
    if colour_of(chip) == Colour.YELLOW:
        return state.round >= YELLOW_ROUND
    if chip == Chip.PURPLE:
        return state.round >= PURPLE_ROUND
    if chip == Chip.LOCOWEED:
        return state.book[Colour.LOCOWEED] != Book.NONE
    return chip != Chip.ORANGE_6 or rules.orange_6 != 0


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.question == Question.BREW:
        brewing.list_choices(state, moves)
    else:
        for index in range(state.option_count):
            offer(moves, state.options[index])


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    """Answer the question, and play on until there is another."""
    answer(state, rules, move, luck)
    while state.question == Question.NONE and state.to_move != GAME_OVER:
        if state.phase == Phase.CHOOSE or state.phase == Phase.REVEAL:
            brew_on(state, rules, luck)
        elif state.turns_taken < rules.players:
            take_turn(state, rules, luck)
        else:
            next_phase(state, rules, luck)


def answer(state: State, rules: Rules, move: int, luck: Luck) -> None:
    question = state.question
    state.question, state.option_count = Question.NONE, 0
    if question == Question.BREW:
        brewing.choose(state, move)
    elif question == Question.SHOP:
        shop.answer(state, move)
    elif question == Question.BLUE:
        blue.answer(state, rules, move)
    elif question == Question.YELLOW:
        yellow.answer(state, rules, move)
    elif question == Question.RED:
        red.answer(state, move)
    elif question == Question.GREEN:
        green.answer(state, move)
    elif question == Question.PURPLE:
        purple.answer(state, move)
    elif question == Question.RUBIES:
        evaluation.spend_rubies(state, move)
    elif question == Question.CARD:
        cards.answer(state, move)
    elif question == Question.NEW_CARD:
        cards.reward_the_lowest(state, rules, luck)


def begin_turn(state: State, rules: Rules, turn: int) -> None:
    """Turns are counted from the start player's, which is 0."""
    seat = state.start_player + turn
    state.to_move = seat if seat < rules.players else seat - rules.players
    state.turns_taken = turn + 1


def brew_on(state: State, rules: Rules, luck: Luck) -> None:
    """Those who have not stopped each choose to draw or stop, and then all reveal their choices."""
    everyone = still_brewing(state, rules)
    turns = everyone & -1 << state.turns_taken
    if state.phase == Phase.CHOOSE and turns == 0:
        state.phase, turns = Phase.REVEAL, everyone
    if state.phase == Phase.REVEAL:
        reveal_choices(state, rules, turns, luck)
        if state.question != Question.NONE:
            return
        turns = still_brewing(state, rules)
        state.phase, state.turns_taken = Phase.CHOOSE if turns else Phase.PLACE_REDS, 0
    if turns:
        begin_turn(state, rules, lowest(turns))
        state.question = Question.BREW


def reveal_choices(state: State, rules: Rules, turns: int, luck: Luck) -> None:
    """Take these turns, unless one raises a question. Its answer may put another chip in hand."""
    while state.question == Question.NONE:
        if state.in_hand == Chip.NONE:
            if turns == 0:
                return
            begin_turn(state, rules, lowest(turns))
            turns = without_lowest(turns)
            brewing.reveal_choice(state, rules, luck.seat[state.to_move])
        if state.in_hand != Chip.NONE:
            chip, state.in_hand = state.in_hand, Chip.NONE
            brewing.play_chip(state, rules, chip, luck.seat[state.to_move])


def still_brewing(state: State, rules: Rules) -> int:
    """The set of the turns of those who have not stopped."""
    seats, everyone = 0, (1 << rules.players) - 1
    for seat in range(SEATS):
        seats |= int(not state.players[seat].pot.has_stopped) << seat
    seats &= everyone
    return (seats | seats << rules.players) >> state.start_player & everyone


def take_turn(state: State, rules: Rules, luck: Luck) -> None:
    """The next player's part in any other phase."""
    begin_turn(state, rules, state.turns_taken)
    player, phase, rng = mover(state), state.phase, luck.seat[state.to_move]
    if phase == Phase.FORTUNE:
        cards.act(state, rng)
    elif phase == Phase.PLACE_REDS:
        pour(player.reds_drawn, player.reds_kept)
        red.offer_kept_reds(state)
    elif phase == Phase.STRONG_INGREDIENT:
        if state.card == Card.STRONG_INGREDIENT:
            cards.offer_strong_ingredient(state, rng)
    elif phase == Phase.GREEN:
        state.phase, state.turns_taken = Phase.PURPLE, state.turns_taken - 1
        if player.pot.count[Colour.GREEN] > 0:
            green.act(state, rules)
    elif phase == Phase.PURPLE:
        if state.turns_taken < rules.players:
            state.phase = Phase.GREEN
        if player.pot.count[Colour.PURPLE] > 0:
            purple.act(state, rules)
    elif phase == Phase.SCORE:
        evaluation.score_pot(state, rules)
    else:
        evaluation.offer_ruby_trades(state)


def next_phase(state: State, rules: Rules, luck: Luck) -> None:
    ended = state.phase
    state.phase, state.turns_taken = ended + 1, 0
    if ended == Phase.FORTUNE:
        cards.settle_rats(state, rules)
        brewing.begin(state, rules)
    elif ended == Phase.STRONG_INGREDIENT:
        evaluation.award_bonus_die(state, rules, luck)
        black.act(state, rules)
    elif ended == Phase.SPEND_RUBIES:
        if state.round == ROUNDS:
            state.to_move = GAME_OVER
        else:
            state.round += 1
            begin_round(state, rules, luck)


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].points
        scores.tie_break[seat][0] = state.players[seat].pot.tip
