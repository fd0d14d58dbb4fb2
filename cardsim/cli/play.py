"""A game at the terminal."""

import json
from itertools import count
from pathlib import Path

from cardsim.bots.reader import PolicyReader
from cardsim.cli.output import paragraph, print_advice
from cardsim.compiled.rng import root_key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.match import HUMAN, GameKeys, Match
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.play.advice import advise
from cardsim.runs.workers import read_threads
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.parsing import read_seed, read_whole


def set_table(
    name: str, field: list[str], players: object, seat: object, rules: object, preset: object, seed: object
) -> Match:
    game = find_game(name)
    size = game.read_players(players or (len(field) + 1 if len(field) > 1 else 3))
    settings = game.read_rules(rules, preset)
    game.check_playable(settings, size)
    if len(field) not in (1, size - 1):
        raise InputError(f"Give --field once, or once for each of the {size - 1} opponents, not {len(field)} times.")
    seating = [opponent % len(field) for opponent in range(size - 1)]
    seating.insert(read_whole(seat, "Your seat", 1, size) - 1, HUMAN)
    keys = GameKeys(root_key(read_seed(seed), "play/deals"), root_key(read_seed(seed), "play/luck"))
    crew = CompiledPolicies(game, settings, map(PolicyReader(game).read, field))
    return game.load_match()(settings, size, keys, crew, seating)


def play_at_table(match: Match, save: Path | None, overwrite: bool, seed: str, threads: object) -> None:
    path = save or next(path for number in count(1) if not (path := Path(f"{match.game.name}-{number}.json")).exists())
    check_new_file(path, overwrite)
    cores, you, told = read_threads(threads), match.seat_names.index("human"), 0
    others = ", ".join(
        f"seat {seat} plays {policy}" for seat, policy in enumerate(match.seat_names, 1) if seat != you + 1
    )
    paragraph(f"{match.game.title}, {match.game.describe_rules(match.rules)}. You have seat {you + 1}; {others}.")
    paragraph(f"Type {match.move_help}; or hint, moves, rules or quit. These are the cards of --seed {seed}.")
    try:
        while True:
            # After every move, so that a closed window loses nothing.
            write_atomically(path, json.dumps(match.record()) + "\n")
            for line in match.lines[told:]:
                if (text := line.seen_by(you)) is not None:
                    print(text)
            told = len(match.lines)
            if match.to_move is None:
                print("You win!" if you + 1 in match.winners else "Better luck next time, with another --seed.")
                return
            move = _your_move(match, read_seed(seed), cores) if match.to_move == you else match.ask_policy()
            if move is None:
                return
            match.play(move)
    finally:
        if path.exists():
            print(f"The game is saved. To see all its cards: cardsim replay {path}")


def _your_move(match: Match, seed: int, threads: int) -> int | None:
    """Asks until the answer is a legal move, or None for quitting."""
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
            _hint(match, seed, threads)
        elif word in ("moves", "help", "?", ""):
            paragraph(
                f"You can play: {', '.join(map(match.spell_move, match.legal_moves()))}. Or type hint, rules or quit."
            )
        elif word == "rules":
            paragraph(match.game.summary)
        else:
            try:
                move = match.read_move(typed)
                if (objection := match.objection(move)) is None:
                    return move
            except InputError as error:
                objection = str(error)
            paragraph(f"{objection} Try again.")


def _hint(match: Match, seed: int, threads: int) -> None:
    # The simple policy plays out a hundred times the games that an expert would, and so tells moves apart.
    usual = PolicyReader(match.game).read(match.game.usual_policy)
    print_advice(advise(match, usual, usual, seed=seed, threads=threads), most=5)
    paragraph(f"The hint supposes that everyone plays on as {usual.spelling}.")
