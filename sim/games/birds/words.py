"""Moves and positions, as a player would say them."""

from sim.games.birds.rules import POOLS, Rules
from sim.games.birds.state import (
    Move,
    Player,
    State,
    advance_from,
    gain_from,
    is_mixed,
    pair_of,
    spaces_to_go,
)
from sim.kernel import GAME_OVER, detail_of, kind_of


def tell_move(state: State, rules: Rules, move: int) -> str:
    influence = state.players[state.to_move].influence
    match kind_of(move):
        case Move.PASS:
            return "passes"
        case Move.SAVE:
            return f"keeps {influence} influence"
        case Move.BUY_DICE:
            dice = rules.dice[detail_of(move)]
            return f"buys the {dice.name}s for {dice.price}"
        case Move.BUY_TOKEN:
            return f"buys the privilege token for {influence}"
    pool, own, owner, other = pair_of(move)
    second = other if owner == state.to_move else f"seat {owner + 1}'s {other} (paying {other})"
    return f"pairs own {rules.dice[pool].name} {own} with {second} {outcome(state, rules, move)}"


def outcome(state: State, rules: Rules, move: int) -> str:
    pool, own, _, other = pair_of(move)
    if not is_mixed(own, other):
        return f"to gain {gain_from(rules, own, other)}"
    player = state.players[state.to_move]
    spaces = advance_from(player, rules, pool, own, other)
    if spaces == 0:
        return "for nothing, as that bird is sighted"
    arrives = spaces == spaces_to_go(player, rules, pool)
    return f"to move {spaces}" + (" and sight the bird" if arrives else "")


def tell_state(state: State, rules: Rules) -> str:
    place = "on" if state.token_is_on_board else "in front of"
    lines = [f"The privilege token is {place} seat {state.token_holder + 1}'s board"]
    if state.skipped and state.to_move != GAME_OVER:
        lines[0] += f". Skipped in a row: {state.skipped}"
    for seat, player in enumerate(state.players[: rules.players], 1):
        pools = " | ".join(track_and_dice(player, rules, pool) for pool in range(POOLS))
        lines.append(f"Seat {seat}: influence {player.influence}/{rules.most_influence} | {pools}")
    return "\n".join(lines)


def track_and_dice(player: Player, rules: Rules, pool: int) -> str:
    """Such as "d8 at 3/12 [7 2]": the marker, the end of its track, and the dice in the pool."""
    dice, rolled = rules.dice[pool], player.rolls[pool]
    if not player.owns[pool]:
        return f"{dice.name} costs {dice.price}"
    left = " ".join(str(die) for die in (rolled.high, rolled.low) if die)
    return f"{dice.name} at {player.marker[pool]}/{rules.tracks[pool].length} [{left}]"
