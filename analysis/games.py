"""The names that the questions use for the two games."""

TRETTIEN = "trettien"
HOPP_I_HAVET = "hopp-i-havet"

TITLES = {TRETTIEN: "Trettien", HOPP_I_HAVET: "Hopp i havet"}
# What cardsim's opponents play when a study names no field.
USUAL_POLICIES = {TRETTIEN: "threshold:knock=25", HOPP_I_HAVET: "memory"}
