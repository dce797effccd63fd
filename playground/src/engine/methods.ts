// What a worker can do. It keeps the last spec that it has compiled.

import { decode, Document, Game, Puzzle } from "../../generated/gridspec";
import type * as Types from "./types";

let document: { text: string; own: Document } | undefined;
let puzzle: { text: string; own: Puzzle } | undefined;
let game: Game | undefined;

function documentOf(text: string): Document {
  if (document?.text !== text) {
    document?.own.free();
    document = { text, own: new Document(text) };
  }
  return document.own;
}

function compiled(text: string): Puzzle {
  if (puzzle?.text !== text) {
    const own = new Puzzle(text);
    puzzle?.own.free();
    puzzle = { text, own };
  }
  return puzzle.own;
}

function puzzleOf(source: Types.Source): Puzzle {
  const own = compiled(source.spec);
  own.load(source.input, source.case);
  return own;
}

function seed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

export const methods = {
  check: (text: string): Types.Check => documentOf(text).check() as Types.Check,
  hover: (text: string, at: number): Types.Hover | null => documentOf(text).hover(at) as Types.Hover | null,
  completions: (text: string, at: number): Types.Completion[] => documentOf(text).completions(at) as Types.Completion[],
  format: (text: string): string => documentOf(text).format(),
  decode: (bytes: Uint8Array, isSpec: boolean): Types.Decoded => decode(bytes, isSpec) as Types.Decoded,

  title: (spec: string): string => compiled(spec).title(),
  example: (spec: string): string | undefined => compiled(spec).example(),
  level: (source: Types.Source): Types.Level => puzzleOf(source).level() as Types.Level,
  paint: (source: Types.Source, cells: number[], tile: string): Types.Edited =>
    puzzleOf(source).paint(Uint32Array.from(cells), tile) as Types.Edited,
  pin: (source: Types.Source, name: string, cell: number): Types.Edited =>
    puzzleOf(source).pin(name, cell) as Types.Edited,
  resize: (source: Types.Source, rows: number, cols: number): Types.Edited =>
    puzzleOf(source).resize(rows, cols) as Types.Edited,
  random: (source: Types.Source): Types.Edited => puzzleOf(source).random(seed()) as Types.Edited,
  harder: (source: Types.Source, seconds: number): Types.Harder | null =>
    puzzleOf(source).harder(seed(), seconds) as Types.Harder | null,

  solve: (source: Types.Source, seconds: number): Types.Answer => puzzleOf(source).solve(seconds) as Types.Answer,
  route: (source: Types.Source, seconds: number): Types.Route | null =>
    puzzleOf(source).route(seconds) as Types.Route | null,
  /** Of the last route. */
  frame: (moves: number): Types.Frame | null => (puzzle?.own.frame(moves) ?? null) as Types.Frame | null,
  svg: (): string | undefined => puzzle?.own.svg(),
  explain: (source: Types.Source, seconds: number): string => puzzleOf(source).explain(seconds),
  analyze: (source: Types.Source, seconds: number): [string, string][] =>
    puzzleOf(source).analyze(seconds) as [string, string][],

  /** Starts a game and makes `commands` in it. `null` if the input has no such case. */
  play: (source: Types.Source, solving: number, seconds: number, commands: Types.Command[]): Types.Position | null => {
    game = Game.start(puzzleOf(source), solving, seconds);
    return methods.obey(commands);
  },
  obey: (commands: Types.Command[]): Types.Position | null => {
    for (const [name, first = 0, second = 0] of commands) game?.obey(name, first, second);
    return (game?.position() ?? null) as Types.Position | null;
  },
};

export type Methods = typeof methods;
