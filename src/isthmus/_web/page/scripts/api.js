// Requests to the server. A failure is an Error whose message says what to do.

const UNREACHABLE =
  "The app's server does not answer. Start `isthmus aspects serve` again, then retry. " +
  "Earlier labels are safe.";
const NO_TOKEN = "This app needs its token. Open the whole address that the server printed.";

export const get = async (path) => (await request(path, {})).json();
export const post = async (path, body) => (await postFor(path, body)).json();
export const download = async (path, body) => (await postFor(path, body)).blob();

export async function upload(file, options) {
  const query = new URLSearchParams({ name: file.name, ...options });
  return (await request(`upload?${query}`, { method: "POST", body: file })).json();
}

function postFor(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

async function request(path, options) {
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => null);
  if (!response) throw new Error(UNREACHABLE);
  if (response.ok) return response;
  if (response.status === 401) throw new Error(NO_TOKEN);
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server failed (${response.status}). Its terminal says why.`);
}
