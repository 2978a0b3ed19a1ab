import { messageOf } from "@nonoka/core/internal";
import type { OtelOptions } from "@nonoka/otel";
import type { Logger, Observability } from "@nonoka/runtime";
import { importValue, withMethod } from "../modules/import-value.js";
import { need } from "../modules/packages.js";
import type { Project } from "../project.js";

type Flushable = { forceFlush?(): Promise<void> };

const LOGGER = withMethod<Logger>("a logger", "info");
const TRACERS = withMethod<OtelOptions["tracerProvider"] & Flushable>("a tracer provider", "getTracer");
const METERS = withMethod<OtelOptions["meterProvider"] & Flushable>("a meter provider", "getMeter");

export async function observabilityOf(project: Project, given: Observability = {}): Promise<Observability> {
  const { logger } = project.spec.runner.observability ?? {};
  const place = project.place.at("runner", "observability", "logger");
  return {
    logger: given.logger ?? (logger && (await importValue(project.modules, logger, LOGGER, place))),
    instruments: [...(await instrumentsOf(project)), ...(given.instruments ?? [])],
  };
}

async function instrumentsOf({
  spec,
  place: root,
  modules,
  cleanups,
  warn,
}: Project): Promise<NonNullable<Observability["instruments"]>> {
  const settings = spec.runner.observability?.otel;
  if (!settings) return [];
  const place = root.at("runner", "observability", "otel");
  const { otel } = await need("@nonoka/otel", place);
  const { tracerProvider: tracers, meterProvider: meters, ...capture } = settings;
  const tracerProvider = tracers && (await importValue(modules, tracers, TRACERS, place.at("tracer_provider")));
  const meterProvider = meters && (await importValue(modules, meters, METERS, place.at("meter_provider")));
  // A short command ends before the next batch is due. An exporter that is down must not fail it.
  cleanups.push(() =>
    Promise.all([tracerProvider?.forceFlush?.(), meterProvider?.forceFlush?.()]).catch((error) =>
      warn(place.error(`Telemetry was not exported: ${messageOf(error)}`).message),
    ),
  );
  return [otel({ ...capture, tracerProvider, meterProvider })];
}
