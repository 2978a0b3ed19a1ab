import type { NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { REMOTE_SETTINGS, serverError } from "./server-config.js";

type Entry = Record<string, unknown>;

const ON_SWITCHES = ["enabled", "enable", "active", "isActive"];
const OFF_SWITCHES = ["disabled", "disable"];
const ALLOW_LISTS = ["allow", "includeTools", "allowedTools", "enabledTools", "allowed_tools", "enabled_tools"];
const DENY_LISTS = ["deny", "excludeTools", "disabledTools", "blockedTools", "exclude_tools", "disabled_tools"];
/** An editor asks before it runs any tool but these. */
const AUTO_APPROVE_LISTS = ["autoApprove", "alwaysAllow"];
const HONOURED = [...ON_SWITCHES, ...OFF_SWITCHES, ...ALLOW_LISTS, ...DENY_LISTS, ...AUTO_APPROVE_LISTS];

/** Under such a name, even an empty list or `false` may forbid something. */
const MAY_RESTRICT =
  /allow|den(y|ied)|block|[ie][nx]clu|disabl|enabl|(white|black).?list|filter|tool|approv|confirm|permi|polic|restrict|forbid|sandbox|isolat|read.?only|access|scopes|roots|^only/i;
/** Where `false` only says that a restriction is off. */
const OFF_WHEN_FALSE = /sandbox|read.?only|disabl|restrict|^(require|need)/i;

/** A switch in any but its plain "on" position counts as off. */
export function isSwitchedOff(entry: Entry): boolean {
  const differs = (key: string, on: boolean): boolean => String(entry[key] ?? on).toLowerCase() !== String(on);
  return ON_SWITCHES.some((key) => differs(key, true)) || OFF_SWITCHES.some((key) => differs(key, false));
}

/** The entry with an editor's limits on tools put in our words. Throws at a limit that cannot be kept. */
export function restrictionsOf(server: string, entry: Entry): Entry {
  // As a list, `tools` names those to offer. As a map, it is our own setting.
  const allowKeys = isObject(entry.tools) ? ALLOW_LISTS : [...ALLOW_LISTS, "tools"];
  const listsOf = (keys: readonly string[]): string[][] =>
    keys.filter((key) => key in entry).map((key) => namesIn(server, key, entry[key]));
  const settings = Object.fromEntries(
    Object.entries(entry).filter(([key]) => !HONOURED.includes(key) && !allowKeys.includes(key)),
  );
  const unkept = Object.keys(settings).find((key) => !REMOTE_SETTINGS.includes(key) && mayRestrict(key, entry[key]));
  if (unkept) throw unsupportedSetting(server, unkept);

  const allowed = listsOf(allowKeys).filter((names) => !names.includes("*"));
  if (allowed.length > 0) settings.allow = inAll(allowed);
  const denied = listsOf(DENY_LISTS).flat();
  const pattern = denied.find((name) => /[*?[(]/.test(name));
  if (pattern) throw serverError(server, `denies tools by the pattern "${pattern}". Name each tool in its place`);
  if (denied.length > 0) settings.deny = denied;

  // As a switch, `true` approves every tool and `false` none.
  const approved = AUTO_APPROVE_LISTS.filter((key) => key in entry && entry[key] !== true).map((key) =>
    entry[key] === false ? [] : namesIn(server, key, entry[key]),
  );
  // The lists can add approvals, but take none away: the entry's own `needsApproval` replaces them.
  if (approved.length > 0) settings.needsApproval ??= { except: inAll(approved) };
  return settings;
}

export function unsupportedSetting(server: string, key: string): NonokaError {
  const fix = `Correct its spelling, remove it, or say the same with "allow", "deny" or "needsApproval"`;
  return serverError(server, `has the setting "${key}", which may restrict it and is not supported. ${fix}`);
}

function inAll(lists: readonly string[][]): string[] {
  return lists.reduce((kept, names) => kept.filter((name) => names.includes(name)));
}

function mayRestrict(key: string, value: unknown): boolean {
  return MAY_RESTRICT.test(key) && !/timeout/i.test(key) && !(value === false && OFF_WHEN_FALSE.test(key));
}

/** Some files describe each tool in full, where others give its name. */
function namesIn(server: string, key: string, list: unknown): string[] {
  return [list].flat().map((item) => {
    const isDescription = isObject(item) && !Object.entries(item).some(([field, value]) => mayRestrict(field, value));
    const name = isDescription && !isSwitchedOff(item) ? item.name : item;
    if (typeof name !== "string") throw serverError(server, `needs a list of tool names as its "${key}"`);
    return name.trim();
  });
}
