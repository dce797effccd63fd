// What the binding gives. Offsets count UTF-16 units, and a cell is its place in reading order.

export type Range = [from: number, to: number];

export interface Label {
  origin: "spec" | "input";
  range: Range;
  line: number;
  text: string;
  cell: number | null;
}

export interface Problem {
  severity: "error" | "warning";
  cause: "spec" | "input" | "limit";
  code: string;
  message: string;
  help: string | null;
  notes: string[];
  labels: Label[];
  fix: { range: Range; text: string; title: string } | null;
}

export interface Check {
  problems: Problem[];
  highlights: [Range, string][];
}

export interface Hover {
  range: Range;
  signature: string;
  description: string;
}

export interface Completion {
  label: string;
  type: string;
  detail: string;
}

export interface Decoded {
  text: string;
  problems: Problem[];
}

/** A spec with an input, and the place of the case that is shown. */
export interface Source {
  spec: string;
  input: string;
  case: number;
}

export interface Figure {
  form: "floor" | "wall" | "mark" | "here" | "disc" | "crate" | "pin";
  fill: string | null;
  ink: string | null;
  sign: string;
}

export interface Terrain {
  shape: [layers: number, rows: number, cols: number];
  tiles: Figure[][];
  /** For each cell, a place in `tiles`. */
  cells: Uint16Array;
  /** Whether equal neighbours are drawn joined. */
  hasBlocks: boolean;
}

export interface Actor {
  name: string;
  figure: Figure;
  cells: Uint32Array;
}

export interface Scene {
  /** `null` if the board is that of the scene before. */
  terrain: Terrain | null;
  actors: Actor[];
  variables: [name: string, value: string][];
}

export interface Brush {
  name: string;
  tiles: { text: string; figures: Figure[] }[];
  hasMore: boolean;
  isAlone: boolean;
  isPin: boolean;
}

export interface Level {
  cases: number;
  brushes: Brush[];
  freeSides: [rows: boolean, cols: boolean];
  scene: Scene | null;
}

export interface Answer {
  output: string;
  states: number;
  warnings: Problem[];
}

export interface Route {
  moves: number;
  /** The cell of `here` at the start and after each move, or -1 off the board. It is empty without `here`. */
  track: Int32Array;
}

export interface Frame {
  scene: Scene;
  lastMove: string | null;
  score: string;
}

export interface Edited {
  text: string;
  /** Whether comments or a layout may have been lost. */
  isRewritten: boolean;
}

export interface Harder {
  edited: Edited;
  score: number;
  counts: "answer" | "states";
}

export type Command =
  | [name: "steer", rows: number, cols: number]
  | [name: "drag", from: number, to: number]
  | [name: "pick", place: number]
  | [name: "undo" | "restart" | "nextStart" | "hint"];

export interface Position {
  scene: Scene;
  score: string;
  moves: number;
  legal: [written: string, target: number | null][];
  selected: number;
  message: string;
  isHint: boolean;
  isRefused: boolean;
  isSolved: boolean;
  steers: boolean;
  starts: number;
}

export interface Progress {
  states: number;
  /** What no solution costs less than; 0 if nothing is known. */
  leastCost: number;
}
