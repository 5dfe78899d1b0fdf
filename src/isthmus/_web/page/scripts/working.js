// Work that takes a while, and how far the server has come with it.

import { get, post } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, h, patch } from "./dom.js";
import { state } from "./state.js";
import { number } from "./wording.js";

const POLL_MILLISECONDS = 300;

export function progress(step) {
  const { description = "Working…", done, total } = step ?? {};
  const amount = total ? `: ${number(done)} of ${number(total)}` : done ? `: ${number(done)}` : "";
  return [
    h("progress", total ? { value: done, max: total } : null),
    h("p.soft", null, description, amount),
  ];
}

/** Keep the user waiting for `work`. Work that is `stoppable` fails if they stop it. */
export async function withProgress(title, work, { stoppable = false } = {}) {
  const body = h("div.adding", { role: "status" });
  const stop =
    stoppable &&
    h(
      "footer",
      null,
      h("span"),
      button("Stop", null, () => post("stop")),
    );
  const dialog = openDialog(title, [body, stop], ".working.slow");
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  const draw = (step) => patch(body, progress(step ?? state.view?.step));
  const poll = async () => draw(await get("progress").catch(() => null));
  const polling = setInterval(poll, POLL_MILLISECONDS);
  draw();
  try {
    return await work();
  } finally {
    clearInterval(polling);
    dialog.close();
  }
}

/** In place of a figure, which must not rest on provisional suggestions. */
export const awaitingModel = () =>
  h(
    "div.empty.slow",
    null,
    h("h2", null, "Waiting for the final model"),
    progress(state.view.step),
    h("p.soft", null, "You can go on labelling meanwhile."),
  );
