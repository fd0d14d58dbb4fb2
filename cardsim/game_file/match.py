"""A game from a file, move by move. A fault in its rules is looked into here, whether a batch or a match meets it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple, Self

from cardsim.bots.own_code import USERS_CODE
from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.fast_fields import fast_copy
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.calls import FAULT
from cardsim.core.cards import cards_in_set, show, spell
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.match import BaseMatch, Line, Round
from cardsim.core.playing import play_to_end
from cardsim.core.view import NOBODY
from cardsim.errors import GameError
from cardsim.game_file import engine
from cardsim.game_file.engine import Engine, FileHidden, FileSeen
from cardsim.game_file.source import ON_CHANCE, failure_of
from cardsim.game_file.state import DRAWN, EACH_SEAT, FIRST_CARD, LOG_LENGTH
from cardsim.game_file.view import field_in_words


@dataclass(kw_only=True)
class _Round(Round):
    spellings: list[str] = field(default_factory=list)  # of the moves. Each may depend on its position.

    def copy(self) -> Self:
        return replace(super().copy(), spellings=list(self.spellings))


class _Latest(NamedTuple):
    """The latest move that was tried."""

    moves_before: int
    words: str


class FileMatch(BaseMatch):
    move_help = "one of your moves"
    engine: ClassVar[Engine]
    hidden: FileHidden
    seen: FileSeen
    _given_cards: Sequence[int] = ()
    _legal_moves: Sequence[int] = ()
    _latest = _Latest(0, "in the deal")

    @classmethod
    def play_games(cls, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """It is the game's `Driver`."""
        _, seats = batch.seating.shape
        hidden, seen = cls.engine.empty_lanes(rules, seats)
        seen.memory = memory
        calls = policies.calls
        try:
            outcome = cls.engine.play_batch(hidden, seen, batch, calls)
        except Exception:  # the game's code may raise anything
            outcome = None
        if outcome == engine.ALL_OVER:
            return NO_FAULT
        game = int(hidden.game)
        if outcome == engine.ILLEGAL_MOVE:
            return game
        play_to_end(cls.of_batch(policies, batch, game))
        raise cls.unrepeatable_fault()

    @classmethod
    def unrepeatable_fault(cls) -> GameError:
        return GameError(f"{cls.game.title} went wrong in a game, but not when that was played again. {ON_CHANCE}")

    @property
    def to_move(self) -> int | None:
        return int(self.seen.mover[0]) if self.is_round_open else None

    @property
    def finished_rounds(self) -> int:
        """The whole game is one round, however often it is dealt."""
        return 0

    @property
    def values(self) -> dict[str, Any]:
        """Each field of the state."""
        return self.engine.row.values(self.hidden.states[0])

    def deal(self, cards: Sequence[int] | None = None) -> None:
        self._given_cards = cards or ()
        self.rounds.append(_Round(cards=[]))
        self.hidden.keeps_log = True
        self._play_turn(move=None)

    def _step(self, move: int) -> bool:
        if move not in self._legal_moves:
            return False
        text = self.spell_move(move)
        self._latest = _Latest(self.moves_made, f'at move {self.moves_made + 1:,}, "{text}" by {self.mention_mover()}')
        self._play_turn(move)
        self.rounds[0].spellings.append(text)
        return True

    def legal_moves(self) -> list[int]:
        return list(self._legal_moves)

    def _play_turn(self, move: int | None) -> None:
        """Makes a legal move, or else the deal. A fault raises GameError, and leaves the match as it was."""
        log = self.hidden.log
        dealt = len(self.rounds[0].cards)
        coming = self._given_cards[dealt : dealt + LOG_LENGTH - FIRST_CARD]
        log[: FIRST_CARD + len(coming)] = [len(coming), 0, *coming]
        shown = self.engine.row.places["_shown"].start
        self.hidden.states[0, shown : shown + self.players] = 0
        self.seen.move[0] = move or 0
        hidden_before, seen_before = fast_copy(self.hidden), fast_copy(self.seen)
        try:
            outcome = self.engine.play_turn(self.hidden, self.seen, self.batch)
            legal_moves = self.view._legal_numbers() if outcome == engine.GOES_ON else []
        except Exception as error:  # the game's code may raise anything
            failure = self._failure_in_python(hidden_before, move) or USERS_CODE.describe_error(error)
            fault: str | None = f"it raises {failure}."
        else:
            fault = self._fault_in(outcome, legal_moves)
        drawn = log[FIRST_CARD : FIRST_CARD + log[DRAWN]].tolist()
        if fault:
            self._take_copies(hidden_before, seen_before)
            raise self.fault(fault, drawn)
        self.rounds[0].cards += drawn
        self._legal_moves = legal_moves
        self.is_round_open = bool(legal_moves)

    def _fault_in(self, outcome: int, legal_moves: list[int]) -> str | None:
        if outcome == engine.ENDLESS:
            return f"it has not ended after {engine.MOST_MOVES:,} moves. `step` must set state.is_over."
        if outcome == engine.NO_SUCH_MOVER:
            return f"state.mover is {self.values['mover']}, and the seats count from 0 to {self.players - 1}."
        if outcome == engine.ILLEGAL_MOVE:
            return "`is_legal` gives two answers for the same move."
        if outcome == engine.GOES_ON and not legal_moves:
            return f"{self.mention_mover()} then has no legal move, and sees {self.view}."
        return None

    def _failure_in_python(self, before: FileHidden, move: int | None) -> str:
        """Runs the same turn as plain Python, which knows the line."""
        rules = self.engine.rules
        numbers: Longs = before.first_state if move is None else before.states[0]
        log = before.log.copy()
        own_values = {"_key": int(self.batch.deal_keys[0]), "_log": log.ctypes.data}
        state = SimpleNamespace(**self.engine.row.values(numbers) | own_values)

        def play_turn() -> None:
            if move is None:
                rules.deal(state)
            else:
                rules.step(state, move)
            if state.is_over:
                for seat in range(self.players):
                    rules.score(state, seat)
            else:
                for next_move in range(rules.move_count):
                    rules.is_legal(self.view, next_move)

        return failure_of(play_turn)

    def fault(self, what: str, drawn: Sequence[int] = ()) -> GameError:
        """Returns the error for a fault of the latest move, or else the deal. Its record ends before that move."""
        record = self.record()
        record["cards"] = spell([*self.rounds[0].cards, *drawn])
        record["moves"] = self.rounds[0].spellings[: self._latest.moves_before]
        return GameError(f"{self.game.title} goes wrong {self._latest.words}: {what}", record)

    def objection(self, move: int) -> str | None:
        if self.is_round_open and move not in self._legal_moves:
            given = "That" if move == FAULT else f"The move {move}"
            return f"{given} is not legal here. The legal ones: {', '.join(map(self.say_move, self._legal_moves))}."
        return super().objection(move)

    def _cards_and_moves(self) -> dict[str, object]:
        return {"cards": spell(self.rounds[0].cards), "moves": list(self.rounds[0].spellings)}

    def narrate(self) -> list[Line]:
        again = self.restarted()
        again.deal(self.rounds[0].cards)
        lines = [Line(f"{news}.") for news in again._news_since(again.values)]
        for move in self.rounds[0].moves:
            lines.append(Line(again.describe_position(), owner=NOBODY))
            lines.append(Line(f"  {again.name_of(again.view.seat - 1)}: {again.say_move(move)}."))
            earlier_values = again.values
            again.play(move)
            lines += [Line(f"    {news}.") for news in again._news_since(earlier_values)]
        last = Line(self.describe_position(), owner=NOBODY) if self.is_round_open else Line(self.describe_winners())
        return [*lines, last]

    def _news_since(self, earlier_values: dict[str, Any]) -> list[str]:
        """Tells what the latest move has shown, and which of the seats' public fields it has changed."""
        values = self.values
        shown = enumerate(values["_shown"])
        news = [f"{self.name_of(seat)} shows {show(cards_in_set(cards))}" for seat, cards in shown if cards]
        for each in self.engine.row.fields:
            if each.sight == EACH_SEAT and values[each.name] != earlier_values[each.name]:
                news.append(f"Now {field_in_words(each, values[each.name])}")
        return news
