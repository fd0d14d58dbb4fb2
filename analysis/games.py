"""The names that the questions use for the two games."""

TRETTIEN = "trettien"
HOPP_I_HAVET = "hopp-i-havet"

TITLES = {TRETTIEN: "Trettien", HOPP_I_HAVET: "Hopp i havet"}
# What cardsim's opponents play when a study names no field.
USUAL_POLICIES = {TRETTIEN: "threshold:knock=25", HOPP_I_HAVET: "memory"}

# Trettien's ways of swapping, each as something to do.
WAYS_IN_WORDS = {
    "hasty": "knock as soon as your hand is good enough",
    "patient": "take a card that gains more than a point before you knock",
    "careful": "mind what you leave in the middle, play for 31, and take a better card before you knock",
}
