"""Compiled code gives what CPython gives, or leaves the game to CPython. `outcomes` checks it."""

import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from jit.pieces import game_of, outcomes
from jit.programs import program

from sim.engine.compiled_build import Translation
from sim.jit.translate.bailing import Bail
from sim.mistakes import Mistaken

IDIOMS = {
    "writes through a loop": """
        for p in state.players[:2]:
            p.dice[0] += 1
        for row in state.grid:
            row[0] = sum([x for x in range(3)])
        first, second = state.grid
        first[1] = second[2] = 7
        """,
    "swaps": """
        a.hand, b.hand = b.hand, a.hand
        state.grid[0], state.grid[1] = state.grid[1], state.grid[0]
        state.players[0], state.players[1] = b, a
        a.coins += 100
        a.hand.append(9)
        state.army[0], state.army[-1] = state.army[-1], state.army[0]
        """,
    "a name outlives its field": """
        old, a.hand = a.hand, []
        old.append(4)
        out += old
        cards = [1, 2]
        b.hand = cards
        cards.append(3)
        hands = [p.spare for p in state.players[:2]]
        for seat in range(2):
            state.players[seat].spare = hands[seat - 1]
        a.dice, b.dice = b.dice, a.dice
        """,
    "one list in two fields for a moment": """
        b.hand = a.hand
        b.hand.append(3)
        out.append(len(a.hand))
        out.append(a.hand is b.hand)
        a.hand = []
        """,
    "copies and joins": """
        before = a.dice[:]
        a.dice[0] = 99
        out += before + b.dice + [len(a.hand + b.hand)]
        out += a.hand[::-1] + a.hand[1:-1] + a.hand[state.n :: state.m] + a.hand[: state.n]
        out += [0] * state.m + 2 * a.dice + [*a.hand, 1, *b.dice]
        a.hand[1:2] = [7, 8, 9]
        del b.hand[:1], a.hand[0]
        a.spare *= 2
        b.dice[:] = a.dice.copy()
        """,
    "list methods": """
        a.hand.insert(state.n, 8)
        a.hand.extend(a.hand)
        out.append(a.hand.pop(state.m) + a.hand.index(8) + a.hand.count(1))
        a.hand.remove(8)
        a.hand.reverse()
        b.hand.sort(reverse=state.flag)
        b.spare.sort(key=b.spare.count)
        a.spare.clear()
        for card in a.hand:
            a.hand.remove(card)
        """,
    "lists compare": """
        out += [a.hand == b.hand, a.dice < b.dice, a.hand >= a.hand[:2], a.dice != list(a.dice)]
        out += [(1, 2) == [1, 2], (state.n, "b") < (state.m, "a"), tuple(a.dice) == tuple(a.dice)]
        out += [3 in a.hand, state.n in (1, 2), state.n in range(-6, 9, 3), state.n not in ODD]
        """,
    "generators": """
        out += [sum(c * c for c in a.hand if c), any(c > 3 for c in a.hand), all(a.dice)]
        out.append(next((c for c in a.cards() if c > 2), -1))
        out.append(max((x + y for x in a.hand for y in b.dice if x != y), default=0))
        for index, card in enumerate(b.cards(), 1):
            if card == 2:
                continue
            if card > 6:
                break
            out.append(index * card)
        else:
            out.append(-9)
        out += [x * y + z for x, y, z in zip(reversed(a.hand), b.dice, range(9))]
        out += map(abs, filter(None, a.spare))
        """,
    "keys": """
        out += sorted(a.hand, key=lambda c: -(c % 3)) + sorted(a.hand, key=abs, reverse=True)
        out.append(max(range(2), key=lambda seat: state.players[seat].coins))
        out.append(min(state.army, key=lambda unit: (unit.hp, len(unit.tags))).hp)
        state.said.append(max(state.supply, key=state.supply.get))
        out.append(min(state.n, state.m, key=abs) + max(state.n, 2, state.m))
        """,
    "whole numbers": """
        n, m = state.n, state.m
        out += [n // m, n % m, -n, ~n, n**3, 2**-1, n << 3, n >> 1, n >> 70, n & m, n | m, n ^ m]
        out += [*divmod(n, m), n / m, True + True, abs(n), n.bit_length(), n.bit_count()]
        out += [math.gcd(n, 6), math.comb(5, abs(m)), math.factorial(abs(n)), math.isqrt(n * n + 1)]
        out += [bool(n), int(n > m), -3 < n <= m, not n, math.prod(a.dice), ~(n > m)]
        """,
    "floats": """
        for r in state.rates:
            out += [r // 2, r % -2, r % state.x, round(r), round(r, 2), round(state.x), int(r)]
            out += [math.floor(r), math.ceil(r), r**2, math.sqrt(abs(r)), r / state.m, -r]
        total = 0
        for card in a.hand:
            total += card * rules.rate
        best = -math.inf
        for card in a.hand:
            best = max(best, card)
        state.n, state.x = best, total + sum(state.rates) + float("inf") * (not a.hand or 1)
        out += [math.isclose(0.1 + 0.2, 0.3), math.isnan(total), 3 == state.x]
        """,
    "names": """
        state.said += sorted(set(state.names)) + sorted(state.names, reverse=True)
        out += [state.phase == "Gold", state.phase < "Copperhead", not state.phase]
        out += [state.phase == 3]
        out += ["opp" in state.phase, state.phase.startswith("Co"), state.phase in ("Hag", "")]
        state.phase = state.phase or "buy"
        match state.phase:
            case "buy" | "Hag":
                out.append(1)
            case other if other > "D":
                state.said.append(other)
            case _:
                state.said += [suit for suit in "SH"]
        """,
    "maps": """
        supply = state.supply
        supply["Hag"] = supply.get("Hag", 5) - 1
        out += [len(supply), "Gold" in supply, sum(supply.values()), supply.pop("Copper", -1)]
        for name, left in supply.items():
            supply[name] = left + 1
        state.said += supply
        del supply["Hag"]
        state.supply = {name: n for name, n in supply.items() if n > 1} if state.flag else {"x": 1}
        out.append(len(supply))
        state.bags.setdefault(state.m, []).append(4)
        state.bags[3], state.bags[1] = state.bags[1], state.bags[3]
        """,
    "dicts and sets made in play": """
        counts, seen = Counter(state.names), defaultdict(int)
        state.said += [name for name, _ in counts.most_common(2)]
        for card in a.hand:
            seen[card % 2] += 1
        out += [counts["Hag"], *seen.values(), {1: 2.5, 2: 3}.get(state.m, 0)]
        mine, theirs = set(a.hand), {c for c in b.hand}
        out += sorted(mine & theirs) + sorted(mine - theirs | {9}) + [mine <= theirs, len(mine)]
        mine.add(3)
        mine.discard(1)
        mine |= theirs
        out += [max(mine), sum(state.names.count(n) // 2 for n in set(state.names))]
        """,
    "constants": """
        out += [PRICES.get(state.phase, -1), PRICES["Gold"], len(PATHS[state.m % 3])]
        out += [step for path in PATHS for step in path] + [dx - dy for dx, dy in STEPS]
        out += [NAMES.index(name) for name in state.names] + [STEPS[state.m % 3][1]]
        for name, spell in SPELLS.items():
            state.said += [name, *spell.words]
            out.append(spell.power or spell.cost)
        out += [suit for suit in Suit] + [Suit(2), Suit.HEARTS.value, len(Suit)]
        state.tokens.append(TOKENS[state.flag])
        """,
    "tables": """
        out += [rules.cards["Forge"].cost, len(rules.cards), rules.bonus[1]]
        state.said += [card.name for card in rules.cards if "Action" in card.sort]
        state.market = list(rules.cards) + [rules.cards[0]]
        state.market.remove(rules.cards["Gold"])
        out.append(rules.cards.index(state.market[1]))
        """,
    "records in piles": """
        unit = state.army.pop(0)
        state.army.append(Unit(9))
        state.army.append(unit)
        unit.hp += 1
        unit.tags.append(2)
        state.army.sort(key=lambda own: own.hp)
        unit.tags, a.hand = a.hand[:3], unit.tags
        for own in state.army[:]:
            if own.hp < 0:
                state.army.remove(own)
        state.chief = state.army.pop() if state.flag else None
        state.tokens[0].size += 1
        shuffle(rng, state.tokens)
        """,
    "cards": """
        state.deck += [Card(rank, name="Hag") for rank in range(2)]
        card = max(state.deck)
        state.deck.remove(card)
        out.append(state.top is None or card.beats(state.top))
        state.top = replace(card, rank=card.rank + 1)
        state.deck.sort()
        x, y = state.spot = Spot(state.n)._replace(y=state.x)
        out += [x, y, state.spot[0], Card(2) in state.deck]
        state.pairs.append(min(state.pairs))
        """,
    "none": """
        best = None
        for card in a.hand:
            if card > 2 and (best is None or card > best):
                best = card
        out += [best is None, best == 3, best or 0, state.lead == best]
        state.lead = best
        slots = [None] * 3
        slots[1] = b
        out += [own.coins for own in slots if own]
        """,
    "methods and inner functions": """
        def gain(player, coins=state.m):
            nonlocal gained
            gained += coins
            return player.pay(-coins)

        gained = 0
        out += [gain(a), gain(b, coins=2), gained, a.held, a.pay()]
        if (left := a.held - 2) > 0 and a.hand:
            out.append(left)
        first, *rest, last = b.dice + b.hand
        out += [first, len(rest), last]
        while gained < 4:
            gained += 2
        else:
            out.append(gained)
        """,
    "whole copies": """
        hand = a.hand
        copy_record(a, b)
        b.hand.append(1)
        out += hand
        twin = copy.deepcopy(state.army[0])
        twin.tags.append(5)
        state.army.append(twin)
        state.tokens.append(copy.copy(state.tokens[0]))
        state.tokens[0].size = 8
        """,
    "chance": """
        shuffle(rng, a.hand)
        shuffle_together(rng, [a.spare, b.hand, b.spare])
        shuffle_together(rng, (pile for pile in [state.deck]))
        shuffle_together(rng, [state.names])
        a.dice[0] += 1
        out += [roll(rng, 6), below(rng, 2**32), uniform(rng), draw_from(rng, a.dice)]
        board = bits.only(63) | bits.only(abs(state.n))
        out += [bits.size(board), bits.lowest(board), bits.lowest(0), bits.includes(board, 63)]
        state.n = bits.shifted_down(board, 2) ^ bits.shifted_up(board, 1)
        state.m = bits.without_lowest(board)
        """,
}


@pytest.mark.parametrize("piece", IDIOMS.values(), ids=IDIOMS)
def test_everyday_python_is_compiled_and_stays_compiled(piece):
    played = list(outcomes(piece))
    assert [own for own in played[1:] if isinstance(own.python, Exception)] == []
    assert [own.compiled for own in played[1:] if isinstance(own.compiled, Bail)] == []


# Python fails at each of these, or leaves a state that does not fit its declaration.
FAULTS = [
    "state.n = 7 / 2",
    "a.hand.append(0.5)",
    "state.n = (state.m + 9) * 3_000_000_000_000_000_000",
    "state.n = 1 << 60 + abs(state.m) * 3",
    "state.n = state.m // (state.n - state.n)",
    "state.x = state.x % (state.x - state.x)",
    "state.x = math.sqrt(-abs(state.x))",
    "state.x = (-abs(state.x)) ** 0.5",
    "state.x = math.exp(1000 + abs(state.x))",
    "state.n = int(state.x * math.inf)",
    "state.n = a.hand[len(a.hand)]",
    "state.n = a.dice[-4 - abs(state.n)]",
    "state.n = below(rng, state.n - state.n)",
    "state.n = roll(luck.seat[4], 6)",
    "state.x = uniform(luck.seat[-1])",
    "shuffle_together(rng, [a.hand, b.hand, a.hand])",
    "state.n = roll(rng, -abs(state.m))",
    "state.n = state.supply['Castle']",
    "state.n = rules.cards[state.names[0] and 'Castle'].cost",
    "state.n = max(c for c in a.hand if c > 9)",
    "state.n = [c for c in a.hand if c > 9].pop()",
    "state.n = None if a.hand else 1",
    "state.n = Suit(abs(state.m) * 3)",
    "a.hand.remove(99)",
    "a.hand += [0] * 30",
    "a.dice.append(1)",
    "a.dice = a.dice[1:]",
    "b.hand = a.hand",
    "state.grid = [[0] * 3] * 2",
    "state.chief = state.army[0]",
    "state.players[1] = a",
    "x, y = a.dice",
    "assert not a.hand",
    "state.to_move = 1 + len(a.hand)",
    "state.ending = len(a.hand)",
    "for name in state.supply: del state.supply[name]",
    "\nif not a.hand: late = 1\nstate.n = late",
    "state.n = max([(1, a), (1, b)])[0]",
]


def test_whatever_fails_as_python_is_left_to_python():
    branches = [
        f"if case == {n}:\n" + "".join(f" {line}\n" for line in fault.strip().split("\n"))
        for n, fault in enumerate(FAULTS)
    ]
    piece = "case, state.round = state.round, 0\n" + "".join(branches)
    played = outcomes(piece, [1] * len(FAULTS), rounds=range(len(FAULTS)))
    for fault, (python, compiled) in zip(FAULTS, played, strict=True):
        assert isinstance(python, Exception), fault
        assert isinstance(compiled, Bail), fault


def test_python_settles_what_compiled_code_gives_up_but_is_no_mistake():
    piece = """
        if state.round == 0:
            state.n = (state.m * 2**62 * 6) % 1000
        elif state.round == 1:
            state.n = state.m * 4 / 2
        else:
            a.dice.append(a.dice.pop(0))
        """
    played = list(outcomes(piece, [1] * 3, rounds=range(3)))
    assert [own.compiled.args[0] for own in played] == ["OVERFLOW", "FRACTION", "ROOM"]
    assert not any(isinstance(own.python, Exception) for own in played)


@pytest.mark.parametrize(
    ("piece", "why"),
    [
        ("state.phase = f'{state.n}'", "no f-strings"),
        ("state.phase += 'x'", "cannot work out a str"),
        ("print(state.n)", "cannot call print"),
        ("try: state.n = 1\nexcept ValueError: pass", "no try"),
        ("a.hand = list(set(a.hand))", "order of a set"),
        ("NAMES.append('x')", "constant or part of the rules"),
        ("rules.cards[0].cost += 1", "constant or part of the rules"),
        ("a.hand = PATHS[0]", "of a constant is put in a field"),
        ("state.n = a.hand[state.x]", "where a whole number belongs"),
        ("x = 1 if state.flag else 'a'\nout.append(x == 1)", "holds both"),
        ("cards = (c for c in a.hand)", "cannot keep a generator"),
        ("def f(cards): return sum(cards) + sum(cards)\nf(c for c in a.hand)", "keep a generator"),
        ("sorted([{1}, {2}])", "may be only partial"),
        ("def f(n): return n and f(n - 1)\nf(state.n)", "calls itself"),
        ("out.append(state.suit is Suit.CLUBS)", "cannot tell whether"),
    ],
)
def test_what_is_not_compiled_is_told_with_its_line(piece, why):
    refusal = Translation(game_of(piece), []).refusal
    assert why in refusal.what
    assert refusal.place.file == "<piece>"
    assert refusal.place.line in range(3, 4 + piece.count("\n"))


@pytest.mark.parametrize(
    ("piece", "what", "cure"),
    [
        ("if state.n > 99: a.conis = 1", 'no field "conis"', '"coins"'),
        ("if state.n > 99: shufle(rng, a.hand)", "'shufle' is not defined", '"shuffle"'),
        ("if state.n > 99: state.n = Suit.HEART", "HEART", '"HEARTS"'),
        ("if state.n > 99: state.n = random.randint(1, 6)", "no game would repeat", "stream"),
        ("state.said += set(state.names)", "differs from run to run", "sorted"),
        ("state.phase = max(set(state.names), key=state.names.count)", "from run to run", "sorted"),
    ],
)
def test_a_sure_mistake_is_told_though_no_game_reaches_it(piece, what, cure):
    with pytest.raises(Mistaken) as raised:
        Translation(game_of(piece), [])
    mistake = raised.value.mistake
    assert (what in mistake.what, cure in mistake.cure, mistake.place.line) == (True, True, 3)


def test_random_programs_give_what_cpython_gives(request):
    played, programs = [], 200 if request.config.getoption("--thorough") else 6

    @given(st.integers(0, 2**32))
    @settings(max_examples=programs, phases=[Phase.generate])
    def check(seed):
        played.extend(outcomes(program(random.Random(seed), 12), range(1, 25)))

    check()
    compared = sum(not isinstance(own.compiled, Bail) for own in played)
    assert compared > len(played) / 2
