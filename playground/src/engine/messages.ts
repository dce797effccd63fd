// What the page and a worker say to each other. A worker answers its requests in order.

import type { Methods } from "./methods";
import type { Problem, Progress } from "./types";

export interface Request {
  /** Only the first request has it. */
  module?: WebAssembly.Module;
  method: keyof Methods;
  parameters: unknown[];
}

export type Reply =
  | { kind: "progress"; progress: Progress }
  | { kind: "done"; value: unknown; memory: number }
  | { kind: "failed"; problems: Problem[]; memory: number }
  /** The worker cannot be used again. */
  | { kind: "crashed"; problem: Problem };

/** A problem that points at no text. */
export function problemOf(cause: Problem["cause"], code: string, message: string, help?: string): Problem {
  return { severity: "error", cause, code, message, help: help ?? null, notes: [], labels: [], fix: null };
}
