"""The policies that use a network. `networks` has what they notice, and how they learn."""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.words import short
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.three_cards import cards_in
from cardsim.games.trettien.engine.moves import decode
from cardsim.games.trettien.engine.rules import after_turn
from cardsim.games.trettien.networks import expert as expert_network
from cardsim.games.trettien.networks import master as master_network
from cardsim.games.trettien.person import PERSON, person, random
from cardsim.games.trettien.policies.casual import child
from cardsim.games.trettien.tactics import Exchange, is_routine, plain_exchange, routine_move
from cardsim.games.trettien.view import View
from cardsim.learning.policies import expert_builtin, master_builtin, person_builtin
from cardsim.learning.scoring import Workspace, best_of, draw_by_scores, move_at

_CASUAL_OVERLOOK = 0.3  # the chance for each card of the middle


@inline
def expert(view: View, workspace: Workspace, mistakes: float, weights: Address) -> int:
    """Scores the position after every legal move with a small network that was trained by playing, and takes the best.

    It minds the lives, the turn, the cards that each opponent is known to hold, and the middle that it leaves them.
    It plays as threshold:knock=24 when it can make 31, as dealer, in a round's last circuit, and after eight circuits.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    if is_routine(view):
        return routine_move(view)
    return _best_move(view, workspace, weights, may_knock=True)


@inline
def _best_move(view: View, workspace: Workspace, weights: Address, may_knock: bool) -> int:
    expert_network.score_moves(view, workspace, weights, may_knock)
    return expert_network.numbered_move(view, move_at(workspace, best_of(workspace)))


@inline
def expert_exchange(view: View, workspace: Workspace, weights: Address) -> Exchange:
    """Returns the move that the expert rates highest among those that do not knock."""
    if is_routine(view):
        return plain_exchange(view)
    move = short(_best_move(view, workspace, weights, may_knock=False))
    hand, _ = after_turn(decode(move), cards_in(view._seen.hand, view._lane), cards_in(view._seen.middle, view._lane))
    return Exchange(move, hand_value(*hand, view._seen.house_rules))


@inline
def _lower_level(view: View, workspace: Workspace, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player overlooks cards, ignores what the others collect, and knocks at 24."""
    if view.random() < casual_chance:
        return child(view, _CASUAL_OVERLOOK)
    return expert(view, workspace, mistakes, weights)


@inline
def master(view: View, workspace: Workspace, temperature: float, weights: Address) -> int:
    """Scores every legal move with a wider network than the expert's, and draws lots among those that are nearly best.

    It also minds the house rules, and how each opponent played in the rounds whose hands were shown. So it can use
    the weaknesses of simple players, and play safe against others. It plays as threshold:knock=24 when it can make 31,
    and after twelve circuits. On the scale of `temperature`, a won round scores 2 more than a lost one.
    """
    if master_network.is_routine(view):
        return routine_move(view)
    master_network.score_moves(view, workspace, weights)
    place = draw_by_scores(workspace, temperature, view.random())
    return master_network.numbered_move(view, move_at(workspace, place))


EXPERT = expert_builtin(
    View,
    expert,
    _lower_level,
    expert_network.SHIPPED_WEIGHTS,
    expert_network.ROWS,
    casual_chances=(1.0, 0.67, 0.41, 0.2),
    cost=40,
)
MASTER = master_builtin(
    View,
    master,
    master_network.SHIPPED_WEIGHTS,
    master_network.ROWS,
    temperature=0.005,
    cost=70,
    reads_track_records=True,
)
PERSON_POLICY = person_builtin(View, person, PERSON.traits, expert, EXPERT, "a person who knocks at {knock}", cost=20)
