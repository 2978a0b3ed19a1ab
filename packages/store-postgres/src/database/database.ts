import { Connections, isConflict, type Query, type Row } from "./connections.js";
import { CHANGED, stateOf } from "./errors.js";
import type { PostgresOptions } from "./options.js";
import { migrate, VERSION, versionOf } from "./schema.js";
import { assertUsable, notDurable, unsafeSettings } from "./settings.js";

/** For work whose time depends on what is stored, such as a migration or deleting a large session. */
export const LONG_MS = 120_000;
const MAX_TRIES = 10;

/** A server and a schema that are fit for use. They are checked, and migrated, at first use and after any failure. */
export class Database {
  readonly connections: Connections;
  /** Quoted, for SQL. */
  readonly schema: string;
  readonly assumeDurable: boolean;
  #opening: Promise<void> | undefined;
  #isOpen = false;

  constructor(options: PostgresOptions) {
    this.connections = new Connections(options);
    this.schema = `"${this.connections.schema}"`;
    this.assumeDurable = options.assumeDurable ?? false;
  }

  /** Runs one statement, which commits by itself. */
  query(text: string, values?: readonly unknown[], timeoutMs?: number): Promise<Row[]> {
    return this.use((query) => query(text, values), timeoutMs);
  }

  /** The work is run again if it meets a conflict, so it must commit once at most. */
  async use<T>(work: (query: Query) => Promise<T>, timeoutMs?: number): Promise<T> {
    for (let tries = 1; ; tries++) {
      if (!this.#isOpen) await this.open();
      try {
        return await this.connections.use(work, timeoutMs);
      } catch (error) {
        const { cause } = error as Error;
        if (!isConflict(cause)) this.#isOpen = false;
        // After `CHANGED`, the next try checks the server again, and that check throws an error that names the change.
        if (tries === MAX_TRIES || !(isConflict(cause) || stateOf(cause) === CHANGED)) throw error;
      }
    }
  }

  open(): Promise<void> {
    if (this.#isOpen) return Promise.resolve();
    this.#opening ??= this.#check().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  close(): Promise<void> {
    return this.connections.close();
  }

  async #check(): Promise<void> {
    const { connections } = this;
    const { where, schema } = connections;
    const version = await connections.use(async (query) => {
      await assertUsable(query, where);
      const findings = this.assumeDurable ? [] : await unsafeSettings(query, where);
      if (findings.length > 0) throw notDurable(findings);
      return versionOf(query, schema);
    });
    if (version < VERSION) await connections.use((query) => migrate(query, schema), LONG_MS);
    this.#isOpen = true;
  }
}
