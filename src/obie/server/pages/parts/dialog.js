import { classes, html, useId, useLayoutEffect, useRef, useState } from "../lib/html.js";
import { dismiss, refresh, store } from "../lib/store.js";
import { Button, Faults, Icon } from "./controls.js";

/** A form over the page. It closes once `onSubmit` succeeds, and otherwise says why not. */
export function Dialog({ title, lead, submit, onSubmit, onClose, isDangerous, isWide, disabled, children }) {
  const element = useRef(null);
  const id = useId();
  const [{ error, isBusy }, setState] = useState({});
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog.showModal();
    dialog.querySelector(".body :is(input, textarea, select)")?.focus();
    return () => dialog.close();
  }, []);
  const send = async (event) => {
    event.preventDefault();
    if (!onSubmit) return;
    setState({ isBusy: true });
    try {
      await onSubmit();
      onClose();
      await refresh();
    } catch (error) {
      setState({ error });
    }
  };
  return html`
    <dialog ref=${element} class=${classes(isWide && "wide")} aria-labelledby=${id} onCancel=${onClose}>
      <form onSubmit=${send}>
        <header>
          <h2 id=${id}>${title}</h2>
          ${lead && html`<p>${lead}</p>`}
        </header>
        <div class="body">
          ${children}
          <${Faults} faults=${error?.faults} />
        </div>
        <footer>
          <${Button} onClick=${onClose}>Cancel<//>
          ${submit &&
          html`
            <${Button} type="submit" kind=${isDangerous ? "danger" : "primary"} disabled=${isBusy || disabled}>
              ${submit}
            <//>
          `}
        </footer>
      </form>
    </dialog>
  `;
}

/** A button that opens a dialog. `dialog` makes that from the function that closes it. */
export function Opener({ dialog, children, ...rest }) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <${Button} onClick=${() => setOpen(true)} ...${rest}>${children}<//>
    ${isOpen && dialog(() => setOpen(false))}
  `;
}

export const Toasts = () => html`
  <div class="toasts" aria-live="polite">
    ${store.toasts.map(
      (notice) => html`
        <div key=${notice} class=${classes("toast", notice.isError && "error")}>
          <${Icon} name=${notice.isError ? "circle-alert" : "circle-check"} />
          <span>${notice.text}</span>
          ${notice.action &&
          html`
            <button
              onClick=${() => {
                dismiss(notice);
                notice.action.run();
              }}
            >
              ${notice.action.label}
            </button>
          `}
          <button aria-label="Dismiss" onClick=${() => dismiss(notice)}><${Icon} name="x" /></button>
        </div>
      `,
    )}
  </div>
`;
