// Drawing a level. The text is the only copy: a stroke asks the library for a new text, and the board follows that.

import type { Routed } from "../answer";
import { ARROWS, type Board } from "../board/board";
import type { Spot } from "../board/layout";
import { byId, grouped, onClick, say, setUsable } from "../dom";
import type { TextEditor } from "../editor/text";
import { Engine, isStopped, quick } from "../engine/engine";
import type { Edited, Level, Source } from "../engine/types";
import { inBrief } from "../problems";
import { Brushes } from "./brushes";
import type { Mode } from "./mode";

const HARDER_SECONDS = 2;
const REWRITTEN = "The level's text had to be written anew, without its comments or layout. Undo brings them back.";

export class Draw implements Mode {
  readonly keys = "Drag to paint; Shift-drag pans. On the board, arrows move, Enter paints, and a tile can be typed.";
  readonly touches = "One finger paints; two pan and zoom.";
  readonly brushes = new Brushes();
  private readonly generator = new Engine();
  private readonly sides = [byId("rows", HTMLInputElement), byId("cols", HTMLInputElement)] as const;
  /** The sides whose new lengths the text has not got yet. The level must not overwrite them. */
  private readonly typed = new Set<HTMLInputElement>();
  /** Or why there is none. */
  private level: Level | string = "";
  private route: Routed = "";
  private faults: number[] = [];
  private cursor: number | undefined;
  private isActive = false;
  /** Changes are made one after another, each to the text that the last has left. */
  private changes = Promise.resolve();

  constructor(
    private readonly board: Board,
    private readonly editor: TextEditor,
    private readonly source: () => Source,
  ) {
    this.sides.forEach((side, axis) => {
      side.addEventListener("input", () => this.typed.add(side));
      side.addEventListener("change", () => this.resize(side, axis));
    });
    onClick("draw-undo", () => editor.undo());
    onClick("draw-stop", () => this.generator.stop());
    onClick("random", () =>
      this.generate("Drawing a random level…", async (own) => [await this.generator.call("random", own), ""]),
    );
    onClick("harder", () => this.generate("Looking for a harder level…", (own) => this.harder(own)));
    board.canvas.addEventListener("blur", () => this.moveCursor(undefined));
  }

  enter(): void {
    this.isActive = true;
    this.board.stroke = {
      move: (spots) => this.preview(this.cellsAlong(spots)),
      end: (spots) => this.paint(this.cellsAlong(spots)),
      cancel: () => this.preview([]),
    };
    this.show();
  }

  leave(): void {
    this.isActive = false;
  }

  onKey(key: string): boolean {
    const [{ layout }, arrow] = [this.board.camera, ARROWS[key]];
    if (document.activeElement !== this.board.canvas || typeof this.level === "string") return false;
    if (arrow) {
      const step = (cell: number, cells: number): number =>
        layout.cell(layout.x(cell) + cells * arrow[1], layout.y(cell) + cells * arrow[0]);
      // Two cells on is the next layer.
      const ahead = this.cursor === undefined ? [0] : [step(this.cursor, 1), step(this.cursor, 2), this.cursor];
      this.moveCursor(ahead.find((cell) => cell >= 0));
    } else if (this.cursor !== undefined && (key === "Enter" || key === " ")) {
      this.paint([this.cursor]);
    } else if (this.cursor !== undefined && this.brushes.has(key)) {
      const cell = this.cursor;
      this.change((source) => quick.call("paint", source, [cell], key));
    } else {
      return false;
    }
    return true;
  }

  setLevel(level: Level | string): void {
    this.level = level;
    const own = typeof level === "string" ? undefined : level;
    this.sides.forEach((side, axis) => {
      side.disabled = !own?.freeSides[axis];
      if (!this.typed.has(side)) side.value = String(own?.scene?.terrain?.shape[axis + 1] ?? "");
    });
    if (own) this.brushes.show(own.brushes);
    setUsable("draw-undo", this.editor.canUndo);
    this.show();
  }

  setRoute(route: Routed): void {
    this.route = route;
    if (this.isActive) this.board.amend({ trail: this.trail() });
  }

  setFaults(cells: number[]): void {
    this.faults = cells;
    if (this.isActive) this.board.amend({ faults: cells });
  }

  /** For another puzzle. */
  reset(): void {
    this.generator.stop();
    this.typed.clear();
    this.brushes.show([]);
    say("draw-message", "");
  }

  /** Puts the level on the board as it is written. The other modes fall back on this. */
  showLevel(): void {
    const scene = typeof this.level === "string" ? null : this.level.scene;
    if (scene) this.board.show({ ...scene, faults: this.faults });
    else if (typeof this.level === "string") this.board.cover(this.level);
    else {
      this.board.show({ terrain: null, actors: [] });
      this.board.cover("This input has no board to draw.");
    }
  }

  private show(): void {
    if (!this.isActive) return;
    this.showLevel();
    this.board.amend({ trail: this.trail(), cursor: this.cursor });
  }

  private trail(): { track: Int32Array; done: number } | undefined {
    return typeof this.route === "string" ? undefined : { track: this.route.track, done: this.route.moves };
  }

  private moveCursor(cell: number | undefined): void {
    const { camera } = this.board;
    this.cursor = cell;
    if (!this.isActive) return;
    if (cell !== undefined) {
      camera.follow(cell);
      const { rows, cols } = camera.layout;
      say("draw-message", `Row ${Math.floor(cell / cols) % rows}, column ${cell % cols}`);
    }
    this.board.amend({ cursor: cell });
  }

  /** A quick hand skips cells, so those between its spots count too. */
  private cellsAlong(spots: Spot[]): number[] {
    const cells = new Set<number>();
    spots.forEach(([x, y], place) => {
      const [fromX, fromY] = spots[place - 1] ?? [x, y];
      const steps = Math.max(1, Math.ceil(2 * Math.hypot(x - fromX, y - fromY)));
      for (let step = 1; step <= steps; step++) {
        const cell = this.board.camera.layout.cell(
          fromX + ((x - fromX) * step) / steps,
          fromY + ((y - fromY) * step) / steps,
        );
        // The last cell must come last, for a piece that is alone on the board.
        cells.delete(cell);
        if (cell >= 0) cells.add(cell);
      }
    });
    return [...cells];
  }

  private preview(cells: number[]): void {
    const choice = this.brushes.choice;
    this.board.amend({
      stroke: choice && { cells: choice.brush.isAlone ? cells.slice(-1) : cells, figures: choice.figures },
    });
  }

  private paint(cells: number[]): void {
    const [choice, last] = [this.brushes.choice, cells.at(-1)];
    if (!choice || last === undefined) return;
    const { brush, text } = choice;
    this.change((source) =>
      brush.isPin ? quick.call("pin", source, brush.name, last) : quick.call("paint", source, cells, text),
    );
  }

  private resize(side: HTMLInputElement, axis: number): void {
    const [typed, length] = [side.value, Math.min(2 ** 30, Math.floor(side.valueAsNumber))];
    this.change(async (source) => {
      try {
        // The other side is as the changes before this one have left it.
        const [, rows = 1, cols = 1] = (await quick.call("level", source)).scene?.terrain?.shape ?? [];
        if (!(length >= 1) || length === (axis === 0 ? rows : cols)) return { text: source.input, isRewritten: false };
        return await quick.call("resize", source, axis === 0 ? length : rows, axis === 1 ? length : cols);
      } finally {
        if (side.value === typed) this.typed.delete(side);
      }
    });
  }

  private change(work: (source: Source) => Promise<Edited>): void {
    this.changes = this.changes.then(async () => {
      const source = this.source();
      let text = source.input;
      try {
        const edited = await work(source);
        text = edited.text;
        say("draw-message", edited.isRewritten ? REWRITTEN : "");
      } catch (error) {
        say("draw-message", inBrief(error), "bad");
      }
      if (source.input !== this.editor.text) return;
      if (text === source.input) this.setLevel(this.level);
      else this.editor.replace(text);
    });
  }

  private async harder(source: Source): Promise<[Edited | undefined, message: string]> {
    const found = await this.generator.call("harder", source, HARDER_SECONDS);
    if (!found) return [undefined, "Found no harder level of this size. Try again, or make it larger."];
    const score =
      found.counts === "answer" ? `the answer ${grouped(found.score)}` : `${grouped(found.score)} states to search`;
    return [found.edited, `Found a level with ${score}. Undo brings yours back.`];
  }

  private async generate(
    doing: string,
    work: (source: Source) => Promise<[Edited | undefined, string]>,
  ): Promise<void> {
    const [source, stop] = [this.source(), byId("draw-stop")];
    if (!stop.hidden) return;
    const wait = (isWaiting: boolean): void => {
      stop.hidden = !isWaiting;
      setUsable("random", !isWaiting);
      setUsable("harder", !isWaiting);
    };
    wait(true);
    say("draw-message", doing);
    try {
      await this.generator.clear();
      const [edited, message] = await work(source);
      const isWanted = source.input === this.editor.text && source.spec === this.source().spec;
      if (isWanted && edited) this.editor.replace(edited.text);
      say(
        "draw-message",
        isWanted
          ? edited?.isRewritten
            ? REWRITTEN
            : message
          : "The puzzle has changed meanwhile, so the new level was dropped.",
      );
    } catch (error) {
      say("draw-message", isStopped(error) ? "" : inBrief(error), "bad");
    }
    wait(false);
  }
}
