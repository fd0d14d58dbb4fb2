"""A game as a PettingZoo AEC environment. It plays through `cardsim.Match`."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardsim.api.match import Match, PolicyCache, new_match
from cardsim.bots.reader import members_of
from cardsim.core.data import Encoding, encoding_of
from cardsim.core.fields import check_room, deal_out, usual_players
from cardsim.core.game import MAIN_STREAM, Game, open_game
from cardsim.core.game import Rules as HouseRules
from cardsim.core.match import GameKeys
from cardsim.core.records import open_record
from cardsim.errors import InputError, unknown_name
from cardsim.pettingzoo.agents import Observation, move_of, observe
from cardsim.runs.options import Policies, Policy, Rules
from cardsim.text.parsing import fold, read_keys, read_range, read_seed, read_whole

_RENDER_MODES = ("ansi", "human")
# Under some rules nearly every game ends on the deal.
_MOST_DEALS_TO_TRY = 1000
_FRESH_SEED_BITS = 63
_OPTION_OF_API_TEST = "options"  # PettingZoo's own test passes it, to see that reset takes options


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are named `seat_1` and so on. When the game is over, each gets its share of the win as its reward."""

    def __init__(
        self,
        game: str,
        players: int | None,
        rules: Rules | None,
        preset: str | None,
        field: Policy | Policies | None,
        seats: int | Sequence[int] | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        found = open_game(game)
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise unknown_name("render_mode", render_mode, _RENDER_MODES)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"cardsim_{fold(Path(found.name).stem)}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }

        self._players, agent_seats, self._field_by_seat = _read_seating(found, players, field, seats)
        self._policies = PolicyCache(found, found.read_rules(rules, preset))
        found.check_playable(self._policies.rules, self._players)
        for policy in self._field_by_seat.values():
            self._policies.read(policy)  # so that a bad one is refused at once
        self._seats_by_agent = {_name_of(seat): seat for seat in agent_seats}
        self.possible_agents = list(self._seats_by_agent)

        encoding = encoding_of(found)
        self.observation_spaces = {agent: _observation_space(encoding) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(encoding.actions) for agent in self.possible_agents}
        self._blank = np.zeros(encoding.size, np.float32)
        self._no_actions = np.zeros(encoding.actions, np.int8)
        self._match: Match | None = None
        self.agent_selection = self.possible_agents[0]
        self.np_random_seed: int | None = None  # of the deals, by Gymnasium's name. The first reset sets it.
        self._games_dealt = 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def match(self) -> Match:
        """The game in hand, with all its cards. Read it, and leave the playing to `step`."""
        if self._match is None:
            raise InputError("The environment has no game yet. Call reset first.")
        return self._match

    # Playing

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """Starts the seed's first game, or without a seed the next game. The option "record" gives its start."""
        record = self._read_record(options)
        if seed is not None or self.np_random_seed is None:
            self.np_random_seed = secrets.randbits(_FRESH_SEED_BITS) if seed is None else read_seed(seed)
            self._games_dealt = 0
        keys = GameKeys.of_stream(self.np_random_seed, MAIN_STREAM)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._latest_seen = dict.fromkeys(self.agents, self._blank)

        # PettingZoo has no place for a game that is over before any agent has moved.
        for _ in range(_MOST_DEALS_TO_TRY):
            self._match = new_match(self._policies, self._players, keys.of_deal(self._games_dealt), record)
            self._games_dealt += 1
            if self._play_until_agent_moves():
                return
        way_out = "Change the rules." if record is None else "Leave the record's last moves off."
        raise InputError(f"{_MOST_DEALS_TO_TRY:,} games in a row ended before an agent had moved. {way_out}")

    def _read_record(self, options: object) -> object:
        """Returns the record among the options, or None. It must be of an unfinished game at this very table."""
        given = read_keys({} if options is None else options, ["record", _OPTION_OF_API_TEST], "set of options")
        record = given.get("record")
        if record is None:
            return None
        match, parts = open_record(record, self._policies.game if self._policies.game.file else None)
        recorded = _describe_table(match.game, match.players, match.rules)
        own = _describe_table(self._policies.game, self._players, self._policies.rules)
        if recorded != own:
            raise InputError(f"The record is of {recorded}, and the environment of {own}. Make them the same.")
        match.go_on_from(parts)
        if match.to_move is None:
            raise InputError("The record's game is over. Leave its last moves off.")
        return record

    def step(self, action: object) -> None:
        """Makes the selected agent's move. An illegal action raises InputError, and changes nothing."""
        if self._match is None or not self.agents:
            raise InputError("There is no game, or every agent has left it. Call reset.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            # A wrapper may have ended the game for one agent, and the others cannot go on without that one.
            self.truncations |= {agent: True for agent in self.agents if not self.terminations[agent]}
            self._was_dead_step(action)
            return
        self.match.play(move_of(action, self._view))
        if not self._play_until_agent_moves():
            self._end_game()

    def _play_until_agent_moves(self) -> bool:
        """Lets the field play. Returns False if the game ends first."""
        match = self.match
        while match.to_move in self._field_by_seat:
            match.play(match.suggest(self._field_by_seat[match.to_move]))
        if self.render_mode == "human":
            self.render()
        if match.to_move is None:
            return False
        self.agent_selection = _name_of(match.to_move)
        self._view = match.view()
        observation = observe(self._view)
        self._latest_seen[self.agent_selection] = observation["observation"]
        self._legal_actions = observation["action_mask"]
        return True

    def _end_game(self) -> None:
        winners = self.match.result()["winners"]
        self.rewards = {agent: (seat in winners) / len(winners) for agent, seat in self._seats_by_agent.items()}
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, True)

    def observe(self, agent: str) -> Observation:
        """An agent that is not to move gets no legal action, and what it saw at its latest move, or else zeros."""
        is_to_move = self.match.to_move == self._seats_by_agent[agent]
        mask = self._legal_actions if is_to_move else self._no_actions
        return {"observation": self._latest_seen[agent].copy(), "action_mask": mask.copy()}

    def render(self) -> str | None:
        """Gives the position as the seat to move sees it. Under "human" it prints that, and otherwise returns it."""
        if self.render_mode != "human":
            return str(self.match)
        print(self.match, end="\n\n")
        return None

    def close(self) -> None:
        """Ends any programs in the field."""
        self._policies.close()


def _name_of(seat: int) -> str:
    return f"seat_{seat}"


def _describe_table(game: Game, players: int, rules: HouseRules) -> str:
    return f"{game.title} for {players} players ({game.describe_rules(rules)})"


def _observation_space(encoding: Encoding[Any]) -> spaces.Dict:
    return spaces.Dict(
        {
            "observation": spaces.Box(*encoding.span, (encoding.size,), np.float32),
            "action_mask": spaces.Box(0, 1, (encoding.actions,), np.int8),
        }
    )


def _read_seating(game: Game, players: object, field: object, seats: object) -> tuple[int, list[int], dict[int, Any]]:
    """Returns the number of players, the agents' seats, and the field's policy for each other seat."""
    fields = [] if field is None else members_of(field)
    given_seats = None if seats is None else read_range(seats, "seats")
    [usual] = usual_players(game, len(fields), other_seats=len(given_seats or [1]), otherwise=[game.usual_players])
    size = game.read_players(usual if players is None else players)
    all_seats = range(1, size + 1)

    usual_seats = [1] if fields else all_seats
    agent_seats = sorted({read_whole(seat, "A seat", 1, size) for seat in given_seats or usual_seats})
    check_room(game, size, len(fields), other_seats=len(agent_seats))
    other_seats = [seat for seat in all_seats if seat not in agent_seats]
    policies = deal_out(fields or [game.usual_policy], len(other_seats))
    return size, agent_seats, dict(zip(other_seats, policies, strict=True))
