// A Hopp i havet bot. Try it against the usual policy:
//
// cardsim compare hopp-i-havet POLICY memory

// Returns one of the moves in `legal`. Take chance only from `random`, a number from 0 up to 1.
// `id` is the same for one seat throughout one game, so keep any notes under it.
function decide({ view, legal, random, id }, rules) {
  const sureHits = legal.filter((move) => {
    const [, seat, rank] = move.split(" "); // as in "ask 2 Q"
    const opponent = view.seat_of.indexOf(Number(seat));
    return view.known[opponent].includes(rank);
  });
  const choices = sureHits.length > 0 ? sureHits : legal;
  return choices[Math.floor(random * choices.length)];
}
