// The choice of what to paint with.

import { sprite, theme } from "../board/figures";
import { byId, element, refill } from "../dom";
import type { Brush, Figure } from "../engine/types";

export interface Choice {
  brush: Brush;
  text: string;
  figures: Figure[];
}

export class Brushes {
  private all: Brush[] = [];
  private name: string | undefined;
  private text: string | undefined;

  constructor() {
    byId("tiles").addEventListener("input", ({ target }) => {
      if (target instanceof HTMLInputElement) this.text = target.value || undefined;
      for (const button of byId("tiles").querySelectorAll("button")) button.ariaPressed = "false";
    });
  }

  /** At first the wall, or else whatever comes after the floor. */
  get choice(): Choice | undefined {
    const wall = this.all.find((own) => own.tiles[0]?.figures[0]?.form === "wall");
    const brush = this.all.find((own) => own.name === this.name) ?? wall ?? this.all[1] ?? this.all[0];
    const [first, listed] = [brush?.tiles[0], brush?.tiles.find((own) => own.text === this.text)];
    if (!brush || !first) return undefined;
    return { brush, ...(listed ?? first), ...(brush.hasMore && this.text !== undefined ? { text: this.text } : {}) };
  }

  /** Whether a key is a tile that can be typed onto the board. */
  has(key: string): boolean {
    return this.all.some((brush) => brush.tiles.some((own) => own.text === key));
  }

  show(brushes = this.all): void {
    this.all = brushes;
    const [choice, colours] = [this.choice, theme()];
    const button = (figures: Figure[], isChosen: boolean, name: string, text?: string): HTMLButtonElement => {
      const onclick = (): void => {
        [this.name, this.text] = [name, text];
        this.show();
      };
      return element(
        "button",
        { className: "brush", ariaPressed: String(isChosen), onclick },
        sprite(figures, 48, colours),
      );
    };
    const named = brushes.map((brush) => {
      const own = button(brush.tiles[0]?.figures ?? [], brush === choice?.brush, brush.name);
      own.append(brush.name || "tile");
      return own;
    });
    refill(byId("brushes"), named);

    const tiles = choice?.brush.tiles ?? [];
    // Floors or walls that differ only in how they are written need no choice.
    const differ = tiles.some((own) => JSON.stringify(own.figures) !== JSON.stringify(tiles[0]?.figures));
    const swatches: HTMLElement[] = (differ ? tiles : []).map(({ figures, text }) =>
      Object.assign(button(figures, text === choice?.text, choice?.brush.name ?? "", text), {
        ariaLabel: text,
        title: text,
      }),
    );
    const value = tiles.some((own) => own.text === this.text) ? "" : (this.text ?? "");
    if (choice?.brush.hasMore)
      swatches.push(element("input", { ariaLabel: "Another tile", placeholder: "other", value }));
    refill(byId("tiles"), swatches);
  }
}
