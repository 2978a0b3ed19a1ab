import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Redis } from "ioredis";
import { type Client, ownerOf, primariesOf } from "./clients.js";
import { infoField, infoOf, unsafeSettings } from "./settings.js";

/** The url is one node of a cluster, so the check has to start again with a client for all of it. */
export class ClusterFound extends Error {}

/** Refuses a Redis that can lose acknowledged writes. A pass holds for one socket, since a restart may change settings. */
export class DurabilityGuard {
  readonly #canJoinCluster: boolean;
  readonly #timeoutMs: number;
  readonly #passedSockets = new WeakSet<object>();
  readonly #refused = new WeakSet<Redis>();
  readonly #underWay = new WeakMap<Redis, Promise<string[]>>();
  #allHavePassed = false;

  constructor(canJoinCluster: boolean, timeoutMs: number) {
    this.#canJoinCluster = canJoinCluster;
    this.#timeoutMs = timeoutMs;
  }

  hasPassed(client: Client): boolean {
    return client.status === "ready" && primariesOf(client).every((node) => this.#isPassed(node));
  }

  /** Throws `store_not_durable`, or whatever keeps a primary from being checked. */
  async check(client: Client, key: string): Promise<void> {
    const owner = ownerOf(client, key);
    // After the first pass, a primary that is down must not stop the sessions on the others.
    const counts = (node: Redis): boolean =>
      !this.#allHavePassed || node === owner || node.status === "ready" || this.#refused.has(node);
    const nodes = primariesOf(client).filter((node) => !this.#isPassed(node) && counts(node));
    const findings = (await Promise.all(nodes.map((node) => this.#inspectOnce(node, node === client)))).flat();
    if (findings.length > 0) throw notDurable(findings);
    this.#allHavePassed = true;
  }

  #isPassed(node: Redis): boolean {
    return node.status === "ready" && this.#passedSockets.has(node.stream);
  }

  #inspectOnce(node: Redis, isAlone: boolean): Promise<string[]> {
    const findings =
      this.#underWay.get(node) ?? this.#inspect(node, isAlone).finally(() => this.#underWay.delete(node));
    this.#underWay.set(node, findings);
    return findings;
  }

  async #inspect(node: Redis, isAlone: boolean): Promise<string[]> {
    const deadline = performance.now() + this.#timeoutMs;
    let info = await infoOf(node);
    if (isAlone && this.#canJoinCluster && infoField(info, "cluster_enabled") === "1") throw new ClusterFound();
    while (isWritingFirstLog(info)) {
      if (performance.now() > deadline) throw new Error("it is still writing its first append-only file");
      await sleep(20);
      info = await infoOf(node);
    }
    const socket = node.stream;
    const findings = await unsafeSettings(node, info);
    if (findings.length > 0) this.#refused.add(node);
    else {
      this.#refused.delete(node);
      this.#passedSockets.add(socket);
    }
    return findings;
  }
}

/** After `CONFIG SET appendonly yes`, a crash still loses everything until the file is complete. */
function isWritingFirstLog(info: string): boolean {
  const isRewriting = ["aof_rewrite_in_progress", "aof_rewrite_scheduled"].some(
    (name) => infoField(info, name) === "1",
  );
  return isRewriting && infoField(info, "aof_base_size") === "0";
}

function notDurable(findings: string[]): NonokaError {
  const lines = [
    "This Redis may lose writes that it has acknowledged, and a finished tool call could then run again.",
    ...findings.map((finding) => `- ${finding}`),
    "If it is durable by other means, say so with assumeDurable: true, or in nonoka.yaml with assume_durable: true beside its url.",
  ];
  return new NonokaError("store_not_durable", lines.join("\n"));
}
