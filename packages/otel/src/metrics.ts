import type { Counter, Histogram, Meter } from "@opentelemetry/api";

export interface Metrics {
  tokens: Histogram;
  cost: Counter;
  modelDuration: Histogram;
  toolDuration: Histogram;
  runDuration: Histogram;
}

export function createMetrics(meter: Meter): Metrics {
  const histogram = (name: string, description: string, unit: string, first: number, factor: number): Histogram => {
    const explicitBucketBoundaries = Array.from({ length: 14 }, (_, index) => first * factor ** index);
    return meter.createHistogram(name, { description, unit, advice: { explicitBucketBoundaries } });
  };
  return {
    tokens: histogram("gen_ai.client.token.usage", "Tokens of one model call.", "{token}", 1, 4),
    cost: meter.createCounter("nonoka.cost", { description: "Cost of the model calls with a price.", unit: "{USD}" }),
    modelDuration: histogram("gen_ai.client.operation.duration", "Time of one model call.", "s", 0.01, 2),
    toolDuration: histogram("gen_ai.execute_tool.duration", "Time of one attempt at a tool.", "s", 0.01, 2),
    runDuration: histogram("gen_ai.invoke_agent.duration", "Time that one process spent on a run.", "s", 0.1, 2),
  };
}
