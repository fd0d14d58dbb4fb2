// A Scat bot. Try it against the usual policy:
//
// cardsim compare scat POLICY threshold

const KNOCK_AT = 25;
const GAIN_TO_TAKE = 4;

// Returns one of the moves in `legal`. Take chance only from `random`, a number from 0 up to 1.
// `id` is the same for one seat throughout one game, so keep any notes under it.
function decide({ view, legal, random, id }, rules) {
  if (view.must_discard) return view.best_swap; // you have drawn view.drawn
  const makes31 = view.best_value >= 31 && view.best_value > view.value;
  if (makes31 || view.best_value >= view.value + GAIN_TO_TAKE) return view.best_swap; // takes view.top
  if (view.can_knock && view.value >= KNOCK_AT) return "knock";
  return "draw";
}
