// Draws a scene through a camera. Close up it draws only the cells in view, and from afar a bitmap, so that a frame
// costs about the same on any board.

import type { Actor, Figure, Terrain } from "../engine/types";
import { Bitmap, pixelOf } from "./bitmap";
import type { Camera } from "./camera";
import { colourOf, contextOf, join, sprite, type Theme } from "./figures";
import type { Spot } from "./layout";

/** Cells with a side of this many CSS pixels are drawn one by one. */
const LEAST_DETAILED = 11;
/** However small the cells, a piece or a tile of which there are few takes this many. */
const LEAST_LANDMARK = 14;
const FEW = 4;
/** From afar, a track or an actor with more cells than this is a bitmap. */
export const MANY = 4000;

/** All that is on the board. */
export interface Picture {
  terrain: Terrain | null;
  actors: Actor[];
  /** The cells of `here` along a route, and how many moves of that are done. */
  trail?: { track: Int32Array; done: number };
  /** For some cells of each actor, where they glide from; and how much of the way is left, from 1 to 0. */
  glide?: { origins: Map<number, number>[]; left: number };
  /** A stroke that is still being painted. */
  stroke?: { cells: number[]; figures: Figure[] };
  faults?: number[];
  targets?: number[];
  cursor?: number;
}

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private sprites = new WeakMap<object, HTMLCanvasElement>();
  private readonly crowds = new WeakMap<Actor, Bitmap>();
  private distant: { terrain: Terrain; bitmap: Bitmap; landmarks: number[] } | undefined;
  private trodden: { track: Int32Array; done: number; bitmap: Bitmap } | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly colours: Theme,
  ) {
    this.context = contextOf(canvas);
  }

  paint(picture: Picture): void {
    const { canvas, camera, context, colours } = this;
    context.reset();
    context.scale(this.ratio, this.ratio);
    if (!picture.terrain || picture.terrain.cells.length === 0 || canvas.width === 0) return;
    const cells = picture.terrain.cells.length;
    const isClose = camera.scale >= LEAST_DETAILED;
    if (isClose) this.closeUp(picture.terrain);
    const landmarks = isClose ? [] : this.fromAfar(picture.terrain);
    if (picture.trail) this.trail(picture.trail.track, picture.trail.done, cells);
    for (const cell of landmarks) {
      const stack = picture.terrain.tiles[picture.terrain.cells[cell] ?? 0] ?? [];
      this.place(stack, stack, this.centre(cell), LEAST_LANDMARK);
    }
    picture.actors.forEach((actor, place) =>
      this.actor(actor, picture.glide?.origins[place], picture.glide?.left ?? 0, cells),
    );
    for (const cell of picture.stroke?.cells ?? []) {
      if (picture.stroke) this.place(picture.stroke.figures, picture.stroke.figures, this.centre(cell), 2);
    }
    for (const cell of picture.targets ?? []) this.dot(cell);
    for (const cell of picture.faults ?? []) this.outline(cell, colours.bad, 3);
    if (picture.cursor !== undefined) this.outline(picture.cursor, colours.trail, 3);
  }

  private get ratio(): number {
    return this.canvas.width / this.camera.width;
  }

  private centre(cell: number): Spot {
    return this.camera.toScreen(this.camera.layout.x(cell) + 0.5, this.camera.layout.y(cell) + 0.5);
  }

  private isInView([x, y]: Spot, margin: number): boolean {
    return x > -margin && y > -margin && x < this.camera.width + margin && y < this.camera.height + margin;
  }

  /** `key` stands for the figures while they last. */
  private spriteOf(key: object, figures: Figure[], side: number): HTMLCanvasElement {
    const pixels = Math.max(1, Math.ceil(side * this.ratio));
    let own = this.sprites.get(key);
    if (own?.width !== pixels) this.sprites.set(key, (own = sprite(figures, pixels, this.colours)));
    return own;
  }

  private place(key: object, figures: Figure[], [x, y]: Spot, least: number): void {
    const side = Math.max(least, this.camera.scale);
    if (!this.isInView([x, y], side)) return;
    this.context.drawImage(this.spriteOf(key, figures, side), x - side / 2, y - side / 2, side, side);
  }

  private closeUp(terrain: Terrain): void {
    const { camera, context, ratio } = this;
    const [[left, top], [right, bottom]] = [camera.toBoard([0, 0]), camera.toBoard([camera.width, camera.height])];
    // On whole pixels of the canvas, or seams would show between walls.
    context.save();
    context.resetTransform();
    for (let y = Math.max(0, Math.floor(top)); y < Math.min(bottom, camera.layout.height); y++) {
      for (let x = Math.max(0, Math.floor(left)); x < Math.min(right, camera.layout.width); x++) {
        const stack = terrain.tiles[terrain.cells[camera.layout.cell(x, y)] ?? -1];
        if (!stack) continue;
        const [across, down] = camera.toScreen(x, y).map((length) => Math.round(length * ratio)) as Spot;
        context.drawImage(this.spriteOf(stack, stack, camera.scale), across, down);
        const fill = terrain.hasBlocks && stack[0]?.form === "mark" ? stack[0].fill : null;
        if (fill === null) continue;
        const isSame = (dx: number, dy: number): boolean =>
          terrain.tiles[terrain.cells[camera.layout.cell(x + dx, y + dy)] ?? -1] === stack;
        join(context, fill, [across, down], Math.ceil(camera.scale * ratio), isSame);
      }
    }
    context.restore();
  }

  /** Gives the cells of rare tiles, such as a start or a goal, which would be lost at this size. */
  private fromAfar(terrain: Terrain): number[] {
    if (this.distant?.terrain !== terrain) {
      const { tiles, cells } = terrain;
      const tops = tiles.flatMap((stack) => stack.slice(-1));
      const colours = Uint32Array.from(tops, (top) => pixelOf(colourOf(top, this.colours)));
      const [pixels, counts] = [new Uint32Array(cells.length), new Uint32Array(tiles.length)];
      for (let cell = 0; cell < cells.length; cell++) {
        const tile = cells[cell] ?? 0;
        pixels[cell] = colours[tile] ?? 0;
        counts[tile] = (counts[tile] ?? 0) + 1;
      }
      const rare = tops.flatMap((top, tile) =>
        top.form !== "floor" && top.form !== "wall" && counts[tile] === 1 ? [tile] : [],
      );
      const landmarks = rare.length > 2 * FEW ? [] : rare.map((tile) => cells.indexOf(tile));
      this.distant = { terrain, bitmap: new Bitmap(this.camera.layout, pixels), landmarks };
    }
    this.distant.bitmap.draw(this.context, this.camera);
    return this.distant.landmarks;
  }

  private trail(track: Int32Array, done: number, cells: number): void {
    const { camera, context } = this;
    if (track.length <= MANY || camera.scale >= LEAST_DETAILED) {
      this.line(track.subarray(done), 0.18);
      this.line(track.subarray(0, done + 1), 0.6);
    } else {
      if (this.trodden?.track !== track || this.trodden.done !== done) {
        this.trodden = { track, done, bitmap: this.bitmapOf(track.subarray(0, done + 1), this.colours.trail, cells) };
      }
      context.globalAlpha = 0.7;
      this.trodden.bitmap.draw(context, camera);
    }
    context.globalAlpha = 1;
  }

  private line(track: Int32Array, alpha: number): void {
    const { camera, context } = this;
    const { layout } = camera;
    const isNear = this.nearView(track.length > MANY);
    context.beginPath();
    let end = -1;
    for (let move = 1; move < track.length; move++) {
      const [from, to] = [track[move - 1] ?? -1, track[move] ?? -1];
      if (Math.min(from, to) < 0 || !isNear(from, to)) continue;
      const [start, stop] = [this.centre(from), this.centre(to)];
      const isBeside = Math.max(start[0], stop[0]) < 0 || Math.min(start[0], stop[0]) > camera.width;
      if (isBeside || layout.layer(from) !== layout.layer(to)) continue;
      if (end !== from) context.moveTo(...start);
      context.lineTo(...stop);
      end = to;
    }
    context.lineWidth = Math.max(2, camera.scale * 0.16);
    context.lineCap = context.lineJoin = "round";
    context.strokeStyle = this.colours.trail;
    context.globalAlpha = alpha;
    context.stroke();
  }

  private actor(actor: Actor, origins: Map<number, number> | undefined, left: number, cells: number): void {
    const { camera } = this;
    if (actor.cells.length > MANY && camera.scale < LEAST_DETAILED) {
      const bitmap = this.crowds.get(actor) ?? this.bitmapOf(actor.cells, colourOf(actor.figure, this.colours), cells);
      this.crowds.set(actor, bitmap);
      bitmap.draw(this.context, camera);
      return;
    }
    const [figures, least] = [[actor.figure], actor.cells.length <= FEW ? LEAST_LANDMARK : 2];
    const isNear = this.nearView(actor.cells.length > MANY);
    for (const cell of actor.cells) {
      if (!isNear(cell, cell)) continue;
      const [[x, y], [fromX, fromY]] = [this.centre(cell), this.centre(origins?.get(cell) ?? cell)];
      this.place(actor.figure, figures, [x + (fromX - x) * left, y + (fromY - y) * left], least);
    }
  }

  /** On one layer, the rows in view are one run of cells. That rules out most of very many with no arithmetic. */
  private nearView(areMany: boolean): (from: number, to: number) => boolean {
    const { camera } = this;
    if (!areMany || camera.layout.layers > 1) return () => true;
    const first = (camera.toBoard([0, 0])[1] - 3) * camera.layout.cols;
    const last = (camera.toBoard([0, camera.height])[1] + 3) * camera.layout.cols;
    return (from, to) => Math.max(from, to) >= first && Math.min(from, to) <= last;
  }

  /** Of a board with `count` cells. */
  private bitmapOf(cells: Int32Array | Uint32Array, colour: string, count: number): Bitmap {
    const [pixels, pixel] = [new Uint32Array(count), pixelOf(colour)];
    for (const cell of cells) pixels[cell] = pixel;
    return new Bitmap(this.camera.layout, pixels);
  }

  private dot(cell: number): void {
    const { context } = this;
    context.beginPath();
    context.arc(...this.centre(cell), this.camera.scale * 0.09, 0, 2 * Math.PI);
    context.fillStyle = this.colours.trail;
    context.globalAlpha = 0.5;
    context.fill();
    context.globalAlpha = 1;
  }

  private outline(cell: number, colour: string, width: number): void {
    const [[x, y], side] = [this.centre(cell), Math.max(LEAST_LANDMARK, this.camera.scale)];
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.strokeRect(x - side / 2, y - side / 2, side, side);
  }
}
