import { buffer } from "node:stream/consumers";
import { NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { ownershipOf } from "@nonoka/runtime";
import { errorJson } from "../invocation/execute.js";
import type { Project } from "../invocation/project.js";
import { observe } from "../runs/observe.js";
import { VERSION } from "../version.js";
import { type Chat, checkMessage, MAX_LINE_BYTES, PROTOCOL, parseLine, type ReadMedia } from "./messages.js";
import { prepareChat } from "./prepare-chat.js";

const MAX_OPEN_CHATS = 16;

type Reply = (type: string, fields: object) => void;

interface OpenChat {
  sessionId: string | undefined;
  controller: AbortController;
  /** Never rejects. */
  done: Promise<void>;
}

/** Answers a host's lines. Chats run one after another, and nothing else waits its turn. */
export class Bridge {
  readonly #project: Project;
  readonly #send: (message: object) => void;
  readonly #chats = new Set<OpenChat>();
  #queue: Promise<void> = Promise.resolve();
  #lines = 0;
  #isGreeted = false;

  constructor(project: Project, send: (message: object) => void) {
    this.#project = project;
    this.#send = send;
  }

  /** Resolves once the line is accepted or refused, and never rejects. */
  async receive(bytes: Buffer | undefined): Promise<void> {
    const line = ++this.#lines;
    let id: unknown;
    const reply: Reply = (type, fields) => this.#send({ type, id, ...fields });
    const refuse = (error: unknown): void => reply("error", { line, ...errorJson(error) });
    try {
      const parsed = parseLine(bytes);
      if (!parsed) return;
      const value = parsed.exact;
      if (isObject(value) && typeof value.id !== "object") id = value.id;
      const message = await checkMessage(parsed);
      if (message.type === "hello") return await this.#greet(message.protocol, reply);
      if (!this.#isGreeted)
        throw new NonokaError("hello_required", `Begin with {"type":"hello","protocol":${PROTOCOL}}.`);
      if (message.type === "chat") this.#enqueue(message, reply, refuse);
      else if (message.type === "read_media") await this.#readMedia(message, reply);
      else {
        const cancelled = this.#cancel(message.sessionId, reply).catch(refuse);
        this.#queue = this.#queue.then(() => cancelled);
      }
    } catch (error) {
      refuse(error);
    }
  }

  /** Resolves once all that has been received is answered. */
  idle(): Promise<void> {
    return this.#queue;
  }

  /** Cancels this process's chats: those of one session, or all. */
  async abort(sessionId?: string): Promise<void> {
    const chats = [...this.#chats].filter((chat) => sessionId === undefined || chat.sessionId === sessionId);
    for (const { controller } of chats) controller.abort();
    await Promise.all(chats.map(({ done }) => done));
  }

  async #greet(protocol: number, reply: Reply): Promise<void> {
    this.#isGreeted = false;
    if (protocol !== PROTOCOL)
      throw new NonokaError("unsupported_protocol", `This bridge speaks protocol ${PROTOCOL}, not ${protocol}.`);
    const agents = Object.keys((await this.#project.config()).agents);
    this.#isGreeted = true;
    reply("hello", { protocol, version: VERSION, maxLineBytes: MAX_LINE_BYTES, agents });
  }

  #enqueue(chat: Chat, reply: Reply, refuse: (error: unknown) => void): void {
    if (this.#chats.size >= MAX_OPEN_CHATS)
      throw new NonokaError("too_many_chats", `${MAX_OPEN_CHATS} chats are already open. Wait for one to finish.`);
    const run = async (): Promise<void> => {
      const runner = await this.#project.runner();
      const stream = (await prepareChat(this.#project, chat, open.controller.signal))();
      const { sessionId } = stream;
      open.sessionId = sessionId;
      reply("finish", await observe(runner, stream, (event) => reply("event", { sessionId, event })));
    };
    this.#queue = this.#queue
      .then(run)
      .catch(refuse)
      .finally(() => this.#chats.delete(open));
    const open: OpenChat = { sessionId: chat.sessionId, controller: new AbortController(), done: this.#queue };
    this.#chats.add(open);
  }

  async #readMedia({ sessionId, mediaId, ...whose }: ReadMedia, reply: Reply): Promise<void> {
    const runner = await this.#project.runner();
    const bytes = await buffer(await runner.readMedia(sessionId, mediaId, ownershipOf(whose)));
    reply("media", { sessionId, mediaId, data: bytes.toString("base64") });
  }

  async #cancel(sessionId: string | undefined, reply: Reply): Promise<void> {
    await this.abort(sessionId);
    const status = sessionId === undefined ? undefined : await (await this.#project.runner()).cancel(sessionId);
    reply("cancel_done", { sessionId, status });
  }
}
