"""The names that the questions use for the games."""

TRETTIEN = "trettien"
HOPP_I_HAVET = "hopp-i-havet"
SCAT = "scat"

TITLES = {TRETTIEN: "Trettien", HOPP_I_HAVET: "Hopp i havet", SCAT: "Scat"}
# What cardsim's opponents play when a study names no field.
USUAL_POLICIES = {TRETTIEN: "threshold:knock=25", HOPP_I_HAVET: "memory", SCAT: "threshold:knock=25"}
