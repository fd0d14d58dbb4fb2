"""Who is taken to play, and how. Advice, hints and reviews all rest on this one opinion.

Each opponent plays as the policy that is named for them, or else as a casual player, and you play the rest of the
round as the game's strongest policy, after which all players are equally good.
"""

from collections.abc import Sequence
from functools import cache, cached_property

from cardsim.core.builtin import builtin_policy, what_players_do
from cardsim.core.coaching import coaching_of
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch
from cardsim.core.models import Model
from cardsim.core.policy import Policy
from cardsim.core.worlds import Players
from cardsim.text.wording import listed, unrepeatable_warning

# A named policy is believed. It strays just often enough that no move is ruled out.
_STRAYING_OF_A_POLICY = 1e-5
_STRAYING_OF_A_STRANGER = 0.1


class Table:
    """It serves for any seat that is to move. Any bots must have been checked before it is used in a search."""

    def __init__(
        self,
        game: Game,
        rules: Rules,
        named: Sequence[Policy | None],
        own: Policy | None = None,
        to_the_end: bool = False,
    ) -> None:
        """`named` goes by seat. `own` replaces the strongest policy.

        With `to_the_end`, these players play the later rounds too.
        """
        coaching_of(game)  # a game that has no advice is refused at once
        self.game = game
        self.rules = rules
        self._named = named
        self._named_own = own
        self._to_the_end = to_the_end
        self._casual = builtin_policy(game, game.casual_policy)
        self._own = own or builtin_policy(game, game.strongest_policy)
        self._usual = builtin_policy(game, game.usual_policy)
        self._identity_of = cache(lambda policy: policy.identity(rules))
        self._compiled: dict[tuple[str, ...], CompiledPolicies] = {}
        # The users' bots are among these.
        self.named_policies = CompiledPolicies(game, rules, [policy for policy in (*named, own) if policy])

    def players_now(self, mover: int) -> Players:
        """Returns who plays the rest of the round in hand."""
        return self._seated([self._own if seat == mover else self._opponent(seat) for seat in range(len(self._named))])

    def players_later(self, mover: int) -> Players:
        return self.players_now(mover) if self._to_the_end else self.equals

    @cached_property
    def equals(self) -> Players:
        """The game's usual policy in every seat, which is by far the fastest."""
        return self._seated([self._usual] * len(self._named))

    def models(self, mover: int) -> list[Model]:
        """Returns how each seat is taken to have played so far."""
        named = [self._named_own if seat == mover else policy for seat, policy in enumerate(self._named)]
        return [
            Model(
                alone=self._seated([policy or self._casual]).policies,
                straying=_STRAYING_OF_A_POLICY if policy else _STRAYING_OF_A_STRANGER,
                is_believed=policy is not None,
            )
            for policy in named
        ]

    def _opponent(self, seat: int) -> Policy:
        return self._named[seat] or self._casual

    def _seated(self, policies: Sequence[Policy]) -> Players:
        """Seats that play alike share an entrant, since that is quicker."""
        identities = [self._identity_of(policy) for policy in policies]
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
            sentences.append(
                f"Casual players {what_players_do(self.game, self._casual.spelling)}, and may make any move by a slip. "
                "If you know better, say how they play with `--field`."
            )
        own = self._own.spelling
        sentences += [caveat.text for caveat in self.game.caveats if caveat.applies_to([own])]
        sentences += [caveat.text for caveat in self.game.expert_caveats(self.rules, [*spellings, own])]
        sentences.append(self.game.state_rules(self.rules))
        if self.unrepeatable_bots:
            sentences.append(unrepeatable_warning(self.unrepeatable_bots))
        return sentences

    def _describe(self, match: BaseMatch, opponents: list[int], mover: str) -> str:
        ways = [policy.spelling if (policy := self._named[seat]) else "" for seat in opponents]
        if len(ways) > 1 and len(set(ways)) == 1:
            others = f"The other players {what_players_do(self.game, ways[0]) if ways[0] else 'are casual players'}"
        else:
            names = [match.name_of(opponents[0]), *map(match.mention, opponents[1:])]
            deeds = [f"is taken to {what_players_do(self.game, way)}" if way else "is a casual player" for way in ways]
            others = listed([f"{name} {deed}" for name, deed in zip(names, deeds, strict=True)])
        own_play = what_players_do(self.game, self._own.spelling)
        if self._to_the_end or self.game.deal_counter is None:
            return f"{others}. For the rest of the game, {mover} taken to {own_play}."
        return f"{others}. For the rest of the round, {mover} taken to {own_play}. After it, all are equally good."
