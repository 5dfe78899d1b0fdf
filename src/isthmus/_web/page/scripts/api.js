// Requests to the server. A failure is an Error whose message says what to do.

const UNREACHABLE = "Isthmus does not answer. If it has stopped, start it again, and then retry.";
const NO_TOKEN = "This app needs its token. Open the whole address that the server printed.";

export const get = async (path) => (await request(path, {})).json();
export const post = async (path, body) => (await postFor(path, body)).json();
export const fetchFile = async (path, body) => (await postFor(path, body)).blob();

/** An option may be a list. */
export async function upload(kind, file, options) {
  const given = Object.entries({ name: file.name, ...options });
  const pairs = given.flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const query = new URLSearchParams(pairs.filter(([, value]) => value || value === 0));
  return (await request(`upload/${kind}?${query}`, { method: "POST", body: file })).json();
}

function postFor(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

async function request(path, options) {
  const token = localStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => null);
  if (!response) throw new Error(UNREACHABLE);
  if (response.ok) return response;
  if (response.status === 401) throw new Error(NO_TOKEN);
  const { detail } = await response.json().catch(() => ({}));
  const message = detail ?? `Isthmus failed (${response.status}). Its window says why.`;
  // Sending the same again cannot help a request that the workspace has moved on from.
  throw Object.assign(new Error(message), { isOutdated: response.status === 409 });
}
