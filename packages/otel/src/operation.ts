import {
  type Attributes,
  type Context,
  context,
  createContextKey,
  type Histogram,
  type Span,
  type SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { safeText } from "./content.js";
import { type Ending, quotesContent } from "./failure.js";
import type { Metrics } from "./metrics.js";

export interface Telemetry {
  tracer: Tracer;
  metrics: Metrics;
  captureContent: boolean;
  captureErrors: boolean;
}

export interface OperationOptions {
  name: string;
  kind?: SpanKind;
  attributes: Attributes;
  /** Where its duration goes, and under which labels. These are set on the span too. */
  timed?: { histogram: Histogram; labels: Attributes } | undefined;
}

const CURRENT = createContextKey("nonoka.operation");
const MAX_MESSAGE_CHARACTERS = 1000;

/** A span that ends once, and that ends whatever is still open under it, so that a run leaves none behind. */
export class Operation {
  readonly span: Span;
  readonly #telemetry: Telemetry;
  readonly #context: Context;
  readonly #parent: Operation | undefined;
  readonly #timed: OperationOptions["timed"];
  readonly #open = new Set<Operation>();
  readonly #startedAt = performance.now();
  #ended = false;

  constructor(telemetry: Telemetry, parent: Operation | undefined, options: OperationOptions) {
    const { name, kind, attributes, timed } = options;
    // Inside the parent, the active span may be one that the program put between the two. Elsewhere it is a stranger's.
    const active = context.active();
    const outer = !parent || active.getValue(CURRENT) === parent ? active : parent.#context;
    this.span = telemetry.tracer.startSpan(name, { kind, attributes: { ...timed?.labels, ...attributes } }, outer);
    this.#context = trace.setSpan(outer, this.span).setValue(CURRENT, this);
    this.#telemetry = telemetry;
    this.#parent = parent;
    this.#timed = timed;
    if (parent) parent.#open.add(this);
  }

  /** Spans that `work` makes nest under this one. */
  within<T>(work: () => T): T {
    return context.with(this.#context, work);
  }

  end(ending: Ending, attributes: Attributes = {}): void {
    if (this.#ended) return;
    this.#ended = true;
    for (const child of this.#open) child.end("stopped");
    if (this.#parent) this.#parent.#open.delete(this);

    const failure = typeof ending === "object" ? ending : undefined;
    const outcome = failure ? { "error.type": failure.type } : ending === "stopped" ? { "nonoka.stopped": true } : {};
    this.span.setAttributes({ ...attributes, ...outcome });
    // Not `recordException`, which would export the message and the stack unredacted.
    if (failure) {
      // A message holds whatever its author put in it, such as a customer's address.
      const { captureContent, captureErrors } = this.#telemetry;
      const text = captureContent || (captureErrors && !quotesContent(failure)) ? failure.message : undefined;
      this.span.setStatus({ code: SpanStatusCode.ERROR, message: text && safeText(text, MAX_MESSAGE_CHARACTERS) });
    }
    this.span.end();
    this.#timed?.histogram.record((performance.now() - this.#startedAt) / 1000, { ...this.#timed.labels, ...outcome });
  }
}
