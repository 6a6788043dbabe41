import { cancel, get, job } from "./api.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./html.js";
import { store } from "./store.js";

/** The answer to a request, asked for again whenever the project changes. The last stays until the next comes. */
export function useData(path, params) {
  const key = JSON.stringify([path, params]);
  const [state, setState] = useState({});
  useLayoutEffect(() => {
    let isWanted = Boolean(path);
    if (path) {
      get(path, params).then(
        (data) => isWanted && setState({ data, key }),
        (error) => isWanted && setState({ error, key }),
      );
    }
    return () => (isWanted = false);
  }, [key, store.revision]);
  return path ? { ...state, isStale: state.key !== key } : {};
}

/** Runs a job whenever its body changes. With `cancels`, one that is no longer wanted is stopped. */
export function useJob(path, body, { cancels = false, again } = {}) {
  const key = JSON.stringify([path, body, again]);
  const [state, setState] = useState({});
  useLayoutEffect(() => {
    let [isWanted, running] = [Boolean(path), null];
    const stop = () => cancels && running && cancel(running.id).catch(() => {});
    const onState = (progress) => {
      running = progress;
      if (isWanted) setState((last) => ({ ...last, progress }));
      else stop();
    };
    if (path) {
      job(path, body, { onState })
        .then(
          (done) => isWanted && setState({ data: done.result, key }),
          (error) => isWanted && setState({ error, key }),
        )
        .finally(() => (running = null));
    }
    return () => {
      isWanted = false;
      stop();
    };
  }, [key]);
  return path ? { ...state, isStale: state.key !== key } : {};
}

export function useDebounced(value, delay = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}

/** Single keys, except while she types or a dialog is open. `actionFor` gives a key's action, if it has one. */
export function useKeys(actionFor) {
  const latest = useRef(null);
  latest.current = actionFor;
  useLayoutEffect(() => {
    const onKey = (event) => {
      const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
      const isPressing = event.target.closest("button, a, summary, input") && ["Enter", " "].includes(event.key);
      if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
      // A key that is held down must not answer questions that she has not seen.
      if (event.repeat && !event.key.startsWith("Arrow")) return;
      const action = latest.current(event.key.length === 1 ? event.key.toLowerCase() : event.key, event.shiftKey);
      if (action) {
        event.preventDefault();
        action();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
