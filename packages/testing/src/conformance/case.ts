/** One promise of a contract. Hand it to any test framework: `it(name, run)`. */
export interface ConformanceCase {
  readonly name: string;
  /** Rejects if the promise is broken. */
  run(): Promise<void>;
}

/** Gives each check a subject of its own, and closes it afterwards. */
export function casesOf<Subject extends { close(): Promise<void> }>(
  checks: Record<string, (subject: Subject) => Promise<void>>,
  create: () => Subject | Promise<Subject>,
): ConformanceCase[] {
  return Object.entries(checks).map(([name, check]) => ({
    name,
    async run() {
      const subject = await create();
      try {
        await check(subject);
      } finally {
        await subject.close();
      }
    },
  }));
}
