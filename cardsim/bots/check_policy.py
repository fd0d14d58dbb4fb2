"""What `cardsim check-policy` does: it checks a bot at several table sizes, and says how it did."""

from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.bots import checking
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import USUAL_PLAYERS, Game, Rules
from cardsim.core.playing import play_to_end
from cardsim.core.policy import BotFamily
from cardsim.errors import InputError
from cardsim.text.parsing import read_range
from cardsim.text.wording import how_to_be_repeatable

# Random players bring up positions that the usual policy never does.
_OTHER_OPPONENT = "random"
_HOW_IT_RUNS = {
    "program": "It is a program, and it keeps to the protocol.",
    "plain Python": "It runs as plain Python, which is much slower than a compiled bot.",
    "compiled": "It is compiled, and its compiled code made the same moves as its Python.",
}


class TableChecked(NamedTuple):
    players: int
    games: int
    moves: int  # the bot's own


@dataclass(frozen=True)
class CheckedBot:
    """What was found of a bot that has made no fault."""

    game: Game
    rules: Rules
    policy: str
    bot: BotFamily
    tables: list[TableChecked]

    @property
    def runs_as(self) -> str:
        if self.bot.is_program:
            return "program"
        return "plain Python" if self.bot.is_interpreted else "compiled"

    @property
    def headline(self) -> str:
        setting = f"{self.game.title}, {self.game.describe_rules(self.rules)}"
        opponents = f"{self.game.usual_policy} and {_OTHER_OPPONENT}"
        return f"Every move of {self.policy} was legal. It played {setting}, against {opponents}."

    @property
    def remarks(self) -> list[str]:
        return [
            _HOW_IT_RUNS[self.runs_as],
            self._whether_it_repeats(),
            "A fault in a rare position can pass this check.",
        ]

    def _whether_it_repeats(self) -> str:
        if self.bot.is_repeatable:
            return "It is repeatable: it made the same moves when games were played again."
        advice = how_to_be_repeatable(self.bot.is_program)
        return f"It is not repeatable, so the same seed will give other figures each time. {advice}"

    def as_json(self) -> dict[str, object]:
        return {
            "game": self.game.name,
            "rules": dict(self.rules),
            "policy": self.policy,
            "runs_as": self.runs_as,
            "repeatable": self.bot.is_repeatable,
            "tables": [table._asdict() for table in self.tables],
        }


def check_policy(game: Game, typed_policy: str, rules: Rules, players: object) -> CheckedBot:
    """Plays a bot at some table sizes. A fault raises BotError, with the record of its game."""
    sizes = _read_sizes(game, rules, players)
    with closing(PolicyReader(game)) as reader:
        policy = reader.read(typed_policy)
        bot = policy.family
        if not isinstance(bot, BotFamily):
            raise InputError(
                f"{policy.spelling} is built in, and needs no check. Name your own bot, "
                'as in my_bot.py:decide or "exec:node my_bot.js".'
            )
        opponents = [reader.read(game.usual_policy), reader.read(_OTHER_OPPONENT)]
        tables = [_play(bot, size, checking.Trial(game, rules, size, policy, opponents)) for size in sizes]
        for size in sizes:
            checking.check_bots(CompiledPolicies(game, rules, [policy, *opponents]), size)
    return CheckedBot(game, rules, policy.spelling, bot, tables)


def _read_sizes(game: Game, rules: Rules, players: object) -> list[int]:
    if players is None:
        playable = [size for size in game.players if _is_playable(game, rules, size)] or [game.players[0]]
        sizes = {playable[0], min(USUAL_PLAYERS, playable[-1]), playable[-1]}
    else:
        sizes = {game.read_players(size) for size in read_range(players, "--players")}
    for size in sizes:
        game.check_playable(rules, size)
    return sorted(sizes)


def _is_playable(game: Game, rules: Rules, players: int) -> bool:
    try:
        game.check_playable(rules, players)
    except InputError:
        return False
    return True


def _play(bot: BotFamily, players: int, trial: checking.Trial) -> TableChecked:
    """The checks before a run leave a fault for the run to raise. No run follows, so this plays their longest trial."""
    size = checking.FIRST_COMPILED_TRIAL
    moves = trial.note_moves(size)
    if moves is None:
        error = trial.one_off_fault_error()
        # Played move by move, the same games raise a better error, which shows the position.
        bot.is_interpreted = True
        for game in range(sum(size.batches)):
            play_to_end(trial.new_match(game))
        raise error
    return TableChecked(players, len(moves), sum(map(len, moves.values())))
