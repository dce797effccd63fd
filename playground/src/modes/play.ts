// Playing the level. The library keeps the game and knows what each key or drag means.

import { ARROWS, type Board } from "../board/board";
import type { Spot } from "../board/layout";
import { byId, element, isTouched, onClick, progressText, refill, say, setUsable, showVariables } from "../dom";
import { Engine, isStopped } from "../engine/engine";
import type { Command, Position, Source, Terrain } from "../engine/types";
import { inBrief } from "../problems";
import type { Mode } from "./mode";

/** For the best solution at the start, and for each hint. */
const SECONDS = 10;
/** What is left of that once the player has stopped the search at the start. */
const SECONDS_IN_HASTE = 0.05;
/** A search shows its progress, and a way to stop it, after so many milliseconds. */
const QUIET = 200;
/** On a board that would have smaller cells, the view starts close up. */
const LEAST_CELL = 14;

const KEYS: Partial<Record<string, Command>> = {
  w: ["steer", -1, 0],
  s: ["steer", 1, 0],
  a: ["steer", 0, -1],
  d: ["steer", 0, 1],
  u: ["undo"],
  z: ["undo"],
  Backspace: ["undo"],
  r: ["restart"],
  h: ["hint"],
};

export class Play implements Mode {
  readonly keys = "Use the arrows, click a cell, drag a piece or choose a move. U undoes, R restarts, H hints.";
  readonly touches = "Tap where to go, swipe, drag a piece or choose a move.";
  private readonly engine = new Engine((progress) => say("play-message", `Searching… ${progressText(progress)}`));
  /** What is being played. */
  private played: Source | undefined;
  /** All that has changed the game. Stopping a search ends the worker, and these then bring the game back. */
  private commands: Command[] = [];
  private solving = SECONDS;
  private position: Position | null = null;
  private terrain: Terrain | null = null;
  private isActive = false;

  /** `showLevel` fills the board while there is no game. */
  constructor(
    private readonly board: Board,
    private readonly source: () => Source,
    private readonly showLevel: () => void,
  ) {
    onClick("undo", () => this.obey(["undo"]));
    onClick("restart", () => this.obey(["restart"]));
    onClick("next-start", () => this.obey(["nextStart"]));
    onClick("hint", () => this.obey(["hint"]));
    onClick("play-stop", () => this.stop());
  }

  enter(): void {
    this.isActive = true;
    this.board.stroke = { end: (spots) => this.drag(spots) };
    this.refresh();
  }

  leave(): void {
    this.isActive = false;
  }

  onKey(key: string): boolean {
    const { position } = this;
    const arrow = ARROWS[key];
    let command = arrow ? (["steer", ...arrow] satisfies Command) : (KEYS[key] ?? KEYS[key.toLowerCase()]);
    if (/^[1-9]$/.test(key)) command = ["pick", Number(key) - 1];
    if (key === "Enter" && position && (position.isHint || !position.steers)) command = ["pick", position.selected];
    if (command) this.obey(command);
    return command !== undefined;
  }

  /** Starts a new game if the texts have changed. */
  refresh(): void {
    if (!this.isActive) return;
    const [source, old] = [this.source(), this.played];
    if (old?.spec !== source.spec || old.input !== source.input || old.case !== source.case) {
      [this.played, this.commands, this.solving] = [source, [], SECONDS];
      void this.start(source);
    } else {
      this.show(false);
    }
  }

  private stop(): void {
    if (!this.position) this.solving = SECONDS_IN_HASTE;
    if (this.played) void this.start(this.played);
  }

  private async start(source: Source): Promise<void> {
    this.engine.stop();
    this.position = null;
    this.show(false);
    say("play-message", "");
    try {
      const started = this.engine.call("play", source, this.solving, SECONDS, this.commands);
      this.accept(await this.patiently(started));
      if (this.solving === SECONDS_IN_HASTE) say("play-message", "");
      if (!this.isActive || this.board.camera.scale >= LEAST_CELL) return;
      this.board.zoom((2 * LEAST_CELL) / this.board.camera.scale);
      this.board.follow();
    } catch (error) {
      if (!isStopped(error)) say("play-message", `This cannot be played. ${inBrief(error)}`, "bad");
    }
  }

  private async patiently<Result>(call: Promise<Result>): Promise<Result> {
    const slow = setTimeout(() => (byId("play-stop").hidden = false), QUIET);
    try {
      return await call;
    } finally {
      clearTimeout(slow);
      byId("play-stop").hidden = true;
    }
  }

  private obey(command: Command): void {
    // Keys that are pressed during a search would all be obeyed after it.
    if (!this.position || !byId("play-stop").hidden) return;
    this.patiently(this.engine.call("obey", [command])).then(
      (position) => {
        if (command[0] !== "hint") this.commands.push(command);
        this.accept(position);
        this.board.follow();
      },
      async (error: unknown) => {
        if (isStopped(error) || !this.played) return;
        await this.start(this.played);
        say("play-message", inBrief(error), "bad");
      },
    );
  }

  /** A swipe may start or end beside the board; it then counts from the nearest cells. */
  private drag(spots: Spot[]): void {
    const { layout } = this.board.camera;
    const [first, last] = [spots[0], spots.at(-1)];
    if (!first || !last) return;
    const [across, down] = [last[0] - first[0], last[1] - first[1]];
    const [from, to] = [layout.cell(...first), layout.cell(...last)];
    if (Math.hypot(across, down) < 0.4) {
      if (from >= 0) this.obey(["drag", from, from]);
      return;
    }
    const [rows, cols] = Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)];
    const ends = [
      to,
      layout.cell(Math.min(layout.width - 1, Math.max(0, last[0])), Math.min(layout.height - 1, Math.max(0, last[1]))),
    ];
    const end = [...ends, layout.cell(first[0] + cols, first[1] + rows)].find((cell) => cell >= 0 && cell !== from);
    this.obey(from >= 0 && end !== undefined ? ["drag", from, end] : ["steer", rows, cols]);
  }

  private accept(position: Position | null): void {
    const glides = this.position !== null;
    this.position = position;
    this.terrain = position?.scene.terrain ?? this.terrain;
    const tone = position?.isRefused ? "bad" : position?.isSolved ? "good" : "plain";
    const advice = position?.isHint && !isTouched() ? " Enter makes it." : "";
    say("play-message", (position?.message ?? "This input has no case to play.") + advice, tone);
    // On a button, Enter would press that instead.
    if (position?.isHint) this.board.canvas.focus({ preventScroll: true });
    this.show(glides);
  }

  private show(glides: boolean): void {
    const { position } = this;
    if (!this.isActive) return;
    const isMarked = position?.isHint === true || !position?.steers;
    const button = ([written]: [string, unknown], place: number): HTMLElement => {
      const className = isMarked && place === position?.selected ? "selected" : "";
      return element("button", { className, onclick: () => this.obey(["pick", place]) }, written);
    };
    refill(byId("moves"), position?.legal.map(button) ?? []);
    const selected = byId("moves").querySelector<HTMLElement>(".selected");
    if (selected) byId("moves").scrollTop = selected.offsetTop;
    byId("score").textContent = position?.score ?? "";
    byId("next-start").hidden = (position?.starts ?? 0) < 2;
    for (const id of ["undo", "restart"]) setUsable(id, (position?.moves ?? 0) > 0);
    setUsable("hint", position !== null);
    showVariables("play-variables", position?.scene.variables ?? []);
    if (!position) {
      this.showLevel();
      return;
    }
    const targets = position.isSolved ? [] : position.legal.flatMap(([, cell]) => cell ?? []);
    const cursor = (position.isHint ? position.legal[position.selected]?.[1] : null) ?? undefined;
    this.board.show({ terrain: this.terrain, actors: position.scene.actors, targets, cursor }, glides);
  }
}
