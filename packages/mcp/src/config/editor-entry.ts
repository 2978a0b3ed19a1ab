import { isDeepStrictEqual } from "node:util";
import { own } from "@nonoka/core/internal";
import { withOurOAuth } from "./editor-oauth.js";
import { restrictionsOf, unsupportedSetting } from "./editor-restrictions.js";
import { REMOTE_SETTINGS, STDIO_SETTINGS, serverError } from "./server-config.js";

type Entry = Record<string, unknown>;

const OUR_KEYS = { serverUrl: "url", httpUrl: "url", transport: "type", transportType: "type" };
/** Other names for the settings that say how a process is started, and so may confine it. */
export const PROCESS_ALIASES = {
  arguments: "args",
  environment: "env",
  envs: "env",
  env_file: "envFile",
  workingDirectory: "cwd",
  working_directory: "cwd",
  workingDir: "cwd",
  working_dir: "cwd",
};
const OUR_TYPES = { local: "stdio", streamablehttp: "http" };
export const ADDRESS_KEYS = ["command", "url", "serverUrl", "httpUrl"];

/** These steer only the editor. `timeout` is seconds in some and milliseconds in others. */
const EDITOR_ONLY = [
  "alwaysLoad",
  "autoStart",
  "author",
  "category",
  "comment",
  "description",
  "dev",
  "displayName",
  "display_name",
  "docs",
  "documentation",
  "gallery",
  "homepage",
  "icon",
  "iconUrl",
  "icons",
  "id",
  "keywords",
  "label",
  "labels",
  "license",
  "metadata",
  "name",
  "note",
  "notes",
  "repository",
  "source",
  "tags",
  "timeout",
  "title",
  "trust",
  "version",
  "watchPaths",
];
/** How people write a comment in JSON. */
const COMMENT = /^(\/\/|#|[_$](comment|note|schema))/i;

export interface Translated {
  /** In our words, unchecked, and with its variables and its `envFile` still to be filled in. */
  settings: Entry;
  /** Keys that we do not know, and that are timeouts or have an empty or false value. */
  ignored: string[];
}

/** Puts an editor's entry into our settings. Throws if the server would then be free to do more than in the editor. */
export function translateEntry(name: string, entry: Entry): Translated {
  const given = Object.entries(entry).filter(
    ([key, value]) =>
      value !== null &&
      !EDITOR_ONLY.includes(key) &&
      !COMMENT.test(key) &&
      !(value === "" && ADDRESS_KEYS.includes(key)),
  );
  const renamed = Object.fromEntries(given.map(([key, value]) => [own(OUR_KEYS, key) ?? key, value]));
  const all = withOurOAuth(name, withOneTransport(restrictionsOf(name, withoutAliases(name, renamed))));

  // Editors write the other transport's keys too, such as an `env` for a remote server.
  const stdio = [...STDIO_SETTINGS, "envFile"];
  const wanted = "command" in all ? stdio : REMOTE_SETTINGS;
  const ignored = Object.keys(all).filter((key) => !stdio.includes(key) && !REMOTE_SETTINGS.includes(key));
  const unkept = ignored.find((key) => !/timeout/i.test(key) && !isEmpty(all[key]));
  if (unkept !== undefined) throw unsupportedSetting(name, unkept);
  return {
    settings: Object.fromEntries(Object.entries(all).filter(([key]) => key === "url" || wanted.includes(key))),
    ignored,
  };
}

/** Throws if two names for a setting disagree, since either value may be the one that confines the server. */
function withoutAliases(server: string, entry: Entry): Entry {
  const result = { ...entry };
  for (const [alias, key] of Object.entries(PROCESS_ALIASES)) {
    const value = result[alias];
    delete result[alias];
    if (isEmpty(value)) continue;
    if (!isEmpty(result[key]) && !isDeepStrictEqual(result[key], value))
      throw serverError(server, `gives "${key}" a second value as "${alias}". Keep only one`);
    result[key] = value;
  }
  return result;
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return value === undefined || value === false || value === "";
}

/** Where an entry has both a command and an address, its type says which is meant. */
function withOneTransport(entry: Entry): Entry {
  if (typeof entry.type !== "string") return entry;
  const spelt = entry.type.toLowerCase().replace(/[-_ ]/g, "");
  const type = own(OUR_TYPES, spelt) ?? spelt;
  const { command, url, ...rest } = entry;
  if (command === undefined || url === undefined) return { ...entry, type };
  return type === "stdio" ? { ...rest, type, command } : { ...rest, type, url };
}
