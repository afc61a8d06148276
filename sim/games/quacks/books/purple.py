"""The ghost's breath, which acts after brewing."""

from sim.games.quacks.chips import ANY_1, ANY_2, Chip, Colour, colour_of
from sim.games.quacks.pieces import allow, allow_pass, allow_upgrading, gain, lift, mover, upgraded
from sim.games.quacks.rules import ROUNDS, Book, Rules
from sim.games.quacks.shop import COINS_A_POINT, open_shop
from sim.games.quacks.state import Move, Player, Pot, Question, State
from sim.kernel import detail_of, kind_of


def act(state: State, rules: Rules) -> None:
    player, book = mover(state), state.book[Colour.PURPLE]
    purples = player.pot.count[Colour.PURPLE]
    if book == Book.SET1:
        for used in range(1, min(purples, 3) + 1):
            allow(state, Question.PURPLE, Move.USE_PURPLES, used)
        return  # Its first tier costs nothing, so nobody passes.
    if book == Book.SET2:
        for used in range(1, min(purples, 3) + 1):
            allow(state, Question.PURPLE, Move.USE_PURPLES, used)
    elif book == Book.SET3:
        player.points += points_by_space(rules, player.pot)
    elif book == Book.SET4:
        offer_upgrades(state, player.pot, purples)
    elif book == Book.PUMPKIN:
        coins = coins_from_pumpkins(rules, player.pot)
        if state.round < ROUNDS:
            open_shop(state, coins)
        elif rules.purple_scores_last_round:
            player.points += coins // COINS_A_POINT
    allow_pass(state)


def answer(state: State, move: int) -> None:
    player, kind, book = mover(state), kind_of(move), state.book[Colour.PURPLE]
    if kind == Move.PASS:
        return
    if book == Book.SET1:
        reward(player, detail_of(move))
    elif book == Book.SET2:
        trade_in(state, player, detail_of(move))
    else:
        upgrade(state, player, detail_of(move), upgraded(kind, detail_of(move)))


def reward(player: Player, purples: int) -> None:
    """Set 1."""
    player.points += 2 if purples == 3 else 1
    player.rubies += purples == 2
    player.droplet += purples == 3


def trade_in(state: State, player: Player, purples: int) -> None:
    """Set 2: the purples are given up for good, the furthest first."""
    pot, owed = player.pot, purples
    for index in range(pot.size - 1, -1, -1):
        if owed > 0 and pot.chips[index].acts_as == Chip.PURPLE:
            state.supply[lift(pot, index)] += 1
            owed -= 1
    if purples == 1:
        gain(state, player.bag, Chip.BLACK)
        player.points += 1
        player.rubies += 1
    elif purples == 2:
        gain(state, player.bag, Chip.GREEN_1)
        gain(state, player.bag, Chip.BLUE_2)
        player.points += 3
        player.droplet += 1
    else:
        gain(state, player.bag, Chip.YELLOW_4)
        player.points += 6
        player.rubies += 1
        player.droplet += 2


def points_by_space(rules: Rules, pot: Pot) -> int:
    """Set 3: a purple scores 1, 2 or 3 on a space numbered from 10, 20 or 30."""
    points = 0
    for index in range(pot.size):
        if pot.chips[index].acts_as == Chip.PURPLE:
            points += min(rules.track[pot.chips[index].space].coins // 10, 3)
    return points


def offer_upgrades(state: State, pot: Pot, purples: int) -> None:
    """Set 4: one purple turns a 1 into a 2, two a 2 into a 4, and three a 1 into a 4."""
    in_pot = 0
    for index in range(pot.size):
        in_pot |= 1 << pot.chips[index].chip
    chips = ANY_1 | ANY_2 if purples >= 2 else ANY_1
    allow_upgrading(state, Question.PURPLE, Move.UPGRADE, in_pot & chips)
    if purples >= 3:
        allow_upgrading(state, Question.PURPLE, Move.DOUBLE_UPGRADE, in_pot & ANY_1)


def upgrade(state: State, player: Player, old: int, new: int) -> None:
    index = 0
    while player.pot.chips[index].chip != old:
        index += 1
    state.supply[lift(player.pot, index)] += 1
    gain(state, player.bag, new)


def coins_from_pumpkins(rules: Rules, pot: Pot) -> int:
    """The pumpkin book: the points printed under one pumpkin for each purple."""
    left, coins = min(pot.count[Colour.ORANGE], pot.count[Colour.PURPLE]), 0
    colour = Colour.PURPLE if rules.purple_own_spaces else Colour.ORANGE
    for index in range(pot.size):
        placed = pot.chips[index if rules.purple_first_placed else pot.size - 1 - index]
        if left > 0 and colour_of(placed.acts_as) == colour:
            coins += rules.track[placed.space].points
            left -= 1
    return coins
