/** Shares one result for each key. A failure is forgotten, so that the work is tried again once its cause is fixed. */
export class Once<T> {
  readonly #results = new Map<string, Promise<T>>();

  get(key: string, work: () => Promise<T>): Promise<T> {
    const known = this.#results.get(key);
    if (known) return known;
    const result = work();
    this.#results.set(key, result);
    result.catch(() => this.#results.delete(key));
    return result;
  }
}
