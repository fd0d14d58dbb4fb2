"""The games, and the usual table at which the questions are asked."""

TRETTIEN = "trettien"
HOPP_I_HAVET = "hopp-i-havet"
SCAT = "scat"

TITLES = {TRETTIEN: "Trettien", HOPP_I_HAVET: "Hopp i havet", SCAT: "Scat"}

KNOCK_25 = "threshold:knock=25"
# What cardsim's opponents play when a study names no field.
USUAL_POLICIES = {TRETTIEN: KNOCK_25, HOPP_I_HAVET: "memory", SCAT: KNOCK_25}
# The pages' sentences spell this number out, as in "four-player games" and "against three players".
USUAL_PLAYERS = 4
