// A bot for a game of your own. Measure it with:
//
// cardsim compare GAME.py POLICY random

// Returns one of the moves in `legal`. Take chance only from `random`, a number from 0 up to 1.
// `view` has each field of the game's state that the player may see.
// `id` is the same for one seat throughout one game, so keep any notes under it.
function decide({ view, legal, random, id }, rules) {
  return legal[Math.floor(random * legal.length)];
}
