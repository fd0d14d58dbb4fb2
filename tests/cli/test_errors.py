"""Bad input gets a message that names its cause, exit status 2 and no traceback."""

from pathlib import Path

import pytest
from support import cli, cli_in_process

from cardsim import InputError

BAD_INPUT = [
    ("simulate tretien", "Did you mean 'trettien'"),
    ("simulate go-fish", "called 'hopp-i-havet'"),
    ("simulate trettien --policy treshold", "Did you mean 'threshold'"),
    ("simulate trettien --policy threshold:knok=3", "Did you mean 'knock'"),
    ("simulate trettien --policy threshold:knock=nan", "a number from 0 to 32"),
    ("simulate trettien --policy threshold:25", "key=value"),
    ("simulate trettien --policy threshold:knock=1,knock=2", "twice"),
    ("simulate trettien --policy random --policy threshold --players 3", "do not seat 3"),
    ("simulate trettien --policy missing.py:decide", "Cannot read the bot"),
    ("simulate trettien --policy expert:weights=missing.npz", "Cannot read the weights"),
    ("simulate trettien --players 1", "from 2 to 9"),
    ("simulate trettien --players 10", "from 2 to 9"),
    ("simulate trettien --players 2..4", "one number of players"),
    ("simulate trettien --games 0", "from 1 to"),
    ("simulate trettien --games 1e30", "from 1 to"),
    ("simulate trettien --games 1e11", "100,000,000,000 games.*--allow-large"),
    ("simulate trettien --seed -1", "seed"),
    ("simulate trettien --threads 0", "threads"),
    ("simulate trettien --rule livs=2", "Did you mean 'lives'"),
    ("simulate trettien --rule lives=0", "from 1 to 9"),
    ("simulate trettien --rule knock_from=second", "second_turn, second_circuit, first_turn"),
    ("simulate trettien --preset schwimen", "Did you mean 'schwimmen'"),
    ("simulate hopp-i-havet --rule hand_size=13", "no card for the sea with 4 players"),
    ("sweep hopp-i-havet --rule hand_size=10", "no card for the sea with 6 players"),
    ("sweep trettien --vary knock=30..20", "upwards"),
    ("sweep trettien --vary knock=0..1e9", "more than 200"),
    ("sweep trettien --policy random", "what to vary"),
    ("sweep trettien --policy threshold:swaps=pateint", "Did you mean 'patient'.*hasty, patient, careful, expert"),
    ("sweep trettien --vary knock=20 --vary swaps=hasty --vary lives=1", "one or two things"),
    ("sweep trettien --vary lives=1,2 --vary knock=20,21", "Put --vary knock=... first"),
    ("sweep trettien --vary knock=1..30 --vary lives=1..9", "limit of 250 combinations"),
    ("sweep trettien --field early --field child --players 2..9", "smallest that fits has 3"),
    ("chart trettien --swaps slow", "hasty, patient, careful, expert"),
    ("chart trettien --swaps expert --page", "Leave --swaps off"),
    ("chart hopp-i-havet --page", "has no page"),
    ("simulate trettien --field Anne-Marie=early", "only letters, digits"),
    ("simulate trettien --policy threshold=25", "'threshold' was read as a player's name"),
    ("league trettien A=early A=child", "given to two players"),
    ("matrix trettien --games 1e9", "--allow-large"),
    ("compare trettien threshold", "two or more"),
    ("compare trettien threshold random --games 5 --precision 0.1", "not both"),
    ("compare trettien threshold random --precision 0", "precision"),
    ("league trettien random random", "named once"),
    ("variants trettien", "one rule to vary"),
    ("tune trettien --policy random", "no parameters"),
    ("chart hopp-i-havet", "has no chart"),
    ("series trettien --length 1e9", "from 1 to 100,000"),
]


@pytest.mark.parametrize(("command", "message"), BAD_INPUT)
def test_bad_input_names_its_cause_and_writes_nothing(command, message):
    with pytest.raises(InputError, match=message):
        cli_in_process(*command.split(), "--out", "out")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play trettien --field early --field child --players 2", "smallest that fits has 3"),
        ("play trettien --field A=early --field A=child", "given to two players"),
        ("advise trettien --hand AH,KH,7C --middle 8H,9S,QD --players 2 --field early --field child", "fits has 3"),
        ("report nowhere", "holds no statistics.json"),
    ],
)
def test_so_does_bad_input_to_the_other_commands(command, message):
    with pytest.raises(InputError, match=message):
        cli_in_process(*command.split())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate", "Missing argument 'GAME'"),
        ("compare trettien", "Missing argument 'POLICY"),
        ("simulate trettien --games", "requires an argument"),
    ],
)
def test_a_missing_word_is_named(command, message):
    done = cli_in_process(*command.split())
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate trettien --gmes 5", "--games"),
        ("simulate trettien --games 10 --out file/inside --json", "Cannot write"),
    ],
)
def test_errors_exit_with_2_and_no_traceback(command, message):
    Path("file").touch()  # so that no folder of this name can be made
    done = cli(*command.split())
    assert done.returncode == 2
    assert done.stdout == ""
    assert message in done.stderr
    assert "Traceback" not in done.stderr
