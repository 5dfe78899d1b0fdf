// What the page shows, and the facts that follow from it.

export const NONE = "none of these";
export const PAGE = 20;

export const state = {
  workspace: null, // {languages, topics}
  place: {}, // the address: {query} or {topic, show, aspect}
  loading: true,
  view: null, // the open topic, its shares and the state of its suggestions
  cards: new Map(),
  columns: [], // {lang, ids, at}
  column: 0,
  queue: [], // ids in "Label next"; the first is on screen
  skipped: [],
  undo: [],
  reader: localStorage.getItem("reader") ?? navigator.language.split("-")[0],
  glosses: localStorage.getItem("glosses") !== "off",
  error: null, // {message, retry}
  toast: null,
};

export const changed = () => document.dispatchEvent(new Event("changed"));

export const inQueue = () => state.place.show === "next";

export function currentId() {
  const column = state.columns[state.column];
  return inQueue() ? state.queue[0] : column?.ids[column.at];
}

export const currentCard = () => state.cards.get(currentId());

export const pageStart = (column) => column.at - (column.at % PAGE);

export const pageIds = (column) => column.ids.slice(pageStart(column), pageStart(column) + PAGE);

/** The topic's aspects with their keys and colours, "none of these" last. */
export function aspects() {
  return (state.view?.aspects ?? []).map((aspect, position) =>
    aspect.name === NONE
      ? { ...aspect, key: "0", colour: "none" }
      : { ...aspect, key: position < 9 ? `${position + 1}` : null, colour: position % 9 },
  );
}

export const ownAspects = () => aspects().filter(({ name }) => name !== NONE);

export const colourOf = (aspect) => aspects().find(({ name }) => name === aspect)?.colour;

export const labelCount = () => aspects().reduce((sum, { labels }) => sum + labels, 0);

/** The workspace's languages, with the reader's own first. */
export function languages() {
  const all = Object.keys(state.workspace?.languages ?? {});
  return all.sort((a, b) => (b === reader()) - (a === reader()));
}

/** Glosses exist only between the workspace's languages, and into English. */
export const reader = () =>
  state.reader in (state.workspace?.languages ?? {}) ? state.reader : "en";
