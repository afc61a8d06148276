"""What Diced Veggies conserves. The checked build asks after every move."""

from sim.games.diced_veggies.rules import CROPS, FACES, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State
from sim.kernel import left_of, total


def check(state: State, rules: Rules) -> None:
    crop_dice = seat = 0
    for _ in range(rules.players):
        player = state.players[seat]
        check_coins(rules, player, rules.starting_coins[seat])
        check_garden(rules, player)
        check_dice(state, rules, player)
        crop_dice += crop_dice_of(rules, player)
        seat = left_of(rules, seat)  # A plain count is unrolled, which is slow to compile.
    assert crop_dice == state.drafts * rules.players * rules.crop_dice, "crop dice came or went"


def check_coins(rules: Rules, player: Player, start: int) -> None:
    coins = start + player.ledger.sales
    for face in range(FACES):
        coins -= player.ledger.hired[face] * rules.wage[face]
    assert player.coins == coins, "coins came or went other than by sales and wages"
    assert player.coins >= 0, "a player is in debt"


def check_garden(rules: Rules, player: Player) -> None:
    for crop in range(CROPS):
        fewest = min(player.seeds[crop], player.grown[crop], player.harvest[crop])
        assert fewest >= 0, "a plant was used that was not there"
    planted = total(player.seeds) + total(player.grown)
    assert 0 <= player.open_plots == rules.plots - planted, "a garden is overfull or miscounted"


def check_dice(state: State, rules: Rules, player: Player) -> None:
    for face in range(FACES):
        assert min(player.rolled[face], player.tray[face]) >= 0, "a die was used that was not there"
    assert total(player.rolled) == rules.tray_size - state.picks_made, "a pick was missed"
    if state.phase == Phase.DRAFTING:
        assert total(player.tray) == state.picks_made, "a tray has missed a die"


def crop_dice_of(rules: Rules, player: Player) -> int:
    """All that the drafts brought. A seed took one, a grown plant two and a harvest three."""
    stand_ins = 0 if rules.are_sellers_sold else player.ledger.hired[Face.SELLER]
    dice = player.ledger.dice_unused - stand_ins
    for crop in range(CROPS):
        dice += player.rolled[crop] + player.tray[crop]
        dice += player.seeds[crop] + 2 * player.grown[crop] + 3 * player.ledger.harvested[crop]
    return dice
