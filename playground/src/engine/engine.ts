// The library in a worker. A page on disk cannot share memory with a worker, so a search is stopped by ending its worker.

import packed from "../../generated/gridspec_bg.wasm?gzip";
import { fromBase64 } from "../base64";
import { problemOf, type Reply, type Request } from "./messages";
import type { Methods } from "./methods";
import type { Problem, Progress } from "./types";
import EngineWorker from "./worker?worker&inline";

/** Most runs end within this many milliseconds, and waiting for one is quicker than starting a new worker. */
const GRACE = 30;
/** A worker that has grown beyond this is replaced, since nothing else gives its memory back to the system. */
const MOST_IDLE_MEMORY = 128 << 20;

const compiled = compile();

async function compile(): Promise<WebAssembly.Module> {
  const bytes = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

export class Failure extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }
}

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Failure) return error.problems;
  return [problemOf("limit", "engine-fault", `this browser cannot run gridspec (${String(error)})`)];
}

export function isStopped(error: unknown): boolean {
  return problemsOf(error)[0]?.code === "interrupted";
}

interface Call {
  method: keyof Methods;
  parameters: unknown[];
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
}

export class Engine {
  private worker: Worker | undefined;
  /** The first is under way, unless the module is still being compiled. */
  private calls: Call[] = [];
  private last: Promise<unknown> = Promise.resolve();
  private module: WebAssembly.Module | undefined;
  private memory = 0;

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  /** Rejects with a `Failure`. */
  call<Name extends keyof Methods>(
    method: Name,
    ...parameters: Parameters<Methods[Name]>
  ): Promise<ReturnType<Methods[Name]>> {
    const result = new Promise((resolve, reject) => {
      if (this.calls.push({ method, parameters, resolve, reject }) === 1) this.send();
    });
    this.last = result.catch(() => undefined);
    return result as Promise<ReturnType<Methods[Name]>>;
  }

  /** Ends the worker. Every open call fails with the code `interrupted`, and the next call starts afresh. */
  stop(): void {
    this.end();
    const stopped = new Failure([problemOf("limit", "interrupted", "stopped before the answer was known")]);
    for (const call of this.calls.splice(0)) call.reject(stopped);
  }

  /** Makes room for a new run, by stopping the last if that does not end soon. */
  async clear(): Promise<void> {
    const last = this.last;
    await Promise.race([last, new Promise((resolve) => setTimeout(resolve, GRACE))]);
    if (this.last === last && (this.calls.length > 0 || this.memory > MOST_IDLE_MEMORY)) this.stop();
  }

  private end(): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.memory = 0;
  }

  private send(): void {
    const call = this.calls[0];
    if (!call) return;
    if (!this.module) {
      compiled.then(
        (module) => {
          this.module = module;
          if (this.calls[0] === call) this.send();
        },
        (error: unknown) => this.calls.splice(0).forEach((own) => own.reject(error)),
      );
      return;
    }
    const request: Request = { method: call.method, parameters: call.parameters };
    if (!this.worker) {
      request.module = this.module;
      this.worker = new EngineWorker();
      this.worker.onmessage = ({ data }: MessageEvent<Reply>): void => this.receive(data);
      this.worker.onerror = this.worker.onmessageerror = (): void => {
        this.receive({
          kind: "crashed",
          problem: problemOf("limit", "engine-fault", "the browser has ended the solver"),
        });
      };
    }
    this.worker.postMessage(request);
  }

  private receive(reply: Reply): void {
    if (reply.kind === "progress") {
      this.onProgress?.(reply.progress);
      return;
    }
    const call = this.calls.shift();
    if (reply.kind === "crashed") this.end();
    else this.memory = reply.memory;
    if (reply.kind === "done") call?.resolve(reply.value);
    else call?.reject(new Failure(reply.kind === "failed" ? reply.problems : [reply.problem]));
    this.send();
  }
}

/** For questions that are answered at once: those of the editors. */
export const quick = new Engine();
