"""Piles, maps and names, as a designer meets them in the deck-builder's template."""

import re
from collections import Counter
from pathlib import Path

import pytest
from support import near, play, run, same_rows

import sim
from sim.config.rules import rule_values
from sim.kernel import Rng, shuffle, shuffle_together
from sim.kernel.chance import start
from sim.plugins.registry import find_game
from sim.records.declarations import declared
from sim.records.packing import blank
from sim.studies.audit.gaps import table_readings

pytestmark = pytest.mark.xdist_group("cards")
REDEAL = "[player.deck] if other == seat else [player.deck, player.hand]"


@pytest.fixture
def market(monkeypatch):
    monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)
    return sim.new("game", "market", template="deck-builder")


def stream(seed):
    start(rng := blank(Rng), seed)
    return rng


def test_every_order_of_a_shuffle_is_as_likely():
    rng, orders = stream(1), Counter()
    for _ in range(6000):
        shuffle(rng, pile := ["a", "b", "c"])
        orders[tuple(pile)] += 1
    assert len(orders) == 6
    assert all(near(count / 6000, 1 / 6, 6000) for count in orders.values())


def test_piles_that_are_shuffled_together_keep_their_sizes_and_forget_who_held_what():
    one, other = [[1, 2], [], [3, 4, 5]], [[5, 3], [], [2, 4, 1]]
    shuffle_together(stream(1), one)
    shuffle_together(stream(1), other)
    assert one == other
    assert (list(map(len, one)), sorted(one[0] + one[2])) == ([2, 0, 3], [1, 2, 3, 4, 5])


def test_the_template_is_short_and_plays_alike_in_both_builds(market):
    assert len(market.read_text().splitlines()) < 200
    game = find_game(market)
    bots = ["default", "random", "default"]
    assert same_rows(*(play(game, bots, 20, traced=True, compiled=own) for own in (True, False)))


def test_a_new_game_overwrites_neither_of_its_files(market):
    market.unlink()
    Path("market-cards.csv").write_text("mine")
    with pytest.raises(sim.InputError, match="market-cards"):
        sim.new("game", "market", template="deck-builder")
    assert Path("market-cards.csv").read_text() == "mine"


def test_a_table_shows_piles_as_lists_and_takes_changes_to_them(market):
    table = sim.Table(market, rules={"cards.Scout.cost": 2})
    mine = table.state.players[0]
    assert sorted(mine.cards()) == ["Hut"] * 3 + ["Penny"] * 7
    assert (table.rules.cards["Scout"].cost, table.state.supply["Tower"]) == (2, 8)
    mine.hand = ["Penny", "Pedlar"]
    mine.hand.append("Penny")
    mine.deck[-1] = "Hut"
    table.state.supply["Hut"] = 0
    assert list(map(repr, table.moves())) == ["play Pedlar", "pass"]
    table.play("play Pedlar")
    table.play("pass")
    assert (table.state.phase, table.state.coins, mine.hand) == (
        "buy",
        3,
        ["Penny", "Penny", "Hut"],
    )
    buys = [f"buy {name}" for name in ("Penny", "Purse", "Rubble", "Scout", "Sweep", "Vandal")]
    assert list(map(repr, table.moves())) == [*buys, "pass"]


def test_a_seat_is_shown_its_own_hand_and_not_its_rivals(market):
    table = sim.Table(market)
    own, rival = (line for line in table.view().splitlines() if "players, seat" in line)
    assert f"hand=[{', '.join(table.state.players[0].hand)}]" in own
    assert "deck=[5 × ?], hand=[5 × ?], played=[]" in rival


def test_what_a_seat_cannot_see_is_in_the_report(market):
    page = Path(run(market, games=5).report()).read_text()
    hidden = "players[rival].deck, players[rival].hand or the order of players[own].deck"
    assert f"A seat cannot see {hidden}." in page
    assert "leaves it in order" not in page


@pytest.mark.parametrize(
    ("old", "new", "pile"),
    [
        (REDEAL, "[] if other == seat else [player.deck, player.hand]", "players[own].deck"),
        ("redeal=redeal", "redeal=None", "players[seat].deck"),
    ],
)
def test_a_shuffled_pile_that_redeal_leaves_in_order_is_pointed_out(market, old, new, pile):
    market.write_text(market.read_text().replace(old, new))
    summary = " ".join(repr(run(market, games=5)).split())
    assert re.findall(r"(\S+) is shuffled, but redeal leaves it in order", summary) == [pile]


@pytest.mark.parametrize(
    "listing",
    [
        "for name in NAMES[1:]: offer(moves, move_of(Move.BUY, NAMES.index(name)))",
        "for row in range(1, 3):\n        if NAMES[row]: offer(moves, move_of(Move.BUY, row))",
        "for row, _ in enumerate(NAMES[1:]): offer(moves, move_of(Move.BUY, row))",
    ],
)
def test_a_move_is_told_by_its_card_however_its_place_was_found(market, listing):
    first = "    hand = state.players[state.to_move].hand\n"
    text = market.read_text().replace(first, f"    {listing}\n    return\n")
    market.write_text(text + 'NAMES = ["Ace", "King", "Queen"]\n')
    assert list(map(repr, sim.Table(market).moves())) == ["buy King", "buy Queen"]


def test_an_edit_to_a_method_starts_a_new_run(market):
    before = run(market, games=5).out
    market.write_text(market.read_text().replace("self.deck.pop()", "self.deck.pop(0)"))
    assert not str(run(market, games=5).out).startswith(str(before))


def test_every_bare_list_is_refused_at_once_with_a_pile_as_the_cure(market):
    text = market.read_text().replace("hand: Pile[str, 200]", "hand: list[str]")
    market.write_text(
        text.replace("Map[str, int, 20]", "set[str]").replace("plays: int\n", "plays: int = 1\n")
    )
    with pytest.raises(sim.PlayError) as raised:
        sim.verify(market, progress=False)
    lines = str(raised.value).splitlines()
    assert [re.search(r"line \d+: (\S+)", own)[1] for own in lines[::3]] == [
        "Player.hand",
        "State.supply",
        "State.plays",
    ]
    assert [own.split()[0] for own in lines[1::3]] == ["hand:", "supply:", "plays:"]
    assert all("Pile[str, 40]" in cure for cure in lines[2:6:3])


def test_describe_gives_the_type_of_each_pile(market):
    text = " ".join(sim.describe(market).split())
    assert "supply (Map[str, int, 20]), players[6] (Player), phase (str), plays," in text
    assert "Player: deck (Pile[str, 200])," in text


def test_a_detail_of_0_is_told_unless_it_is_written_out(market):
    listing = "for bid in range(2): offer(moves, move_of(Move.BUY, bid))\n"
    listing += "    offer(moves, move_of(Move.PASS, 0))"
    first = "    hand = state.players[state.to_move].hand\n"
    market.write_text(market.read_text().replace(first, f"    {listing}\n    return\n"))
    assert list(map(repr, sim.Table(market).moves())) == ["buy 0", "buy 1", "pass"]


def test_the_audit_moves_a_stand_in_tables_numbers_and_leaves_its_text(market):
    market.write_text(market.read_text().replace("printed", "stand_in"))
    rule = declared(find_game(market).rules)["cards"]
    rows = rule_values(find_game(market), 2, {})["cards"]
    assert list(table_readings("cards", rule, rows)) == [
        "cost",
        "copies",
        "coins",
        "draws",
        "points",
    ]
