"""One game in rounds, played move by move in lane 0 of the engine."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

from cardsim.compiled.jit import kernel
from cardsim.core.match import Match, count_listed_moves
from cardsim.errors import InputError
from cardsim.games.thirty_one.engine import parking
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.rules import UNRANKED, ends_round, lives_with
from cardsim.games.thirty_one.engine.scoring import hand_value, in_points
from cardsim.games.thirty_one.engine.state import BY_31, BY_KNOCK, BY_STALL, SharedHidden, SharedSeen
from cardsim.games.thirty_one.play import narration
from cardsim.games.thirty_one.view import SharedView
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_keys

_unpark = kernel(parking.unpark)
_park = kernel(parking.park)
_ENDING_NAMES = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


class PlayedMove(NamedTuple):
    position: int
    hand: list[int]  # before the move
    move: int


@dataclass
class Round:
    cards: list[int]  # in the order that they are dealt, as far as they are known
    cards_needed: int  # for the round so far
    moves: list[PlayedMove] = field(default_factory=list)


class SharedMatch(Match):
    record_keys = ("rounds",)
    engine: ClassVar[AnyEngine]
    unknown: ClassVar[int]  # the game's number for a card that is face down
    table_cards: ClassVar[int]  # how many are dealt after the hands
    table_cards_in_words: ClassVar[str]
    about_lacking_cards: ClassVar[str]  # why no move can follow, once a record's cards have run out
    hidden: SharedHidden
    seen: SharedSeen

    def _set_up(self) -> None:
        self.hidden, self.seen = self.engine.empty_lanes(self.rules, self.players)
        self.rounds: list[Round] = []
        self.has_history = True  # False for a position that flags describe, with no moves behind it
        self._parked_games = parking.new_parked_games(self.seen, 1)
        self._round_results: list[dict[str, object]] = []

    # What each game supplies, beyond what `Match` asks for

    @property
    @abstractmethod
    def view(self) -> SharedView:
        """The view of the player to move."""

    @abstractmethod
    def _check_round_cards(self, given: list[int]) -> None:
        """Refuses a round's cards if the deck cannot give them."""

    @abstractmethod
    def _dealt_cards(self) -> list[int]:
        """Returns the cards that the engine has just dealt, as a record lists them."""

    @abstractmethod
    def _is_move(self, number: int) -> bool:
        """Tells whether a number is a move in some position."""

    @abstractmethod
    def _describe_broken_rule(self, verdict: int) -> str:
        """Returns the sentence for one of the reasons why a move is illegal."""

    @abstractmethod
    def _make_and_narrate(self, position: int, move: int) -> None:
        """Has the engine make a move that it has just found legal, and tells of it."""

    @abstractmethod
    def _describe_table(self) -> str:
        """Returns what lies on the table, in whole sentences."""

    @abstractmethod
    def _narrate_table(self) -> None:
        """Tells what was dealt to the table."""

    # How things stand

    @property
    def between_rounds(self) -> parking.ParkedGame:
        """Who is in, as of the last finished round."""
        return self._parked_games[0]

    @property
    def is_round_open(self) -> bool:
        return bool(self.hidden.is_playing[0])

    @property
    def lacks_cards(self) -> bool:
        """Whether a record has left off a card that is in play."""
        return len(self.rounds[-1].cards) < self.rounds[-1].cards_needed

    @property
    def to_move(self) -> int | None:
        if self.is_round_open:
            return self._seat_at(self.seen.position)
        return int(self.between_rounds.seat[0]) if self.between_rounds.players > 1 else None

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

    def _seat_at(self, position: int) -> int:
        return int(self.seen.seat[position, 0])

    # Dealing

    def _deal_from_key(self) -> None:
        # A dealt 31 ends a round at once, so it can take several deals to get someone to move.
        while not self.is_round_open and self.to_move is not None:
            self.open_round()

    def open_round(self, given_cards: list[int] | None = None) -> None:
        """Starts a round on the given cards, or else on those of the game's key."""
        players = int(self.between_rounds.players)
        self.seen.players = players
        _unpark(self.hidden, self.seen, self.batch, self._parked_games, 0, 0)
        self.engine.rounds.deal(self.hidden, self.seen)
        if given_cards is not None:
            self._deal_instead(given_cards)
        cards_needed = 3 * players + self.table_cards
        self.rounds.append(Round(given_cards or self._dealt_cards(), cards_needed))

        self.engine.rounds.open_rounds(self.hidden, self.seen)
        if self.is_round_open and self.lacks_cards:
            raise InputError(
                f"The deal needs {cards_needed} cards, three each and {self.table_cards_in_words}, "
                f"not {len(self.rounds[-1].cards)}."
            )
        self._narrate_deal()
        self._go_on()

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
            return "That is no move of this game."
        reason = self._describe_broken_rule(int(self.hidden.verdict[0]))
        return f"Seat {self.view.seat} cannot play {self.spell_move(move)}. {reason}"

    def _make_move(self, move: int) -> None:
        position = int(self.seen.position)
        self.rounds[-1].moves.append(PlayedMove(position, self.hand_at(position), move))
        self._make_and_narrate(position, move)
        self._go_on()
        if self.deals_for_itself:
            self._deal_from_key()

    def _go_on(self) -> None:
        if self.is_round_open:
            self.engine.turns.open_turn(self.hidden, self.seen)
        else:
            self._close_round()

    def _close_round(self) -> None:
        # Closing a round moves the seats on to their next positions, so they are noted first.
        position_of = {self._seat_at(position): position for position in range(self.seen.players)}
        seats = sorted(position_of)
        values = {seat: int(self.hidden.values[position_of[seat], 0]) for seat in seats}
        ending = int(self.hidden.ending[0])
        self.narrate(f"  {narration.describe_ending(ending, max(values.values()))}:")
        for seat in seats:
            self.narrate(f"    Seat {seat + 1}: {self._describe_hand(position_of[seat])}")

        close_rounds(self.hidden, self.seen)
        _park(self.hidden, self.seen, self.batch, self._parked_games, 0)
        losses = {seat: int(self.hidden.loss[position_of[seat], 0]) for seat in seats}
        losers = [seat for seat in seats if losses[seat] > 0]
        for seat in losers:
            self.narrate(f"  Seat {seat + 1} {narration.describe_loss(losses[seat], self.lives[seat])}.")
        if not losers:
            self.narrate("  Nobody loses a life.")
        for seat in seats:
            if losers and values[seat] == min(values.values()) and seat not in losers:
                self.narrate(f"  Seat {seat + 1} ties, but {self._why_spared(position_of[seat])}.")

        self._round_results.append(
            {
                "ended_by": _ENDING_NAMES[ending],
                "values": [in_points(values[seat]) if seat in values else None for seat in range(self.players)],
                "losers": [seat + 1 for seat in losers],
            }
        )
        if self.to_move is None:
            self.narrate_winners()

    def before_each_move(self) -> Iterator[tuple[Self, PlayedMove]]:
        """Plays the open round again, and yields each move with the match as it stood before it."""
        earlier = type(self)(self.rules, self.players)
        earlier._parked_games[:] = self._parked_games
        earlier.batch.counts[:] = self.batch.counts
        earlier.open_round(self.rounds[-1].cards)
        for played in self.rounds[-1].moves:
            yield earlier, played
            earlier.play(played.move)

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
        return {"lives": self.lives, "rounds": self._round_results}

    # Words

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Round {view.round}, turn {view.turn}. Lives: {narration.describe_lives(self.lives)}."]
        for opponent in range(1, view.players):
            seat = self._seat_at((self.seen.position + opponent) % view.players) + 1
            if known := [card for card in view.known(opponent) if card != self.unknown]:
                lines.append(f"Seat {seat} is known to hold {cards.show(known)}.")
            if view.knocker == opponent:
                lines.append(f"Seat {seat} has knocked, so this is the last turn.")
        lines.append(f"Seat {view.seat} holds {self._describe_hand(self.seen.position)}. {self._describe_table()}")
        return "\n".join(lines)

    def _describe_hand(self, position: int) -> str:
        value = narration.describe_value(int(self.hidden.values[position, 0]))
        return f"{cards.show(self.hand_at(position))} ({value})"

    def _why_spared(self, position: int) -> str:
        """Tells why a hand of the lowest value has lost nothing, where another has."""
        if self.hidden.lowest_triple_rank[0] < self.hidden.triple_rank[position, 0] < UNRANKED:
            return "has the higher three of a kind"
        return "is safe as the knocker"

    def _narrate_deal(self) -> None:
        self.narrate(f"\nRound {len(self.rounds)}. Lives: {narration.describe_lives(self.lives)}.")
        for position in range(self.seen.players):
            seat = self._seat_at(position)
            self.narrate(f"  Seat {seat + 1} is dealt {self._describe_hand(position)}.", owner=seat)
        if self.is_round_open:
            self._narrate_table()
