"""Shows a person their side of a match, and asks for their moves."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path

from cardsim.api.playing import Sitting
from cardsim.cli.output import print_paragraph, showing_progress
from cardsim.cli.reviews import print_review
from cardsim.cli.single_games import print_advice
from cardsim.coaching.advice import advise
from cardsim.coaching.review import review_match
from cardsim.core.playing import ask_policy, tell_bots
from cardsim.errors import InputError
from cardsim.search.table import Table
from cardsim.text.files import OwnFile
from cardsim.text.parsing import DEFAULT_SEED
from cardsim.text.wording import listed

_MOVES_IN_A_HINT = 5
_WORDS_TO_QUIT = ("quit", "q", "exit")
_OTHER_WORDS = "undo, moves, rules or quit"


class Terminal:
    """Plays a sitting with the person at the keyboard."""

    def __init__(self, sitting: Sitting, seed: int, threads: int) -> None:
        self._match = sitting.match
        self._earlier_turns = list(sitting.earlier_turns)
        self._seat = sitting.seat
        self._remarks = sitting.remarks
        self._seed = seed
        self._threads = threads
        self._lines_shown = 0
        self._has_advice = sitting.match.game.has_module("advice")
        self._other_words = f"hint, {_OTHER_WORDS}" if self._has_advice else _OTHER_WORDS

    @property
    def is_over(self) -> bool:
        return self._match.to_move is None

    def play(self, file: OwnFile, is_resumed: bool) -> None:
        """Plays until the game is over, or the person quits."""
        self._welcome(is_resumed)
        while True:
            # After every move, so that a closed window loses nothing.
            file.write(json.dumps({**self._match.record(), **self._remarks}).encode() + b"\n")
            self._show_new_lines()
            if self._match.to_move is None:
                tell_bots(self._match)
                print("You win!" if self._seat + 1 in self._match.winners else "Better luck next time.")
                self._offer_review()
                return
            if self._match.to_move != self._seat:
                self._match.play(ask_policy(self._match))
            elif not self._take_turn():
                return

    @cached_property
    def _table(self) -> Table:
        """The opponents are taken to play as they really do."""
        match = self._match
        assert match.policies is not None
        policies = dict(enumerate(match.policies.policies))
        return Table(match.game, match.rules, [policies.get(entrant) for entrant in match.batch.seating[0].tolist()])

    def _welcome(self, is_resumed: bool) -> None:
        game = self._match.game
        rules = game.describe_rules(self._match.rules)
        seated = enumerate(self._match.seated_players)
        others = [player.describe_in_seat(seat) for seat, player in seated if seat != self._seat]
        print_paragraph(f"{game.title}, {rules}. You have seat {self._seat + 1}. Against you, {listed(others)}.")
        print_paragraph(f"Type {self._match.move_help}. You can also type {self._other_words}.")
        print(f"{'Any new cards are those' if is_resumed else 'These are the cards'} of --seed {self._seed}.")

    def _show_new_lines(self) -> None:
        lines = self._match.narrate()
        for line in lines[self._lines_shown :]:
            text = line.seen_by(self._seat)
            if text is not None:
                print(text)
        self._lines_shown = len(lines)

    def _take_turn(self) -> bool:
        """Asks until the person has made a move or taken one back. Returns False if they quit instead."""
        match = self._match
        print(f"\n{match.describe_position()}")
        while True:
            typed = _ask("Your move: ")
            # A legal move comes before a command, since a game's file may spell one as "Q".
            legal_moves = [match.spell_move(move).lower() for move in match.legal_moves()]
            word = None if typed.lower() in legal_moves else typed.lower()
            if word in _WORDS_TO_QUIT:
                return False
            if word in ("undo", "u", "back"):
                self._undo()
                return True
            if word in ("hint", "h"):
                self._show_hint()
            elif word in ("moves", "help", "?", ""):
                moves = "; ".join(map(match.say_move, match.legal_moves()))
                print_paragraph(f"You can play: {moves}. Or type {self._other_words}.")
            elif word == "rules":
                print_paragraph(match.game.summary(match.rules))
            elif (move := self._read_legal_move(typed)) is not None:
                self._earlier_turns.append(match.copy())
                match.play(move)
                return True

    def _read_legal_move(self, typed: str) -> int | None:
        """Returns the move, or else says what is wrong with it and returns None."""
        try:
            move = self._match.read_move(typed)
            objection = self._match.objection(move)
        except InputError as error:
            objection = str(error)
        if objection is None:
            return move
        print_paragraph(f"{objection} Try again.")
        return None

    def _undo(self) -> None:
        if not self._earlier_turns:
            print("You have made no move to take back.")
            return
        self._match = self._earlier_turns.pop()
        self._lines_shown = len(self._match.narrate())
        print("Your last move is taken back, with all that followed it.")

    def _show_hint(self) -> None:
        try:
            with _ignoring_prints():
                advice = advise(self._match, self._table, seed=DEFAULT_SEED, threads=self._threads)
        except InputError as error:
            # A game may have no hints, and that must not end it.
            print_paragraph(str(error))
            return
        print_advice(advice, most_moves=_MOVES_IN_A_HINT)

    def _offer_review(self) -> None:
        """Piped input is not asked, since any lines that it has left were meant as moves."""
        match = self._match
        can_ask = sys.stdin.isatty() and self._has_advice
        if not can_ask or not _agrees("Review your moves? It takes some seconds. [Y/n] "):
            return
        names = [player.in_full for player in match.seated_players]
        with showing_progress("moves") as progress, _ignoring_prints():
            found = review_match(
                match, self._table, [self._seat], names, seed=DEFAULT_SEED, threads=self._threads, progress=progress
            )
        print()
        print_review(found)
        print()


@contextmanager
def _ignoring_prints() -> Iterator[None]:
    """Hints and reviews ask the opponents for thousands of moves. A bot that prints would flood the screen."""
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        yield


def _ask(question: str) -> str:
    """The end of the input counts as "quit"."""
    try:
        return input(question).strip()
    except EOFError:
        print()
        return "quit"


def _agrees(question: str) -> bool:
    """Asks until the answer is a yes or a no."""
    while True:
        answer = _ask(question).lower()
        if answer in ("", "y", "yes"):
            return True
        if answer in ("n", "no", *_WORDS_TO_QUIT):
            return False
        print("Type y or n.")
