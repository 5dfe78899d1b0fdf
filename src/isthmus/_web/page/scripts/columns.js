// The languages side by side, a page at a time.

import { card } from "./card.js";
import { turnPage } from "./cursor.js";
import { h } from "./dom.js";
import { PAGE, pageIds, pageStart, state } from "./state.js";
import { counted, languageName, number } from "./wording.js";

export const columns = () => h("div.columns", null, state.columns.map(column));

function column(list, position) {
  const name = languageName(list.lang);
  return h(
    "section.column",
    { id: `column-${list.lang}`, "aria-label": name },
    h("header", null, h("h2", null, name), pager(list, position)),
    h(
      "div.cards",
      { id: `page-${list.lang}-${pageStart(list)}`, tabindex: -1 },
      list.ids.length ? pageIds(list).map(card) : h("p.empty", null, whyEmpty(name)),
      list.ids.length > 0 && pageStart(list) + PAGE >= list.ids.length && end(list, position),
    ),
  );
}

function end({ ended }, position) {
  const isCurrent = Boolean(ended) && position === state.column;
  return h("p.end", { tabindex: -1, "aria-current": isCurrent }, "End of the list");
}

function pager(list, position) {
  const [start, total] = [pageStart(list), list.ids.length];
  if (total <= PAGE) return h("span.soft", null, counted(total, "passage"));
  const isCut = !state.view || state.view.cut;
  const last = Math.min(start + PAGE, total);
  const turn = (steps, sign, name, disabled) =>
    h(
      "button.quiet",
      { "aria-label": name, title: name, disabled, onclick: () => turnPage(steps, position) },
      sign,
    );
  return h(
    "span.pager.soft",
    null,
    `${number(start + 1)}–${number(last)} of ${isCut ? "the top " : ""}${number(total)}`,
    turn(-1, "‹", "Previous page", start === 0),
    turn(1, "›", "Next page", last === total),
  );
}

function whyEmpty(language) {
  const { topic, show, aspect } = state.place;
  if (!topic) return `Nothing in ${language} matches. Try other words, or fewer.`;
  if (show === "suggested")
    return "No suggestions here. They need a codebook, or labels for two aspects.";
  if (show || aspect) return `Nothing in ${language} yet. Label some passages under “Label next”.`;
  return `Nothing in ${language} matches. “Edit topic” takes a query for each language.`;
}
