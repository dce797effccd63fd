// The editor of the spec. All that it knows of the language, it asks the library.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { byId, coalesced, element, notify, onClick, withCode } from "../dom";
import { problemsOf, quick } from "../engine/engine";
import type { Label, Problem } from "../engine/types";
import { showProblems } from "../problems";
import { TextEditor } from "./text";

const WORD = /[\p{L}\p{N}_]*/u;

const setColours = StateEffect.define<DecorationSet>();

/** Until the library has seen an edit, the colours move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setColours))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const from = context.matchBefore(WORD)?.from ?? context.pos;
  const isAfterDot = context.matchBefore(/[\p{L})\]]\.$/u) !== null;
  if (from === context.pos && !context.explicit && !isAfterDot) return null;
  const found = await quick.call("completions", context.state.doc.toString(), context.pos);
  const options = found.map((own) => ({ ...own, detail: own.detail.replace(own.label, "") }));
  return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

async function hover(view: EditorView, at: number): Promise<Tooltip | null> {
  const found = await quick.call("hover", view.state.doc.toString(), at);
  if (!found) return null;
  const parts = [element("code", {}, found.signature), element("p", {}, ...withCode(found.description))];
  const dom = element("div", { className: "hover" }, ...parts);
  return { pos: found.range[0], end: found.range[1], above: true, create: () => ({ dom }) };
}

export class RulesEditor extends TextEditor {
  private found: Problem[] = [];
  private ofRun: Problem[] = [];
  private readonly check = coalesced(() => this.checkNow());

  constructor(
    onEdit: () => void,
    private readonly onReveal: (label: Label) => void,
  ) {
    super(byId("spec"), "spec", onEdit, [
      colours,
      EditorView.lineWrapping,
      autocompletion({ override: [complete], icons: false }),
      hoverTooltip(hover),
      EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
      // Escape and then Tab leaves the editor.
      keymap.of([indentWithTab, { key: "Shift-Alt-f", run: () => (byId("format").click(), true) }]),
    ]);
    onClick("format", () => this.format());
  }

  /** Brings the colours and the problems up to date with the text. */
  refresh(): void {
    this.ofRun = [];
    this.check();
  }

  /** Underlines what has gone wrong in a run, beside what is wrong with the text. */
  markRun(problems: Problem[]): void {
    if (problems.length + this.ofRun.length === 0) return;
    this.ofRun = problems;
    this.mark([...this.found, ...problems]);
  }

  private async checkNow(): Promise<void> {
    const text = this.text;
    const check = await quick
      .call("check", text)
      .catch((error: unknown) => ({ problems: problemsOf(error), highlights: [] }));
    if (text !== this.text) return;
    const marks = check.highlights.map(([[from, to], sort]) => Decoration.mark({ class: sort }).range(from, to));
    this.view.dispatch({ effects: setColours.of(Decoration.set(marks)) });
    this.found = check.problems;
    this.mark([...this.found, ...this.ofRun]);
    showProblems(byId("spec-problems"), this.found, {
      reveal: this.onReveal,
      fix: (fix) => {
        if (text === this.text) this.edit(fix.range, fix.text);
        this.view.focus();
      },
    });
  }

  private async format(): Promise<void> {
    const text = this.text;
    try {
      const formatted = await quick.call("format", text);
      if (text === this.text) this.replace(formatted);
    } catch (error) {
      notify(`The rules cannot be formatted yet: ${problemsOf(error)[0]?.message ?? ""}.`);
    }
  }
}
