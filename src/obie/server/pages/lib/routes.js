// The address holds what is shown, so that the back button, reloading and bookmarks work.
import { query } from "./api.js";

export function route() {
  const [path, search] = location.hash.slice(2).split("?");
  const [page, tab] = path.split("/");
  return { page, tab, path, params: Object.fromEntries(new URLSearchParams(search)) };
}

export const href = (path, params) => `#/${path}${query(params)}`;
export const go = (path, params) => (location.hash = href(path, params));

/** Changes some parameters of this page. A list then starts from its top, unless `offset` is among them. */
export function adjust(changes) {
  const { path, params } = route();
  location.replace(href(path, { ...params, offset: null, ...changes }));
}

export const documentAt = (id, span, fact) => href("read", { id, at: span?.start, to: span?.end, fact });
