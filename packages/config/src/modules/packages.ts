import { createRequire } from "node:module";
import * as core from "@nonoka/core";
import * as providerKit from "@nonoka/core/provider";
import * as storeKit from "@nonoka/core/store";
import * as runtime from "@nonoka/runtime";
import * as zod from "zod";
import type { Place } from "../file/place.js";

const OPTIONAL = {
  "@nonoka/evals": () => import("@nonoka/evals"),
  "@nonoka/extensions": () => import("@nonoka/extensions"),
  "@nonoka/mcp": () => import("@nonoka/mcp"),
  "@nonoka/otel": () => import("@nonoka/otel"),
  "@nonoka/provider-ai-sdk": () => import("@nonoka/provider-ai-sdk"),
  "@nonoka/provider-anthropic": () => import("@nonoka/provider-anthropic"),
  "@nonoka/provider-openai": () => import("@nonoka/provider-openai"),
  "@nonoka/store-postgres": () => import("@nonoka/store-postgres"),
  "@nonoka/store-redis": () => import("@nonoka/store-redis"),
  "@nonoka/store-sqlite": () => import("@nonoka/store-sqlite"),
  "@nonoka/testing": () => import("@nonoka/testing"),
};

type Packages = { [Name in keyof typeof OPTIONAL]: Awaited<ReturnType<(typeof OPTIONAL)[Name]>> };

export function isInstalled(name: string): boolean {
  try {
    createRequire(import.meta.url).resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** Imports the package that the value at `place` calls for. */
export function need<Name extends keyof Packages>(name: Name, place: Place): Promise<Packages[Name]>;
export async function need(name: keyof Packages, place: Place): Promise<unknown> {
  if (!isInstalled(name)) throw place.error(`This needs a package that is not installed. Run: npm install ${name}`);
  return place.blame<unknown>(OPTIONAL[name]);
}

/** Our own copies, for a project's files to import: it then needs no node_modules, and there is one core. */
export function hostModules(): Record<string, unknown> {
  const modules = {
    zod,
    "zod/v4": zod,
    "zod/v4/core": zod.core,
    "@nonoka/core": core,
    "@nonoka/core/provider": providerKit,
    "@nonoka/core/store": storeKit,
    "@nonoka/runtime": runtime,
  };
  for (const [name, get] of Object.entries(OPTIONAL)) {
    if (isInstalled(name)) Object.defineProperty(modules, name, { get });
  }
  return modules;
}
