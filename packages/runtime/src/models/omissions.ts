import type { ModelError, ModelReply, ModelRequest } from "@nonoka/core";
import { mentions } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import type { Route } from "./router.js";
import type { ModelScope } from "./scope.js";

/** A parameter's name, or `tools.<name>`, with the refusal that named it. */
type Omission = { name: string; because: string };

const MAX_OMISSIONS = 64;
const MAX_WARNINGS_REMEMBERED = 100;
const TOOL = "tools.";

/** What each model has refused, and has then done without: for a whole agent, or for one run. */
const learned = new WeakMap<object, Map<Route, readonly string[]>>();
const warned = new WeakMap<object, Set<string>>();

/** The parameters and tools that one model's requests go without, because its server refused them by name. */
export class Omissions {
  readonly #scope: ModelScope;
  readonly #route: Route;
  readonly #known: readonly string[] | undefined;
  #onTrial: Omission[] = [];
  #tried: string[] = [];
  #dependsOnHistory = false;

  constructor(scope: ModelScope, route: Route) {
    this.#scope = scope;
    this.#route = route;
    this.#known = learned.get(scope.thread.run)?.get(route) ?? learned.get(scope.agent)?.get(route);
  }

  get isEmpty(): boolean {
    return !this.#known && this.#onTrial.length === 0;
  }

  apply(request: ModelRequest): ModelRequest {
    const omit = this.#names();
    const temperature = omit.includes("temperature") ? undefined : request.temperature;
    const tools = request.tools
      .filter(({ name }) => !omit.includes(TOOL + name))
      .map((tool) => (omit.includes("strict") ? { ...tool, strict: false } : tool));
    return { ...request, omit, temperature, tools };
  }

  /** Takes up something that the refusal names, to be left out of the next attempt. False if there is nothing. */
  tryWithout(error: ModelError, refused: ModelRequest): boolean {
    // The same refusal again, so that was not what it meant.
    if (this.#onTrial.at(-1)?.because === error.message) this.#onTrial.pop();
    const name = partsNamed(error, refused).find((each) => !this.#tried.includes(each) && !this.#known?.includes(each));
    if (name === undefined || this.#tried.length >= MAX_OMISSIONS) return false;
    this.#tried.push(name);
    this.#onTrial.push({ name, because: error.message });
    this.#dependsOnHistory = refused.messages.some(({ role }) => role === "assistant");
    return true;
  }

  /** The request has succeeded. A refusal that one conversation may have caused must not change the others. */
  confirm({ warnings }: ModelReply): void {
    const scope = this.#scope;
    const route = this.#route;
    if (warnings) for (const warning of warnings) warnOnce(scope, `${route.name}: ${warning}`);
    if (this.#onTrial.length === 0) return;
    const owner = this.#dependsOnHistory ? scope.thread.run : scope.agent;
    learned.set(owner, (learned.get(owner) ?? new Map()).set(route, this.#names()));
    for (const { name, because } of this.#onTrial) {
      const part = name.startsWith(TOOL) ? `the tool "${name.slice(TOOL.length)}"` : `"${name}"`;
      warn(scope, `${route.name} refused ${part}, so requests go without it. ${because}`);
    }
  }

  #names(): string[] {
    return [...(this.#known ?? []), ...this.#onTrial.map(({ name }) => name)];
  }
}

function partsNamed({ message, parameters = [] }: ModelError, { temperature, tools }: ModelRequest): string[] {
  const names = [...parameters];
  if (temperature !== undefined && mentions(message, "temperature")) names.push("temperature");
  const index = /\b(?:tools|function_?declarations)[.[](\d+)\b(?!\]?\.function_?declarations)/i.exec(message)?.[1];
  const quoted = /schema for (?:function|tool) ['"`]([\w-]+)/i.exec(message)?.[1];
  const tool = tools.find(({ name }) => name === quoted) ?? tools[Number(index)];
  if (tool?.strict) names.push("strict");
  return tool ? [...names, TOOL + tool.name] : names;
}

/** A provider says the same of each request. */
function warnOnce(scope: ModelScope, message: string): void {
  const said = warned.get(scope.agent) ?? new Set();
  if (said.has(message)) return;
  if (said.size >= MAX_WARNINGS_REMEMBERED) said.clear();
  warned.set(scope.agent, said.add(message));
  warn(scope, message);
}
