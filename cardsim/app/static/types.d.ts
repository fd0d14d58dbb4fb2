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
  opponents: Offer[];
  setup: Setup;
  table: RealTable | null;
  has_knocking: boolean;
  rules: { name: string; title: string; default: Value; values: Offer[] }[];
  presets: Record<string, Rules>;
}

interface Setup {
  opponents: Value[];
  /** Whether it is for this game alone, and not to be remembered. */
  is_once?: boolean;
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
  follower: number | null;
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
  unjudged: number;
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

// A real table. `core/entering.py`, `api/followed_games.py` and `api/table_studies.py` explain the parts.

/** The user's name comes first. */
interface RealTable {
  names: string[];
  rules: Rules;
}

interface Question {
  prompt: Saying;
  pad: (string | null)[][];
  buttons: string[];
  asides: string[];
  possible: string[];
  picked: string[];
}

interface Line {
  entry: string;
  topic: string;
  taps: string[];
  news: News[];
}

interface Position {
  question: Question;
  scenes: Scene[];
  can_advise: boolean;
}

interface FollowedGame extends Position, RealTable {
  game: string;
  sentences: string[];
  seat: number;
  series: string;
  version: string;
  at: number;
  fitting: number;
  lines: Line[];
}

interface ListedPerson {
  name: string;
  /** The kind of each. */
  games: string[];
}

interface PersonPage {
  name: string;
  sketch: { games: number; moves: number; is_blank: boolean; description: Saying[]; advice: Saying[] };
  questions: { trait: string; words: string; answers: Offer[] }[];
  answers: Record<string, number>;
}

interface Figure {
  value: number;
  low: number;
  high: number;
  words: Saying;
}

/** Of a chart. */
interface Column {
  label: string;
  wins: Figure;
  fair: number;
  isMarked: boolean;
  told: string;
}

interface Sweep {
  players: number;
  games: number;
  thresholds: { hands: string; wins: Figure; against_best: Saying | null; could_be_best: boolean }[];
  best: number;
  advice: Saying;
  wins: Figure;
  fair_share: Figure;
  doubt: Saying;
  command: string;
}

type Face = [rank: string, suit: string, label: string];
type Picture = [piles: Record<string, Face[]>, caption: string];

interface PrintedStep {
  title: string;
  words: string;
  example: Picture | null;
  numbers: Record<string, string>;
}

interface StudyPage {
  sheet: { heading: string; card_values: Picture; steps: PrintedStep[]; small_print: string; doubts: Saying[] };
  result: Saying[];
  command: string;
}

interface Trial {
  games: number;
  effects: Record<"verdict" | "heading" | "before" | "after" | "change", Saying>[];
  command: string;
}

interface Study {
  name: string;
  game: string;
  people: string[];
  /** The places of those of whom little is known. */
  strangers: number[];
  rules: Rules;
  change: Rules;
  is_running: boolean;
  part_done: number;
  error: string | null;
  findings: {
    assumptions: Saying[];
    sweeps: Record<number, Sweep>;
    page: StudyPage | null;
    trial: Trial | null;
  } | null;
}
