import { type Middleware, NonokaError } from "@nonoka/core";
import { methodsOf } from "@nonoka/core/internal";

/** Each point's middleware as one function, or undefined if it has none. */
export type MiddlewareChains = { readonly [Point in keyof Required<Middleware>]: Middleware[Point] };

export function middlewareChains(given: readonly (Middleware | undefined)[]): MiddlewareChains {
  const layers = given.filter((layer) => layer !== undefined);
  const isMisspelt = (name: string): boolean =>
    /^(turn|model|tool)(s|call)?$/i.test(name) && !/^(turn|model|tool)$/.test(name);
  if (layers.some((layer) => !(layer.turn ?? layer.model ?? layer.tool) || methodsOf(layer).some(isMisspelt))) {
    throw new NonokaError(
      "invalid_argument",
      `Middleware is an object whose methods are named "turn", "model" or "tool".`,
    );
  }
  return {
    turn: chain(
      layers.map((layer) => layer.turn?.bind(layer)),
      (outer, inner) => (input, next) => outer(input, () => inner(input, next)),
    ),
    model: chain(
      layers.map((layer) => layer.model?.bind(layer)),
      (outer, inner) => (input, next) =>
        outer(input, (request = input.request) => inner({ ...input, request }, (changed = request) => next(changed))),
    ),
    tool: chain(
      layers.map((layer) => layer.tool?.bind(layer)),
      (outer, inner) => (input, next) => outer(input, () => inner(input, next)),
    ),
  };
}

function chain<Layer extends object>(
  layers: readonly (Layer | undefined)[],
  nest: (outer: Layer, inner: Layer) => Layer,
): Layer | undefined {
  const present = layers.filter((layer) => layer !== undefined);
  return present.length > 0 ? present.reduce(nest) : undefined;
}
