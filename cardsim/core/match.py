"""The contract of one game that is played move by move. Traces, replays, advice and `cardsim.Match` rest on it."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple, Self

from cardsim.compiled.bot_memory import BotMemory
from cardsim.compiled.datatypes import Key, Longs
from cardsim.compiled.fast_fields import fast_copy
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.rng import child_key, root_key
from cardsim.compiled.state import State, move_to_first_lane
from cardsim.compiled.views import BaseSeen, BaseView
from cardsim.core.batch import NO_FAULT, Batch, new_batch, win_shares
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies, ask_for_moves
from cardsim.core.game import Game, Rules
from cardsim.core.policy import GAME_ENDED, ROUND_ENDED, BotFamily, Ending, EndingError, Player, Policy, plain_arguments
from cardsim.errors import BotError, InputError, ProgramError, quoted
from cardsim.text.options import Value
from cardsim.text.parsing import fold, read_whole
from cardsim.text.wording import listed

RECORD_FORMAT = "cardsim-record/1"
HUMAN = 254  # in place of an entrant
HUMAN_NAME = "human"  # among a record's seats


class GameKeys(NamedTuple):
    """The two keys that decide all chance in one game."""

    deals: Key
    policies: Key

    @classmethod
    def of_stream(cls, seed: int, stream: str) -> Self:
        """Returns the keys of a whole stream of games. The games of a seed depend on these names."""
        return cls(root_key(seed, f"{stream}/deals"), root_key(seed, f"{stream}/luck"))

    def of_deal(self, number: int) -> Self:
        """Returns the keys of one of a stream's deals, counted from 0."""
        return type(self)(child_key(self.deals, number), child_key(self.policies, number))


class Line(NamedTuple):
    """A line of narration. While the game goes on, only the seat `owner` may read `text`. The others get `masked`."""

    text: str
    owner: int | None = None
    masked: str | None = None
    tells_move: bool = False  # each move has one such line, and the lines up to the next tell what followed

    def seen_by(self, seat: int) -> str | None:
        return self.text if self.owner in (None, seat) else self.masked


def read_move_list(moves: object) -> list[str]:
    """Checks what a record has under "moves"."""
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError(f'"moves" must be a list of texts, not {quoted(moves)}.')
    return moves


def refused_move(number: int, text: str, reason: object) -> InputError:
    """Returns the error for a record's move. `number` counts from 1."""
    return InputError(f"Move {number}, {quoted(text)}, is refused. {reason}")


def count_listed_moves(part: object) -> int:
    """Returns the length of the list of moves in a part of a record that has not been checked yet."""
    if not isinstance(part, Mapping):
        return 0
    return sum(len(value) for key, value in part.items() if fold(key) == "moves" and isinstance(value, list))


class EngineMatch(ABC):
    """A game in lane 0 of its engine. Seats count from 0 in this code, and from 1 in all text.

    Its two states come from `cardsim.compiled.fast_fields`.

    A record may leave cards unknown, and the engine needs them all. So it plays on *stand-ins*: cards that agree with
    the record. No text, result or record may show a stand-in, until `accept_stand_ins` makes it real.
    """

    game: ClassVar[Game]
    view_class: ClassVar[type[BaseView]]
    seen_class: ClassVar[type[BaseSeen]]
    record_keys: ClassVar[tuple[str, ...]]  # what its records hold beyond the keys that all records have
    move_help: ClassVar[str]  # how to type a move
    hidden: State
    seen: BaseSeen
    view: BaseView  # of the player to move. It follows the game.

    def __init__(
        self,
        rules: Rules,
        players: int,
        keys: GameKeys | None = None,
        policies: CompiledPolicies | None = None,
        seating: Sequence[int] = (),
    ) -> None:
        """With `keys` the match deals for itself. Without them, `follow` brings the cards."""
        self.rules = rules
        self.players = players
        self.policies = policies
        self.deals_for_itself = False
        self.has_history = True  # False for a position that has no moves behind it, and so no record
        self.given_rounds = 0  # that a record or a guess came with. Bots are not told of those.
        self.names = ("",) * players  # empty for a player who has none

        self.batch = new_batch(1, players, len(self.game.counters))
        if seating:
            self.batch.seating[0] = seating
            self.name_players([player.name for player in self.seated_players])
        self._memory = policies.new_memory(1, players) if policies else None
        self._row = 0  # its number among the games that share that memory
        self._take_copies(*_blank_states(type(self), tuple(rules.items()), players))
        self._set_up()
        if keys:
            self.set_keys(keys)
            self.deal_on()

    def _take_copies(self, hidden: State, seen: BaseSeen) -> None:
        self.hidden = fast_copy(hidden)
        self.seen = fast_copy(seen)
        self.view = self.view_class(self.seen, 0)

    def copy(self) -> Self:
        """Returns a match that goes on by itself from here. Each game adds its own history to it."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._take_copies(self.hidden, self.seen)
        twin.batch = Batch._make(array.copy() for array in self.batch)
        twin._memory = self._memory and self._memory.copy()
        return twin

    def restarted(self) -> Self:
        """Returns a new match of the same players, before any deal. It has no policies."""
        again = type(self)(self.rules, self.players)
        again.names = self.names
        return again

    def become(self, other: Self) -> None:
        """Takes over the state of a match that is used no more."""
        vars(self).update(vars(other))

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"view": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        # The view must read `seen` itself, and pickling loses such links. `copy` makes them anew.
        vars(self).update(vars(self.copy()))

    # What each game supplies.

    @classmethod
    @abstractmethod
    def empty_lanes(cls, rules: Rules, players: int) -> tuple[State, BaseSeen]:
        """Returns the engine's two states, with no cards dealt."""

    @abstractmethod
    def _set_up(self) -> None:
        """Starts the game's own history."""

    @abstractmethod
    def _deal_from_key(self) -> None:
        """Deals what the next move needs and no record has given, from the game's key."""

    @abstractmethod
    def accept_stand_ins(self) -> None:
        """Makes the stand-ins real, as far as they are still in play or decide how the game stands."""

    @abstractmethod
    def missing_for_mover(self) -> str | None:
        """Says in a sentence which of the cards that the mover has seen the record lacks, if it lacks any."""

    def take_later_deals(self, later: Self) -> None:  # noqa: B027 (a game of one deal has none)
        """Takes the cards for its coming rounds from a match that has played further in the same game."""

    def missing_for_result(self) -> str | None:
        """Says in a sentence what the record lacks to tell how the game stands, if it lacks anything."""
        return None

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""

    @property
    @abstractmethod
    def is_in_episode(self) -> bool:
        """Whether cards have been dealt and are still in play."""

    @abstractmethod
    def objection(self, move: int) -> str | None:
        """Returns the rule that a move breaks, in words, or None if it is legal."""

    @abstractmethod
    def _try_move(self, move: int) -> bool:
        """Makes a move if it is legal, and tells whether it was."""

    @abstractmethod
    def say_move(self, move: int) -> str:
        """Returns a move of the player to move as people say it. `read_move` reads that too."""

    @abstractmethod
    def describe_position(self) -> str:
        """Returns what the player to move sees, in words."""

    @abstractmethod
    def narrate(self) -> list[Line]:
        """Returns the story of the game so far."""

    @abstractmethod
    def past_moves(self) -> Iterator[tuple[Self, int]]:
        """Yields each move so far, with a new match that stands just before it. That match has no policies."""

    @abstractmethod
    def past_deals(self) -> Iterator[tuple[Self, Self]]:
        """Yields two new matches for each episode: one from just before its deal, and one from just after."""

    @property
    @abstractmethod
    def episode(self) -> int:
        """The number of the episode in hand, from 0."""

    @property
    def finished_rounds(self) -> int:
        """A game of one deal has none."""
        return 0

    def round_facts(self, number: int) -> dict[str, object]:
        """Returns what everybody saw at the end of a finished round, as plain data. `number` counts from 0."""
        raise NotImplementedError

    @abstractmethod
    def outcome(self, episode: int, seat: int) -> dict[str, object]:
        """Returns how a finished episode ended for a seat, as columns of a table."""

    @staticmethod
    @abstractmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        """Returns the deals and moves in a record that has not been checked yet, so that a huge one can be refused."""

    @abstractmethod
    def follow(self, record: Mapping[str, object], to_play_on: bool = False) -> None:
        """Plays a record's cards and moves. The match's key picks the stand-ins.

        With `to_play_on` the stand-ins are accepted, and may also decide what the record leaves open.
        """

    @abstractmethod
    def _cards_and_moves(self) -> dict[str, object]:
        """Returns the game's own keys of a record."""

    @abstractmethod
    def _standing(self) -> dict[str, object]:
        """Returns the game's own keys of a result."""

    # Playing.

    def set_keys(self, keys: GameKeys) -> None:
        """Call it before any cards are dealt."""
        self.batch.deal_keys[0] = keys.deals
        self.batch.policy_keys[0] = keys.policies

    def go_on_from(self, record: Mapping[str, object]) -> None:
        """Follows a record in order to play on from its end."""
        self.follow(record, to_play_on=True)
        self.given_rounds = self.finished_rounds

    def join_batch(self, batch: Batch, row: int, memory: BotMemory) -> None:
        """Makes it one of a batch's games, with that game's keys. Call it before any cards are dealt."""
        self.batch = Batch._make(array[row : row + 1] for array in batch)
        self._row = row
        self._memory = memory

    def take_position(self, view: BaseView) -> None:
        """Takes over all that a view of another game shows. The match keeps its own hidden cards and keys."""
        self._take_copies(self.hidden, view._seen)
        move_to_first_lane(self.seen_class, self.seen, view._lane)
        self.seen.game[0] = 0
        self.seen.policy_key[0] = self.batch.policy_keys[0]
        self.has_history = False

    def deal_on(self) -> None:
        """Has the match deal for itself from here on."""
        self.deals_for_itself = True
        self._deal_from_key()

    def legal_moves(self) -> list[int]:
        """Returns the legal moves of the player to move. The game must not be over."""
        return self.view._legal_numbers()

    def read_move(self, text: str) -> int:
        """Returns the move that a text spells, or raises InputError. The move need not be legal."""
        return self.view._read_move(text)

    def spell_move(self, move: int) -> str:
        """Returns a move of the player to move as records hold it."""
        [text] = self.view._spell_moves([move])
        return text

    def play(self, move: int) -> None:
        """Makes a move, or raises InputError if it is illegal."""
        if not self._try_move(move):
            raise InputError(self.objection(move))

    def play_out(self) -> None:
        """Lets the policies play until the game is over."""
        while self.to_move is not None:
            self.play(self.ask_policy())
        self.tell_bots()

    def ask_policy(self) -> int:
        """Returns the move of the policy whose turn it is. A bot's illegal move raises BotError."""
        assert self.policies is not None and self._memory is not None
        self.tell_bots()
        return self.ask(self.policies, self._memory)

    def tell_bots(self) -> None:
        """Tells the match's own bots of new endings. `ask_policy` does that too, so call it only at the game's end."""
        assert self.policies is not None and self._memory is not None
        if self.policies.listeners:
            for seat, entrant in enumerate(self.batch.seating[0].tolist()):
                if entrant in self.policies.listeners:
                    self.tell(self.policies.policies[entrant], self._memory, seat)

    def tell(self, policy: Policy, memory: BotMemory, seat: int) -> None:
        """Tells a bot in one seat of each ending that it has not had yet."""
        assert isinstance(policy.family, BotFamily)
        place = self._place_of(seat)
        while ending := self._ending(memory.endings_told.setdefault(place, self.given_rounds), seat):
            memory.endings_told[place] += 1
            arguments = plain_arguments(policy.arguments(self.rules))
            try:
                policy.family.tell(self.game, self.rules, arguments, ending, memory)
            except EndingError as fault:
                raise self._recorded_error(f"The bot {policy.spelling}, in seat {seat + 1}, {fault}") from None

    def _place_of(self, seat: int) -> int:
        """Returns a seat's place in the bots' memory."""
        return self._row * self.players + seat

    def _ending(self, number: int, seat: int) -> Ending | None:
        """Returns one of the game's endings, counted from 0, or None if it has not come. The game's own comes last."""
        if number < self.finished_rounds:
            return Ending(ROUND_ENDED, seat, self._place_of(seat), {"seat": seat + 1, **self.round_facts(number)})
        if number > self.finished_rounds or self.to_move is not None:
            return None
        win_share = float(win_shares(self.batch)[0, seat])
        facts = {"seat": seat + 1, "win_share": win_share, "place": int(self.batch.places[0, seat])}
        return Ending(GAME_ENDED, seat, self._place_of(seat), facts | self.result())

    def ask(self, policies: CompiledPolicies, memory: BotMemory) -> int:
        """Like `ask_policy`, for policies that need not be the match's own. Without a seating, entrant 0 moves."""
        policy = policies.policies[self.seen.entrant[0]]
        bot = policy.family
        self.seen.memory = memory.address
        if not isinstance(bot, BotFamily):
            return self._call(policies.calls)

        notes = memory.numbers_of(self._place_of(self.view.seat - 1))
        notes_before = notes.copy()
        was_compiled = not bot.is_interpreted
        bot.last_fault = None
        move = self._call(policies.calls)
        objection = self.objection(move)
        if objection and was_compiled:
            # The bot is asked again, in plain Python, with the memory that it had.
            notes[:] = notes_before
            move = self._call(policies.python_calls)
            objection = self.objection(move)
            if objection is None:
                bot.use_python(FAILS_ONLY_COMPILED)
        if objection:
            raise self._bot_error(policy.spelling, bot.last_fault or f"made an illegal move. {objection}")
        return move

    def _call(self, calls: Longs) -> int:
        self.seen.random_draws[0] = 0
        self.seen.game[0] = self._row  # only for the policy, since the match's own batch has one row
        ask_for_moves(self.seen, calls)
        self.seen.game[0] = 0
        try:
            raise_waiting_error()
        except ProgramError as error:
            raise self._bot_error(error.bot, error.fault) from None
        return int(self.seen.move[0])

    def error_with_record(self, error: ProgramError) -> BotError:
        """Plays a new match up to where a program failed in the same game, and returns the error with the record.

        The program is not asked again, since it might answer otherwise, or take long to fail.
        """
        moves_left = {seat: list(moves) for seat, moves in error.moves_by_seat.items()}
        while self.to_move is not None:
            if self.to_move not in moves_left:
                self.play(self.ask_policy())
            elif moves_left[self.to_move] and self.objection(moves_left[self.to_move][0]) is None:
                self.play(moves_left[self.to_move].pop(0))
            else:
                break
        # An opponent that is not repeatable may have led the game elsewhere.
        is_same_position = self.to_move is not None and repr(self.view) == error.position
        return self._bot_error(error.bot, error.fault) if is_same_position else error

    def _bot_error(self, bot: str, fault: str) -> BotError:
        return self._recorded_error(f"The bot {bot}, in seat {self.view.seat}, {fault}\n{self.describe_position()}")

    def _recorded_error(self, message: str) -> BotError:
        if not self.has_history:
            return BotError(message)
        record = self.record()
        replay = f"This record replays the game up to there, with `cardsim replay`:\n{json.dumps(record)}"
        return BotError(f"{message}\n{replay}", record)

    # Telling.

    def name_players(self, names: Sequence[str]) -> None:
        """A name that two players share is no name for either."""
        folded = [fold(name) for name in names]
        self.names = tuple(name if folded.count(fold(name)) == 1 else "" for name in names)

    def read_seat(self, typed: object, what: str) -> int:
        """Reads a seat's number from 1, or a player's name. `what` starts the error."""
        numbers = {fold(name): number for number, name in enumerate(self.names, 1) if name}
        return read_whole(numbers.get(fold(typed), typed), what, 1, self.players) - 1

    def name_of(self, seat: int) -> str:
        """Returns what a player is called at the start of a sentence."""
        return self.names[seat] or f"Seat {seat + 1}"

    def mention(self, seat: int) -> str:
        """Returns what a player is called inside a sentence."""
        return self.names[seat] or f"seat {seat + 1}"

    def mention_mover(self) -> str:
        return self.mention(self.view.seat - 1)

    @property
    def seated_players(self) -> list[Player]:
        """Who plays in each seat. A replayed game has nobody."""
        if self.policies is None:
            return []
        players = dict(enumerate(policy.player for policy in self.policies.policies))
        seating = zip(self.batch.seating[0].tolist(), self.names, strict=True)
        return [Player(name, HUMAN_NAME) if entrant == HUMAN else players[entrant] for entrant, name in seating]

    @property
    def winners(self) -> list[int]:
        """The seats that have won, counted from 1."""
        if self.to_move is not None:
            return []
        return [seat for seat, place in enumerate(self.batch.places[0], 1) if place == 1]

    def record(self) -> dict[str, object]:
        """Returns the game so far, in a form that `follow` plays again."""
        record: dict[str, object] = {
            "format": RECORD_FORMAT,
            "game": self.game.name,
            "players": self.players,
            "rules": self.game.changed_rules(self.rules),
        }
        if self.policies:
            record["seats"] = [player.in_full for player in self.seated_players]
        return record | self._cards_and_moves()

    def result(self) -> dict[str, object]:
        """Returns how the game stands."""
        if missing := self.missing_for_result():
            raise InputError(missing)
        to_move = None if self.to_move is None else self.to_move + 1
        result: dict[str, object] = {"finished": to_move is None, "to_move": to_move, "winners": self.winners}
        return result | self._standing()

    def describe_winners(self) -> str:
        first, *others = [seat - 1 for seat in self.winners]
        if not others:
            return f"{self.name_of(first)} wins."
        return f"{listed([self.name_of(first), *map(self.mention, others)])} share the win."


def play_games(policies: CompiledPolicies, batch: Batch) -> int:
    """Plays a batch, and returns the first game with an illegal move, or else NO_FAULT.

    The engines do not stop at an ending. So if a bot wants to be told of those, the games go one by one.
    """
    game = policies.game
    rules = policies.rules
    memory = policies.new_memory(*batch.seating.shape)
    if not policies.listeners:
        return game.load_driver().play_games(rules, batch, policies, memory.address)
    for row, seating in enumerate(batch.seating.tolist()):
        match = game.load_match()(rules, len(seating), None, policies, seating)
        match.join_batch(batch, row, memory)
        match.deal_on()
        match.play_out()
    return NO_FAULT


@lru_cache(maxsize=64)
def _blank_states(
    kind: type[EngineMatch], rules: tuple[tuple[str, Value], ...], players: int
) -> tuple[State, BaseSeen]:
    """Returns the states that every new match copies, since copying is many times quicker than making them."""
    hidden, seen = kind.empty_lanes(dict(rules), players)
    return fast_copy(hidden), fast_copy(seen)
