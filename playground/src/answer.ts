// Solves the texts after each edit, and shows the answer or why there is none.

import { byId, grouped, onClick, progressText } from "./dom";
import { Engine, Failure, isStopped, problemsOf } from "./engine/engine";
import type { Label, Problem, Route, Source } from "./engine/types";
import { inBrief, showProblems } from "./problems";

const SECONDS = 20;
/** For so many milliseconds the last answer stays, so that a quick run does not flicker. */
const QUIET = 120;
/** A longer output would stall the page. */
const MOST_SHOWN = 100_000;

/** A route, or the words for why there is none. */
export type Routed = Route | string;

export interface Listener {
  onProblems: (problems: Problem[]) => void;
  onRoute: (route: Routed) => void;
  reveal: (label: Label) => void;
}

export class Answerer {
  /** It holds the route, so it also gives the frames. */
  readonly engine = new Engine((progress) => (byId("effort").textContent = progressText(progress)));
  private source: Source | undefined;
  private run = 0;
  /** The texts whose answer is on show, and what that took. */
  private answered: { source: Source; effort: string; seconds: number } | undefined;

  constructor(private readonly listener: Listener) {
    onClick("stop", () => this.engine.stop());
    onClick("retry", () => this.source && this.solve(this.source, Infinity));
  }

  /** Drops the run under way, if there is one. */
  cancel(): void {
    this.run++;
    this.answered = undefined;
    void this.engine.clear();
  }

  /** If only the case has changed, the answer stands and only the route is found anew. */
  async solve(source: Source, limit = SECONDS): Promise<void> {
    const old = this.answered;
    const known =
      old?.source.spec === source.spec && old.source.input === source.input && old.source.case !== source.case
        ? old
        : undefined;
    const seconds = Math.max(limit, known?.seconds ?? 0);
    this.answered = known && { ...known, source };
    const run = ++this.run;
    const isCurrent = (): boolean => run === this.run;
    this.source = source;
    byId("result").ariaBusy = "true";
    this.listener.onRoute("");
    const slow = setTimeout(() => {
      if (!isCurrent()) return;
      if (!this.answered) this.show("waiting", "Searching…", [], "");
      byId("stop").hidden = false;
      this.listener.onRoute("Looking for the moves…");
    }, QUIET);
    try {
      await this.engine.clear();
      if (!isCurrent()) return;
      if (!known) await this.answer(source, seconds, isCurrent);
      if (!isCurrent()) return;
      const route = await this.engine.call("route", source, seconds);
      if (isCurrent()) this.listener.onRoute(route ?? "This answer has no path to watch.");
    } catch (error) {
      if (isCurrent()) this.fail(error, this.answered !== undefined);
    } finally {
      clearTimeout(slow);
      if (isCurrent()) {
        byId("effort").textContent = this.answered?.effort ?? "";
        byId("stop").hidden = true;
        byId("result").ariaBusy = "false";
      }
    }
  }

  private async answer(source: Source, seconds: number, isCurrent: () => boolean): Promise<void> {
    // The editor lists the errors of rules that do not compile.
    await this.engine.call("title", source.spec).catch((error: unknown) => {
      throw problemsOf(error)[0]?.cause === "spec" ? new Failure([]) : error;
    });
    if (!isCurrent()) return;
    const started = performance.now();
    const { output, states, warnings } = await this.engine.call("solve", source, seconds);
    if (!isCurrent()) return;
    const effort = `${states > 0 ? `${grouped(states)} states, ` : ""}${duration(performance.now() - started)}`;
    const cut = output.length > MOST_SHOWN ? `\n… and ${grouped(output.length - MOST_SHOWN)} more characters` : "";
    this.show("answered", output.slice(0, MOST_SHOWN).replace(/\n$/, "") + cut, warnings, effort);
    this.answered = { source, effort, seconds };
  }

  private fail(error: unknown, isAnswered: boolean): void {
    const problems = problemsOf(error);
    const code = problems[0]?.code;
    this.listener.onRoute(isAnswered ? `The moves are unknown. ${inBrief(error)}` : "There is no solution to watch.");
    if (isAnswered) {
      // The answer stands.
    } else if (isStopped(error)) {
      this.show("none", "Stopped", [], "");
    } else if (problems.length === 0) {
      this.show("none", "The rules have an error", [], "");
    } else {
      const limit = { "time-limit": "Out of time", "memory-limit": "Out of memory" }[code ?? ""];
      const fault = problems[0]?.cause === "input" ? "The level has an error" : "None";
      this.show("none", limit ?? fault, problems, "");
    }
    byId("retry").hidden = code !== "time-limit" && code !== "interrupted";
  }

  private show(state: "waiting" | "answered" | "none", text: string, problems: Problem[], effort: string): void {
    const answer = byId("answer");
    answer.dataset.state = state;
    answer.textContent = text;
    answer.classList.toggle("long", text.length > 24 || text.includes("\n"));
    byId("effort").textContent = effort;
    byId("retry").hidden = true;
    showProblems(byId("run-problems"), problems, this.listener);
    this.listener.onProblems(problems);
  }
}

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
