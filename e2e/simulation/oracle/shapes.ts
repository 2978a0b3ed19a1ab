import type { Event } from "../events.js";

/** Which code has written to each session. */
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
