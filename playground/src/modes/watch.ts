// Watching the solution.

import type { Routed } from "../answer";
import type { Board } from "../board/board";
import { byId, coalesced, grouped, onClick, prefersStillness, say, setUsable, showVariables } from "../dom";
import type { Engine } from "../engine/engine";
import type { Terrain } from "../engine/types";
import { inBrief } from "../problems";
import type { Mode } from "./mode";

const MOVES_PER_SECOND = 5;
/** A longer route runs faster, so that it takes no longer than this. */
const MOST_SECONDS = 25;

export class Watch implements Mode {
  readonly keys = "Space runs and pauses, and the arrows step. Drag to pan; scroll or pinch to zoom.";
  readonly touches = "Drag to pan, and pinch to zoom.";
  private readonly slider = byId("slider", HTMLInputElement);
  private readonly speed = byId("speed", HTMLSelectElement);
  private route: Routed = "";
  private terrain: Terrain | null = null;
  /** The moves made; while it runs, with a fraction. */
  private moves = 0;
  private shown = -1;
  private animation: number | undefined;
  private isActive = false;
  /** Whether to run the next route as soon as it is seen. */
  private runsNext = false;
  private readonly fetch = coalesced(() => this.showFrame());

  /** `showLevel` fills the board while there is no route. */
  constructor(
    private readonly board: Board,
    private readonly engine: Engine,
    private readonly showLevel: () => void,
  ) {
    onClick("run", () => this.toggle());
    onClick("back", () => this.goTo(Math.floor(this.moves) - 1));
    onClick("forward", () => this.goTo(Math.floor(this.moves) + 1));
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
  }

  enter(): void {
    this.isActive = true;
    this.board.stroke = undefined;
    this.shown = -1;
    this.refresh();
  }

  leave(): void {
    this.isActive = false;
    this.pause();
  }

  onKey(key: string): boolean {
    const moves = Math.floor(this.moves);
    const target = { ArrowLeft: moves - 1, ArrowRight: moves + 1, Home: 0, End: this.last }[key];
    if (target !== undefined) this.goTo(target);
    else if (key === " ") this.toggle();
    return target !== undefined || key === " ";
  }

  /** For another puzzle. */
  reset(): void {
    this.runsNext = !prefersStillness();
  }

  setRoute(route: Routed): void {
    this.pause();
    [this.route, this.moves, this.shown] = [route, 0, -1];
    // While the next route is only a moment away, the controls stay as they are.
    if (route === "") return;
    this.slider.max = String(this.last);
    this.slider.disabled = this.last === 0;
    for (const id of ["back", "run", "forward"]) setUsable(id, this.last > 0);
    this.refresh();
  }

  refresh(): void {
    if (!this.isActive) return;
    if (typeof this.route !== "string") {
      this.fetch();
      if (this.runsNext) this.toggle();
      this.runsNext = false;
    } else {
      this.showLevel();
      if (this.route === "") return;
      say("watch-message", this.route);
      showVariables("watch-variables", []);
    }
  }

  private get last(): number {
    return typeof this.route === "string" ? 0 : this.route.moves;
  }

  private goTo(moves: number): void {
    this.pause();
    this.moves = Math.max(0, Math.min(this.last, moves));
    this.fetch();
  }

  private pause(): void {
    if (this.animation !== undefined) cancelAnimationFrame(this.animation);
    this.animation = undefined;
    byId("run").ariaLabel = "Run";
  }

  private toggle(): void {
    if (this.animation !== undefined || this.last === 0) {
      this.pause();
      return;
    }
    if (this.moves >= this.last) this.moves = 0;
    byId("run").ariaLabel = "Pause";
    let before = performance.now();
    const advance = (): void => {
      const [now, pace] = [performance.now(), Math.max(MOVES_PER_SECOND, this.last / MOST_SECONDS)];
      this.moves = Math.min(this.last, this.moves + ((now - before) / 1000) * pace * Number(this.speed.value));
      before = now;
      this.fetch();
      if (this.moves < this.last) this.animation = requestAnimationFrame(advance);
      else this.pause();
    };
    advance();
  }

  private async showFrame(): Promise<void> {
    const [route, moves] = [this.route, Math.floor(this.moves)];
    if (typeof route === "string" || moves === this.shown) return;
    this.slider.valueAsNumber = moves;
    const frame = await this.engine.call("frame", moves).catch((error: unknown) => {
      if (route === this.route) this.setRoute(inBrief(error));
    });
    if (!frame || route !== this.route) return;
    this.terrain = frame.scene.terrain ?? this.terrain;
    if (!this.isActive) return;
    const picture = { terrain: this.terrain, actors: frame.scene.actors, trail: { track: route.track, done: moves } };
    this.board.show(picture, this.shown >= 0 && Math.abs(moves - this.shown) === 1);
    if (this.shown >= 0) this.board.follow();
    this.shown = moves;
    const place = `Move ${grouped(moves)} of ${grouped(route.moves)}`;
    say("watch-message", [place, frame.score, frame.lastMove].filter(Boolean).join(" · "));
    showVariables("watch-variables", frame.scene.variables);
  }
}
