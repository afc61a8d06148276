"""Random programs from a grammar. A word in <brackets> stands for one of its forms."""

import re

PRELUDE = """\
i, j, f, s, k = state.n, 1, state.x, state.phase, state.lead
p, q, u = a, b, state.army[0]
xs, ys, zs = a.hand, [1, 2], b.dice
def helper(cards, n=2):
    for card in cards:
        if card > n:
            return card
    cards.append(n)
    return -n
"""
# The first form of each has no word in it, and so ends the descent.
GRAMMAR = {
    "small": "2 ; 0 ; 1 ; -1 ; 3 ; -2",
    "sign": "< ; <= ; == ; != ; > ; >=",
    "int": """i ; j ; <small> ; <small> ; state.n ; state.m ; <player>.coins ; <unit>.hp ; <bool>
        ; (<int> + <int>) ; (<int> - <int>) ; (<int> * <int>) ; (<int> // state.m) ; (<int> % 3)
        ; (<int> & <int>) ; (<int> ^ <int>) ; (<int> >> 1) ; (<int> << 2) ; (-<int>) ; abs(<int>)
        ; len(<list>) ; sum(<list>) ; <list>.count(<int>) ; max(<list>, default=<int>)
        ; min(<int>, <int>) ; (<list> or [7])[-1] ; <fixed>[<int> % 3] ; round(<float>)
        ; int(<float>) ; math.floor(<float>) ; (<int> if <bool> else <int>) ; (<int> or <int>)
        ; (<int> and <int>) ; (k or <int>) ; helper(<pile>, <int>) ; <player>.pay(<int>)
        ; roll(rng, 6) ; state.supply.get(<text>, <int>) ; PRICES.get(<text>, 1) ; <player>.held
        ; sum(<int> + c for c in <list> if c <sign> <int>) ; len(set(<list>)) ; (<int> ** 2)
        ; next((c for c in <player>.cards() if c > <int>), 0) ; (j := <int>)
        ; (<pile>.pop() if a.hand and b.hand and a.spare and b.spare and xs and ys else 0)
        ; max(<list> + [0], key=lambda c: c % 3) ; len(state.army) ; state.deck[0].rank""",
    "float": """f ; state.x ; 0.25 ; <int> ; (<int> / 4) ; (<float> + <float>) ; (<float> * 1.5)
        ; (<float> - <int>) ; (<float> // 0.75) ; (<float> % -2.5) ; state.rates[<int> % 3]
        ; max(<float>, <int>) ; round(<float> / 3, 1) ; abs(<float>) ; math.sqrt(abs(<float>))
        ; (<float> if <bool> else <int>) ; uniform(rng)""",
    "bool": """state.flag ; (<int> <sign> <int>) ; (<int> <sign> <int>) ; (<float> <sign> <int>)
        ; (<text> <sign> <text>) ; (<list> <sign> <list>) ; (<int> in <list>) ; (not <list>)
        ; (<text> in state.supply) ; (<text> in state.names) ; (<bool> and <bool>) ; (k is None)
        ; (<bool> or <bool>) ; (<int> < <int> <= <int>) ; any(c > <int> for c in <list>)
        ; ((<int>, <text>) <sign> (<int>, <text>)) ; (<pile> is <pile>) ; (<player> is <player>)
        ; (<unit> == <unit>) ; (<unit> in state.army) ; (Card(<int>) <sign> state.deck[-1])""",
    "text": """s ; state.phase ; 'Gold' ; 'Copperhead' ; '' ; state.names[-1] ; NAMES[<int> % 6]
        ; max(state.names) ; (<text> or <text>) ; state.deck[0].name""",
    "player": "p ; q ; a ; b ; state.players[<int> % 2]",
    "unit": "u ; state.army[0] ; state.army[-1] ; Unit(<int>) ; Unit(<int>, <list>[:3])",
    "field": """p.hand ; <player>.hand ; <player>.hand ; <player>.spare ; <unit>.tags
        ; state.bags[3]""",
    "pile": "xs ; ys ; <field> ; <field>",
    "row": "p.dice ; <player>.dice ; state.grid[<int> % 2]",
    "fixed": "zs ; <row> ; <row>",
    "list": "ys ; <pile> ; <pile> ; <fixed> ; <new> ; <new>",
    "new": """[] ; [<int>, <int>] ; list(<list>) ; <list>[<small>:] ; <list>[:<int>]
        ; <list>[::-1] ; (<list> + <list>)[:5] ; sorted(<list>) ; sorted(set(<list>)) ; [<int>] * 2
        ; [c * <int> for c in <list>[:6] if <bool>] ; sorted(<list>, key=lambda c: -abs(c))
        ; [c - d for c, d in zip(<list>, <list>)] ; list(range(<small>, 3, state.m))
        ; [own.hp for own in state.army] ; list(state.supply.values())""",
    "step": """j += 1 ; i = <int> ; f = <float> ; s = <text> ; k = <int> if <bool> else None
        ; p, q = <player>, <player> ; u = <unit> ; xs = <pile> ; ys = <new> ; zs = <fixed>
        ; state.n = <int> ; state.x = <float> ; state.phase = <text> ; state.lead = k
        ; <player>.coins += <int> ; <unit>.hp -= <int> ; out.append(<float>) ; out.append(<int>)
        ; out += <list> ; <pile>.append(<int>) ; <pile>.insert(<int>, <int>) ; <pile>.reverse()
        ; <pile>.sort() ; xs += <new> ; <field> += <new> ; del <pile>[<small>:] ; <field> = <new>
        ; <field> = <new> ; <pile>[:1] = <new> ; <fixed>[<int> % 3] = <int> ; shuffle(rng, <list>)
        ; a.hand, b.hand = b.hand, a.hand ; p.hand, p.spare = p.spare, <new>
        ; xs, p.hand = p.hand, <new> ; ys, q.spare = q.spare, ys[:]
        ; p.hand, u.tags = u.tags, p.hand
        ; p.dice, state.grid[1] = state.grid[1], p.dice ; <row> = [<int>, <int>, <int>]
        ; state.grid.reverse()
        ; state.players[0], state.players[1] = state.players[1], state.players[0]
        ; state.army.reverse() ; state.army.sort(key=lambda own: own.hp) ; shuffle(rng, state.army)
        ; state.army.append(state.army.pop(0)) ; state.army.insert(<int>, Unit(<int>))
        ; state.army = state.army[1:] + state.army[:1] ; state.army[0] = Unit(<int>, <new>)
        ; state.chief, state.army[-1] = state.army[-1], Unit(1) ; copy_record(<player>, <player>)
        ; copy_record(<unit>, <unit>) ; state.supply[<text>] = <int> ; state.supply.pop(<text>, 0)
        ; state.bags[<int> % 3] = <new> ; state.bags[3], p.spare = p.spare, state.bags[3]
        ; state.names.append(<text>) ; state.names.sort() ; state.deck.append(Card(<int>, <text>))
        ; state.tokens.append(state.tokens[0]) ; state.tokens[-1].size += 1 ; <field> = <pile>
        ; shuffle_together(rng, [a.hand, b.spare]) ; state.top = max(state.deck)""",
    "heading": """if state.flag: ; if <bool>: ; if <bool>: ; for i in <list>[:4]:
        ; for i in range(<int> % 4):
        ; for j, i in enumerate(<fixed>): ; for u in state.army[:3]: ; for p in (a, b):
        ; for i in <player>.dice: ; for s, i in list(state.supply.items()):
        ; while (j := j + 3) < 9:""",
}
FORMS = {
    word: [" ".join(form.split()) for form in forms.split(";")] for word, forms in GRAMMAR.items()
}
WORD = re.compile(r"<([a-z]+)>")


def expanded(word, chance, depth=0):
    forms = [form for form in FORMS[word] if depth < 3 or not WORD.search(form)]
    return WORD.sub(lambda own: expanded(own[1], chance, depth + 1), chance.choice(forms))


def block(chance, steps, depth=0, in_loop=False):
    for _ in range(steps):
        if depth < 2 and chance.random() < 0.25:
            yield (heading := expanded("heading", chance, 1))
            is_loop = not heading.startswith("if")
            yield from (
                f"    {line}"
                for line in block(chance, chance.randint(1, 3), depth + 1, in_loop or is_loop)
            )
            if chance.random() < 0.3:
                yield "else:"
                yield from (f"    {line}" for line in block(chance, 1, depth + 1, in_loop))
        elif in_loop and chance.random() < 0.2:
            yield f"if {expanded('bool', chance, 2)}: {chance.choice(['break', 'continue'])}"
        else:
            yield expanded("step", chance)


def program(chance, steps=8):
    """One that Python's own compiler takes."""
    while True:
        lines = [*block(chance, steps), "out += [i, j, f, len(xs), u.hp, p.coins] + ys[:9] + zs"]
        try:
            compile(text := PRELUDE + "\n".join(lines), "", "exec")
        except SyntaxError:  # Such as := in what a comprehension loops over.
            continue
        return text
