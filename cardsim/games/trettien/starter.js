// A Trettien bot. Try it against the usual policy:
//
// cardsim compare trettien POLICY threshold

const KNOCK_AT = 25;

// Returns one of the moves in `legal`. Take chance only from `random`, a number from 0 up to 1.
// `id` is the same for one seat throughout one game, so keep any notes under it.
function decide({ view, legal, random, id }, rules) {
  if (view.must_choose) return view.value >= 16 ? "keep" : "blind"; // only under the house rule dealer_choice
  if (view.best_value >= 31) return view.best_swap;
  if (view.can_knock && view.value >= KNOCK_AT) return "knock";
  if (view.best_value > view.value || !view.can_pass) return view.best_swap;
  return "pass";
}
