"""Scat's part in advice. A guess has the hands, and the unseen cards that are in none of them make the stock."""

from collections.abc import Sequence

from cardsim.bots.reader import PolicyReader
from cardsim.compiled.bits import count_bits, lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Key
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.policy import BotFamily, Policy
from cardsim.games.scat import GAME
from cardsim.games.scat.engine.state import Hidden, Seen
from cardsim.games.scat.engine.stock import draw_down_to
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.play.positions import position_from_flags
from cardsim.games.scat.play.reading import ScatReader
from cardsim.games.scat.view import View
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in
from cardsim.games.thirty_one.play.guesses import HandGuesser, Rollouts, lay_hands, leave_lanes
from cardsim.text.wording import counted

__all__ = ["lay_guesses", "leave_lanes", "new_guesser", "position_from_flags"]


class _Guesser(HandGuesser[ScatMatch, Hidden, Seen]):
    hidden_class = Hidden
    seen_class = Seen
    # With nine players, a tenth as many steps left the knocker's guessed hand too weak.
    burn_in_steps = 30_000

    def __init__(self, match: ScatMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        super().__init__(match, policies, seating, key)
        if not match.has_history:
            self.assumptions.append(
                f"The stock has {counted(match.view.stock, 'card')}, and you recall no card under the top discard."
            )
        opponents = [entrant for seat, entrant in enumerate(seating) if seat != match.to_move]
        if any(self._is_too_slow_to_read(policies.policies[entrant]) for entrant in opponents):
            self.assumptions.append(
                f"The earlier moves of a bot in plain Python are read as if {GAME.usual_policy} had made them."
            )

    def _is_too_slow_to_read(self, field: Policy) -> bool:
        """Reading one turn asks the field about nearly 100,000 hands."""
        return self._match.has_history and isinstance(field.family, BotFamily) and field.family.is_interpreted

    def _new_reader(self, field: Policy, unseen: list[int], trusts_field: bool) -> ScatReader:
        if self._is_too_slow_to_read(field):
            field = PolicyReader(GAME).read(GAME.usual_policy)
        return ScatReader(self._match, field, unseen, self._key, trusts_field)


def new_guesser(match: ScatMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> _Guesser:
    return _Guesser(match, policies, seating, key)


@inline
def lay_guesses(hidden: Hidden, seen: Seen, batch: Batch, rollouts: Rollouts) -> None:
    """Gives each lane the hands of its guess, and a stock that agrees with them."""
    lay_hands(hidden, seen, batch, rollouts)
    for lane in range(LANES):
        _lay_stock(hidden, seen, lane)


@inline
def _lay_stock(hidden: Hidden, seen: Seen, lane: int) -> None:
    cards = View(seen, lane)._unseen
    for position in range(seen.players):
        cards &= ~as_set(cards_in(hidden.hands[index(position)], lane))
    size = count_bits(cards)
    for slot in range(size):
        hidden.stock_cards[lane, slot] = lowest_bit(cards)
        cards = without_lowest_bit(cards)
    # Where the round's past is not known, some of those cards lie in the discard pile.
    draw_down_to(hidden, lane, size, wide(seen.stock[lane]))
