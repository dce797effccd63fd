// Keeps the two texts, the answer and the board in step.

import { highlightWhitespace } from "@codemirror/view";
import { Answerer, type Routed } from "./answer";
import { Board } from "./board/board";
import { byId, coalesced, element, isTouched, onClick } from "./dom";
import { RulesEditor } from "./editor/rules";
import { TextEditor } from "./editor/text";
import { problemsOf, quick } from "./engine/engine";
import type { Label, Level, Problem, Source } from "./engine/types";
import { Draw } from "./modes/draw";
import type { Mode, ModeName } from "./modes/mode";
import { Play } from "./modes/play";
import { Watch } from "./modes/watch";
import { summaryOf } from "./work/examples";
import { type Desk, Keeper, type Opened } from "./work/keeper";

export class Playground implements Desk {
  readonly keeper = new Keeper(this);
  readonly answerer = new Answerer({
    onProblems: (problems) => this.onProblems(problems),
    onRoute: (route) => this.onRoute(route),
    reveal: (label) => this.reveal(label),
  });
  hasRoute = false;
  private readonly board = new Board();
  private readonly rules = new RulesEditor(
    () => this.onEdit(true),
    (label) => this.reveal(label),
  );
  private readonly input = new TextEditor(byId("level"), "input", () => this.onEdit(false), highlightWhitespace());
  private readonly draw = new Draw(this.board, this.input, () => this.source());
  private readonly watch = new Watch(this.board, this.answerer.engine, () => this.draw.showLevel());
  private readonly play = new Play(
    this.board,
    () => this.source(),
    () => this.draw.showLevel(),
  );
  private mode: Mode = this.watch;
  private case = 0;
  private readonly readLevel = coalesced(() => this.readLevelNow());

  constructor() {
    for (const button of document.querySelectorAll<HTMLElement>("#modes button, #views button")) {
      button.addEventListener("click", () => {
        const { mode, view } = button.dataset;
        if (view) this.setView(view);
        if (mode) this.setMode(mode as ModeName);
        if (mode === "play") this.board.canvas.focus({ preventScroll: true });
      });
    }
    byId("case", HTMLInputElement).addEventListener("change", ({ target }) => {
      const { valueAsNumber, max } = target as HTMLInputElement;
      this.case = Math.max(1, Math.min(Number(max), Math.floor(valueAsNumber) || 1)) - 1;
      this.keeper.onCase();
      this.refresh();
    });
    onClick("edit", () => {
      document.body.classList.remove("player");
      this.keeper.onEditor();
      this.refresh();
    });
    addEventListener("keydown", (event) => this.onKey(event));
  }

  source(): Source {
    return { spec: this.rules.text, input: this.input.text, case: this.case };
  }

  title(): string {
    return byId("title").textContent || "Untitled";
  }

  open({ source, plays = false, example, title = "" }: Opened): void {
    this.rules.load(source.spec);
    this.input.load(source.input);
    this.case = source.case;
    this.listInputs(example);
    byId("title").textContent = title;
    document.title = "gridspec playground";
    byId("cases").hidden = true;
    byId("summary").textContent = summaryOf(source.spec);
    document.body.classList.toggle("player", plays);
    this.board.show({ terrain: null, actors: [] });
    this.board.zoom(0);
    this.draw.reset();
    this.draw.setLevel("");
    this.watch.reset();
    this.rules.refresh();
    this.refresh();
    this.setView("board");
    this.setMode(plays ? "play" : (document.body.dataset.mode as ModeName));
  }

  retheme(): void {
    this.board.retheme();
    this.draw.brushes.show();
  }

  private onEdit(isOfRules: boolean): void {
    this.keeper.onEdit();
    // An editor must finish its update before it is given another.
    queueMicrotask(() => {
      if (isOfRules) this.rules.refresh();
      this.refresh();
    });
  }

  private refresh(): void {
    // A player is told the best cost by the game, and has no use for a second search.
    if (document.body.classList.contains("player")) {
      this.answerer.cancel();
      this.onRoute("");
    } else {
      void this.answerer.solve(this.source());
    }
    this.readLevel();
  }

  private async readLevelNow(): Promise<void> {
    const source = this.source();
    let level: Level | string;
    try {
      const title = await quick.call("title", source.spec);
      if (source.spec === this.rules.text) byId("title").textContent = title;
      document.title = `${title} · gridspec`;
      level = await quick.call("level", source);
    } catch (error) {
      const isOfRules = problemsOf(error)[0]?.cause === "spec";
      level = isOfRules
        ? "The board is back once the rules are mended."
        : "The level's text has no board yet. Mend it, or press Random under Draw.";
    }
    if (source.spec !== this.rules.text || source.input !== this.input.text) return;
    if (typeof level !== "string") this.showCases(level.cases);
    this.draw.setLevel(level);
    this.watch.refresh();
    this.play.refresh();
  }

  private showCases(count: number): void {
    this.case = Math.max(0, Math.min(this.case, count - 1));
    Object.assign(byId("case", HTMLInputElement), { max: String(count), value: String(this.case + 1) });
    byId("case-count").textContent = `of ${count}`;
    byId("cases").hidden = count < 2;
  }

  private listInputs(example: Opened["example"]): void {
    const select = byId("inputs", HTMLSelectElement);
    select.hidden = !example;
    if (!example) return;
    const [{ name, inputs }, chosen] = example;
    select.replaceChildren(...[...inputs.keys()].map((value) => element("option", { value }, `${value}.in`)));
    select.value = chosen;
    select.onchange = (): void => {
      const input = inputs.get(select.value) ?? "";
      // Rules that have been edited stay.
      if (this.rules.text === example[0].spec) void this.keeper.go({ example: name, input: select.value });
      else this.keeper.adopt({ spec: this.rules.text, input, case: 0 });
    };
  }

  private onProblems(problems: Problem[]): void {
    this.rules.markRun(problems);
    this.input.mark(problems);
    this.draw.setFaults(problems.flatMap(({ labels }) => labels.flatMap(({ cell }) => cell ?? [])));
  }

  private onRoute(route: Routed): void {
    this.hasRoute = typeof route !== "string";
    this.draw.setRoute(route);
    this.watch.setRoute(route);
  }

  private reveal({ origin, range }: Label): void {
    this.setView("text");
    (origin === "spec" ? this.rules : this.input).reveal(range);
  }

  /** Only a narrow screen shows the board and the texts in turn. */
  private setView(view: string): void {
    document.body.dataset.view = view;
    for (const button of byId("views").querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.view === view);
  }

  private setMode(name: ModeName): void {
    document.body.dataset.mode = name;
    for (const button of byId("modes").querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.mode === name);
    this.mode.leave();
    this.mode = this[name];
    byId("keys").textContent = isTouched() ? this.mode.touches : this.mode.keys;
    this.mode.enter();
  }

  /** A key goes to the mode unless what has the focus has a use for it. */
  private onKey(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const isTaken =
      target.closest("input, select, dialog, output, .editor") ??
      (/^(Enter| )$/.test(event.key) && target.closest("button"));
    if (isTaken || event.altKey) return;
    if (!event.ctrlKey && !event.metaKey) {
      if (this.mode.onKey(event.key)) event.preventDefault();
    } else if (/^[yz]$/i.test(event.key) && this.mode === this.draw) {
      event.preventDefault();
      if (event.shiftKey || event.key === "y") this.input.redo();
      else this.input.undo();
    }
  }
}
