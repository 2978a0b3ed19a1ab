import type { Conversation } from "./recordings.js";

export const KILL_POINTS = ["before effect", "after effect", "after result"] as const;
export type KillPoint = (typeof KILL_POINTS)[number];

/** What is left to do of a conversation. */
export interface Job {
  conversation: Conversation;
  /** The index of the exchange to go on with. */
  exchange: number;
  /** In order. `write` counts the conversation's writes from 0. */
  kills: { write: number; point: KillPoint }[];
}

/** The one message that a worker gets. */
export interface Batch {
  folder: string;
  baseURL: string;
  jobs: Job[];
}

export interface Settlement {
  by: "recover" | "person";
  happened: boolean;
}

export type Stop = { status: "held"; exchange: number } | { status: "ended" } | { status: "failed"; reason: string };

/** A worker sends one for each job, when the job can go no further in that process. */
export type Report = Stop & { id: string; settlements: Settlement[] };
