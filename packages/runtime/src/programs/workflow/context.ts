import type { Agent, Capability, Json, WorkflowCallOptions, WorkflowContext } from "@nonoka/core";
import { isAgent, isCapability, isEvent, isObject, isWorkflow, messageOf, resultOf } from "@nonoka/core/internal";
import type { ScopedRun } from "../../calls/prepared-call.js";
import { toolsetOf } from "../../calls/toolset.js";
import { validate } from "../../calls/validation.js";
import { Limiter } from "../../control/limiter.js";
import type { AgentScope } from "../../extensions/scope.js";
import {
  checkedCallOptions,
  checkedDate,
  checkedDuration,
  checkedItemKey,
  checkedItems,
  checkedKey,
  checkedText,
  checkOptions,
  shown,
} from "./arguments.js";
import type { Body } from "./body.js";
import { EarlierWaits } from "./earlier-waits.js";
import { Lane } from "./lane.js";
import { type Operation, type Rivals, WAIT_FOR, type Work } from "./operation.js";
import { childOf, startChild } from "./start-child.js";
import { START_TOOL, stepTool } from "./step-tools.js";

/** What one of `w`'s methods comes to. */
type Request = Pick<Operation, "tool" | "text" | "work">;
type Options = WorkflowCallOptions<never> & { readOnly?: boolean | undefined; idempotent?: boolean | undefined };

type WaitOptions = Options & { timeout?: number | string | undefined };

const RENAME = ["was"];
const CALL_OPTIONS = ["undo", "was", "retry", "timeoutMs"];
const STEP_OPTIONS = ["readOnly", "idempotent", ...CALL_OPTIONS];
const MAP_CONCURRENCY = 10;

const agentTools = new WeakMap<Agent, Capability>();

/** The `w` of a body, or of one item of a map. `prefix` is what its keys begin with. */
export function workflowContext(body: Body, prefix = "", lane?: Lane): WorkflowContext {
  const scope = (): AgentScope => body.frame.scope as AgentScope;
  let waits: EarlierWaits | undefined;
  let patches: Map<string, boolean> | undefined;

  /** A mistake in the arguments is one in the code, and stops the body whether or not it catches the error. */
  function checked<T>(method: string, key: unknown, check: () => T): T {
    try {
      return check();
    } catch (error) {
      throw body.refuse(`in w.${method}(${shown(typeof key === "string" ? prefix + key : key)}), ${messageOf(error)}.`);
    }
  }

  function ask(key: string, was: string | undefined, request: Request, inLane = lane): Promise<never> {
    const { tool, text, work } = request;
    const result = handled(
      new Promise<never>((resolve, reject) =>
        body.ask({ key, was, tool, text, work, lane: inLane, after: 0, call: undefined, resolve, reject } as Operation),
      ),
    );
    if (work.type === "event") {
      waits ??= new EarlierWaits();
      waits.add(work.name, body.position, result);
    }
    return result;
  }

  function operation(
    method: string,
    key: string,
    options: Options,
    known: string[],
    describe: () => Request,
  ): Promise<never> {
    try {
      const request = checked(method, key, () => {
        checkedKey(key);
        checkOptions(options, known);
        if (options.was !== undefined) checkedKey(options.was);
        return describe();
      });
      return ask(prefix + key, options.was && prefix + options.was, request);
    } catch (error) {
      return handled(Promise.reject(error));
    }
  }

  /** It is known at once, so it has no place among the results, and adding one to the code moves none of them. */
  function value<Value extends Json>(tool: string, key: string, fresh: Value): Value {
    const work: Work = { type: "value", value: fresh };
    const asked: Operation = {
      key,
      was: undefined,
      tool,
      text: "{}",
      work,
      lane,
      after: 0,
      call: undefined,
      resolve: ignore,
      reject: ignore,
    };
    body.ask(asked);
    const recorded = asked.call && resultOf(asked.call);
    return recorded ? JSON.parse(recorded.output.text) : fresh;
  }

  function waitFor(method: string, key: string, event: unknown, options: WaitOptions, rivals?: Rivals): Promise<never> {
    return operation(method, key, options, ["timeout", ...RENAME], () => {
      if (!isEvent(event)) throw new Error("it needs an event from event()");
      const timeoutMs = options.timeout === undefined ? undefined : checkedDuration(options.timeout);
      const { name, schema } = event;
      const deadline = (now: number): number | undefined => (timeoutMs === undefined ? undefined : now + timeoutMs);
      const priority = waits?.priorityOf(name, body.position);
      const work: Work = {
        type: "event",
        name,
        priority,
        rivals,
        deadline,
        parse: (text) => validate(text, {}, schema),
      };
      return { tool: WAIT_FOR, text: JSON.stringify({ event: name, timeoutMs }), work };
    });
  }

  async function waitForAny(
    key: string,
    events: Readonly<Record<string, unknown>>,
    options: WaitOptions,
  ): Promise<unknown> {
    checked("waitForAny", key, () => {
      checkedKey(key);
      checkOptions(options, ["timeout"]);
      if (!isObject(events) || isEvent(events) || Object.keys(events).length === 0)
        throw new Error("it needs events by name, such as { paid, cancelled }");
    });
    const rivals: Rivals = { key: prefix + key, waits: [] };
    return Promise.race(
      Object.entries(events).map(async ([type, event]) => {
        const data: unknown = await waitFor("waitForAny", `${key}/${type}`, event, options, rivals);
        return data === undefined ? undefined : { type, data };
      }),
    );
  }

  async function map<Item>(
    key: string,
    items: Iterable<Item>,
    keyOf: (item: Item, index: number) => unknown,
    each: (w: WorkflowContext, item: Item, index: number) => unknown,
    options: { concurrency?: number | undefined },
  ): Promise<unknown[]> {
    const { list, keys, places } = checked("map", key, () => {
      checkOptions(options, ["concurrency"]);
      const { concurrency = MAP_CONCURRENCY } = options;
      if (typeof keyOf !== "function" || typeof each !== "function")
        throw new Error("it takes (key, items, keyOf, each)");
      if (!(concurrency >= 1)) throw new Error("concurrency must be 1 or more");
      const list = checkedItems(items);
      const keys = list.map((item, at) => `${prefix}${checkedKey(key)}/${checkedItemKey(keyOf(item, at), at)}`);
      return { list, keys, places: new Limiter(Math.floor(concurrency)) };
    });
    body.reserve(prefix + key);

    let hasFailed = false;
    const start: Request = { tool: "w.map", text: "{}", work: { type: "item", isWanted: () => !hasFailed } };
    const results = list.map(async (item, at) => {
      const own = new Lane(places, lane);
      await ask(keys[at] as string, undefined, start, own);
      try {
        return hasFailed ? undefined : await each(workflowContext(body, `${keys[at]}/`, own), item, at);
      } catch (error) {
        hasFailed = true;
        throw error;
      }
    });
    return Promise.all(results);
  }

  return {
    sessionId: scope().info.sessionId,

    call: (key: string, named: string | Capability, args: unknown = {}, options: Options = {}) =>
      operation("call", key, options, CALL_OPTIONS, () => callRequest(toolNamed(body, named), args, options)),

    step: (key, run, options = {}) =>
      operation("step", key, options, STEP_OPTIONS, () => {
        if (typeof run !== "function") throw new Error("it needs a function, such as () => fetch(url), not its result");
        return callRequest(
          stepTool(options),
          { key: prefix + (options.was ?? key), of: body.identity },
          options,
          (ctx) => run(ctx),
        );
      }),

    agent: (key, agent, task, options = {}) =>
      operation("agent", key, options, RENAME, () => {
        if (!isAgent(agent) || isWorkflow(agent))
          throw new Error(
            "it needs an agent from defineAgent(). For a workflow, use w.start, or w.call with workflowTool",
          );
        if (!agentTools.has(agent)) agentTools.set(agent, scope().env.agentTool(agent));
        return callRequest(agentTools.get(agent) as Capability, { task }, {});
      }),

    sleep: (key, duration, options = {}) =>
      operation("sleep", key, options, RENAME, () => {
        const ms = checkedDuration(duration);
        return { tool: "w.sleep", text: `{"ms":${ms}}`, work: { type: "timer", deadline: (now) => now + ms } };
      }),

    sleepUntil: (key, date, options = {}) =>
      operation("sleepUntil", key, options, RENAME, () => {
        const until = checkedDate(date);
        return {
          tool: "w.sleep",
          text: JSON.stringify({ until: new Date(until) }),
          work: { type: "timer", deadline: () => until },
        };
      }),

    waitFor: (key: string, event: unknown, options: WaitOptions = {}) => waitFor("waitFor", key, event, options),

    waitForAny: (key: string, events: Readonly<Record<string, unknown>>, options: WaitOptions = {}) =>
      handled(waitForAny(key, events, options)) as Promise<never>,

    map: (key, items, keyOf, each, options = {}) => handled(map(key, items, keyOf, each, options)) as Promise<never>,

    start: (key, flow, input, options = {}) =>
      operation("start", key, options, ["sessionId", ...RENAME], () => {
        if (!isWorkflow(flow)) throw new Error("it needs a workflow from workflow()");
        const { sessionId: chosen } = options;
        if ("sessionId" in options && typeof chosen !== "string")
          throw new Error("sessionId must be text, or be left out");
        return callRequest(
          START_TOOL,
          { workflow: flow.name, input, sessionId: chosen },
          {},
          async (_, inner, { call, args }) => {
            const derived = childOf(inner, call);
            const sessionId = chosen ?? derived.sessionId;
            const child = { ...derived, sessionId, flow, input: (args as { input?: unknown }).input };
            await startChild(inner, { ...child, mayExist: chosen !== undefined });
            return sessionId;
          },
        );
      }),

    now: (key) => value("w.now", prefix + checked("now", key, () => checkedKey(key)), scope().env.clock.now()),

    random: (key) => value("w.random", prefix + checked("random", key, () => checkedKey(key)), Math.random()),

    patched(id) {
      const key = `${prefix}#patched/${checked("patched", id, () => checkedKey(id))}`;
      patches ??= new Map();
      if (!patches.has(id)) patches.set(id, value("w.patched", key, body.position > body.horizon));
      return patches.get(id) as boolean;
    },

    continueWith(input) {
      body.assertAwake("w.continueWith");
      body.end({ type: "continued", input });
      return new Promise(ignore);
    },
  };
}

function callRequest(tool: Capability, args: unknown, given: Options, run?: ScopedRun): Request {
  const options = run ? { ...checkedCallOptions(given), run } : checkedCallOptions(given);
  const undo = given.undo as (Work & { type: "call" })["undo"];
  return { tool: tool.name, text: checkedText(args), work: { type: "call", tool, options, undo } };
}

function toolNamed({ flow }: Body, named: string | Capability): Capability {
  if (isCapability(named)) return named;
  if (typeof named !== "string") throw new Error("it takes (key, tool, args), with a tool from tool()");
  const { byName } = toolsetOf(flow);
  const tool = byName.get(named);
  if (!tool)
    throw new Error(`${shown(named)} is not among the workflow's tools: ${[...byName.keys()].join(", ") || "none"}`);
  return tool;
}

/** The body may await it late or never, and its failure must not be an unhandled rejection meanwhile. */
function handled<T>(result: Promise<T>): Promise<T> {
  result.catch(ignore);
  return result;
}

function ignore(): void {}
