import type { ModelError, ModelReply, ModelRequest } from "@nonoka/core";
import { mentions } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import type { Route } from "./router.js";
import type { ModelScope } from "./scope.js";
import { hasOpaque } from "./sendable-history.js";

/** A parameter's name, or `tools.<name>`, with the refusal that named it. */
type Omission = { name: string; because: string };

const MAX_OMISSIONS = 64;
const MAX_REMEMBERED = 100;
const TOOL = "tools.";

/** What each model has refused, and has then done without: for one run, or for a whole agent. */
const learned = new WeakMap<object, Map<Route, readonly Omission[]>>();
/** By agent: what was refused at the start of one conversation, which may have been a fluke. */
const refusedOnce = new WeakMap<object, Set<string>>();
const warned = new WeakMap<object, Set<string>>();

/** The parameters and tools that one model's requests go without, because its server refused them by name. */
export class Omissions {
  readonly #scope: ModelScope;
  readonly #route: Route;
  #omitted: readonly Omission[];
  #tried: string[] = [];
  #dependsOnHistory = false;

  constructor(scope: ModelScope, route: Route) {
    this.#scope = scope;
    this.#route = route;
    this.#omitted = learned.get(scope.thread.run)?.get(route) ?? learned.get(scope.agent)?.get(route) ?? [];
  }

  get isEmpty(): boolean {
    return this.#omitted.length === 0;
  }

  apply(request: ModelRequest): ModelRequest {
    const omit = this.#omitted.map(({ name }) => name);
    const temperature = omit.includes("temperature") ? undefined : request.temperature;
    const tools = request.tools
      .filter(({ name }) => !omit.includes(TOOL + name))
      .map((tool) => (omit.includes("strict") ? { ...tool, strict: false } : tool));
    return { ...request, omit, temperature, tools };
  }

  /** Takes up something that the refusal names, to be left out of the next attempt. False if there is nothing. */
  tryWithout(error: ModelError, refused: ModelRequest): boolean {
    const last = this.#tried.length > 0 ? this.#omitted.at(-1) : undefined;
    // The same refusal again, so that was not what it meant. But a tool's place in the list has gone to the next one.
    if (last?.because === error.message && !last.name.startsWith(TOOL)) this.#omitted = this.#omitted.slice(0, -1);
    const isNew = (name: string): boolean => !this.#tried.includes(name) && !refused.omit?.includes(name);
    const name = partsNamed(error, refused).find(isNew);
    if (name === undefined || this.#tried.length >= MAX_OMISSIONS) return false;
    this.#tried.push(name);
    this.#omitted = [...this.#omitted, { name, because: error.message }];
    this.#dependsOnHistory = refused.messages.some(({ role }) => role === "assistant");
    return true;
  }

  /** Call it when a request has succeeded. */
  confirm({ warnings }: ModelReply): void {
    const { agent, thread } = this.#scope;
    if (warnings) for (const warning of warnings) this.#warnOnce(agent, `${this.#route.name}: ${warning}`);
    if (this.#tried.length > 0) this.#remember();
    for (const { name, because } of this.#omitted) {
      const model = this.#route.name;
      // A missing tool changes what a run can do, so each run says so.
      if (name.startsWith(TOOL))
        this.#warnOnce(
          thread.run,
          `${model} refused the tool "${name.slice(TOOL.length)}", so this run goes without it. ${because}`,
        );
      else this.#warnOnce(agent, `${model} refused "${name}", so it is left out, or sent in another form. ${because}`);
    }
  }

  /** A fluke, or a refusal that one conversation has caused, must not change the others. */
  #remember(): void {
    const { agent, thread } = this.#scope;
    const key = [this.#route.name, ...this.#omitted.map(({ name }) => name)].join(" ");
    const isLasting = !this.#dependsOnHistory && !isFirstTime(refusedOnce, agent, key);
    const owner = isLasting ? agent : thread.run;
    learned.set(owner, (learned.get(owner) ?? new Map()).set(this.#route, this.#omitted));
  }

  #warnOnce(owner: object, message: string): void {
    if (isFirstTime(warned, owner, message)) warn(this.#scope, message);
  }
}

function partsNamed({ message, parameters = [] }: ModelError, request: ModelRequest): string[] {
  const { temperature, tools, toolChoice, messages } = request;
  // "messages.1: bad signature in thinking block" is about the history, which is tried without its reasoning first.
  if (/\b(messages|input|contents)[.[]\d/.test(message) && messages.some(hasOpaque)) return [];
  const names = [...parameters];
  if (temperature !== undefined && mentions(message, "temperature")) names.push("temperature");
  const index = /\b(?:tools|function_?declarations)[.[](\d+)\b(?!\]?\.function_?declarations)/i.exec(message)?.[1];
  const quoted = /schema for (?:function|tool) ['"`]([\w-]+)/i.exec(message)?.[1];
  const tool = quoted === undefined ? tools[Number(index)] : tools.find(({ name }) => name === quoted);
  if (tool?.strict) names.push("strict");
  const isDemanded =
    typeof toolChoice === "object" ? toolChoice.tool === tool?.name : toolChoice === "required" && tools.length === 1;
  return tool && !isDemanded ? [...names, TOOL + tool.name] : names;
}

function isFirstTime(seen: WeakMap<object, Set<string>>, owner: object, text: string): boolean {
  const texts = seen.get(owner) ?? new Set();
  if (texts.has(text)) return false;
  if (texts.size >= MAX_REMEMBERED) texts.clear();
  seen.set(owner, texts.add(text));
  return true;
}
