// Draws the library's figures.

import { element } from "../dom";
import type { Figure } from "../engine/types";

/** The colours that the page's theme chooses. */
export type Theme = Record<"floor" | "wall" | "lines" | "ink" | "trail" | "bad", string>;

/** In pixels of the canvas. Below it, a sign cannot be read. */
const LEAST_SIGNED = 11;

/** In cells. */
const MARK_INSET = 0.05;
const MARK_RADIUS = 0.16;

export function theme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const of = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  return {
    floor: of("floor"),
    wall: of("wall"),
    lines: of("lines"),
    ink: of("ink"),
    trail: of("trail"),
    bad: of("bad"),
  };
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser gives no canvas");
  return context;
}

/** The one colour that stands for a figure when it is tiny. */
export function colourOf(figure: Figure, colours: Theme): string {
  if (figure.form === "floor" || figure.form === "wall") return figure.fill ?? colours[figure.form];
  return figure.fill ?? colours.trail;
}

/** Figures on top of each other, on a square canvas of `side` pixels. */
export function sprite(figures: Figure[], side: number, colours: Theme): HTMLCanvasElement {
  const canvas = element("canvas", { width: side, height: side });
  const context = contextOf(canvas);
  figures.forEach((figure, place) => {
    // A piece hides the sign of the tile that it stands on.
    draw(context, place + 1 < figures.length ? { ...figure, sign: "" } : figure, side, colours);
  });
  return canvas;
}

/** Fills the gaps between the mark at `[x, y]` and the equal ones to its left and above it. */
export function join(
  context: CanvasRenderingContext2D,
  fill: string,
  [x, y]: [number, number],
  side: number,
  isSame: (dx: number, dy: number) => boolean,
): void {
  const [inset, reach] = [MARK_INSET * side, (MARK_INSET + MARK_RADIUS) * side];
  context.fillStyle = fill;
  if (isSame(-1, 0)) context.fillRect(x - reach, y + inset, 2 * reach, side - 2 * inset);
  if (isSame(0, -1)) context.fillRect(x + inset, y - reach, side - 2 * inset, 2 * reach);
  if (isSame(-1, 0) && isSame(0, -1) && isSame(-1, -1)) context.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
}

function draw(context: CanvasRenderingContext2D, figure: Figure, side: number, colours: Theme): void {
  const { form, sign } = figure;
  const ink = figure.fill === null ? (form === "wall" ? "#fff" : colours.ink) : (figure.ink ?? colours.ink);
  if (form === "floor" || form === "wall" || form === "mark") {
    context.fillStyle = form === "mark" ? colours.floor : colourOf(figure, colours);
    context.fillRect(0, 0, side, side);
    context.strokeStyle = colours.lines;
    context.lineWidth = 1;
    if (form !== "wall" && side >= LEAST_SIGNED) context.strokeRect(0, 0, side, side);
  }
  if (form !== "floor" && form !== "wall" && figure.fill !== null) {
    const [inset, radius] = {
      mark: [MARK_INSET, MARK_RADIUS],
      crate: [0.15, 0.12],
      pin: [0.1, 0.28],
      disc: [0.12, 0.5],
      here: [sign ? 0.12 : 0.18, 0.5],
    }[form] as [number, number];
    context.beginPath();
    context.roundRect(inset * side, inset * side, (1 - 2 * inset) * side, (1 - 2 * inset) * side, radius * side);
    context.fillStyle = figure.fill;
    context.fill();
    context.strokeStyle = ink;
    context.lineWidth = Math.max(1, side * (form === "here" ? 0.06 : 0.035));
    if (form !== "mark") context.stroke();
  }
  if (sign === "" || (side < LEAST_SIGNED && figure.fill !== null)) return;
  const isEmoji = /\p{Extended_Pictographic}|\p{Regional_Indicator}/u.test(sign);
  const size = side * (isEmoji ? 0.66 : Math.min(0.5, 1.35 / sign.length));
  context.font = `600 ${size}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.fillStyle = ink;
  // A full stop is too small to see.
  const text = sign === "." ? "●" : sign;
  const { actualBoundingBoxAscent: above, actualBoundingBoxDescent: below } = context.measureText(
    isEmoji || sign === "." ? text : "X",
  );
  context.fillText(text, side / 2, (side + above - below) / 2);
}
