// Requests to the HTTP API, and waiting for its jobs.

const given = location.hash.match(/^#token=([\w-]+)/);
if (given) {
  localStorage.setItem("token", given[1]);
  history.replaceState(null, "", "#/start");
}

// The whole address may be pasted into a tab that is open already.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

class Problem extends Error {
  constructor(faults, status) {
    super(faults.map(worded).join("\n"));
    Object.assign(this, { faults, status });
  }
}

export const worded = (fault) => (fault.place ? `${fault.place}: ${fault.message}` : fault.message);

export function query(params = {}) {
  const pairs = Object.entries(params).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "" && value !== false));
  return text.size ? `?${text}` : "";
}

async function send(method, path, params, body) {
  const token = localStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`api/${path}${query(params)}`, { method, headers, body }).catch(() => {
    throw new Problem([{ message: "obie cannot be reached. It may have been stopped." }], 0);
  });
  if (response.ok) return response;
  const fallback = { faults: [{ message: `This failed through a fault in obie (status ${response.status}).` }] };
  throw new Problem((await response.json().catch(() => fallback)).faults, response.status);
}

export async function call(method, path, params, body) {
  const response = await send(method, path, params, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path, params) => call("GET", path, params);
export const post = (path, body = {}, params) => call("POST", path, params, body);
export const cancel = (id) => call("DELETE", `jobs/${id}`);

/** Starts a job and gives it once it is done. After `patience` seconds, `onState` is told how far it is. */
export async function job(path, body = {}, { method = "POST", params, patience = 0.2, onState } = {}) {
  let state = await call(method, path, { ...params, wait: patience }, method === "POST" ? body : undefined);
  while (state.state === "queued" || state.state === "running") {
    onState?.(state);
    state = await get(`jobs/${state.id}`, { wait: 0.5 });
  }
  if (state.state === "cancelled") throw new Problem([{ message: "It was cancelled." }], "cancelled");
  if (state.state !== "done") throw new Problem(state.faults, 400);
  return state;
}

export function form(files) {
  const data = new FormData();
  for (const file of files) data.append("files", file, file.path || file.webkitRelativePath || file.name);
  return data;
}

export async function download(done) {
  const address = URL.createObjectURL(await (await send("GET", `jobs/${done.id}/file`)).blob());
  Object.assign(document.createElement("a"), { href: address, download: done.result.name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
