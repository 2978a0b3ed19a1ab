import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/use-action.js";
import { Failure } from "./states.js";

interface DialogProps {
  title: string;
  /** What the button that submits it says. */
  verb: string;
  isDangerous?: boolean;
  /** If it throws, the dialog shows why and stays as it was. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, verb, isDangerous, onSubmit, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  function submit(event: Event): void {
    event.preventDefault();
    void action.run(() => onSubmit().then(close));
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 class="title">{title}</h2>
        {children}
        <Failure error={action.error} />
        <div class="actions end">
          <button type="button" onClick={close}>
            Close
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"} aria-busy={action.isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
