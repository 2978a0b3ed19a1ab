import type { MediaPart } from "../messages/media.js";

/** A result with guidance for the model, which follows the last result of the batch. */
export interface ToolResponse<Data = unknown> {
  readonly kind: typeof RESPONSE;
  data: Data;
  hasMore?: boolean | undefined;
  nextCursor?: string | undefined;
  suggestedNextStep?: string | undefined;
  /** Images and files to show after `data`. */
  attachments?: readonly MediaPart[] | undefined;
  /** Compaction keeps this result. */
  protected?: boolean | undefined;
}

/** What a tool says that it did to a folder. It is recorded, not verified. */
export interface WorkspaceAttestation {
  root: string;
  beforeDigest: string;
  afterDigest: string;
  created?: readonly string[] | undefined;
  modified?: readonly string[] | undefined;
  deleted?: readonly string[] | undefined;
}

/** Facts about a call, which completion contracts take as evidence. */
export interface ReceiptFacts {
  exitCode?: number | undefined;
  /** The host has cut the result short. */
  truncated?: boolean | undefined;
  workspace?: WorkspaceAttestation | undefined;
}

export interface Receipt<Result = unknown> extends ReceiptFacts {
  readonly kind: typeof RECEIPT;
  result?: Result;
  /** The call failed, and `result` says how. */
  failed?: boolean | undefined;
}

/** The value that is left of a result once its receipt and guidance are taken off. */
export type Unwrapped<T> =
  T extends Receipt<infer Result> ? Unwrapped<Result> : T extends ToolResponse<infer Data> ? Data : T;

// Symbols, so that no plain value from a tool or a host can be mistaken for either.
const RESPONSE: unique symbol = Symbol.for("nonoka.toolResponse");
const RECEIPT: unique symbol = Symbol.for("nonoka.receipt");

/**
 * Wraps a tool's result with guidance for the model, such as that there is another page.
 *
 * @example
 * ```ts
 * toolResponse({ data: ["order 7", "order 8"], hasMore: true, nextCursor: "page-2" });
 * ```
 */
export function toolResponse<Data>(response: Omit<ToolResponse<Data>, "kind">): ToolResponse<Data> {
  return { ...response, kind: RESPONSE };
}

/**
 * Wraps a tool's result with facts that completion contracts take as evidence. With `failed`, the model gets an error.
 *
 * @example
 * ```ts
 * receipt({ result: "2 tests failed", exitCode: 1, failed: true });
 * ```
 */
export function receipt<Result = null>(fields: Omit<Receipt<Result>, "kind">): Receipt<Result> {
  return { ...fields, kind: RECEIPT };
}

export function isToolResponse(value: unknown): value is ToolResponse {
  return kindOf(value) === RESPONSE;
}

export function isReceipt(value: unknown): value is Receipt {
  return kindOf(value) === RECEIPT;
}

function kindOf(value: unknown): unknown {
  return typeof value === "object" && value !== null && "kind" in value && value.kind;
}
