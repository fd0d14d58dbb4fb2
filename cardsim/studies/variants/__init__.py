"""Sets house rules side by side, and ranks them: by skill, seat fairness, length, or any other of their figures."""

from cardsim.runs.study import Study, TableSizes
from cardsim.studies.variants.findings import findings
from cardsim.studies.variants.playing import play

STUDY = Study(
    play=play,
    findings=findings,
    keys=(
        "policies",
        "field",
        "keep_order",
        "vary",
        "against",
        "rank_by",
        "limits",
        "seconds_per_turn",
        "seconds_per_deal",
    ),
    default_games=50_000,
    tables=("figures", "times", "best", "ranking", "seats"),
    charts=("ranking", "length", "seats", "skill", "best"),
    table_sizes=TableSizes.SEVERAL,
    always_has_field=True,
    varies_house_rules=True,
)
