"""One game in rounds, played move by move in lane 0 of the engine. `match` adds its words and its records."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, NamedTuple, Self

from cardsim.compiled.datatypes import Records
from cardsim.compiled.fast_fields import fast_fields_of_first
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child_key
from cardsim.compiled.state import Layout
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.cards import UNSEEN
from cardsim.core.match import BaseMatch, Round
from cardsim.games.thirty_one.engine.driver import AnyEngine, ParkedGame, new_parked_games, park, unpark
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.rules import (
    THIRTY_ONE,
    UNRANKED,
    Extremes,
    all_others_pay,
    ends_round,
    hand_value,
    lives_with,
)
from cardsim.games.thirty_one.engine.state import BY_KNOCK, SharedHidden, SharedSeen
from cardsim.games.thirty_one.sight import Deck, Sight
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.wording import listed


class Gaps(NamedTuple):
    """What a record leaves unknown of a round, and what it tells instead."""

    places: frozenset[int] = frozenset()  # among the round's cards. They hold stand-ins.
    shown: frozenset[int] = frozenset()  # the offsets whose last hands it gives
    has_losers: bool = False


NO_GAPS = Gaps()


class Resumption(NamedTuple):
    """How a round stands, where its earlier turns are not known."""

    turns: int  # that have been played
    knocker: int  # an offset, or NOBODY
    draws: int = 0  # from the stock, that were seen
    is_over: bool = False


class Showdown(NamedTuple):
    """How a round ended. The lists go by offset."""

    ending: int
    values: list[int]
    losses: list[int]
    hands: list[list[int]]  # with UNSEEN for each stand-in
    is_decided: bool  # or else the losses owe something to the stand-ins

    def is_hand_known(self, offset: int) -> bool:
        return UNSEEN not in self.hands[offset]

    @property
    def ending_value(self) -> int:
        """Of the hand that ended the round, if one did. A hand that was not shown is taken to be a 31."""
        known_values = [value for offset, value in enumerate(self.values) if self.is_hand_known(offset)]
        return max([THIRTY_ONE, *known_values])


@dataclass(kw_only=True)
class SharedRound(Round):
    seats: list[int]  # by offset
    lives: list[int | None]  # by seat, at the deal
    cards_needed: int  # for the round so far
    gaps: Gaps
    resumed: Resumption | None = None
    showdown: Showdown | None = None

    @property
    def known_cards(self) -> list[int]:
        """The cards with UNSEEN for each stand-in. Those at the end are left off."""
        cards = [UNSEEN if place in self.gaps.places else card for place, card in enumerate(self.cards)]
        while cards and cards[-1] == UNSEEN:
            cards.pop()
        return cards

    @property
    def losers(self) -> list[int]:
        """The seats that lost a life, counted from 1."""
        losses = self.showdown.losses if self.showdown else []
        return sorted(self.seats[offset] + 1 for offset, loss in enumerate(losses) if loss > 0)


@kernel
def _unpark(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records) -> None:
    """Its numbers have the types that the driver's have, so that `unpark` is compiled only once."""
    unpark(hidden, seen, batch, parked, index(0), index(0))


@kernel
def _park(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records) -> None:
    park(hidden, seen, batch, parked, index(0))


class SingleGame(BaseMatch):
    engine: ClassVar[AnyEngine]
    hidden_layout: ClassVar[Layout]
    unknown: ClassVar[int]  # the game's number for a card that is face down
    cards_taken_per_turn: ClassVar[int]  # face up, at most
    hidden: SharedHidden
    seen: SharedSeen
    view: SharedView
    rounds: list[SharedRound]

    def _set_up(self) -> None:
        self._cards_by_round: Sequence[Sequence[int]] = ()  # dealt in place of those of the game's key
        self._park_in(new_parked_games(self.seen, 1))

    def _park_in(self, parked_games: Records) -> None:
        self.parked_games = parked_games
        # Who is in, as of the last finished round.
        self.between_rounds: ParkedGame = fast_fields_of_first(parked_games)

    def copy(self) -> Self:
        twin = super().copy()
        twin._park_in(self.parked_games.copy())
        return twin

    # What each game supplies, beyond what `BaseMatch` asks for

    @property
    @abstractmethod
    def deck(self) -> Deck:
        """How a round is dealt to those who are still in."""

    def check_in_deck(self, given: list[int]) -> None:
        """Refuses a card that the game's deck does not have."""

    @abstractmethod
    def add_moves(
        self, sight: Sight, told_moves: Sequence[tuple[int, Sequence[int]]], resumed: Resumption | None
    ) -> None:
        """Adds a round's moves to a sight. Each comes with the cards that its text names unasked.

        It need not judge the moves, since the engine does that afterwards.
        """

    @abstractmethod
    def face_up_places(self) -> range:
        """Returns the places of the open round's cards that have been dealt face up so far."""

    @abstractmethod
    def _dealt_cards(self) -> list[int]:
        """Returns the cards that the engine has just dealt, as a record lists them."""

    @abstractmethod
    def _describe_broken_rule(self, verdict: int) -> str:
        """Returns the sentence for one of the reasons why a move is illegal."""

    @abstractmethod
    def _take_new_cards(self, move: int) -> None:
        """If a move has had the engine deal more cards, puts the round's own in their place."""

    # How things stand

    @property
    def lacks_cards(self) -> bool:
        """Whether a card that lies face up is a stand-in. No move can follow then."""
        unknown = self.rounds[-1].gaps.places
        return bool(unknown) and not unknown.isdisjoint(self.face_up_places())

    @property
    def seats_still_in(self) -> list[int]:
        """As of the last finished round, from the next opener on."""
        return self.between_rounds.seat[: self.between_rounds.players].tolist()

    @property
    def to_move(self) -> int | None:
        if self.is_round_open:
            return self.rounds[-1].seats[self.seen.offset]
        return int(self.between_rounds.seat[0]) if self.between_rounds.players > 1 else None

    @property
    def lives(self) -> list[int | None]:
        """Each seat's lives, or None for a seat that is out."""
        lives: list[int | None] = [None] * self.players
        standing = self.between_rounds
        for offset in range(standing.players):
            lives[standing.seat[offset]] = lives_with(standing.losses_left[offset], self.seen.house_rules)
        return lives

    def hand_at(self, offset: int) -> list[int]:
        return sorted(self.hidden.hands[offset, :, 0].tolist())

    def would_end_round(self, hand: list[int]) -> bool:
        a, b, c = hand
        return ends_round(hand_value(a, b, c, self.seen.house_rules), self.seen.house_rules)

    def seat_at(self, offset: int) -> int:
        return self.rounds[-1].seats[offset]

    # What is known

    def known_hand(self, offset: int) -> list[int]:
        """Returns a hand with UNSEEN for each stand-in. One that everybody saw being taken is no stand-in any more."""
        this_round = self.rounds[-1]
        hand = self.hand_at(offset)
        if not this_round.gaps.places:
            return hand
        stand_ins = {this_round.cards[place] for place in this_round.gaps.places}
        stand_ins -= set(self.seen.known[offset, :, 0].tolist())
        return sorted(UNSEEN if card in stand_ins else card for card in hand)

    def sight_of(self, seat: int | None) -> Sight:
        """Returns just what a seat has seen of the latest round's play. With no seat, it is all that is known."""
        this_round = self.rounds[-1]
        whole = self._whole_sight()
        in_play = whole.cards[: this_round.cards_needed]
        seen = set(range(len(in_play))) if seat is None else self._places_seen_by(seat, whole)
        known = seen - this_round.gaps.places
        visible = [card if place in known else UNSEEN for place, card in enumerate(in_play)]
        sight = Sight(visible, whole.players, self.deck)
        for public in whole.moves:
            sight.add(public)
        return sight

    def places_lacking(self, seat: int) -> list[int]:
        """Returns the places of the open round's cards that a seat has seen, and that the record lacks."""
        return sorted(self._places_seen_by(seat, self._whole_sight()) & self.rounds[-1].gaps.places)

    def _whole_sight(self) -> Sight:
        this_round = self.rounds[-1]
        sight = Sight(this_round.cards, len(this_round.seats), self.deck)
        self.add_moves(sight, [(move, ()) for move in this_round.moves], this_round.resumed)
        return sight

    def _places_seen_by(self, seat: int, whole: Sight) -> set[int]:
        seats = self.rounds[-1].seats
        if seat not in seats:
            return set(self.face_up_places())
        offset = seats.index(seat)
        drawn = [place for public in whole.moves if public.offset == offset for place in public.drawn]
        return {*range(3 * offset, 3 * offset + 3), *drawn, *self.face_up_places()}

    def missing_for_mover(self) -> str | None:
        has_gaps = self.is_round_open and self.rounds[-1].gaps.places
        missing = has_gaps and self.places_lacking(self.seat_at(self.seen.offset))
        return self._describe_missing(missing, f"which {self.mention_mover()} has seen") if missing else None

    def missing_for_result(self) -> str | None:
        showdown = self.rounds[-1].showdown if self.rounds else None
        if showdown is None or showdown.is_decided:
            return None
        seats = [seat for offset, seat in enumerate(self.rounds[-1].seats) if not showdown.is_hand_known(offset)]
        return (
            f"Who lost round {self.round_number} depends on the cards of {listed([*map(self.mention, seats)])}. "
            'Give the round the hands in "shown", or the seats that lost in "losers".'
        )

    def _describe_missing(self, places: Collection[int], which: str) -> str:
        numbers = listed([place + 1 for place in sorted(places)])
        cards_needed = f"card {numbers}" if len(places) == 1 else f"cards {numbers}"
        return f'The "cards" of round {self.round_number} lack {cards_needed}, {which}.'

    @property
    def has_stand_ins(self) -> bool:
        return any(each.gaps.places for each in self.rounds)

    def accept_stand_ins(self) -> None:
        if not self.is_round_open and not self.missing_for_result():
            return
        this_round = self.rounds[-1]
        this_round.gaps = NO_GAPS
        if this_round.showdown:
            this_round.showdown = self._showdown()

    # Dealing

    def take_later_deals(self, later: Self) -> None:
        self._cards_by_round = [tuple(each.cards) for each in later.rounds]

    def _cards_for_next_round(self) -> list[int] | None:
        """More players may be left than when those cards were first dealt. The key then picks the further ones."""
        number = len(self.rounds)
        if number >= len(self._cards_by_round):
            return None
        sight = Sight(self._cards_by_round[number], len(self.seats_still_in), self.deck)
        return sight.deal(self.shuffler_for_next_round())

    def shuffler_for_next_round(self) -> Random:
        return Random(child_key(int(self.batch.deal_keys[0]), len(self.rounds)))

    def deal_again(self, again: Self, played: SharedRound) -> None:
        again.deal(played.cards, played.gaps, played.resumed)

    def deal(self, cards: Sequence[int] | None = None, gaps: Gaps = NO_GAPS, resumed: Resumption | None = None) -> None:
        self.hidden.is_playing[0] = False  # any open round breaks off
        given_cards = cards or self._cards_for_next_round()
        seats = self.seats_still_in
        self.seen.players = len(seats)
        _unpark(self.hidden, self.seen, self.batch, self.parked_games)
        self.engine.deal(self.hidden, self.seen)
        cards_needed = 3 * len(seats) + self.deck.table_cards
        if given_cards:
            self.hidden.dealt[:, :, 0].flat[:cards_needed] = given_cards[:cards_needed]
        dealt = list(given_cards or self._dealt_cards())
        self.rounds.append(
            SharedRound(
                cards=dealt, seats=seats, lives=self.lives, cards_needed=cards_needed, gaps=gaps, resumed=resumed
            )
        )

        self.engine.open_rounds(self.hidden, self.seen)
        if resumed:
            self.skip_to(resumed)
        self.is_round_open = bool(self.hidden.is_playing[0])
        if self.is_round_open:
            self.open_turn()
        else:
            self._close_round()

    def skip_to(self, resumed: Resumption) -> None:
        """Takes a round that has just been dealt to a later turn. The caller then opens the turn."""
        self.seen.circuit[0], self.seen.offset = divmod(resumed.turns, int(self.seen.players))
        self.seen.knocker[0] = resumed.knocker
        if resumed.is_over and self.hidden.is_playing[0]:
            self.hidden.is_playing[0] = False
            self.hidden.ending[0] = BY_KNOCK

    def open_turn(self) -> None:
        """Brings the mover's view up to date. Call it after any change to the cards."""
        self.engine.turns.open_turn(self.hidden, self.seen)

    # Moving

    def objection(self, move: int) -> str | None:
        if not self.is_round_open:
            return "The round has ended, and nobody moves after that."
        if self.lacks_cards:
            missing = self.rounds[-1].gaps.places.intersection(self.face_up_places())
            return self._describe_missing(missing, "which lay face up on the table")
        self.seen.move[0] = move
        if self.engine.turns.check_moves(self.hidden, self.seen):
            return None
        if not self.view._moves.is_move(move):
            return "That is no move of this game. Each game has its own moves, in its own view module."
        reason = self._describe_broken_rule(int(self.hidden.verdict[0]))
        return f"{self.name_of(self.view.seat - 1)} cannot {self.say_move(move)}. {reason}"

    def _step(self, move: int) -> bool:
        if self.lacks_cards:
            return False
        is_legal, self.is_round_open = self.engine.play_first_lane(self.hidden, self.seen, move)
        if not is_legal:
            return False
        if self.is_round_open:
            self._take_new_cards(move)
        else:
            self._close_round()
        return True

    def _close_round(self) -> None:
        if self.rounds[-1].gaps.places and any(UNSEEN in self.known_hand(each) for each in range(self.seen.players)):
            # Stand-ins show nothing of how anyone plays.
            self.hidden.track_record[:] = self.seen.track_record
        close_rounds(self.hidden, self.seen)
        _park(self.hidden, self.seen, self.batch, self.parked_games)
        # The last round that everybody plays is the one that puts the first player out.
        if self.seen.players == self.players:
            self.batch.counts_at_first_out[:] = self.batch.counts
        self.rounds[-1].showdown = self._showdown()

    def _showdown(self) -> Showdown:
        players = int(self.seen.players)
        gaps = self.rounds[-1].gaps
        hands = [self.hand_at(each) if each in gaps.shown else self.known_hand(each) for each in range(players)]
        values = self.hidden.values[:players, 0].tolist()
        is_won_outright = all_others_pay(Extremes(min(values), max(values), UNRANKED), self.seen.house_rules)
        is_decided = gaps.has_losers or is_won_outright or not any(UNSEEN in hand for hand in hands)
        return Showdown(int(self.hidden.ending[0]), values, self.hidden.loss[:players, 0].tolist(), hands, is_decided)

    def before_open_round(self) -> Self:
        """Returns a new match that stands where this one did before its open round was dealt."""
        earlier = self.restarted()
        earlier.rounds = self.rounds[:-1]
        earlier.parked_games[:] = self.parked_games
        earlier.batch.counts[:] = self.batch.counts
        earlier.batch.places[:] = self.batch.places
        return earlier
