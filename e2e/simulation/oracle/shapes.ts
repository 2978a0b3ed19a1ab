import type { Event } from "../events.js";

/** Which shapes of code have written to each session. Only a breaking deploy makes a new shape. */
export class Shapes {
  #deployed = 0;
  readonly #writers = new Map<string, Set<number>>();

  observe(event: Event): void {
    if (event.type === "deployed") this.#deployed = event.shape;
    if (event.type === "written" && event.records > 0) this.#writersOf(event.session).add(this.#deployed);
    if (event.type === "forked")
      for (const shape of this.#writersOf(event.original)) this.#writersOf(event.session).add(shape);
  }

  /** No breaking deploy lies between the session's journal and the code that is deployed. */
  fits(session: string): boolean {
    return [...this.#writersOf(session)].every((shape) => shape === this.#deployed);
  }

  #writersOf(session: string): Set<number> {
    const shapes = this.#writers.get(session) ?? new Set();
    this.#writers.set(session, shapes);
    return shapes;
  }
}
