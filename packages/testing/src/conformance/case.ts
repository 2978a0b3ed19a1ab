/** One promise of a contract. Hand it to any test framework: `it(name, run)`. */
export interface ConformanceCase {
  readonly name: string;
  /** Rejects if the promise is broken. */
  run(): Promise<void>;
}
