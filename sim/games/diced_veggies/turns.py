"""The course of a week: the draft, a turn each in the garden, the weather and the market."""

from sim.games.diced_veggies.drafting import begin_draft, empty_tray, fill_trays, list_picks
from sim.games.diced_veggies.garden import hire_seller, list_work, work
from sim.games.diced_veggies.market import (
    discard_harvest,
    has_goods,
    list_sales,
    note_loss,
    roll_weather,
    sell,
)
from sim.games.diced_veggies.moves import Move
from sim.games.diced_veggies.rules import Rules
from sim.games.diced_veggies.state import Phase, State
from sim.kernel import GAME_OVER, Luck, Moves, Scores, detail_of, kind_of, left_of


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        state.players[seat].coins = rules.starting_coins[seat]
        state.players[seat].open_plots = rules.plots
    begin_week(state, rules, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.DRAFTING:
        list_picks(state, moves)
    elif state.phase == Phase.SELLING:
        list_sales(state, rules, moves)
    else:
        list_work(state, rules, moves)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    if state.phase == Phase.DRAFTING:
        state.players[state.to_move].pick = detail_of(move)
        if pass_turn(state, rules):
            fill_trays(state, rules)
        return
    if state.phase == Phase.SELLING:
        if move != Move.PASS:
            sell(state, rules, move)
        if move == Move.PASS or state.turn.lots_sold == rules.lots:
            state.to_move, state.turn.lots_sold = state.to_move + 1, 0
    elif kind_of(move) == Move.HIRE_SELLER:
        hire_seller(rules, state.players[state.to_move], detail_of(move))
    else:
        work(state, rules, detail_of(move))
        if state.phase == Phase.PLANTING and pass_turn(state, rules):
            state.phase = Phase.SELLING
            roll_weather(state, rules, luck.table)
    if state.phase == Phase.SELLING and not find_stallholder(state, rules):
        end_week(state, rules, luck)


def pass_turn(state: State, rules: Rules) -> bool:
    """Says whether everyone has had a turn, and it is the first seat's again."""
    state.to_move = left_of(rules, state.to_move)
    return state.to_move == 0


def find_stallholder(state: State, rules: Rules) -> bool:
    """Passes over those who cannot sell, and says whether anyone is left."""
    while state.to_move < rules.players:
        player = state.players[state.to_move]
        if state.rained:
            note_loss(state, rules, player)
        elif has_goods(rules, player):
            return True
        state.to_move, state.turn.lots_sold = state.to_move + 1, 0
    return False


def begin_week(state: State, rules: Rules, luck: Luck) -> None:
    state.to_move, state.phase = 0, Phase.PLANTING
    if state.round == 1 or state.is_tray_ending:
        begin_draft(state, rules, luck)
    state.is_tray_ending = state.round == state.drafts * rules.weeks_a_tray


def end_week(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        discard_harvest(state.players[seat])
        if state.is_tray_ending:
            empty_tray(state.players[seat])
    if state.round == rules.weeks:
        state.to_move = GAME_OVER
    else:
        state.round += 1
        begin_week(state, rules, luck)


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].coins
