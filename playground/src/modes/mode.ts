export type ModeName = "draw" | "watch" | "play";

/** One use of the board. Only the active mode shows anything on it. */
export interface Mode {
  /** Says what keys and a mouse do, and what fingers do. */
  readonly keys: string;
  readonly touches: string;
  enter(): void;
  leave(): void;
  /** Gives whether it has used the key. */
  onKey(key: string): boolean;
}
