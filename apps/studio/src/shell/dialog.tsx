import { useMutation } from "@tanstack/preact-query";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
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
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  // A mutation takes up new options only after the next paint, and until then would send what was typed before.
  const action = useMutation({ mutationFn: (send: DialogProps["onSubmit"]) => send(), onSuccess: close });
  function submit(event: Event): void {
    event.preventDefault();
    if (!action.isPending) action.mutate(onSubmit);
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
          <button type="submit" class={isDangerous ? "danger" : "primary"} aria-busy={action.isPending}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
