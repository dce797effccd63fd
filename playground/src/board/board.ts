// The board on the page, which the three modes share.

import { byId, onClick, prefersStillness } from "../dom";
import type { Actor } from "../engine/types";
import { Camera } from "./camera";
import { theme } from "./figures";
import { listen, type Stroke } from "./gestures";
import { Layout } from "./layout";
import { MANY, Painter, type Picture } from "./painter";

const GLIDE_TIME = 110;
/** With more of an actor's cells changing at once, none is taken to have moved. */
const MOST_PAIRED = 32;
const ZOOM_STEP = 1.5;

export const ARROWS: Partial<Record<string, [rows: number, cols: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export class Board {
  readonly canvas = byId("board", HTMLCanvasElement);
  readonly camera = new Camera();
  /** What one pointer does; without it, that pans. */
  stroke: Stroke | undefined;
  private painter = new Painter(this.canvas, this.camera, theme());
  private picture: Picture = { terrain: null, actors: [] };
  private shown = 0;
  private isDue = false;

  constructor() {
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    listen(
      this.canvas,
      this.camera,
      () => this.stroke,
      () => this.redraw(),
    );
    onClick("zoom-in", () => this.zoom(ZOOM_STEP));
    onClick("zoom-out", () => this.zoom(1 / ZOOM_STEP));
    onClick("fit", () => this.zoom(0));
    this.canvas.addEventListener("keydown", (event) => {
      const arrow = event.shiftKey ? ARROWS[event.key] : undefined;
      const factor = { PageUp: ZOOM_STEP, PageDown: 1 / ZOOM_STEP }[event.key];
      if (!arrow && !factor) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (arrow) this.camera.pan(-80 * arrow[1], -80 * arrow[0]);
      this.zoom(factor ?? 1);
    });
  }

  /** With `glides`, pieces move smoothly from where they were. */
  show(picture: Picture, glides = false): void {
    const layout = picture.terrain && new Layout(picture.terrain.shape);
    const isSame = layout?.equals(this.camera.layout) ?? false;
    if (layout && !isSame) {
      this.camera.layout = layout;
      this.camera.fit();
    }
    const old = this.picture.actors;
    const origins =
      glides && isSame && !prefersStillness() ? picture.actors.map((own, place) => this.origins(own, old[place])) : [];
    this.picture = { ...picture, glide: { origins, left: 1 } };
    this.shown = performance.now();
    this.cover("");
    this.redraw();
  }

  /** Changes a part of what is shown. */
  amend(part: Partial<Picture>): void {
    Object.assign(this.picture, part);
    this.redraw();
  }

  /** Dims the board under a message, to say that it is not that of the texts. An empty message takes the cover away. */
  cover(message: string): void {
    byId("no-board").textContent = message;
    byId("no-board").hidden = message === "";
  }

  /** Keeps `here` in view. */
  follow(): void {
    const here = this.picture.actors.find((actor) => actor.figure.form === "here")?.cells[0];
    if (here !== undefined) this.camera.follow(here);
  }

  /** A factor of 0 shows the whole board. */
  zoom(factor: number): void {
    this.camera.zoom(factor);
    this.redraw();
  }

  retheme(): void {
    this.painter = new Painter(this.canvas, this.camera, theme());
    this.redraw();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0) return;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.camera.resize(width, height);
    this.paint();
  }

  private redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.paint();
    });
  }

  private paint(): void {
    const { glide } = this.picture;
    if (glide) glide.left = Math.max(0, 1 - (performance.now() - this.shown) / GLIDE_TIME) ** 2;
    this.painter.paint(this.picture);
    if (glide?.left && glide.origins.some((own) => own.size > 0)) this.redraw();
  }

  /** A set has no identities, so each new cell comes from the nearest one that has gone. */
  private origins(actor: Actor, old: Actor | undefined): Map<number, number> {
    const [{ layout }, origins] = [this.camera, new Map<number, number>()];
    if (actor.cells.length > MANY || (old?.cells.length ?? 0) > MANY) return origins;
    const [before, after] = [new Set(old?.cells), new Set(actor.cells)];
    const gone = [...before].filter((cell) => !after.has(cell));
    for (const cell of gone.length <= MOST_PAIRED ? [...after].filter((own) => !before.has(own)) : []) {
      const distance = (from: number): number =>
        Math.hypot(layout.x(from) - layout.x(cell), layout.y(from) - layout.y(cell));
      const nearest = gone.sort((a, b) => distance(b) - distance(a)).pop();
      if (nearest !== undefined) origins.set(cell, nearest);
    }
    return origins;
  }
}
