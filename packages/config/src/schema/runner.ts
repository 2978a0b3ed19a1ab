import { z } from "zod";
import {
  asFlag,
  byKey,
  choose,
  count,
  delay,
  duration,
  flag,
  imported,
  importMap,
  keyword,
  list,
  model,
  numeric,
  section,
  short,
  toggle,
  word,
} from "./values.js";

function expandStore(text: string): object {
  const type = text.toLowerCase();
  if (type === "sqlite" || type === "memory") return { type };
  // Past a drive letter, a colon marks an address or an import, for which a new file must not silently be made.
  return text.slice(2).includes(":") ? { url: text } : { path: text };
}

/** A bare word is far more likely a misspelt keyword than a file, and would silently start an empty store. */
const path = word
  .regex(/[./\\]|\$\{/, `It must be sqlite, memory, a postgres:// or redis:// URL, or a path such as "./sessions.db".`)
  .regex(/^(?!~)/, `Only a shell knows "~". Write \${HOME} in its place.`);
const serverUrl = word.regex(
  /^(rediss?|postgres(ql)?):\/\/|^\$\{/i,
  `It must be a postgres://, postgresql://, redis:// or rediss:// URL. Other stores are written { import } or { path }.`,
);

const server = section({
  url: serverUrl,
  prefix: word.optional(),
  schema: word.optional(),
  timeout_ms: count.optional(),
  retention_ms: count.optional(),
  assume_durable: flag.optional(),
});

const store = short(
  expandStore,
  byKey({
    import: importMap,
    url: server,
    path: section({ path, busy_timeout_ms: delay.optional() }),
    type: section({ type: keyword(["sqlite", "memory"]) }),
  }),
);

const dollars = numeric(z.number().min(0));
const price = section({
  input: dollars,
  output: dollars,
  cache_read: dollars.optional(),
  cache_write: dollars.optional(),
  cache_write_1h: dollars.optional(),
  web_search: dollars.optional(),
  context_window: count.optional(),
});

const circuitBreaker = section({ failure_threshold: count.optional(), cooldown_ms: delay.optional() });

export const runnerSchema = section({
  checkpoint: store.default({ type: "sqlite" }),
  memory: store.optional(),
  hooks: list(imported).default([]),
  middleware: list(imported).default([]),
  on_pending: imported.optional(),
  circuit_breaker: choose((value) =>
    typeof asFlag(value) === "boolean" ? flag.transform((on) => (on ? {} : (false as const))) : circuitBreaker,
  ).optional(),
  observability: section({
    logger: imported.optional(),
    otel: toggle(
      section({
        capture_content: flag.optional(),
        capture_errors: flag.optional(),
        tracer_provider: imported.optional(),
        meter_provider: imported.optional(),
      }),
    ).optional(),
  }).optional(),
  prices: z.record(model, price).default({}),
  price_aliases: z.record(z.string(), word.nullable()).optional(),
  lease_ms: duration.optional(),
  grace_ms: delay.optional(),
  write_retry_ms: delay.optional(),
});

export const queueSchema = serverUrl;

export type ServerSpec = z.output<typeof server>;
export type StoreSpec = z.output<typeof store>;
