// A picture with one pixel for each cell, for boards that are seen from afar.

import { element } from "../dom";
import type { Camera } from "./camera";
import { contextOf } from "./figures";
import type { Layout } from "./layout";

/** A canvas has a greatest side, so a long board takes several. */
const SHEET = 2048;

let probe: CanvasRenderingContext2D | undefined;

/** An opaque CSS colour as the four bytes of a pixel. */
export function pixelOf(colour: string): number {
  probe ??= contextOf(element("canvas"));
  probe.fillStyle = colour;
  const code = Number.parseInt(probe.fillStyle.slice(1), 16);
  return new Uint32Array(Uint8Array.of(code >> 16, code >> 8, code, 255).buffer)[0] ?? 0;
}

export class Bitmap {
  private readonly sheets: { x: number; y: number; canvas: HTMLCanvasElement }[] = [];

  /** `pixels` has one for each cell. */
  constructor(layout: Layout, pixels: Uint32Array) {
    const { width, height, cols } = layout;
    const image = new ImageData(width, height);
    const placed = new Uint32Array(image.data.buffer);
    for (let first = 0; first < pixels.length; first += cols) {
      placed.set(pixels.subarray(first, first + cols), layout.y(first) * width + layout.x(first));
    }
    for (let y = 0; y < height; y += SHEET) {
      for (let x = 0; x < width; x += SHEET) {
        const canvas = element("canvas", { width: Math.min(SHEET, width - x), height: Math.min(SHEET, height - y) });
        contextOf(canvas).putImageData(image, -x, -y);
        this.sheets.push({ x, y, canvas });
      }
    }
  }

  draw(context: CanvasRenderingContext2D, camera: Camera): void {
    // Where cells are few pixels wide, hard edges would shimmer as the board moves.
    context.imageSmoothingEnabled = camera.scale * devicePixelRatio < 2;
    context.imageSmoothingQuality = "medium";
    for (const { x, y, canvas } of this.sheets) {
      context.drawImage(canvas, ...camera.toScreen(x, y), canvas.width * camera.scale, canvas.height * camera.scale);
    }
    context.imageSmoothingEnabled = true;
  }
}
