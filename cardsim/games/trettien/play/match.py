"""One game of Trettien, move by move: its records and its narration."""

from typing import Any, NamedTuple

from cardsim.compiled.jit import kernel
from cardsim.compiled.words import Record
from cardsim.core import match
from cardsim.errors import InputError
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import driver as engine
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.dealing import outside_hands, shuffle
from cardsim.games.trettien.engine.moves import (
    BLIND,
    KEEP,
    KNOCK,
    PASS,
    SWAP,
    SWAP_ALL,
    and_knock,
    given,
    is_move,
    kind_of,
    knocks,
    read_move,
    spell_move,
    swap,
    taken,
)
from cardsim.games.trettien.engine.scoring import points
from cardsim.games.trettien.engine.state import BY_31, BY_KNOCK, BY_STALL, UNKNOWN
from cardsim.games.trettien.view import View
from cardsim.text import cards
from cardsim.text.parsing import read_keys

_seat_game, _park = kernel(engine.seat_game), kernel(engine.park)
_ENDINGS = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


def worth(half_points: int) -> str:
    return str(half_points // 2) + "½" * (half_points % 2)


class Match(match.Match):
    game = GAME
    deal_keys = ("rounds",)
    move_help = "swap GIVE TAKE (as in swap 7C AH), swap-all, pass or knock"
    imagined = False  # made up from flags, with no moves behind it

    class Turn(NamedTuple):
        number: int
        position: int
        hand: list[int]
        move: int

    def _begin(self) -> None:
        self.parked = engine.new_games(self.seen, 1)
        self.rounds: list[dict[str, Any]] = []
        self.finished_rounds: list[dict[str, Any]] = []
        self._deck: list[int] = []  # this round's, as far as it is known
        self._dealt = 0
        if self.keys:
            self._deal_next()

    @property
    def is_playing(self) -> bool:
        return bool(self.hidden.playing[0])

    @property
    def to_move(self) -> int | None:
        if self.is_playing:
            return int(self.seen.seat[self.seen.position, 0])
        return int(self.parked["seat"][0, 0]) if self.parked["players"][0] > 1 else None

    @property
    def view(self) -> View:
        return View(self.fields, 0)

    def hand(self, position: int) -> list[int]:
        return sorted(self.hidden.cards[position, :, 0].tolist())

    # Dealing

    def _deal_next(self) -> None:
        while not self.is_playing and self.to_move is not None:
            self.open()

    def open(self, deck: list[int] | None = None) -> None:
        """Starts a round on the given cards, or on those of the game's key."""
        hidden, seen = self.hidden, self.seen
        seen.players = players = int(self.parked["players"][0])
        _seat_game(hidden, seen, self.batch, self.parked, 0, 0)
        shuffle(hidden, seen)
        if deck is not None:
            self._check_deck(deck)
            padded = [*deck, UNKNOWN, UNKNOWN, UNKNOWN][: 3 * players + 3]
            hidden.dealt[: players + 1, :, 0].flat = padded
        self._deck = hidden.dealt[: players + 1, :, 0].ravel().tolist() if deck is None else deck
        self._dealt = 3 * players + 3
        rules.open_round(hidden, seen)
        if self.is_playing and self.lacks_cards:
            raise InputError(
                f"The deal needs {self._dealt} cards, three each and three for the middle, not {len(self._deck)}."
            )
        self.turns: list[Match.Turn] = []  # this round's
        self.rounds.append({"cards": self._deck, "moves": []})
        self.say(f"\nRound {len(self.rounds)}. Lives: {self._lives_in_words()}.")
        for position in range(players):
            seat = int(seen.seat[position, 0])
            self.say(f"  Seat {seat + 1} is dealt {self._shown(position)}.", seat)
        if self.is_playing and not seen.choosing:
            self.say(f"  The middle is {self._middle()}.")
        self._after_move()

    def _check_deck(self, deck: list[int]) -> None:
        size = int(self.rules["deck"])
        if len(deck) < 3 * self.seen.players:
            raise InputError(
                f"The deal needs three cards for each of {self.seen.players} players, not {len(deck)} in all."
            )
        self.check_in_deck(deck)
        cards.refuse_repeats(deck[: size - size % 3])

    def check_in_deck(self, deck: list[int]) -> None:
        if strangers := [card for card in deck if card < self.seen.lowest_card]:
            lowest = cards.RANKS[self.seen.lowest_card >> 2]
            raise InputError(
                f"{cards.spell(strangers[:1])} is not in the {self.rules['deck']}-card deck, "
                f"which runs from {lowest} to A."
            )

    @property
    def lacks_cards(self) -> bool:
        """Whether a record has left off the cards of the middle in play."""
        return len(self._deck) < self._dealt

    def _new_middle(self) -> None:
        self._dealt += 3
        if self.keys:
            self._deck += self.seen.middle[:, 0].tolist()
        elif self.lacks_cards:
            return
        middle = self._deck[self._dealt - 3 : self._dealt]
        stock = outside_hands(self.hidden, self.seen, 0) & ~int(self.seen.aside[0])
        cards.refuse_repeats(middle)
        if taken_already := [card for card in middle if not stock >> card & 1]:
            raise InputError(f"The new middle cannot hold {cards.spell(taken_already)}, which is not in the stock.")
        self.seen.middle[:, 0] = middle
        shuffled = "" if self.seen.aside[0] else ", from a reshuffled stock,"
        self.say(f"  Everyone has passed. The new middle{shuffled} is {self._middle()}.")

    # Moving

    def read_move(self, text: str) -> int:
        return read_move(text)

    def spell_move(self, move: int) -> str:
        return spell_move(move)

    def candidates(self) -> list[int]:
        exchanges = [*(swap(give, take) for give in self.view.hand for take in self.view.middle), SWAP_ALL]
        return [*exchanges, PASS, KNOCK, *map(and_knock, exchanges), KEEP, BLIND]

    def objection(self, move: int) -> str | None:
        if not self.is_playing:
            return "The round has ended, and nobody moves after that."
        if self.lacks_cards:
            return "Everyone has passed, and the round's cards lack the three of the new middle."
        self.seen.move[0] = move
        if not rules.any_illegal(self.hidden, self.seen):
            return None
        if not is_move(move):
            return "That is no move of this game."
        mover, view = f"Seat {self.view.seat}", self.view
        wait = (
            "until everyone has had a turn"
            if self.rules["knock_from"] == "second_circuit"
            else "on a round's first turn"
        )
        reasons = {
            rules.NOT_A_TURN: "Only the dealer chooses keep or blind, before the first turn and under dealer_choice.",
            rules.NOT_A_CHOICE: "Under dealer_choice a round starts with the dealer's keep or blind.",
            rules.NOT_HELD: f"{mover} does not hold the card to give, but {cards.spell(view.hand)}.",
            rules.NOT_IN_MIDDLE: f"The card to take is not in the middle, which is {cards.spell(view.middle)}.",
            rules.TOO_EARLY: f"Nobody may knock {wait} (knock_from={self.rules['knock_from']}).",
            rules.SECOND_KNOCK: "There is one knock per round, and it has been made.",
            rules.SWAP_AND_KNOCK: "A player may not swap and knock in one turn, unless knock_after_swap=true.",
            rules.NO_PASSING: "With passing=false, a player must swap or knock until someone has knocked.",
        }
        return f"{mover} cannot play {spell_move(move)}. {reasons[self.hidden.illegal[0]]}"

    def _make(self, move: int) -> None:
        position, seat, middles = int(self.seen.position), self.view.seat, self.hidden.middles[0]
        self.turns.append(self.Turn(len(self.turns), position, self.hand(position), move))
        deeds = {
            PASS: "knocks" if knocks(move) else "passes",
            SWAP_ALL: f"swaps all three for {self._middle()}",
            KEEP: "keeps the dealt cards",
            BLIND: "takes the unseen middle",
        }
        deed = (
            f"gives {cards.show([given(move)])} for {cards.show([taken(move)])}"
            if kind_of(move) == SWAP
            else deeds[kind_of(move)]
        )
        deed += " and knocks" * (knocks(move) and move != KNOCK)
        rules.make_moves(self.hidden, self.seen)
        self.rounds[-1]["moves"].append(spell_move(move))
        renewed = self.hidden.middles[0] != middles
        middle = f" The middle is {self._middle()}." * (kind_of(move) != PASS)
        self.say(
            f"  Seat {seat} {deed}, holding {self._shown(position)}.{middle}",
            seat - 1,
            f"  Seat {seat} {deed}.{middle}",
        )
        if renewed:
            self._new_middle()
        self._after_move()
        if self.keys:
            self._deal_next()

    def _after_move(self) -> None:
        if self.is_playing:
            rules.look(self.hidden, self.seen)
            return
        seats = self.seen.seat[: self.seen.players, 0].tolist()
        values = dict(zip(seats, self.hidden.value[:, 0].tolist(), strict=False))
        ending = _ENDINGS[self.hidden.ending[0]]
        why = {"knock": "The hands are shown", "stall": "The round has stalled"}.get(ending)
        self.say(f"  {why or f'{worth(max(values.values()))} ends the round'}:")
        for position, seat in sorted(enumerate(seats), key=lambda pair: pair[1]):
            self.say(f"    Seat {seat + 1}: {self._shown(position)}")
        engine.close_rounds(self.hidden, self.seen)
        _park(self.hidden, self.seen, self.batch, self.parked, 0)
        losses = {seat: loss for seat, loss in zip(seats, self.hidden.loss[:, 0].tolist(), strict=False) if loss}
        for seat, loss in sorted(losses.items()):
            fate = {None: " and is out", 0: " and swims"}.get(self.lives[seat], "")
            self.say(f"  Seat {seat + 1} loses {'a life' if loss == 1 else 'two lives'}{fate}.")
        if not losses:
            self.say("  Nobody loses a life.")
        shown = [points(values[seat]) if seat in values else None for seat in range(self.players)]
        self.finished_rounds.append(
            {"ended_by": ending, "values": shown, "losers": [seat + 1 for seat in sorted(losses)]}
        )
        if self.to_move is None:
            self.announce_winners()

    # Records and words

    def follow(self, record: dict[str, Any]) -> None:
        rounds = record.get("rounds")
        if not isinstance(rounds, list):
            raise InputError('A Trettien record needs "rounds": a list of objects with "cards" and "moves".')
        for number, typed in enumerate(rounds, 1):
            try:
                if self.is_playing:
                    raise InputError(f"Round {number - 1} is not over: seat {self.view.seat} is still to move.")
                if self.to_move is None:
                    raise InputError("The game is over already.")
                parts = read_keys(typed, ("cards", "moves"), "round")
                self.open(cards.read_cards(parts.get("cards")))
                self.play_typed(parts.get("moves", []))
            except InputError as error:
                raise InputError(f"Round {number}: {error}") from None

    def before(self, turn: Turn) -> Record:
        """What the table showed at an earlier turn of this round."""
        earlier, record = Match(self.rules, self.players), self.record()
        del record["rounds"][-1]["moves"][turn.number :]
        earlier.follow(record)
        return earlier.seen

    @property
    def lives(self) -> list[int | None]:
        game = self.parked[0]
        chances = dict(zip(game["seat"][: game["players"]].tolist(), game["chances"].tolist(), strict=False))
        return [chances[seat] - int(self.seen.swimming) if seat in chances else None for seat in range(self.players)]

    def _standing(self) -> dict[str, Any]:
        return {"lives": self.lives, "rounds": self.finished_rounds}

    def _deals_and_moves(self) -> dict[str, Any]:
        return {"rounds": [{"cards": cards.spell(each["cards"]), "moves": list(each["moves"])} for each in self.rounds]}

    def _lives_in_words(self) -> str:
        alive = [(seat, lives) for seat, lives in enumerate(self.lives, 1) if lives is not None]
        return ", ".join(f"seat {seat} has {lives}" if lives else f"seat {seat} swims" for seat, lives in alive)

    def _shown(self, position: int) -> str:
        return f"{cards.show(self.hand(position))} ({worth(int(self.hidden.value[position, 0]))})"

    def _middle(self) -> str:
        return cards.show(sorted(self.seen.middle[:, 0].tolist()))

    def position(self) -> str:
        view = self.view
        middle = "face down: keep, or blind" if view.must_choose else self._middle()
        lines = [f"Round {view.round}, turn {view.turn}. Lives: {self._lives_in_words()}."]
        for opponent in range(1, view.players):
            seat = self.seen.seat[(self.seen.position + opponent) % view.players, 0] + 1
            if known := [card for card in view.known(opponent) if card != UNKNOWN]:
                lines.append(f"Seat {seat} is known to hold {cards.show(known)}.")
            if view.knocker == opponent:
                lines.append(f"Seat {seat} has knocked, so this is the last turn.")
        return "\n".join([*lines, f"Seat {view.seat} holds {self._shown(self.seen.position)}. The middle is {middle}."])
