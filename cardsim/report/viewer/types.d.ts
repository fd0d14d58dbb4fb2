// The data that the viewer draws. `core/scenes.py` and `coaching/lessons.py` make it, and explain its parts.

interface Saying {
  words: string;
  facts: Record<string, Saying | string | number>;
}

/** Who sits at a table. The seat `you` is called "you". */
interface Cast {
  names: string[];
  you: number | null;
}

interface Hand {
  cards: string[];
  value: string;
  lives: number | null;
  books: string[] | null;
  has_knocked: boolean;
  has_lost: boolean;
  is_out: boolean;
}

interface Pile {
  name: string;
  cards: string[];
  count: number | null;
}

interface News {
  seat: number | null;
  says: Saying;
}

interface Scene {
  round: number | null;
  moves_made: number;
  moved: number | null;
  to_move: number | null;
  winners: number[];
  news: News[];
  hands: Hand[];
  real_hands: Hand[] | null;
  piles: Pile[];
}

interface Choice {
  move: string;
  said: Saying;
  taps: string[];
}

interface Mark {
  number: number;
  seat: number;
  grade: string;
  says: Saying;
  played: Choice;
  best: Choice;
  cost: number;
  chance: { value: number; low: number; high: number } | null;
  chance_in_words: Saying | null;
}

interface Walkthrough {
  names: string[];
  seat: number | null;
  scenes: Scene[];
  marks: Mark[];
  results: (number | null)[];
  assumptions: Saying[];
}

/** What can be tapped on the table, and what has been. */
interface Picker {
  possible: string[];
  picked: string[];
  tap: (tap: string) => void;
}

interface TableOptions {
  cast: Cast;
  bottom: number;
  message?: string;
  picker?: Picker;
  best?: Choice;
  played?: Choice;
  showsRealHands?: boolean;
}

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => void)>;
