// Fetch what the place needs, and keep a topic's suggestions fresh.
//
// A refresh changes cards where they stand and never the order of a list. Otherwise a key press
// could land on a passage that slid under the cursor.

import { get, post } from "./api.js";
import { fail } from "./notices.js";
import { sent } from "./outbox.js";
import { link, readPlace } from "./place.js";
import { loadResults } from "./results.js";
import { changed, inList, inQueue, languages, reader, shownIds, state } from "./state.js";

const WAIT_SECONDS = 1; // for fresh suggestions, before the server answers with what it has
const POLL_MILLISECONDS = 1000;
const BY = { labelled: "person", suggested: "model" };

// An answer is dropped if something newer has been asked for or saved since.
let visit = 0;
let round = 0;
let listed = 0; // the last visit whose lists have come
let failed = 0; // and the last whose lists did not

export const outdate = () => void round++;

export async function openPlace() {
  const mine = ++visit;
  round++;
  const place = readPlace();
  if (place.topic !== state.place.topic || place.variable !== state.place.variable)
    Object.assign(state, { topic: null, view: null, skipped: [] });
  const blank = { columns: [], column: 0, queue: [], results: null, error: null };
  Object.assign(state, { place, loading: true, ...blank });
  state.cards.clear();
  changed();
  try {
    await sent();
    const workspace = await get("workspace");
    if (mine !== visit) return;
    // The open topic may have been renamed in another tab, or the variable deleted.
    const topic =
      workspace.topics.find(({ variables }) =>
        variables.includes(state.topic ?? Number(place.variable)),
      ) ?? workspace.topics.find(({ name }) => name === place.topic);
    const id =
      topic?.variables.find((id) => `${id}` === place.variable) ?? topic?.variables[0] ?? null;
    Object.assign(state, { workspace, topic: id, view: id === state.topic ? state.view : null });
    if (place.topic && !topic) return location.replace(link({}));
    const lists = await (topic ? listing(place) : hits(place.query));
    if (mine !== visit) return;
    state.columns = inList() ? columns(lists) : [];
    state.column = Math.max(
      0,
      state.columns.findIndex(({ ids }) => ids.length),
    );
    state.loading = Boolean(topic);
    changed();
    listed = visit;
    refresh(0);
  } catch (error) {
    if (mine !== visit) return;
    failed = visit;
    fail(error.message, openPlace);
  }
}

export async function refresh(wait = WAIT_SECONDS) {
  const mine = ++round;
  if (state.topic === null || listed !== visit) return;
  try {
    await sent();
    for (let isFirst = true; mine === round; isFirst = false) {
      const view = await post("view", { ...wanted(), wait });
      if (mine !== round) return;
      show(view);
      if (isFirst || view.settled) loadResults();
      if (view.settled) return;
      if (view.fresh) await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
      wait = WAIT_SECONDS;
    }
  } catch (error) {
    if (mine === round && !state.error) fail(error.message, openPlace);
  }
}

async function hits(query) {
  const cards = query ? await post("search", { query, reader: reader() }) : [];
  if (query === state.place.query) remember(cards);
  const idsIn = (lang) => cards.filter((card) => card.lang === lang).map(({ id }) => id);
  return Object.fromEntries(languages().map((lang) => [lang, idsIn(lang)]));
}

function listing({ aspect, show }) {
  const { topic, coder, blind } = state;
  return inList() ? post("listing", { topic, coder, blind, aspect, by: BY[show] }) : {};
}

/** The two main languages always have a column, and any other only if it has passages. */
function columns(lists) {
  return languages()
    .map((lang) => ({ lang, ids: lists[lang] ?? [], at: 0 }))
    .filter(({ lang, ids }, position) => (position < 2 && lang !== "und") || ids.length);
}

function wanted() {
  const ids = shownIds();
  const have = [...ids, ...state.queue].filter((id) => state.cards.has(id));
  const { topic, coder, blind } = state;
  const body = { topic, coder, blind, reader: reader(), ids, have };
  if (!inQueue()) return body;
  const unsaved = [...state.outbox.values()].filter((entry) => entry.topic === topic);
  const skipped = state.place.show === "next" ? state.skipped : [];
  const passed = [...ids, ...skipped, ...unsaved.map(({ card }) => card.id)];
  return { ...body, queue: state.place.show, passed };
}

function show({ cards, queue, ...view }) {
  remember(cards);
  const first = state.queue.slice(0, 1).filter((id) => cards.some((card) => card.id === id));
  Object.assign(state, { view, loading: false, queue: [...first, ...queue] });
  if (state.error?.again === openPlace) state.error = null;
  if (view.topic.name !== state.place.topic) {
    state.place.topic = view.topic.name;
    state.workspace.topics.find(({ variables }) => variables.includes(view.id)).name =
      view.topic.name;
    history.replaceState(null, "", link(state.place));
  }
  changed();
}

function remember(cards) {
  for (const card of cards) state.cards.set(card.id, { ...state.cards.get(card.id), ...card });
}

/** After labels were sent. If the server was away, the place may never have loaded. */
export const catchUp = () => (failed === visit ? openPlace() : refresh());
