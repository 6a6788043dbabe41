// What the whole page shares: the project's status, notices, and the evidence that is shown.
import { get, job } from "./api.js";

export const store = { status: null, revision: null, trouble: null, toasts: [], evidence: null };
let onChange = () => {};
let timer;

export function change(changes) {
  Object.assign(store, changes);
  onChange();
}

/** Asks for the status again and again, which shows what another tab or the command line does. */
export function watch(listener) {
  onChange = listener;
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  refresh();
}

export async function refresh({ isOwnChange = true } = {}) {
  try {
    const status = await get("project");
    // An update changes the project all the time, and lists would never hold still.
    const isSettled = isOwnChange || !status.jobs.some((one) => one.kind === "update");
    const revision = isSettled ? status.overview.revision : store.revision;
    const isSame =
      !store.trouble && revision === store.revision && JSON.stringify(status) === JSON.stringify(store.status);
    if (!isSame) change({ status, revision, trouble: null });
  } catch (trouble) {
    change({ trouble });
  }
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, store.status?.jobs.length ? 600 : 2000, { isOwnChange: false });
}

export function toast(text, { isError = false, action } = {}) {
  const notice = { text, isError, action };
  change({ toasts: [...store.toasts.filter((other) => other.isError && other.text !== text).slice(-1), notice] });
  setTimeout(() => dismiss(notice), isError ? 12_000 : 6000);
}

export const dismiss = (notice) => change({ toasts: store.toasts.filter((other) => other !== notice) });

/** Does something that changes the project. A failure becomes a notice, and the result is then undefined. */
export async function act(work) {
  try {
    return await work();
  } catch (error) {
    toast(error.message, { isError: error.status !== "cancelled" });
  } finally {
    await refresh();
  }
}

/** A job whose progress shows at the top of every page. */
export function background(path, body, options) {
  let isShown = false;
  const onState = () => {
    if (!isShown) {
      isShown = true;
      refresh();
    }
  };
  return job(path, body, { ...options, onState });
}

export function update() {
  return act(async () => {
    const done = await background("update");
    const [first] = done.faults;
    const count = done.faults.length + done.unlisted_faults;
    if (first) toast(`${count} could not be read. ${first.place}: ${first.message}`, { isError: true });
    else toast("The facts are up to date.");
    return done;
  });
}

export const correction = async (verb, body) => (await background(`correct/${verb}`, body, { patience: 1 })).result;

/** Makes a correction, and offers to take it back. */
export function correct(verb, body, said) {
  return act(async () => {
    const entry = await correction(verb, body);
    toast(said, { action: { label: "Undo", run: () => undo(entry) } });
    return entry;
  });
}

export function undo(entry) {
  return act(async () => {
    await correction("undo", { number: entry.number });
    toast("Taken back.");
    return true;
  });
}

/** With a `role` or a `name`, each fact is shown by that part's sentence. */
export const showEvidence = (title, facts, more = {}) => change({ evidence: { title, facts, ...more } });
