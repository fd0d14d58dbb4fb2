"""Who is taken to play, and how. The coach, advice, hints and reviews all rest on this.

Each opponent plays as the policy that is named for them, or else as the mover's opinion of them says. You play the rest
of the round as the game's strongest network, after which all players are equally good.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from math import prod
from typing import Self

from cardsim.core.belief import coaching_of
from cardsim.core.builtin import builtin_policy, what_players_do
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch
from cardsim.core.models import Model
from cardsim.core.playing import ask
from cardsim.core.policy import Policy
from cardsim.core.worlds import Players
from cardsim.search.opinions import Opinion, Opinions
from cardsim.text.wording import listed, unrepeatable_warning

# A named policy is believed. It strays just often enough that no move is ruled out.
_STRAYING_OF_A_POLICY = 1e-5
_STRAYING_OF_A_STRANGER = 0.03


class Table:
    """Any bots must have been checked before it is used. If a seat has no named policy, call `at` before a search."""

    def __init__(
        self,
        game: Game,
        rules: Rules,
        named: Sequence[Policy | None],
        own: Policy | None = None,
        to_the_end: bool = False,
        described: Mapping[int, Policy] | None = None,
    ) -> None:
        """`named` goes by seat, and `described` has persons for some others. `own` replaces the strongest network.

        With `to_the_end`, these players play the later rounds too.
        """
        coaching_of(game)  # a game that has no advice is refused at once
        self.game = game
        self.rules = rules
        # No search can afford a player who searches too.
        self._named = [None if policy and policy.family.searches else policy for policy in named]
        self._named_own = None if own and own.family.searches else own
        self._to_the_end = to_the_end
        self._described = described or {}
        self._own = self._named_own or builtin_policy(game, game.strongest_policy)
        self._usual = builtin_policy(game, game.usual_policy)
        self._forming = Opinions(game, rules, self._described)
        self._opinions: dict[int, Opinion] = {}
        self._identities: dict[Policy, str] = {}
        self._compiled: dict[tuple[str, ...], CompiledPolicies] = {}
        # The users' bots are among these.
        self.named_policies = CompiledPolicies(game, rules, filter(None, [*self._named, self._named_own]))

    def at(self, match: BaseMatch) -> Self:
        """Returns the table as the player to move sees it, with an opinion of each opponent who has no named policy."""
        strangers = [seat for seat in match.seats_still_in if not self._named[seat] and seat != match.to_move]
        if not (match.knows_whole_round or self._named_own):
            strangers.append(match.view.seat - 1)  # whoever typed the position has had unknown turns too
        if not strangers:
            return self
        self._seated([self._own])  # so that every copy has it
        table = copy(self)
        table._opinions = self._forming.of(match, strangers)
        table._identities = dict(self._identities)
        table._compiled = dict(self._compiled)
        return table

    @property
    def unexplained(self) -> list[int]:
        """The seats whose moves most likely fit no model."""
        return [seat for seat, opinion in self._opinions.items() if opinion.explained < 1 / 2]

    @property
    def trust(self) -> float:
        """How sure it is that some model explains every opponent."""
        return prod(opinion.explained for opinion in self._opinions.values())

    def usual_move(self, match: BaseMatch) -> int:
        """Returns what the mover's own policy would do."""
        policies = self._seated([self._own]).policies
        asked = match.copy()
        asked.seen.entrant[0] = asked.row = 0
        return ask(asked, policies, policies.new_memory(1, match.players))

    def players_now(self, mover: int) -> Players:
        """Returns who plays the rest of the round in hand."""
        policies = [named or self._expected(seat) for seat, named in enumerate(self._named)]
        policies[mover] = self._own
        return self._seated(policies)

    def players_later(self, mover: int) -> Players:
        return self.players_now(mover) if self._to_the_end else self.equals

    @cached_property
    def equals(self) -> Players:
        """The game's usual policy in every seat, which is by far the fastest."""
        return self._seated([self._usual] * len(self._named))

    def models(self, mover: int) -> list[Model]:
        """Returns how each seat is taken to have played so far."""
        models = []
        for seat, opponent in enumerate(self._named):
            named = self._named_own if seat == mover else opponent
            policy = named or self._expected(seat)
            straying = _STRAYING_OF_A_POLICY if named else _STRAYING_OF_A_STRANGER
            models.append(Model(self._seated([policy]).policies, straying, is_believed=named is not None))
        return models

    def _expected(self, seat: int) -> Policy:
        """After `at`, a seat has no opinion only if its way of playing does not matter."""
        return self._opinions[seat].policy if seat in self._opinions else self._usual

    def _seated(self, policies: Sequence[Policy]) -> Players:
        """Seats that play alike share an entrant, since that is quicker."""
        for policy in policies:
            if policy not in self._identities:
                self._identities[policy] = policy.identity(self.rules)
        identities = [self._identities[policy] for policy in policies]
        distinct = dict(zip(identities, policies, strict=True))
        entrants = tuple(distinct)
        if entrants not in self._compiled:
            self._compiled[entrants] = CompiledPolicies(self.game, self.rules, distinct.values())
        seating = [entrants.index(identity) for identity in identities]
        return Players(self._compiled[entrants], seating)

    # In words

    @property
    def unrepeatable_bots(self) -> list[str]:
        return self.named_policies.unrepeatable_bots

    def assumptions(self, match: BaseMatch, movers: Sequence[int]) -> list[str]:
        """Returns what is assumed where these seats' moves are rated."""
        sole_mover = movers[0] if len(movers) == 1 else None
        opponents = [seat for seat in range(match.players) if seat != sole_mover]
        spellings = [policy.spelling for seat in opponents if (policy := self._named[seat])]
        sentences = [self._describe(match, opponents, "the mover is" if sole_mover is None else "you are")]
        if len(spellings) < len(opponents):
            mix = "The coach expects a mix of many ways of playing, by how well they fit any moves in this game."
            sentences.append(mix if self._described else f"{mix} If you know more, give `--people` or `--field`.")
        own = self._own.spelling
        sentences += [caveat.text for caveat in self.game.caveats if caveat.applies_to([own])]
        sentences += [caveat.text for caveat in self.game.expert_caveats(self.rules, [*spellings, own])]
        sentences.append(self.game.state_rules(self.rules))
        if self.unrepeatable_bots:
            sentences.append(unrepeatable_warning(self.unrepeatable_bots))
        return sentences

    def _describe(self, match: BaseMatch, opponents: list[int], mover: str) -> str:
        ways = [self._way_of(seat) for seat in opponents]
        if len(ways) > 1 and len(set(ways)) == 1:
            others = f"The other players {ways[0]}"
        else:
            names = [match.name_of(opponents[0]), *map(match.mention, opponents[1:])]
            others = listed([f"{name} is taken to {way}" for name, way in zip(names, ways, strict=True)])
        own_play = what_players_do(self.game, self._own.spelling)
        if self._to_the_end or self.game.deal_counter is None:
            return f"{others}. For the rest of the game, {mover} taken to {own_play}."
        return f"{others}. For the rest of the round, {mover} taken to {own_play}. After it, all are equally good."

    def _way_of(self, seat: int) -> str:
        if policy := self._named[seat]:
            return what_players_do(self.game, policy.spelling)
        if seat in self._described:
            return "play as the file of people says, unless the moves show otherwise"
        return "play as the coach expects"
