// Fetch what the open screen counts, whenever the model or the labels have changed.

import { fetchFile, post } from "./api.js";
import { changed, state } from "./state.js";

let [asked, figure] = [0, null];

export const grouping = () => [state.place.by, state.place.then].filter(Boolean);

const dayFirst = () => ({ day: true, month: false })[state.place.first];

export const sharesRequest = () => ({
  topic: state.topic,
  by: grouping(),
  day_first: dayFirst(),
});

export const regressionRequest = () => ({
  topic: state.topic,
  outcome: state.place.outcome,
  predictors: JSON.parse(state.place.predictors ?? "[]"),
  formula: state.place.formula,
  cluster: state.place.cluster,
  day_first: dayFirst(),
});

/** The route and the body for the open screen. Only the coders' agreement needs no final model. */
function request() {
  const { topic, place } = state;
  const { settled, learned, sample } = state.view;
  if (place.show === "coders") return ["agreement", { topic }];
  if (place.show === "teacher" && settled && state.workspace.llm)
    return ["teacher/plan", { topic, count: Number(place.count) || undefined }];
  if (!settled || !learned) return [];
  if (place.show === "check" && sample.drawn && !sample.due) return ["accuracy", { topic }];
  if (place.show === "regression" && sample.drawn) return ["regression", regressionRequest()];
  return place.show === "shares" ? ["shares", sharesRequest()] : [];
}

export async function loadResults() {
  const [mine, { place }, [path, body]] = [++asked, state, request()];
  const show = (results) => {
    if (mine !== asked || place !== state.place) return;
    state.results = results;
    changed();
  };
  if (!path) return show(null);
  try {
    const results = await post(path, body);
    if (JSON.stringify(results.rows) !== JSON.stringify(state.results?.rows)) show(results);
    show({ ...results, ...(results.rows && (await drawn(path, body))) });
  } catch (error) {
    show({ problem: error.message });
  }
}

async function drawn(path, body) {
  try {
    const picture = await fetchFile(`${path}/figure`, { ...body, suffix: "svg" });
    URL.revokeObjectURL(figure);
    figure = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
    return { figure };
  } catch (error) {
    return { noFigure: error.message };
  }
}
