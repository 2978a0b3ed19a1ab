import type { z } from "zod";
import type { Caller } from "../access/auth.js";

export interface Call<Query = unknown, Head = unknown, Body = unknown> {
  url: URL;
  caller: Caller;
  param(name: "id" | "agent"): string;
  query: Query;
  headers: Head;
  body: Body;
  /** Aborts once the response is over, the client has gone or the server closes. */
  ended: AbortSignal;
  /** Counts this request among the caller's open streams, or throws. Call it before changing anything. */
  holdStream(): void;
}

export interface Frame {
  id?: number | undefined;
  event?: string;
  data: string;
}

export type Reply =
  | { status: 200 | 201 | 202; json: object }
  | { status: 204 }
  | { frames: AsyncIterable<Frame>; onError(error: unknown): Frame; headers?: Record<string, string> };

/** One description of a route, from which come both its validation and its part of the OpenAPI document. */
export interface Route<Query = unknown, Head = unknown, Body = unknown> {
  name: string;
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  /** Needs no credentials. Its caller owns nothing. */
  public?: true;
  query?: z.ZodType<Query>;
  /** By lower-case name. */
  headers?: z.ZodType<Head>;
  body?: z.ZodType<Body>;
  /** Where in the body a number that would be rounded becomes a string of its digits. Anywhere else it is refused. */
  keepsDigits?: (path: readonly string[]) => boolean;
  responses: Record<number, [description: string, content?: z.ZodType | "text/event-stream"]>;
  handle(call: Call<Query, Head, Body>): Promise<Reply>;
}

export function route<Query, Head, Body>(definition: Route<Query, Head, Body>): Route {
  return definition;
}
