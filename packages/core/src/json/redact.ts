import { isProseOrCode, looksGenerated } from "./credential-shape.js";

const HIDDEN = "[redacted]";

/** A name counts by how it ends, so `accessToken` is secret and `inputTokens` is not. */
const SECRET_NAME =
  "(?:(?:api|access|account|secret|private|encryption|signing)[-_ ]?keys?|secrets?|passw(?:or)?d|passphrase|credentials?|authorization|cookie|token|(?<![a-z])(?:auth|pwd)|(?<=[_-])pass)";
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, "i");
/** `\\n` is a line break inside JSON text. */
const WORD_START = String.raw`(?<=^|[^\w-]|\\[nrt])`;

/** In JSON text, a telling name whose value is an object, a list or a number. The first group is the name's last quote. */
const UNQUOTED_VALUE = new RegExp(String.raw`${SECRET_NAME}(\\{0,3}")\s{0,3}:\s{0,3}(?:[[{]|(-?\d[\d.]*))`, "gi");

/** People choose these, so they may look like any word. */
const CHOSEN_NAME = /pass|pwd|key|[_-]secret/i;
/** Printable ASCII, up to what ends a value in text, and without the punctuation of its sentence. */
const BARE_VALUE = String.raw`[^\s"'\x60\\&,;<\x7f-\uffff]*[^\s"'\x60\\&,;<.:\x7f-\uffff]`;

interface Rule {
  /** The first group leads up to the value and stays. The rest of the match is the value. */
  pattern: RegExp;
  /** Always, by default. */
  hides?(value: string, lead: string): boolean;
}

const RULES: readonly Rule[] = [
  { pattern: /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:[^-]|-(?!----)){1,20000}/g },
  { pattern: /\b(Bearer(?:\s{1,3}|%20))[\w.~+/=-]*[\w~+/=-]/gi, hides: looksGenerated },
  { pattern: /\b(Cookie:\s{0,3})[\w.-]{1,200}=[^\n"'\\]+/gi },
  { pattern: /(:\/\/[^\s/:@]{0,200}:(?!\d+\/))[^\s@"']{1,200}(?=@)/g },
  { pattern: /(:\/\/)[\w-]{16,200}(?=@)/g },
  { pattern: /([?&](?:sig|signature|x-amz-signature)=|hooks\.slack\.com\/services\/)[^\s"'\\&]+/gi },
  { pattern: /([?&]key=)[^\s"'\\&]+/gi, hides: (value) => !/^[a-z]{1,12}$/.test(value) },
  // A quoted value, also inside JSON that is itself inside a string.
  {
    pattern: new RegExp(String.raw`(${SECRET_NAME}\\{0,3}["']?\s{0,3}[:=]\s{0,3}\\{0,3}["'])[^"'\\\n]+`, "gi"),
    // Under a quoted name it is data, and in data the name decides.
    hides: (value, lead) => /["']\s*:|=/.test(lead) || CHOSEN_NAME.test(lead) || value.split(" ").some(looksGenerated),
  },
  {
    pattern: new RegExp(
      String.raw`([_-]?${SECRET_NAME}(?: provided)?(?:[ \t]{0,3}[:=：][ \t]{0,3}|>)(?:(?:Basic|Bearer|Token) )?)${BARE_VALUE}`,
      "gi",
    ),
    hides: isCredential,
  },
  { pattern: new RegExp(String.raw`(--[\w-]{0,30}${SECRET_NAME} ["']?)(?!--)[^\s"'\\]+`, "gi"), hides: isCredential },
  { pattern: /(\s(?:-u|--user) ["']?(?!\d+:\d+\b)[^\s:]{1,100}:)[^\s"'\\]+/g },
  // Keys that their issuers make recognisable, and JSON Web Tokens.
  {
    pattern: new RegExp(
      String.raw`(${WORD_START})(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xai-|gsk_|hf_|AIza|ya29\.)[\w-]{12,}`,
      "g",
    ),
    hides: (value) => !/^(?:hf|xai)(?:[-_][a-z]{1,15})+$/.test(value),
  },
  {
    pattern: new RegExp(
      String.raw`(${WORD_START})(?:A[KS]IA[A-Z0-9]{16}|npm_[A-Za-z0-9]{36}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`,
      "g",
    ),
  },
];

/**
 * A copy of JSON data with credentials hidden: values under telling names, and what looks like a credential inside any text.
 * A secret with neither a telling name nor a known shape cannot be found.
 *
 * @example
 * ```ts
 * redact({ user: "ann", apiKey: "k-4f9a" }); // { user: "ann", apiKey: "[redacted]" }
 * ```
 */
export function redact<T>(value: T): T;
export function redact(value: unknown): unknown {
  if (typeof value === "string") return RULES.reduce(applyRule, hideUnquotedValues(value));
  if (typeof value !== "object" || value === null) return value;
  // Headers and variables also come as [name, value] and as { name, value }.
  if (Array.isArray(value))
    return value.length === 2 && isSecretName(value[0]) ? [value[0], HIDDEN] : value.map(redact);
  const isPair = ("name" in value && isSecretName(value.name)) || ("key" in value && isSecretName(value.key));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const isSecret = item && item !== true && (isSecretName(key) || (isPair && key === "value"));
      return [/^\w{1,15}$/.test(key) ? key : redact(key), isSecret ? HIDDEN : redact(item)];
    }),
  );
}

/** As `redact`, and also hides these values, whatever their shape. The longest go first, since one may hold another. */
export function redactKnown(text: string, secrets: Iterable<string>): string {
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  return redact(longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text));
}

function applyRule(text: string, { pattern, hides }: Rule): string {
  return text.replace(pattern, (match, lead: string) =>
    !hides || hides(match.slice(lead.length), lead) ? lead + HIDDEN : match,
  );
}

/** Of a bare value after a telling name. `NAME=value`, `--name value` and `<name>value` are settings, and not prose. */
function isCredential(value: string, lead: string): boolean {
  if (isProseOrCode(value.replace(/[)\]}]{1,5}$/, ""))) return false;
  const isSetting = /^--|\S[=>]$|[:=]\s*(?:Basic|Bearer|Token) $/i.test(lead);
  return isSetting || CHOSEN_NAME.test(lead) || looksGenerated(value);
}

function isSecretName(name: unknown): boolean {
  return typeof name === "string" && name.length < 100 && SECRET_KEY.test(name);
}

/** JSON that was cut short, or that stands inside other text, cannot be redacted as data. */
function hideUnquotedValues(text: string): string {
  let kept = "";
  let from = 0;
  for (const { 0: found, 1: quote = "", 2: number, index } of text.matchAll(UNQUOTED_VALUE)) {
    if (index < from) continue;
    const start = index + found.length - (number?.length ?? 1);
    kept += `${text.slice(from, start)}${quote}${HIDDEN}${quote}`;
    from = number ? start + number.length : endOfBrackets(text, start, quote);
  }
  return kept + text.slice(from);
}

function endOfBrackets(text: string, start: number, quote: string): number {
  const marks = /\\+"?|["[\]{}]/g;
  marks.lastIndex = start;
  let depth = 0;
  let isQuoted = false;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    // Backslashes before a closing quote come in pairs, and each level of quoting doubles them.
    if (mark.endsWith('"') && mark.length % (2 * quote.length) === quote.length) isQuoted = !isQuoted;
    else if (!isQuoted && "[{".includes(mark)) depth++;
    else if (!isQuoted && "]}".includes(mark) && --depth === 0) return index + 1;
  }
  return text.length;
}
