// Fetch what the place needs, and keep a topic's suggestions fresh.
//
// A refresh changes cards where they stand and never the order of a list. Otherwise a key press
// could land on a passage that slid under the cursor.

import { get, post } from "./api.js";
import { fail } from "./notices.js";
import { link, readPlace } from "./place.js";
import { changed, inQueue, languages, pageIds, reader, state } from "./state.js";

const WAIT_SECONDS = 1; // for fresh suggestions, before the server answers with what it has
const POLL_MILLISECONDS = 1000;
const BY = { labelled: "person", suggested: "model" };

// An answer is dropped if something newer has been asked for since.
let visit = 0;
let round = 0;
let saving = Promise.resolve();

/** Changes reach the server in the order in which they were made. */
export function inTurn(change) {
  const result = saving.then(change);
  saving = result.catch(() => {});
  return result;
}

export async function openPlace() {
  const mine = ++visit;
  round++;
  const place = readPlace();
  if (place.topic !== state.place.topic)
    Object.assign(state, { view: null, undo: [], skipped: [] });
  Object.assign(state, { place, loading: true, columns: [], column: 0, queue: [], error: null });
  state.cards.clear();
  changed();
  try {
    await saving;
    state.workspace = await get("workspace");
    if (mine !== visit) return;
    if (place.topic && !state.workspace.topics.includes(place.topic))
      return location.replace(link({}));
    const lists = await (place.topic ? listing(place) : hits(place.query));
    if (mine !== visit) return;
    state.columns = columns(lists);
    state.column = Math.max(
      0,
      state.columns.findIndex(({ ids }) => ids.length),
    );
    state.loading = Boolean(place.topic);
    changed();
    refresh(0);
  } catch (error) {
    if (mine === visit) fail(error.message, openPlace);
  }
}

export async function refresh(wait = WAIT_SECONDS) {
  const mine = ++round;
  if (!state.place.topic) return;
  try {
    await saving;
    while (mine === round) {
      const view = await post("view", { ...wanted(), wait });
      if (mine !== round) return;
      show(view);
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

function listing({ topic, aspect, show }) {
  return inQueue() ? {} : post("listing", { topic, aspect, by: BY[show] });
}

/** The two main languages always have a column, and any other only if it has passages. */
function columns(lists) {
  return languages()
    .map((lang) => ({ lang, ids: lists[lang] ?? [], at: 0 }))
    .filter(({ ids }, position) => position < 2 || ids.length);
}

function wanted() {
  const ids = inQueue() ? state.queue.slice(0, 1) : state.columns.flatMap(pageIds);
  const passed = inQueue() ? [...ids, ...state.skipped] : null;
  return { topic: state.place.topic, reader: reader(), ids, passed };
}

function show({ cards, queue, ...view }) {
  remember(cards);
  Object.assign(state, { view, loading: false, queue: [...state.queue.slice(0, 1), ...queue] });
  changed();
}

function remember(cards) {
  for (const card of cards) state.cards.set(card.id, card);
}
