// What the server answers, beyond the data of the viewer.

type Value = string | number | boolean;
type Rules = Record<string, Value>;

interface Offer {
  value: Value;
  words: string;
}

/** A game, as `menu.py` offers it. */
interface Game {
  name: string;
  title: string;
  most_opponents: number;
  opponent_names: string[];
  opponents: Offer[];
  setup: Setup;
  rules: { name: string; title: string; default: Value; values: Offer[] }[];
  presets: Record<string, Rules>;
}

interface Setup {
  opponents: Value[];
  rules: Rules;
}

interface Summary {
  game: string;
  names: string[];
  policies: (string | null)[];
  rules: Rules;
  human: number | null;
  winners: number[];
  is_in_play: boolean;
}

interface ListedGame extends Summary {
  name: string;
  seat: number | null;
  is_being_reviewed: boolean;
  judged: number | null;
  errors: number | null;
}

interface Overview {
  games: ListedGame[];
  unreadable: Record<string, string>;
}

interface Turn {
  prompt: Saying;
  buttons: string[];
  choices: Choice[];
}

interface Outlook extends Summary {
  scenes: Scene[];
  turn: Turn | null;
  sentences: string[];
}

interface GameInPlay extends Outlook {
  human: number;
  version: string;
  can_undo: boolean;
}

interface Hint {
  best: Choice;
  reason: Saying;
  moves: { choice: Choice; chance: Saying; could_be_best: boolean }[];
  assumptions: Saying[];
}

interface Lesson {
  walkthrough: Walkthrough;
  errors: unknown[];
  cost: Saying;
  luck: Saying;
}

interface Puzzle extends Outlook {
  turn: Turn;
  key: string;
  seat: number;
  is_own: boolean;
  is_return: boolean;
}

interface NextPuzzle {
  puzzle: Puzzle | null;
  solved: number;
  total: number;
  is_reviewing: boolean;
}

interface Answer {
  is_right: boolean;
  mark: Mark;
  hint: Hint;
  played_then: Choice;
}

interface Habits {
  habits: { kind: Saying; times: number; cost: Saying | null; times_by_game: number[] }[];
  trend: Saying;
}

/** What a screen is drawn with. */
interface Page {
  root: HTMLElement;
  menu: Game[];
  /** The part of the address that follows the screen's name. */
  subject: string;
  /** It is aborted when the user leaves the screen. */
  signal: AbortSignal;
}
