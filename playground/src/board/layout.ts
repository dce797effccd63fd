// Where each cell lies, in cells from the top left. Layers lie side by side, one cell apart.

import type { Terrain } from "../engine/types";

export type Spot = [x: number, y: number];

export class Layout {
  readonly layers: number;
  readonly rows: number;
  readonly cols: number;
  readonly width: number;
  readonly height: number;
  private readonly abreast: number;

  constructor(shape: Terrain["shape"]) {
    [this.layers, this.rows, this.cols] = shape;
    this.abreast = Math.max(1, Math.ceil(Math.sqrt(this.layers)));
    this.width = this.abreast * (this.cols + 1) - 1;
    this.height = Math.ceil(this.layers / this.abreast) * (this.rows + 1) - 1;
  }

  x(cell: number): number {
    return (this.layer(cell) % this.abreast) * (this.cols + 1) + (cell % this.cols);
  }

  y(cell: number): number {
    return Math.floor(this.layer(cell) / this.abreast) * (this.rows + 1) + (Math.floor(cell / this.cols) % this.rows);
  }

  layer(cell: number): number {
    return Math.floor(cell / (this.rows * this.cols));
  }

  /** The cell that covers a spot, or -1. */
  cell(x: number, y: number): number {
    if (x < 0 || y < 0 || x >= this.width) return -1;
    const [col, row] = [Math.floor(x) % (this.cols + 1), Math.floor(y) % (this.rows + 1)];
    const layer = Math.floor(y / (this.rows + 1)) * this.abreast + Math.floor(x / (this.cols + 1));
    return col < this.cols && row < this.rows && layer < this.layers ? (layer * this.rows + row) * this.cols + col : -1;
  }

  equals(other: Layout): boolean {
    return this.layers === other.layers && this.rows === other.rows && this.cols === other.cols;
  }
}
