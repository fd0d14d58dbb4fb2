"""The policy `random`."""

from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.games.scat.policies.choices import choice_count, chosen_move
from cardsim.games.scat.view import View


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next. After a draw it discards any of the four cards."""
    return chosen_move(view, below(view._random_bits(), choice_count(view)))


RANDOM = Builtin(Form(random, cost=3), reveals_hand=False, phrase=Phrase("play at random"))
