import { initSync, memoryHeld } from "../../generated/gridspec";
import { problemOf, type Reply, type Request } from "./messages";
import { methods } from "./methods";
import type { Problem } from "./types";

const PROGRESS_INTERVAL = 100;

let told = 0;
let panic: string | undefined;

function reply(message: Reply): void {
  self.postMessage(message);
}

// The binding imports these two.
Object.assign(self, {
  host: {
    progress(states: number, leastCost: number): void {
      if (performance.now() - told < PROGRESS_INTERVAL) return;
      told = performance.now();
      reply({ kind: "progress", progress: { states, leastCost } });
    },
    panicked(message: string): void {
      panic = message;
    },
  },
});

/** Rust aborts with no panic only when it is refused memory. */
function crash(error: unknown): Problem {
  const elsewhere = "the command line can go further";
  const text = panic ?? String(error);
  if (/call stack|too much recursion/i.test(text)) {
    return problemOf("limit", "stack-limit", "no answer: the browser allows no deeper recursion", elsewhere);
  }
  if (/unreachable"?$|unreachable executed|memory allocation|out of memory|capacity overflow/i.test(text)) {
    return problemOf("limit", "memory-limit", "no answer: the browser has run out of memory", elsewhere);
  }
  return problemOf("limit", "engine-fault", `no answer: gridspec has failed (${text})`, "this is a bug in gridspec");
}

self.onmessage = ({ data }: MessageEvent<Request>): void => {
  told = performance.now();
  try {
    if (data.module) initSync({ module: data.module });
    const method = methods[data.method] as (...parameters: unknown[]) => unknown;
    reply({ kind: "done", value: method(...data.parameters), memory: memoryHeld() });
  } catch (error) {
    if (Array.isArray(error)) reply({ kind: "failed", problems: error as Problem[], memory: memoryHeld() });
    else reply({ kind: "crashed", problem: crash(error) });
  }
};
