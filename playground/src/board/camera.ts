// Which part of the board is in view. Lengths on the screen are in CSS pixels.

import { Layout, type Spot } from "./layout";

const MARGIN = 14;
const MOST_FITTED = 72;
const MOST_SCALE = 160;

export class Camera {
  layout = new Layout([0, 0, 0]);
  width = 1;
  height = 1;
  /** The side of a cell. */
  scale = 1;
  /** Where the board's top left corner is. */
  left = 0;
  top = 0;
  /** It shows the whole board, and goes on doing so when the screen changes. */
  isFitted = true;

  resize(width: number, height: number): void {
    [this.width, this.height] = [width, height];
    if (this.isFitted) this.fit();
    else this.pan(0, 0);
  }

  fit(): void {
    this.scale = this.fitted();
    this.isFitted = true;
    this.pan(0, 0);
  }

  /** Keeps the spot under the screen's point `[x, y]` in place. */
  zoom(factor: number, [x, y]: Spot = [this.width / 2, this.height / 2]): void {
    const scale = Math.max(this.fitted(), Math.min(MOST_SCALE, this.scale * factor));
    const grown = scale / this.scale;
    this.scale = scale;
    this.isFitted = scale === this.fitted();
    this.pan((x - this.left) * (1 - grown), (y - this.top) * (1 - grown));
  }

  /** A board that fits stays in the middle, and no other leaves the screen. */
  pan(across: number, down: number): void {
    const held = (start: number, cells: number, room: number): number => {
      const spare = room - cells * this.scale;
      return spare >= 2 * MARGIN - 1 ? spare / 2 : Math.max(spare - MARGIN, Math.min(MARGIN, start));
    };
    this.left = held(this.left + across, this.layout.width, this.width);
    this.top = held(this.top + down, this.layout.height, this.height);
  }

  /** Brings a cell to the middle if it is near an edge of the screen, or beyond. */
  follow(cell: number): void {
    const [x, y] = this.toScreen(this.layout.x(cell) + 0.5, this.layout.y(cell) + 0.5);
    const shift = (at: number, room: number): number => (Math.abs(at / room - 0.5) > 0.4 ? room / 2 - at : 0);
    this.pan(shift(x, this.width), shift(y, this.height));
  }

  toScreen(x: number, y: number): Spot {
    return [this.left + x * this.scale, this.top + y * this.scale];
  }

  toBoard([x, y]: Spot): Spot {
    return [(x - this.left) / this.scale, (y - this.top) / this.scale];
  }

  private fitted(): number {
    const room = (length: number, cells: number): number => Math.max(1, length - 2 * MARGIN) / Math.max(1, cells);
    return Math.min(MOST_FITTED, room(this.width, this.layout.width), room(this.height, this.layout.height));
  }
}
