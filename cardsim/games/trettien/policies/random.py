"""The policy `random`."""

from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, View, and_knock, swap

_SINGLE_SWAPS = 3 * 3
_EXCHANGES = _SINGLE_SWAPS + 1


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next."""
    bits = view._random_bits()
    if view.must_choose:
        return BLIND if below(bits, 2) == 1 else KEEP

    # The legal moves are numbered in this order: the exchanges, the same with a knock, the knock, and the pass.
    exchanges = 2 * _EXCHANGES if view.can_swap_and_knock else _EXCHANGES
    choice = below(bits, exchanges + view.can_knock + view.can_pass)
    if choice >= exchanges:
        return KNOCK if choice == exchanges and view.can_knock else PASS
    move = _numbered_exchange(view, choice % _EXCHANGES)
    return and_knock(move) if choice >= _EXCHANGES else move


@inline
def _numbered_exchange(view: View, number: int) -> int:
    if number == _SINGLE_SWAPS:
        return SWAP_ALL
    return swap(view.hand[number // 3], view.middle[number % 3])


RANDOM = Builtin(Form(random, cost=5), reveals_hand=False, phrase=Phrase("play at random"))
