import type { z } from "zod";
import type { CallerKind, Principal } from "../access/callers.js";

export const EVERYONE: readonly CallerKind[] = ["customer", "staff", "operator"];
export const STAFF: readonly CallerKind[] = ["staff", "operator"];

export interface Call<Query = unknown, Head = unknown, Body = unknown> {
  url: URL;
  caller: Principal;
  param(name: "id" | "agent" | "workflow" | "media" | "owner" | "schedule"): string;
  query: Query;
  headers: Head;
  body: Body;
  /** Aborts once the response is over, the client has gone or the server closes. */
  ended: AbortSignal;
  /** Counts this request among the caller's open streams, or throws. Call it before changing anything. */
  holdStream(): void;
  /** For a read that fills a page. It waits for this caller's earlier ones. */
  inTurn<T>(read: () => Promise<T>): Promise<T>;
}

export interface Frame {
  id?: number | undefined;
  event?: string;
  data: string;
}

export type Reply =
  | { status: 200 | 201 | 202; json: object }
  | { status: 202 | 204 }
  | { bytes: ReadableStream<Uint8Array> }
  | { frames: AsyncIterable<Frame>; onError(error: unknown): Frame; headers?: Record<string, string> };

/** One description of a route, from which come both its validation and its part of the OpenAPI document. */
export interface Route<Query = unknown, Head = unknown, Body = unknown> {
  name: string;
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  /** Who may use it. A `public` route needs no credentials, and its caller owns nothing. */
  callers: readonly CallerKind[] | "public";
  query?: z.ZodType<Query>;
  /** By lower-case name. */
  headers?: z.ZodType<Head>;
  body?: z.ZodType<Body>;
  /** Where in the body a number that would be rounded becomes a string of its digits. Anywhere else it is refused. */
  keepsDigits?: (path: readonly string[]) => boolean;
  responses: Record<
    number,
    [description: string, content?: z.ZodType | "text/event-stream" | "application/octet-stream"]
  >;
  handle(call: Call<Query, Head, Body>): Promise<Reply>;
}

export function route<Query, Head, Body>(definition: Route<Query, Head, Body>): Route {
  return definition;
}
