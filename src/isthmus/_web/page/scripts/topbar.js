// Search, and what applies to the whole workspace.

import { chooseCoder } from "./coders.js";
import { button, h, keyCap } from "./dom.js";
import { showKeys } from "./keys.js";
import { openPlace } from "./loading.js";
import { go } from "./place.js";
import { languages, reader, state } from "./state.js";
import { toggleGlosses } from "./text.js";
import { translationSwitch } from "./translations.js";
import { languageName } from "./wording.js";

export function topbar() {
  const brand = h("a.brand", { href: "#" }, h("img", { src: "icon.svg", alt: "" }), "Isthmus");
  if (!languages().length) return [brand];
  return [
    brand,
    searchBox(),
    h("label.soft", null, "I read ", readerChoice()),
    h(
      "button",
      { onclick: toggleGlosses, "aria-pressed": `${state.glosses}` },
      "Glosses",
      keyCap("g"),
    ),
    translationSwitch(),
    coderButton(),
    button("Keys", "?", showKeys),
  ];
}

function coderButton() {
  const { coder, blind } = state;
  const text =
    coder || blind ? ["Coding", blind && " blind", coder && ` as ${coder}`] : "Who is coding?";
  return h("button.coder", { onclick: chooseCoder }, h("span", null, text));
}

function searchBox() {
  const onsubmit = (event) => {
    event.preventDefault();
    const field = event.target.elements.query;
    field.blur();
    go(field.value.trim() ? { query: field.value.trim() } : {});
  };
  const field = h("input", {
    id: "search",
    name: "query",
    placeholder: "Search every language at once",
    "aria-label": "Search",
    autocomplete: "off",
  });
  return h("form.keyed", { role: "search", onsubmit }, field, keyCap("/"));
}

function readerChoice() {
  const onchange = ({ target }) => {
    state.reader = target.value;
    localStorage.setItem("reader", state.reader);
    openPlace();
  };
  const known = new Set(["en", ...languages().filter((lang) => lang !== "und")]);
  const option = (lang) =>
    h("option", { value: lang, selected: lang === reader() }, languageName(lang));
  return h("select", { onchange }, [...known].sort().map(option));
}
