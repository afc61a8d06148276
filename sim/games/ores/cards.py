"""Buying cards, and using them."""

import numpy as np

from sim.games.ores.rules import ABILITIES, LEVELS, Ability, Level, Percentages, Rules
from sim.games.ores.state import (
    Mine,
    Move,
    Player,
    State,
    affordable_cards,
    card_in,
    cards_in,
    purchase_of,
    rivals_mines,
    room_for_cards,
    use_of,
)
from sim.kernel import Moves, offer, offer_if
from sim.kernel.bits import lowest, without_lowest


def list_purchases(state: State, rules: Rules, moves: Moves) -> None:
    """One card, which can be repeated, or as many of it as the player may have."""
    if room_for_cards(state, rules) == 0:
        return
    for level in range(LEVELS):
        affordable = affordable_cards(state, rules, level)
        for ability in range(ABILITIES if affordable > 0 else 0):
            most = min(affordable, state.supply[ability][level])
            offer_if(most > 0, moves, purchase_of(ability, level, 1))
            offer_if(most > 1, moves, purchase_of(ability, level, most))


def buy_cards(state: State, rules: Rules, purchase: int) -> None:
    player, (ability, level, count) = state.players[state.to_move], cards_in(purchase)
    price = count * rules.levels[level].price
    player.money -= price
    state.supply[ability][level] -= count
    add_to_hand(player, ability, level, count)
    state.go.cards_bought += count
    player.ledger.spent_on_cards += price
    player.ledger.cards_bought += count


def add_to_hand(player: Player, ability: int, level: int, count: int) -> None:
    player.hand[ability][level] += count
    player.held[level] += count
    player.hand_size += count


def list_uses(state: State, moves: Moves) -> None:
    """Ruling: equipment goes on one's own mines, and sabotage on the others'.

    A run changes no rule. It saves asking a player the same question hundreds of times. Runs come
    last, as `mcts` is slow to rule out a secret choice where a run is listed beside its card.
    """
    player = state.players[state.to_move]
    offer(moves, Move.PASS)
    for level in range(LEVELS):
        if player.held[level] == 0:
            continue
        offer_if(
            player.hand[Ability.DEFENCE][level] > 0, moves, use_of(Ability.DEFENCE, level, 0, False)
        )
        for ability in range(Ability.EQUIPMENT, Ability.STALL + 1):
            if player.hand[ability][level] > 0:
                mines = player.owned if ability == Ability.EQUIPMENT else rivals_mines(state)
                offer_on_each(moves, ability, level, mines, False)
    for level in range(LEVELS):
        if player.hand[Ability.EQUIPMENT][level] > 1:
            offer_on_each(moves, Ability.EQUIPMENT, level, player.owned, True)
        offer_if(
            player.hand[Ability.DEFENCE][level] > 1, moves, use_of(Ability.DEFENCE, level, 0, True)
        )


def offer_on_each(moves: Moves, ability: int, level: int, mines: int, is_run: bool) -> None:
    while mines:
        offer(moves, use_of(ability, level, lowest(mines), is_run))
        mines = without_lowest(mines)


def use_card(state: State, rules: Rules, use: int) -> None:
    """A card that returns to the supply does so at once, since nobody buys until the next turn."""
    player, (ability, level, index, is_run) = state.players[state.to_move], card_in(use)
    add_to_hand(player, ability, level, -1)
    player.run = use if is_run and player.hand[ability][level] > 0 else 0
    player.ledger.cards_used[ability] += 1
    player.ledger.last_used = ability
    state.card_was_played = True
    mine = state.mines[index]
    if ability == Ability.DEFENCE:
        player.defences[level] += 1
        return
    state.supply[ability][level] += rules.cards_return
    if ability == Ability.EQUIPMENT:
        mine.equipment[level] += 1
        rescale(mine, rules, 100 + rules.cards[ability].strength[level], 100)
    elif not is_blocked(state, rules, state.players[mine.owner]):
        sabotage(mine, rules, ability, rules.cards[ability].strength[level])


def rescale(mine: Mine, rules: Rules, times: int, over: int) -> None:
    """Equipment of 10% is 110 over 100, and its removal is 100 over 110.

    Output is rounded to a tenth after each card. Ruling: halves go up.
    """
    if rules.percentages == Percentages.COMPOUNDED:
        mine.output = np.floor(mine.output * times / over + 0.5)
    else:
        step = np.floor(rules.base_tenths * abs(times - over) / 100 + 0.5)
        mine.output = mine.output + step if times > over else max(mine.output - step, 0.0)


def is_blocked(state: State, rules: Rules, victim: Player) -> bool:
    """Ruling: defences work one at a time, the lowest level first.

    Blocked or not, the victim is asked again on their next go.
    """
    victim.has_passed, victim.run = False, 0
    victim.ledger.attacks_suffered += 1
    for level in range(LEVELS):
        if victim.blocks_left == 0 and victim.defences[level] > 0:
            victim.defences[level] -= 1
            state.supply[Ability.DEFENCE][level] += 1
            victim.blocks_left = rules.cards[Ability.DEFENCE].strength[level]
    if victim.blocks_left == 0:
        return False
    victim.blocks_left -= 1
    victim.ledger.attacks_blocked += 1
    return True


def sabotage(mine: Mine, rules: Rules, ability: int, strength: int) -> None:
    if ability == Ability.CUT:
        rescale(mine, rules, 100 - strength, 100)
    elif ability == Ability.STALL:
        mine.stalled += strength
    else:
        strip(mine, rules, strength)


def strip(mine: Mine, rules: Rules, cards: int) -> None:
    """Ruling: the highest level goes first, and each card takes its percentage with it."""
    for level in range(Level.HIGH, Level.LOW - 1, -1):
        while cards > 0 and mine.equipment[level] > 0:
            mine.equipment[level] -= 1
            rescale(mine, rules, 100, 100 + rules.cards[Ability.EQUIPMENT].strength[level])
            cards -= 1
