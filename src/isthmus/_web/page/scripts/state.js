// What the page shows, and the facts that follow from it.

export const NONE = "none of these";
export const PAGE = 20;
export const UNSURE = { id: -1, name: "cannot tell", colour: "none" };

const coding = sessionStorage.getItem("coding") ?? localStorage.getItem("coding");

export const state = {
  workspace: null, // {languages, topics, sources, coders, last, llm, translator}
  place: {}, // the address: {query} or {topic, variable, show} and what that screen needs
  topic: null, // the id of the open variable, which for the first is its topic's
  loading: true,
  view: null, // the open topic, its shares and the state of its suggestions
  cards: new Map(), // as the server last gave them
  outbox: new Map(), // labels that the server has not confirmed: see outbox.js
  columns: [], // {lang, ids, at, ended}
  column: 0,
  queue: [], // ids to label, check or settle; the first is on screen
  arriving: false, // whether that one came too lately to have been read
  skipped: [],
  undo: [], // {topic, show, card, before, after}
  results: null, // what the open screen counts: see results.js
  reader: localStorage.getItem("reader") ?? navigator.language.split("-")[0],
  glosses: localStorage.getItem("glosses") !== "off",
  error: null, // {message, again}
  refused: [], // why labels were taken back
  toast: null,
  ...(JSON.parse(coding) ?? { coder: "", blind: false }),
};

export const changed = () => document.dispatchEvent(new Event("changed"));

export const inQueue = () => ["next", "check", "settle"].includes(state.place.show);

export const inList = () => [undefined, "suggested", "labelled"].includes(state.place.show);

export const hasTags = () => Boolean(state.view?.topic.multi_label);

export function currentId() {
  const column = state.columns[state.column];
  if (inQueue()) return state.queue[0];
  return column?.ended ? undefined : column?.ids[column?.at];
}

export const outboxKey = (topic, passage) => `${topic} ${passage}`;

/** A card, with any label that is still on its way in place of the stored one. */
export function cardOf(id) {
  const card = state.cards.get(id);
  const pending = card && state.outbox.get(outboxKey(state.topic, id));
  if (!pending) return card;
  const by = pending.failed ? "unsaved" : "pending";
  return { ...card, aspects: pending.aspects, own: pending.aspects, by, nearest: null };
}

export const currentCard = () => cardOf(currentId());

/** The aspects that the user gave a card, saved or not. */
export const ownLabel = (card) => card.own ?? [];

export const pageStart = (column) => column.at - (column.at % PAGE);

export const pageIds = (column) => column.ids.slice(pageStart(column), pageStart(column) + PAGE);

export const shownIds = () =>
  inQueue() ? state.queue.slice(0, 1) : state.columns.flatMap(pageIds);

export const isSuggested = (card) => ["model", "teacher", "others"].includes(card.by);

/** The topic's aspects with their keys and colours, "none of these" last. */
export function aspects() {
  return (state.view?.aspects ?? []).map((aspect, position) =>
    aspect.name === NONE
      ? { ...aspect, key: "0", colour: "none" }
      : { ...aspect, key: position < 9 ? `${position + 1}` : null, colour: position % 9 },
  );
}

export const ownAspects = () => aspects().filter(({ name }) => name !== NONE);

export const aspectOf = (id) => [...aspects(), UNSURE].find((aspect) => aspect.id === id);

export const namesOf = (ids) => ids.map((id) => aspectOf(id)?.name ?? "…").join(", ");

/** The workspace's languages, with the reader's own first. */
export function languages() {
  const all = Object.keys(state.workspace?.languages ?? {});
  return all.sort((a, b) => (b === reader()) - (a === reader()));
}

/** Glosses exist only between the workspace's languages, and into English. */
export const reader = () =>
  state.reader in (state.workspace?.languages ?? {}) ? state.reader : "en";
