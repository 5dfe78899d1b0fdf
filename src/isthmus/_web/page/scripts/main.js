// Wire the page together.

import { addDocuments } from "./adding.js";
import { closeDialogs } from "./dialog.js";
import { patch } from "./dom.js";
import { onKey } from "./keys.js";
import { catchUp, openPlace, outdate, refresh } from "./loading.js";
import { notices } from "./notices.js";
import { screen } from "./screens.js";
import { sidebar } from "./sidebar.js";
import { state } from "./state.js";
import { topbar } from "./topbar.js";
import { loadTranslations } from "./translations.js";

const REGIONS = { top: topbar, side: sidebar, main: screen, notices };

function draw() {
  for (const [id, region] of Object.entries(REGIONS)) patch(document.getElementById(id), region());
  document.title = [state.place.topic ?? state.place.query, "Isthmus"].filter(Boolean).join(" · ");
}

async function arrive() {
  closeDialogs();
  await openPlace();
  const search = document.getElementById("search");
  if (search && search !== document.activeElement) search.value = state.place.query ?? "";
}

document.addEventListener("changed", draw);
document.addEventListener("changed", loadTranslations);
document.addEventListener("saved", outdate);
document.addEventListener("sent", catchUp);
addEventListener("hashchange", arrive);
addEventListener("keydown", onKey);
// What was clicked gives up the focus, or Enter would click it again and not move on.
addEventListener("click", ({ detail, target }) => {
  if (detail && !target.closest("dialog")) target.closest("a, button, [type=radio]")?.blur();
});
// Labels may have come from another tab or from the command line.
addEventListener("focus", () => state.view && !state.loading && refresh(0));
addEventListener("beforeunload", (event) => {
  if (state.outbox.size || document.querySelector(".working")) event.preventDefault();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const picker = document.querySelector("dialog[open] [type=file]");
  if (!picker) return addDocuments(event.dataTransfer.files);
  picker.files = event.dataTransfer.files;
  picker.dispatchEvent(new Event("change"));
});
arrive();
