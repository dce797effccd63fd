// The examples and the stored work, each with a picture.

import { Camera } from "../board/camera";
import { theme } from "../board/figures";
import { Layout } from "../board/layout";
import { Painter } from "../board/painter";
import { byId, element, onClick } from "../dom";
import { Engine } from "../engine/engine";
import type { Source } from "../engine/types";
import { type Example, EXAMPLES } from "../work/examples";
import type { Keeper } from "../work/keeper";
import { allWork, deleteWork, type Work } from "../work/store";

const PICTURE = [220, 140] as const;
/** For the route in one picture. */
const SECONDS = 0.3;

export function setUpGallery(keeper: Keeper): void {
  const [dialog, search, engine] = [byId("gallery", HTMLDialogElement), byId("search", HTMLInputElement), new Engine()];
  let pictures = Promise.resolve();

  const open = (fields: Record<string, string>): void => {
    dialog.close();
    void keeper.go(fields);
  };

  const card = (
    source: Source,
    title: string,
    words: string,
    fields: Record<string, string>,
    more: Node[],
  ): HTMLElement => {
    const picture = element("span", { className: "picture" });
    pictures = pictures.then(async () => {
      if (dialog.open && picture.isConnected) picture.append(await pictureOf(engine, source));
    });
    const parts = [picture, element("strong", {}, title), element("span", { className: "faint" }, words)];
    const main = element("button", { className: "cover", onclick: () => open(fields) }, ...parts);
    return element("li", {}, main, element("div", { className: "row" }, ...more));
  };

  const ofExample = ({ name, spec, summary, inputs, first }: Example): HTMLElement => {
    const levels = [...inputs.keys()].map((input) =>
      element("button", { ariaLabel: `${name}, level ${input}`, onclick: () => open({ example: name, input }) }, input),
    );
    const [source, label] = [
      { spec, input: inputs.get(first) ?? "", case: 0 },
      element("span", { className: "faint" }, "Levels"),
    ];
    return card(source, name.replaceAll("-", " "), summary, { example: name }, [label, ...levels]);
  };

  const ofWork = (work: Work): HTMLElement => {
    const onclick = (): void => {
      if (!confirm(`Delete “${work.title}” from this browser?`)) return;
      deleteWork(work.id);
      fill();
      search.focus();
    };
    const remove = element("button", { ariaLabel: `Delete ${work.title}`, onclick }, "Delete");
    return card(work, work.title, new Date(work.saved).toLocaleString(), { work: work.id }, [remove]);
  };

  const filter = (): void => {
    for (const shelf of byId("shelves").querySelectorAll("section")) {
      const cards = [...shelf.querySelectorAll("li")];
      for (const own of cards) own.hidden = !own.textContent.toLowerCase().includes(search.value.trim().toLowerCase());
      shelf.hidden = cards.every((own) => own.hidden);
    }
  };

  const fill = (): void => {
    const shelf = (heading: string, cards: HTMLElement[]): HTMLElement =>
      element("section", {}, element("h3", {}, heading), element("ul", {}, ...cards));
    const work = shelf("Your work", allWork().map(ofWork));
    const topics = [...new Set(EXAMPLES.map(({ topic }) => topic))];
    const examples = topics.map((topic) => shelf(topic, EXAMPLES.filter((own) => own.topic === topic).map(ofExample)));
    byId("shelves").replaceChildren(work, ...examples);
    filter();
  };

  search.addEventListener("input", filter);
  dialog.addEventListener("close", () => engine.stop());
  onClick("examples", () => {
    keeper.save();
    fill();
    dialog.showModal();
  });
}

/** The level with its route; or its text, if it has no board. */
async function pictureOf(engine: Engine, source: Source): Promise<HTMLElement> {
  const scene = (await engine.call("level", source).catch(() => null))?.scene;
  if (!scene?.terrain) return element("pre", { ariaHidden: "true" }, source.input.slice(0, 400));
  const route = await engine.call("route", source, SECONDS).catch(() => null);
  const [width, height] = PICTURE;
  const canvas = element("canvas", { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const camera = Object.assign(new Camera(), { layout: new Layout(scene.terrain.shape) });
  camera.resize(width, height);
  new Painter(canvas, camera, theme()).paint({
    ...scene,
    trail: route ? { track: route.track, done: route.moves } : undefined,
  });
  return canvas;
}
