"""One game in rounds, played move by move in lane 0 of the engine."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

from cardsim.compiled.datatypes import Records
from cardsim.compiled.fast_fields import fast_fields_of_first
from cardsim.compiled.jit import kernel
from cardsim.core.game import Rules
from cardsim.core.match import EngineMatch, Line, count_listed_moves
from cardsim.errors import InputError
from cardsim.games.thirty_one.engine import parking
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.rules import ends_round, lives_with
from cardsim.games.thirty_one.engine.scoring import hand_value, in_points
from cardsim.games.thirty_one.engine.state import BY_31, BY_KNOCK, BY_STALL, SharedHidden, SharedSeen
from cardsim.games.thirty_one.play import narration, narrator
from cardsim.games.thirty_one.view import SharedView
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_keys

_unpark = kernel(parking.unpark)
_park = kernel(parking.park)
_ENDING_NAMES = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


class PlayedMove(NamedTuple):
    position: int
    move: int


class Showdown(NamedTuple):
    """How a round ended. The lists go by position."""

    ending: int
    values: list[int]
    losses: list[int]


@dataclass
class Round:
    seats: list[int]  # by position
    cards: list[int]  # in the order that they are dealt, as far as they are known
    cards_needed: int  # for the round so far
    moves: list[PlayedMove] = field(default_factory=list)
    showdown: Showdown | None = None

    def copy(self) -> "Round":
        return Round(self.seats, list(self.cards), self.cards_needed, list(self.moves), self.showdown)


class SharedMatch(EngineMatch):
    record_keys = ("rounds",)
    engine: ClassVar[AnyEngine]
    unknown: ClassVar[int]  # the game's number for a card that is face down
    table_cards: ClassVar[int]  # how many are dealt after the hands
    table_cards_in_words: ClassVar[str]
    about_lacking_cards: ClassVar[str]  # why no move can follow, once a record's cards have run out
    hidden: SharedHidden
    seen: SharedSeen
    view: SharedView

    @classmethod
    def empty_lanes(cls, rules: Rules, players: int) -> tuple[SharedHidden, SharedSeen]:
        return cls.engine.empty_lanes(rules, players)

    def _set_up(self) -> None:
        self.rounds: list[Round] = []
        self.is_round_open = False
        self._park_in(parking.new_parked_games(self.seen, 1))

    def _park_in(self, parked_games: Records) -> None:
        self.parked_games = parked_games
        # Who is in, as of the last finished round.
        self.between_rounds: parking.ParkedGame = fast_fields_of_first(parked_games)

    def copy(self) -> Self:
        twin = super().copy()
        twin._park_in(self.parked_games.copy())
        # A finished round never changes, and so it can be shared.
        twin.rounds = self.rounds[:-1] + [each.copy() for each in self.rounds[-1:]]
        return twin

    # What each game supplies, beyond what `EngineMatch` asks for

    @abstractmethod
    def _check_round_cards(self, given: list[int]) -> None:
        """Refuses a round's cards if the deck cannot give them."""

    @abstractmethod
    def _dealt_cards(self) -> list[int]:
        """Returns the cards that the engine has just dealt, as a record lists them."""

    @abstractmethod
    def _deal_left_off_cards(self) -> None:
        """Deals the cards of the open round that a record has left off, as far as they are needed."""

    @abstractmethod
    def _is_move(self, number: int) -> bool:
        """Tells whether a number is a move in some position."""

    @abstractmethod
    def _describe_broken_rule(self, verdict: int) -> str:
        """Returns the sentence for one of the reasons why a move is illegal."""

    @abstractmethod
    def _take_new_cards(self, move: int) -> None:
        """If a move has had the engine deal more cards, puts the round's own in their place."""

    @abstractmethod
    def _describe_table(self) -> str:
        """Returns what lies on the table, in whole sentences."""

    @abstractmethod
    def narrate_table(self) -> list[Line]:
        """Tells what has just been dealt to the table."""

    @abstractmethod
    def play_and_narrate(self, move: int) -> list[Line]:
        """Makes a move, and tells of it."""

    # How things stand

    @property
    def lacks_cards(self) -> bool:
        """Whether a record has left off a card that is in play."""
        this_round = self.rounds[-1]
        return len(this_round.cards) < this_round.cards_needed

    @property
    def to_move(self) -> int | None:
        if self.is_round_open:
            return self.rounds[-1].seats[self.seen.position]
        return int(self.between_rounds.seat[0]) if self.between_rounds.players > 1 else None

    @property
    def is_in_episode(self) -> bool:
        return self.is_round_open

    @property
    def lives(self) -> list[int | None]:
        """Each seat's lives, or None for a seat that is out."""
        lives: list[int | None] = [None] * self.players
        standing = self.between_rounds
        for position in range(standing.players):
            lives[standing.seat[position]] = lives_with(standing.losses_left[position], self.seen.house_rules)
        return lives

    def hand_at(self, position: int) -> list[int]:
        return sorted(self.hidden.hands[position, :, 0].tolist())

    def would_end_round(self, hand: list[int]) -> bool:
        a, b, c = hand
        return ends_round(hand_value(a, b, c, self.seen.house_rules), self.seen.house_rules)

    def seat_at(self, position: int) -> int:
        return self.rounds[-1].seats[position]

    @property
    def episode(self) -> int:
        return len(self.rounds) - 1

    # Dealing

    def _deal_from_key(self) -> None:
        if self.is_round_open:
            self._deal_left_off_cards()
        self._deal_next_round()

    def _deal_next_round(self) -> None:
        # A dealt 31 ends a round at once, so it can take several deals to get someone to move.
        while not self.is_round_open and self.to_move is not None:
            self.open_round()

    def open_round(self, given_cards: list[int] | None = None) -> None:
        """Starts a round on the given cards, or else on those of the game's key."""
        players = int(self.between_rounds.players)
        self.seen.players = players
        _unpark(self.hidden, self.seen, self.batch, self.parked_games, 0, 0)
        self.engine.rounds.deal(self.hidden, self.seen)
        if given_cards is not None:
            self._deal_instead(given_cards)
        seats = self.between_rounds.seat[:players].tolist()
        cards_needed = 3 * players + self.table_cards
        self.rounds.append(Round(seats, given_cards or self._dealt_cards(), cards_needed))

        self.engine.rounds.open_rounds(self.hidden, self.seen)
        self.is_round_open = bool(self.hidden.is_playing[0])
        if self.is_round_open and self.lacks_cards:
            raise InputError(
                f"The deal needs {cards_needed} cards, three each and {self.table_cards_in_words}, "
                f"not {len(self.rounds[-1].cards)}."
            )
        if self.is_round_open:
            self.open_turn()
        else:
            self._close_round()

    def open_turn(self) -> None:
        """Brings the mover's view up to date. Call it after any change to the cards."""
        self.engine.turns.open_turn(self.hidden, self.seen)

    def _deal_instead(self, given: list[int]) -> None:
        players = int(self.seen.players)
        if len(given) < 3 * players:
            raise InputError(f"The deal needs three cards for each of {players} players, not {len(given)} in all.")
        self._check_round_cards(given)
        dealt = self.hidden.dealt[: players + 1, :, 0]
        # A round that ends on the deal needs no cards for the table.
        dealt.flat[:] = (given + [self.unknown] * 3)[: dealt.size]

    # Moving

    def objection(self, move: int) -> str | None:
        if not self.is_round_open:
            return "The round has ended, and nobody moves after that."
        if self.lacks_cards:
            return self.about_lacking_cards
        self.seen.move[0] = move
        self.engine.turns.decode_moves(self.hidden, self.seen)
        if self.engine.turns.check_moves(self.hidden, self.seen):
            return None
        if not self._is_move(move):
            return "That is no move of this game. Each game has its own moves, in its own view module."
        reason = self._describe_broken_rule(int(self.hidden.verdict[0]))
        return f"Seat {self.view.seat} cannot play {self.spell_move(move)}. {reason}"

    def _try_move(self, move: int) -> bool:
        if not self.is_round_open or self.lacks_cards:
            return False
        position = self.seen.position
        is_legal, self.is_round_open = self.engine.play_first_lane(self.hidden, self.seen, move)
        if not is_legal:
            return False
        self.rounds[-1].moves.append(PlayedMove(position, move))
        if self.is_round_open:
            self._take_new_cards(move)
        else:
            self._close_round()
            if self.deals_for_itself:
                self._deal_next_round()
        return True

    def _close_round(self) -> None:
        close_rounds(self.hidden, self.seen)
        _park(self.hidden, self.seen, self.batch, self.parked_games, 0)
        players = self.seen.players
        self.rounds[-1].showdown = Showdown(
            ending=int(self.hidden.ending[0]),
            values=self.hidden.values[:players, 0].tolist(),
            losses=self.hidden.loss[:players, 0].tolist(),
        )

    def before_open_round(self) -> Self:
        """Returns a new match that stands where this one did before its open round was dealt."""
        earlier = type(self)(self.rules, self.players)
        earlier.rounds = self.rounds[:-1]
        earlier.parked_games[:] = self.parked_games
        earlier.batch.counts[:] = self.batch.counts
        earlier.batch.places[:] = self.batch.places
        return earlier

    def before_each_move(self) -> Iterator[tuple[Self, PlayedMove]]:
        """Plays the open round again, and yields each move with the match as it stood before it."""
        earlier = self.before_open_round()
        earlier.open_round(self.rounds[-1].cards)
        for played in self.rounds[-1].moves:
            yield earlier, played
            earlier.play(played.move)

    def past_moves(self) -> Iterator[tuple[Self, int]]:
        for (_, again), played_round in zip(self.past_deals(), self.rounds, strict=True):
            for played in played_round.moves:
                yield again.copy(), played.move
                again.play(played.move)

    def past_deals(self) -> Iterator[tuple[Self, Self]]:
        again = type(self)(self.rules, self.players)
        for played_round in self.rounds:
            before = again.copy()
            again.open_round(list(played_round.cards))
            yield before, again.copy()
            for played in played_round.moves:
                again.play(played.move)

    # Records

    @staticmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        rounds = record.get("rounds")
        return sum(1 + count_listed_moves(each) for each in rounds) if isinstance(rounds, list) else 0

    def follow(self, record: Mapping[str, object]) -> None:
        rounds = record.get("rounds")
        if not isinstance(rounds, list):
            raise InputError(f'A {self.game.title} record needs "rounds": a list of objects with "cards" and "moves".')
        for number, typed_round in enumerate(rounds, 1):
            try:
                self._follow_round(typed_round)
            except InputError as error:
                raise InputError(f"Round {number}: {error}") from None

    def _follow_round(self, typed_round: object) -> None:
        if self.is_round_open:
            raise InputError(f"Round {len(self.rounds)} is not over: seat {self.view.seat} is still to move.")
        if self.to_move is None:
            raise InputError("The game is over already.")
        parts = read_keys(typed_round, ("cards", "moves"), "round")
        self.open_round(read_cards(parts.get("cards")))
        self.play_typed(parts.get("moves", []))

    def _cards_and_moves(self) -> dict[str, object]:
        rounds = [
            {"cards": cards.spell(each.cards), "moves": [self.spell_move(played.move) for played in each.moves]}
            for each in self.rounds
        ]
        return {"rounds": rounds}

    def _standing(self) -> dict[str, object]:
        results = [self._round_result(each.seats, each.showdown) for each in self.rounds if each.showdown]
        return {"lives": self.lives, "rounds": results}

    def _round_result(self, seats: list[int], showdown: Showdown) -> dict[str, object]:
        values = dict(zip(seats, map(in_points, showdown.values), strict=True))
        return {
            "ended_by": _ENDING_NAMES[showdown.ending],
            "values": [values.get(seat) for seat in range(self.players)],
            "losers": sorted(seat + 1 for seat, loss in zip(seats, showdown.losses, strict=True) if loss > 0),
        }

    def outcome(self, episode: int, seat: int) -> dict[str, object]:
        showdown = self.rounds[episode].showdown
        assert showdown is not None
        position = self.rounds[episode].seats.index(seat)
        return {
            "round_ended_by": _ENDING_NAMES[showdown.ending],
            "round_value": showdown.values[position] / 2,
            "lives_lost": showdown.losses[position],
        }

    # Words

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Round {view.round}, turn {view.turn}. Lives: {narration.describe_lives(self.lives)}."]
        for opponent in range(1, view.players):
            seat = self.seat_at((self.seen.position + opponent) % view.players) + 1
            if known := [card for card in view.known(opponent) if card != self.unknown]:
                lines.append(f"Seat {seat} is known to hold {cards.show(known)}.")
            if view.knocker == opponent:
                lines.append(f"Seat {seat} has knocked, so this is the last turn.")
        lines.append(f"Seat {view.seat} holds {self.describe_hand(self.seen.position)}. {self._describe_table()}")
        return "\n".join(lines)

    def describe_hand(self, position: int) -> str:
        value = narration.describe_value(int(self.hidden.values[position, 0]))
        return f"{cards.show(self.hand_at(position))} ({value})"

    def narrate(self) -> list[Line]:
        return narrator.narrate(self)
