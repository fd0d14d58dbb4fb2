"""A slip in a game's file gives a short error that names its line or its move."""

import json
import re
from pathlib import Path

import pytest
from game_files import line_with, write_game
from support import cli_in_process, cli_json

import cardsim

# One game has all these, so that it is compiled once. Its house rule `slip` picks one, which strikes at the third move.
SLIPS = {
    "endless": ("state.mover = state.best_seat = 0; state.hand[0] += state.trick; state.trick = 0", "not ended after"),
    "stuck": ("state.played += state.hand[state.mover]; state.hand[state.mover] = 0", "then has no legal move"),
    "without just": ("state.played += 1 + card_at(state.played, 0)", r"it (doubles|loses) .* take `just\(card\)`"),
    "lost": ("state.played = 0", r"it loses \w+. \w+"),
    "doubled": ("state.hand[0] |= state.played", r"it doubles .*state\.hand\[0\] and state\.played"),
    "foreign": ("state.played |= 1 << 60", r"state\.played holds something that is not in DECK"),
    "peek": ("state.note = card_at(state.stock, 0)", r"hidden in state\.stock, and seat 1 sees it in state\.note"),
    "spy": ("state.known |= state.hand[1]", r"hidden in state\.hand\[1\], and seat 1 sees it in state\.known"),
    "chance": ("state.tricks[0] += randrange(1000)", r"same seed does not give the same state\.tricks"),
    "mover": ("state.mover = 2", r"state\.mover is 2"),
    "index": ("state.tricks[state.players] += 1", "IndexError on line LINE of game.py"),
    "far index": ("state.tricks[-(10**12)] += 1", "IndexError on line LINE of game.py"),
    "table": ("state.tricks[0] += POINTS[card + 3]", "IndexError on line LINE of game.py"),
    "no card": ("state.played += just(NO_CARD)", "IndexError on line LINE of game.py: that is no card"),
    "stock": ("state.played += take(state, 50)", "line LINE of game.py: the stock has too few"),
    "division": ("state.tricks[0] //= state.players - 2", "ZeroDivisionError on line LINE of game.py"),
    "loop": ("while state.players > 1: state.tricks[0] = 0", "line LINE of game.py: this loop does not seem to end"),
}
FINE = {
    "shown": "show(state, 1, state.hand[1]); state.known = state.hand[1]",
    "peeked": "state.peeked[0] = state.hand[1]",
}
ALL_LINES = [*(line for line, _ in SLIPS.values()), *FINE.values()]
FOUND_BY_ANY_STUDY = ["endless", "stuck", "mover", "index", "far index", "table", "stock", "division", "loop"]


@pytest.fixture
def slippery_game():
    branches = "".join(f"    if slip == {number}:\n        {line}\n" for number, line in enumerate(ALL_LINES, 1))
    return write_game(
        ("from cardsim.game_file import ", "from random import randrange\nfrom cardsim.game_file import KnownCards, "),
        ("seats_in, take", "seats_in, show, take\nfrom cardsim.game_file.cards import card_at\nPOINTS = [1, 2, 3]"),
        ("HOUSE_RULES = [", 'HOUSE_RULES = [Option("slip", 0, "", span=(0, 99)),'),
        ("    played: Cards", "    note: Card\n    known: KnownCards\n    peeked: Own[KnownCards]\n    played: Cards"),
        (
            "        end_trick(state)\n",
            "        end_trick(state)\n"
            f"    slip = state.slip if count(state.played) == 2 and count(state.trick) == 1 else 0\n{branches}",
        ),
    )


def check(*flags):
    return cli_in_process("check-game", "game.py", "--players", 2, "--games", 600, *flags)


def number_of(line):
    return ALL_LINES.index(line) + 1


@pytest.mark.parametrize("slip", SLIPS)
def test_the_check_names_the_move_and_saves_a_record(slippery_game, slip):
    line, words = SLIPS[slip]
    with pytest.raises(cardsim.InputError, match=words.replace("LINE", str(line_with(line)))) as caught:
        check("--rule", f"slip={number_of(line)}")
    number = 50_001 if slip == "endless" else 3
    assert re.match(rf'game.py goes wrong at move {number:,}, "play \w+" by seat [12]: ', str(caught.value))
    assert "cardsim replay game-fault-1.json --game game.py" in str(caught.value)
    record = json.loads(Path("game-fault-1.json").read_text())
    assert len(record["moves"]) == number - 1
    assert not cardsim.replay(record, game="game.py")["finished"]


@pytest.mark.parametrize("line", FINE.values(), ids=FINE)
def test_a_card_that_is_meant_to_be_seen_is_no_fault(slippery_game, line):
    assert "No fault" in check("--rule", f"slip={number_of(line)}").output


@pytest.mark.parametrize("slip", FOUND_BY_ANY_STUDY)
def test_a_study_stops_with_the_same_words(slippery_game, slip):
    line, words = SLIPS[slip]
    with pytest.raises(cardsim.GameError, match=words.replace("LINE", str(line_with(line)))) as caught:
        cardsim.simulate("game.py", players=2, rules={"slip": number_of(line)}, games=2)
    assert caught.value.record["moves"]
    assert len(str(caught.value)) < 1000


def test_a_match_stays_as_it_was_before_a_fault(slippery_game):
    match = cardsim.Match("game.py", 2, rules={"slip": number_of(SLIPS["index"][0])})
    for _ in range(2):
        match.play(match.legal_moves()[0])
    before = (str(match), match.record(), match.legal_moves())
    with pytest.raises(cardsim.GameError):
        match.play(match.legal_moves()[0])
    assert (str(match), match.record(), match.legal_moves()) == before


def test_slips_in_the_other_functions_are_named_too():
    write_game(
        ("take(state, state.hand_size)", "take(state, state.hand_size + 50 * (state.hand_size == 1))"),
        ("    if not holds(", "    if view.hand_size == 2 and view.tricks(5):\n        return True\n    if not holds("),
        ("return state.tricks[seat]", "return state.tricks[seat + (state.hand_size == 3)] + nan"),
        ("    return state.tricks[", "    nan = 0 * 1e999 if state.hand_size == 9 else 0\n    return state.tricks["),
        ('f"play {name(card)}"', '{4: "play", 5: None}[view.hand_size] if 4 <= view.hand_size <= 6 else name(card)'),
        ("    lowest = NO_CARD\n", "    lowest = NO_CARD if view.hand_size != 7 else rank(NO_CARD)\n"),
        ("    return lowest\n", "    return lowest if view.hand_size != 8 else 60\n"),
    )
    expected = {
        1: rf"in the deal: it raises IndexError on line {line_with('+ 50')} ",
        2: rf"in the deal: it raises IndexError on line {line_with('tricks(5)')} .*no such opponent",
        3: rf"at move 6, .* IndexError on line {line_with('hand_size == 3')} ",
        4: 'gives "play" for both the moves .* a record would not replay',
        5: "`spell` must return a line of text",
        6: rf"KeyError on line {line_with('5: None')} ",
        7: rf"thrifty, in seat ., raised IndexError on line {line_with('rank(NO_CARD)')} ",
        8: "thrifty, in seat ., made an illegal move. The move 60",
        9: "`score` gives NaN",
    }
    for hand_size, words in expected.items():
        with pytest.raises(cardsim.InputError, match=words):
            check("--rule", f"hand_size={hand_size}")
    with pytest.raises(cardsim.InputError, match="spells several legal moves as 'play'"):
        cardsim.Match("game.py", 2, rules={"hand_size": 4}).play("play")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("state.trick = 0", "state.trik = 0", "line LINE, the state has no field 'trik'"),
        ("state.trick = 0", "state.trick = nothing", "line LINE, 'nothing' is not defined"),
        ("state.trick = 0", "state.tricks = 0", "in the function on line .* set seat by seat"),
        ("state.trick = 0", "state.tricks[0] += 0.5", "line LINE, a float is stored among whole numbers"),
        ("state.trick = 0", "state.trick = state.trick / 2", "line LINE, a float is stored among whole numbers"),
        ("state.trick = 0", "state.trick = take(3)", "line LINE, take does not take those arguments"),
        ("state.trick = 0", "end_trick(state)", "in the function on line .* calls itself"),
        ("state.trick = 0", "print(state.trick)", "line LINE, print works only in `spell`"),
        ("state.trick = 0", "state.trick = sum(card for card in state.played)", "line LINE, .*write each_card"),
        ("state.trick = 0", "state.trick = len(state.played)", "line LINE, .*write count"),
        ("state.trick = 0", "state.trick = 3 in state.played", "line LINE, .*write holds"),
        ("state.trick = 0", "state.trick = max([1, 2], key=rank)", "line LINE, .*Write a loop"),
        ("state.trick = 0", "global DECK; DECK = 1", "only the state may be changed"),
        ("state.trick = 0", "state.trick = random.randrange(2)", "line LINE, no seed could repeat"),
        ("lowest = NO_CARD", "lowest = view.best = 3", "only the state may be changed"),
        ("lowest = NO_CARD", "lowest = view.tricks[1]", "line LINE, .*round brackets"),
        ("state.trick = 0", "state.trick = (", "SyntaxError.*line LINE"),
        ("not view.follow_suit", "view.best_seat == 1", "line LINE, a view has no 'best_seat'"),
        ("not view.follow_suit", "view.memory[0] == 1", r"line LINE, only a bot can use \.memory"),
        ("state.trick = 0", "if state.mover: x = 1\n    state.trick = x", "'x' may be read before it has a value"),
        ("    return lowest\n", "", "in the function on line .* another returns none"),
        ("span=(1, 13)", "span=range(1, 14)", r"write span=\(1, 9\)"),
        ("tries=(2, 8, 12, 14)", "tries=(8)", r"write span=\(1, 9\)"),
        ("trick: Cards", "game: int", "game needs another name"),
        ("best: Card ", "best: list[int] ", "best must be Cards, "),
        ("best: Card ", "best: str ", "best must be Cards, "),
        ("best: Card ", "best: Card = 3 ", "Set it in `deal`"),
        ("trick: Cards", "seat: Cards", "seat needs another name"),
        ("trick: Cards", "hand_size: int", "hand_size is a field by itself"),
        ("range(2, 5)", "[2, 4]", "must define PLAYERS"),
        ("DECK = ALL_CARDS", "", "must define DECK"),
        ("def score(state: State, seat: int)", "def score(state)", r"score as a function of \(state, seat\)"),
        ('"lead_from", 12', '"lead_from", "high"', "True or False, or a number"),
        ('"lead_from", 12', '"lead_from", 20', "lead_from cannot be 20"),
        ('"lead_from", 12', '"lead", 12', r"must be thrifty\(view, lead\)"),
    ],
)
def test_a_file_that_cannot_be_compiled_is_refused_in_one_line(old, new, words):
    write_game((old, new))
    pattern = words.replace("LINE", str(line_with(new))) if "LINE" in words else words
    with pytest.raises(cardsim.InputError, match=pattern) as caught:
        cardsim.simulate("game.py", games=1)
    assert str(caught.value).startswith("game.py")
    assert "\n" not in str(caught.value)


EVERYDAY_SCORE = """\
    ranks = sorted(rank(card) for card in each_card(state.played))
    has_ace = any(each == 14 for each in ranks) and all([each > 1 for each in ranks])
    counts = [0] * 15
    for each in ranks:
        counts[each] += 1
    assert sum(counts) == len(ranks) == count(state.played) and has_ace == (counts[14] > 0)
    assert len(LUCKY + LUCKY) == 4
    assert state.follow_suit is True and state.is_marked[0] is False and state.is_marked[-1] is True
    return state.tricks[seat] * BONUS[0][seat % 1] + max(state.tricks) + state.tricks[-1] + (seat in LUCKY), 0

BONUS = [[1, 30.5], [2.5, 4]]
LUCKY = [7, 8]
"""


def test_everyday_python_is_compiled_and_kept():
    expected = cardsim.simulate(write_game(name="plain.py"), games=400).as_json()["seat_win_share"]
    write_game(
        ("from cardsim", "from __future__ import annotations\nfrom cardsim"),
        ("    return state.tricks[seat]\n", EVERYDAY_SCORE),
        ("    played: Cards", "    is_marked: Hidden[EachSeat[bool]]\n    played: Cards"),
        ("    state.trick = 0", "    state.is_marked[-1] = 2\n    state.trick = 0"),
        ("not view.follow_suit", "view.follow_suit is False"),
        ("tries=(2, 8, 12, 14)", "tries=range(2, 15)"),
    )
    for _ in range(2):
        assert cli_json("simulate", "game.py", "--games", 400)["seat_win_share"] == expected


def test_moves_that_look_alike_or_like_a_command_are_told_apart():
    write_game(
        ('f"play {name(card)}"', '(["Q", "bid -1", "bid 1"] + LATER)[count(view.hand & (just(card) - 1))]'),
        ("DECK = ", 'LATER = ["Bid 1", "H"]\nDECK = '),
        ("seats_in, take", "seats_in, show, take"),
        ("take(state, state.hand_size)", "take(state, state.hand_size)\n    show(state, 1, state.hand[1])"),
    )
    for record in cardsim.trace("game.py", "random", players=2, games=20):
        assert cardsim.Match.from_record(record, game="game.py").record() == record
    played = cli_in_process("play", "game.py", "--players", 2, "--save", "a.json", input="q\nquit\n")
    assert "Seat 2 shows" in played.output
    assert json.loads(Path("a.json").read_text())["moves"][0] == "Q"
