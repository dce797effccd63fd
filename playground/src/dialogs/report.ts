// `explain` and `analyze`.

import { byId, element, onClick, progressText, withCode } from "../dom";
import { Engine, isStopped } from "../engine/engine";
import type { Source } from "../engine/types";
import { inBrief } from "../problems";

const SECONDS = 10;

export function setUpReports(source: () => Source): void {
  const [dialog, body] = [byId("report", HTMLDialogElement), byId("report-body")];
  const wait = (progress: string): void => {
    const stop = body.querySelector("button") ?? element("button", { onclick: () => dialog.close() }, "Stop");
    body.querySelector("p")?.remove();
    body.prepend(element("p", {}, `Searching… ${progress}`));
    if (!stop.isConnected) body.append(stop);
  };
  const engine = new Engine((progress) => wait(progressText(progress)));

  const report = async (title: string, work: () => Promise<HTMLElement>): Promise<void> => {
    byId("report-title").textContent = title;
    body.replaceChildren();
    wait("");
    dialog.showModal();
    try {
      body.replaceChildren(await work());
    } catch (error) {
      if (!isStopped(error)) body.replaceChildren(element("p", { className: "refusal" }, ...withCode(inBrief(error))));
    }
  };

  dialog.addEventListener("close", () => {
    if (!dialog.open) engine.stop();
  });
  onClick("explain", () =>
    report("How it is solved", async () => element("pre", {}, await engine.call("explain", source(), SECONDS))),
  );
  onClick("analyze", () =>
    report("What this level is like", async () => {
      const row = ([title, finding]: [string, string]): HTMLElement =>
        element("tr", {}, element("th", { scope: "row" }, title), element("td", {}, finding));
      const findings = await engine.call("analyze", source(), SECONDS);
      return findings.length > 0
        ? element("table", {}, ...findings.map(row))
        : element("p", {}, "The input has no case.");
    }),
  );
}
