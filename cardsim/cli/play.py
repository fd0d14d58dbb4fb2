"""The command that plays a game at the terminal."""

from __future__ import annotations

import json
import os
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardsim.cli import flags
from cardsim.cli.flags import option, switch
from cardsim.cli.output import print_advice, print_paragraph
from cardsim.core.fields import check_room, seating_round, usual_players
from cardsim.core.game import Game, Rules
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.text.files import check_new_file, is_file, write_atomically
from cardsim.text.parsing import read_seed, read_whole

if TYPE_CHECKING:
    from cardsim.bots.reader import PolicyReader
    from cardsim.core.match import EngineMatch

_DEFAULT_PLAYERS = 3
_MOVES_IN_A_HINT = 5


def play(
    game: flags.Game,
    field: Annotated[
        list[str] | None,
        option(
            "POLICY",
            f"What the opponents play. {flags.SEVERAL_FIELDS} Default: expert.",
            "--field",
            "--policy",
        ),
    ] = None,
    players: Annotated[
        str | None,
        option("N", "The number of players, you among them. Default: 3, or a seat each with several fields."),
    ] = None,
    keep_order: flags.OrderIsKept = False,
    seat: Annotated[str, typer.Option(metavar="N", help="Your seat.")] = "1",
    save: Annotated[Path | None, option("FILE", "The file for the record. Default: a new one in this folder.")] = None,
    overwrite: Annotated[bool, switch("--overwrite", "Let --save replace a file.")] = False,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: Annotated[str, typer.Option(metavar="N", help="The same seed gives the same cards.")] = flags.SEED,
    threads: Annotated[str | None, option("N", "For hints. Default: one per core.")] = None,
) -> None:
    """Play a game against the computer, with hints on request.

    Example: cardsim play trettien --field expert:mistakes=0.2 --seed 7
    """
    from cardsim.bots.reader import PolicyReader
    from cardsim.runs.workers import read_threads

    found = find_game(game)
    opponents = field or ["expert"]
    [default_players] = usual_players(found, len(opponents), other_seats=1, otherwise=[_DEFAULT_PLAYERS])
    player_count = found.read_players(players or default_players)
    your_seat = read_whole(seat, "Your seat", 1, player_count) - 1
    # A bot may change the working folder as it is loaded.
    path = save or _free_file_name(found)
    full_path = path.absolute()
    reader = PolicyReader(found)
    match = _new_match(
        found, reader, found.read_rules(rules, preset), player_count, opponents, your_seat, read_seed(seed)
    )

    check_new_file(full_path, overwrite)
    terminal = _Terminal(match, your_seat, read_seed(seed), read_threads(threads))
    try:
        with closing(reader):
            terminal.play(full_path)
    finally:
        if is_file(full_path):
            print(f"The game is saved. To see all its cards: cardsim replay {path}")


def _new_match(
    game: Game, reader: PolicyReader, rules: Rules, players: int, opponents: list[str], your_seat: int, seed: int
) -> EngineMatch:
    from cardsim.bots.checking import check_bots
    from cardsim.core.compiled_policies import CompiledPolicies
    from cardsim.core.match import HUMAN, GameKeys

    game.check_playable(rules, players)
    check_room(game, players, len(opponents), other_seats=1)
    reader.refuse_repeated_names(opponents)
    seating = seating_round(your_seat, HUMAN, len(opponents), players)
    policies = CompiledPolicies(game, rules, map(reader.read, opponents))
    check_bots(policies, players, only_compiled=True)
    keys = GameKeys.of_stream(seed, "play")  # the cards of a seed depend on this name
    return game.load_match()(rules, players, keys, policies, seating)


def _free_file_name(game: Game) -> Path:
    paths = (Path(f"{game.name}-{number}.json") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


class _Terminal:
    """Shows a person their side of a match, and asks for their moves."""

    def __init__(self, match: EngineMatch, seat: int, seed: int, threads: int) -> None:
        self._match = match
        self._seat = seat
        self._seed = seed
        self._threads = threads
        self._lines_shown = 0

    def play(self, path: Path) -> None:
        """Plays until the game is over, or the person quits."""
        match = self._match
        self._welcome()
        while True:
            # After every move, so that a closed window loses nothing.
            write_atomically(path, json.dumps(match.record()) + "\n", overwrite=True)
            self._show_new_lines()
            if match.to_move is None:
                print("You win!" if self._seat + 1 in match.winners else "Better luck next time, with another --seed.")
                return
            move = self._ask_for_move() if match.to_move == self._seat else match.ask_policy()
            if move is None:
                return
            match.play(move)

    def _welcome(self) -> None:
        game = self._match.game
        rules = game.describe_rules(self._match.rules)
        seated = enumerate(self._match.seated_players)
        others = [player.describe_in_seat(seat) for seat, player in seated if seat != self._seat]
        print_paragraph(f"{game.title}, {rules}. You have seat {self._seat + 1}; {', '.join(others)}.")
        print_paragraph(
            f"Type {self._match.move_help}; or hint, moves, rules or quit. These are the cards of --seed {self._seed}."
        )

    def _show_new_lines(self) -> None:
        lines = self._match.narrate()
        for line in lines[self._lines_shown :]:
            text = line.seen_by(self._seat)
            if text is not None:
                print(text)
        self._lines_shown = len(lines)

    def _ask_for_move(self) -> int | None:
        """Asks until the answer is a legal move. Returns None if the person quits."""
        match = self._match
        print(f"\n{match.describe_position()}")
        while True:
            try:
                typed = input("Your move: ").strip()
            except EOFError:
                print()
                return None
            word = typed.lower()
            if word in ("quit", "q", "exit"):
                return None
            if word in ("hint", "h"):
                self._show_hint()
            elif word in ("moves", "help", "?", ""):
                moves = ", ".join(map(match.spell_move, match.legal_moves()))
                print_paragraph(f"You can play: {moves}. Or type hint, rules or quit.")
            elif word == "rules":
                print_paragraph(match.game.summary)
            elif (move := self._read_legal_move(typed)) is not None:
                return move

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

    def _show_hint(self) -> None:
        from cardsim.api.single_games import advise_on

        # The usual policy plays out a hundred times the games that an expert would, and so tells moves apart.
        usual = self._match.game.usual_policy
        try:
            advice = advise_on(
                self._match, field=usual, policy=usual, samples=None, seed=self._seed, threads=self._threads
            )
        except InputError as error:
            # A game may have no advice, and that must not end it.
            print_paragraph(str(error))
            return
        print_advice(advice, most_moves=_MOVES_IN_A_HINT)
        print_paragraph(f"The hint supposes that everyone plays on as {usual}.")
