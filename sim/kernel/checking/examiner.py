"""Play a game uncompiled, trusting none of the functions under examination."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

import numpy as np

from sim.kernel import hooks
from sim.kernel.checking.calls import Call, foreign_chance
from sim.kernel.game import GAME_OVER, Function, Game
from sim.kernel.linking import Linker
from sim.kernel.mistakes import Mistake, Mistaken, Place, place_of
from sim.kernel.moves import is_offered, kind_of
from sim.kernel.players import Player
from sim.kernel.records import copy_record, new
from sim.kernel.rows import take_scores
from sim.kernel.sitting import Sitting

STATE, RULES, MOVES = {0: "the state"}, {1: "the rules"}, {2: "the list of moves"}
CHANGERS = hooks.setup, hooks.play_move, hooks.redeal  # The parts that may change the state.
STREAMS = "Draw from the stream that is passed in, with roll, below, uniform or draw_from."
LOOK_ONLY = (
    "Only setup, play_move and redeal change the state, and only derive the rules. "
    "A bot keeps notes in its knobs."
)
TELL_EVERY = 10  # Moves.


def refuse(what: str, place: Place, cure: str) -> NoReturn:
    raise Mistaken(Mistake(what, place, cure))


class Examiner(Sitting):
    """`subjects` are the bots' functions under examination, and perhaps the game itself."""

    def __init__(
        self, game: Game, rules: Any, seated: Sequence[Player], subjects: Collection[object]
    ) -> None:
        self.subjects, self.is_wary, self.calls = subjects, True, 0
        super().__init__(game, rules, seated)

    def make_linker(self) -> Linker:
        parts = hooks.parts_of(self.game)
        if self.game in self.subjects:
            parts = {hook: partial(self.call_part, hook, part) for hook, part in parts.items()}
        return Linker({}, parts | {hooks.call_bot: self.call_bot})

    def examine(self, seed: int, number: int, wary_moves: int) -> None:
        """After so many moves it only watches for a fault, which is far quicker."""
        self.is_wary = True
        self.begin(seed, number)
        self.inspect(self.game.setup)
        while not self.is_over:
            self.calls += 1
            self.is_wary = self.play.moves_made < wary_moves
            move = self.choice()
            if self.is_wary and self.game in self.subjects:
                self.parts[hooks.watch](self.state, self.rules, move, self.play.trace)
                self.try_words(move)
            self.make(move)
            self.inspect(self.game.play_move)
            self.game.outcome_in_words(self.state, self.rules, move)
        self.is_wary = True
        self.result()

    def call_part(self, hook: Function, part: Function, *arguments: Any) -> None:
        if not self.is_wary or part is hook:
            part(*arguments)
            return
        call = Call(part, arguments)
        self.make_call(call, RULES if hook in CHANGERS else STATE | RULES)
        if hook in CHANGERS:
            after = call.contents()
            call.make()
            if call.contents() != after:
                self.refuse_to_repeat(call)

    def make_call(self, call: Call, fixed: Mapping[int, str]) -> Any:
        name, chance = call.function.__name__, foreign_chance()
        result = call.make()
        if foreign_chance() != chance:
            place = call.line_that_changes(foreign_chance, foreign_chance())
            refuse(f"{name} uses Python's or NumPy's random, so no game repeats", place, STREAMS)
        for index, what in fixed.items():
            if (read := call.arguments[index].tobytes)() != call.before[index]:
                place = call.line_that_changes(read, call.before[index])
                refuse(f"{name} changes {what}", place, LOOK_ONLY)
        return result

    def refuse_to_repeat(self, call: Call) -> NoReturn:
        what = f"{call.function.__name__} does two things from one position and the same luck"
        cure = f"{STREAMS} Keep what changes in the state or the knobs."
        refuse(what, call.line_that_parts_from(call), cure)

    def call_bot(
        self, address: int, state: Any, rules: Any, moves: Any, words: Any, rng: Any
    ) -> Any:
        """Ask twice, with the same luck and memory: after a redeal, and in the real game."""
        choose, record = self.cast.calls[address]
        if not self.is_wary or choose not in self.subjects:
            return self.cast.call_bot(address, state, rules, moves, words, rng)
        knobs, spare_knobs = (np.frombuffer(own, record, 1)[0] for own in (words, words.copy()))
        copy_record(self.play.spare_rng, rng)
        blind = Call(choose, (self.redealt(), rules, moves, spare_knobs, self.play.spare_rng))
        real = Call(choose, (state, rules, moves, knobs, rng))
        move = self.make_call(real, STATE | RULES | MOVES)
        if not self.is_allowed(move):
            legal = self.moves()
            told = (f"{own} ({self.game.move_in_words(state, rules, own)})" for own in legal[:6])
            refuse(
                f"{choose.__name__} returns {move}, which is not a legal move",
                real.last_line(),
                f"Return one of moves.move[:moves.count], here {', '.join(told)}"
                f"{', ...' if legal[6:] else '.'} is_offered(moves, move) tests one.",
            )
        if blind.make() != move:
            if (
                len({own.make() for own in [real] * 8}) + len({own.make() for own in [blind] * 8})
                > 2
            ):
                self.refuse_to_repeat(real)
            refuse(
                f"{choose.__name__} peeks: its choice rests on something that its seat cannot see",
                real.line_that_parts_from(blind),
                "Use nothing that the game's redeal draws afresh.",
            )
        return move

    def is_allowed(self, move: Any) -> bool:
        play = self.play
        is_banned = play.seats[self.state.to_move].handicap.is_set
        return hasattr(move, "__index__") and (
            is_offered(play.moves, move) or (is_banned and is_offered(play.struck, move))
        )

    def redealt(self) -> Any:
        world = new(self.game.state)[0]
        copy_record(world, self.state)
        self.parts[hooks.redeal](world, self.rules, self.state.to_move, self.play.referee_rng)
        return world

    def inspect(self, mover: Function) -> None:
        """What must hold of every position. `mover` made this one."""
        game, state, rules = self.game, self.state, self.rules
        if game not in self.subjects:
            return
        if state.to_move != GAME_OVER and not 0 <= state.to_move < rules.players:
            refuse(
                f"{mover.__name__} leaves to_move at {state.to_move}, with {rules.players} players",
                place_of(mover),
                "Seats count from 0: the next is (state.to_move + 1) % rules.players.",
            )
        if state.ending not in list(game.endings):
            what = f"{mover.__name__} sets ending to {state.ending}, which has no name"
            refuse(what, place_of(mover), "Name it in an IntEnum, and give that as endings=.")
        self.parts[hooks.check](state, rules)
        if self.is_over:
            return
        if not (moves := self.listed(state)):
            refuse(
                "the game is not over, but list_moves offers no legal move",
                place_of(game.list_moves),
                "Offer a pass, skip that seat, or set state.to_move = GAME_OVER.",
            )
        for move in (move for move in moves if kind_of(move) not in list(game.kinds)):
            refuse(
                f"list_moves offers {move}, which is of none of the game's kinds of move",
                place_of(game.list_moves),
                "Make a move with move_of(kind, detail), and read it with kind_of and detail_of.",
            )
        if self.is_wary and game.redeal:
            world = self.redealt()
            self.parts[hooks.check](world, rules)
            if world.to_move != state.to_move or self.listed(world) != moves:
                refuse(
                    "a redeal changes the legal moves",
                    place_of(game.redeal),
                    "Leave alone all that the seat can see. Its moves must rest on nothing else.",
                )

    def listed(self, state: Any) -> list[int]:
        moves = self.play.spare_moves
        moves.count = 0
        self.parts[hooks.list_moves](state, self.rules, moves)
        return list(moves.move[: moves.count].tolist())

    def try_words(self, move: int) -> None:
        game, position = self.game, (self.state, self.rules)
        tellers = [(game.tell_move, (*position, move)), (game.tell_in_public, (*position, move))]
        if self.play.moves_made % TELL_EVERY == 0:
            self.linker.link(take_scores)(self.play, self.rules)
            tellers.append((game.tell_state, position))  # type: ignore[arg-type]
        for tell, arguments in tellers:
            if tell and not isinstance(self.make_call(Call(tell, arguments), STATE), str):
                refuse(f"{tell.__name__} gives no text", place_of(tell), "Return a str.")
