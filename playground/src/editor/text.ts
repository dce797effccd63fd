// What the editors of the rules and of the level have in common.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo, undoDepth } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Label, Problem, Range } from "../engine/types";

export class TextEditor {
  readonly view: EditorView;
  /** The editor's text. It is kept here because a large level is slow to join. */
  text = "";
  private readonly extensions: Extension;

  constructor(
    parent: HTMLElement,
    private readonly origin: Label["origin"],
    onEdit: () => void,
    more: Extension,
  ) {
    this.extensions = [
      more,
      lineNumbers(),
      history(),
      drawSelection(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": origin === "spec" ? "Rules" : "Level text" }),
      // Files are opened by the page, whole.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.text = update.state.doc.toString();
        onEdit();
      }),
    ];
    this.view = new EditorView({ parent });
    this.load("");
  }

  /** Starts on another text, with no history. That is not an edit. */
  load(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.text = this.view.state.doc.toString();
  }

  /** Edits the text into `text`, in one step that can be undone. Their common start and end keep the cursor in place. */
  replace(text: string): void {
    const [old, most] = [this.text, Math.min(this.text.length, text.length)];
    let [start, end] = [0, 0];
    while (start < most && old[start] === text[start]) start++;
    while (start + end < most && old[old.length - 1 - end] === text[text.length - 1 - end]) end++;
    if (old !== text) this.edit([start, old.length - end], text.slice(start, text.length - end));
  }

  edit([from, to]: Range, insert: string): void {
    this.view.dispatch({ changes: { from, to, insert }, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  get canUndo(): boolean {
    return undoDepth(this.view.state) > 0;
  }

  reveal(range: Range): void {
    const [anchor, head] = this.within(range);
    this.view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    this.view.focus();
  }

  /** Underlines the first place in this text of each problem. */
  mark(problems: Problem[]): void {
    const diagnostics = problems.flatMap((problem): Diagnostic[] => {
      const label = problem.labels.find((own) => own.origin === this.origin);
      // A fault of the level also names the rule that it breaks, which is not at fault.
      if (!label || (problem.cause === "input" && this.origin === "spec")) return [];
      const [[from, to], { fix }, text] = [this.within(label.range), problem, this.text];
      const apply = (): void => {
        if (fix && text === this.text) this.edit(fix.range, fix.text);
      };
      const message = [problem.message, label.text, problem.help].filter(Boolean).join("\n");
      return [{ from, to, severity: problem.severity, message, actions: fix ? [{ name: fix.title, apply }] : [] }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private within([from, to]: Range): Range {
    return [Math.min(from, this.text.length), Math.min(to, this.text.length)];
  }
}
