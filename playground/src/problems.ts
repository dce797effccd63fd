// Errors and warnings as a list.

import { element, sentence, withCode } from "./dom";
import { problemsOf } from "./engine/engine";
import type { Label, Problem } from "./engine/types";

export interface ProblemActions {
  reveal: (label: Label) => void;
  fix?: (fix: NonNullable<Problem["fix"]>) => void;
}

/** The first problem of a failure, in a line. */
export function inBrief(error: unknown): string {
  const [first] = problemsOf(error);
  return first ? sentence(first.help ? `${first.message}; ${first.help}` : first.message) : "";
}

export function showProblems(list: HTMLElement, problems: Problem[], actions: ProblemActions): void {
  list.replaceChildren(...problems.map((problem) => item(problem, actions)));
}

function item(problem: Problem, { reveal, fix }: ProblemActions): HTMLElement {
  const place = (label: Label): HTMLElement => {
    const where = `${label.origin === "spec" ? "rules" : "level"}, line ${label.line}`;
    const link = element("button", { className: "link", onclick: () => reveal(label) }, where);
    return element("span", { className: "place" }, link, " ", ...withCode(label.text));
  };
  const own = problem.fix;
  const mend = own && fix ? [element("button", { onclick: () => fix(own) }, ...withCode(own.title))] : [];
  return element(
    "li",
    { className: problem.severity },
    element("strong", {}, ...withCode(problem.message)),
    element("div", {}, ...problem.labels.map(place)),
    ...problem.notes.map((note) => element("pre", {}, note)),
    element("div", { className: "help" }, element("span", {}, ...withCode(problem.help ?? "")), ...mend),
  );
}
