"""Says which module is which part of Hopp i havet. mypy checks each against its contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.core.game import Game, Rules

if TYPE_CHECKING:
    from cardsim.core.belief import Believing
    from cardsim.core.builtin import Builtin
    from cardsim.core.coaching import Coaching
    from cardsim.core.encoding import Encoding
    from cardsim.core.parts import Driver, Odds, Turns
    from cardsim.core.training import Training
    from cardsim.core.view_data import ViewData
    from cardsim.core.worlds import Worlds
    from cardsim.games.hopp_i_havet.engine.state import Hidden, Seen
    from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
    from cardsim.games.hopp_i_havet.view import View


class HoppIHavet(Game):
    def check_playable(self, rules: Rules, players: int) -> None:
        from cardsim.games.hopp_i_havet.engine.house_rules import check_hand_size

        check_hand_size(rules, players)

    def load_driver(self) -> Driver:
        from cardsim.games.hopp_i_havet.engine import driver

        return driver

    def load_turns(self) -> Turns[Hidden, Seen]:
        from cardsim.games.hopp_i_havet.engine import turns

        return turns

    def load_view(self) -> type[View]:
        from cardsim.games.hopp_i_havet.view import View

        return View

    def load_policies(self) -> Sequence[Builtin]:
        from cardsim.games.hopp_i_havet.policies import BUILTINS

        return BUILTINS

    def load_match(self) -> type[HoppIHavetMatch]:
        from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch

        return HoppIHavetMatch

    def load_odds(self) -> Odds:
        from cardsim.games.hopp_i_havet import odds

        return odds

    def load_view_data(self) -> ViewData[Seen]:
        from cardsim.games.hopp_i_havet.play import view_data

        return view_data

    def load_encoding(self) -> Encoding[View]:
        from cardsim.games.hopp_i_havet.play.encoding import ENCODING

        return ENCODING

    def load_belief(self) -> Believing[HoppIHavetMatch, View]:
        from cardsim.games.hopp_i_havet.play import belief

        return belief

    def load_worlds(self) -> Worlds[HoppIHavetMatch, Hidden, Seen]:
        from cardsim.games.hopp_i_havet.play import worlds

        return worlds

    def load_coaching(self) -> Coaching[HoppIHavetMatch]:
        from cardsim.games.hopp_i_havet.play import coaching

        return coaching

    def load_training(self, policy: str) -> Training:
        from cardsim.games.hopp_i_havet.networks.training import TRAININGS

        return TRAININGS[policy]
