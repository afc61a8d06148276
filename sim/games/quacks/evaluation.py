"""After brewing: the bonus die, the scoring space, and spending rubies."""

from sim.games.quacks.chips import Chip
from sim.games.quacks.pieces import allow, allow_pass, gain, mover, scoring_space
from sim.games.quacks.rules import ROUNDS, Rules
from sim.games.quacks.shop import COINS_A_POINT, open_shop
from sim.games.quacks.state import Card, Move, Player, Question, State
from sim.kernel import Luck, Rng, kind_of, roll

RUBY_PRICE = 2  # Of a droplet's step, of a full flask, and of a point in the last round.


def award_bonus_die(state: State, rules: Rules, luck: Luck) -> None:
    """Phase A: the furthest of the pots that did not explode."""
    furthest = 0
    for seat in range(rules.players):
        if not state.players[seat].pot.has_exploded:
            furthest = max(furthest, state.players[seat].pot.tip)
    for turn in range(rules.players):
        seat = (state.start_player + turn) % rules.players
        player = state.players[seat]
        if player.pot.tip == furthest and not player.pot.has_exploded:
            for _ in range(2 if state.card == Card.THE_POT_IS_FULL else 1):
                roll_die(state, player, luck.seat[seat])
                player.ledger.die_rolls += 1


def roll_die(state: State, player: Player, rng: Rng) -> None:
    face = roll(rng, 6)
    if face <= 2:
        player.points += 1
    elif face == 3:
        player.points += 2
    elif face == 4:
        player.rubies += 1
    elif face == 5:
        player.droplet += 1
    else:
        gain(state, player.bag, Chip.ORANGE_1)


def score_pot(state: State, rules: Rules) -> None:
    """Phases C to E: the ruby, then points and coins, or only one of them after an explosion."""
    player = mover(state)
    space = scoring_space(rules, player.pot)
    player.rubies += space.rubies * (2 if state.card == Card.ITS_SHINING_EXTRA_BRIGHT else 1)
    if state.card == Card.LUCKY_DEVIL:
        player.points += 2 * space.rubies
    if state.card == Card.SEASONED_PERFECTLY and player.pot.whites == rules.white_limit:
        player.droplet += 1

    gets_both = not player.pot.has_exploded or player.pot.was_covered
    if state.round == ROUNDS:
        bought = space.coins // COINS_A_POINT
        player.points += space.points + bought if gets_both else max(space.points, bought)
        return
    open_shop(state, space.coins)
    if gets_both:
        player.points += space.points
    else:
        allow(state, Question.SHOP, Move.TAKE_POINTS, space.points)
    allow_pass(state)


def offer_ruby_trades(state: State) -> None:
    """Phase F."""
    player = mover(state)
    if state.card == Card.MAGIC_POTION:
        player.has_flask = True
    if state.round == ROUNDS:
        player.points += player.rubies // RUBY_PRICE
        player.rubies %= RUBY_PRICE
    elif player.rubies >= RUBY_PRICE:
        allow(state, Question.RUBIES, Move.MOVE_DROPLET, 1)
        if not player.has_flask:
            allow(state, Question.RUBIES, Move.REFILL_FLASK, 0)
        allow_pass(state)


def spend_rubies(state: State, move: int) -> None:
    if kind_of(move) == Move.PASS:
        return
    player = mover(state)
    player.rubies -= RUBY_PRICE
    if kind_of(move) == Move.REFILL_FLASK:
        player.has_flask = True
    else:
        player.droplet += 1
    offer_ruby_trades(state)
