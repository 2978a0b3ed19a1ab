import { isExpression, isOrdinaryWord, isPlaceholder, looksGenerated } from "./credential-shape.js";

export const HIDDEN = "[redacted]";

/** A name counts by how it ends, so `accessToken` is secret and `inputTokens` is not. */
const SECRET_NAME =
  "(?:(?:api|access|account|secret|private|encryption|signing)[-_ ]?keys?|secret[-_]key[-_]base|secrets?|passw(?:or)?d|passphrase|credentials?|authorization|cookie|token|(?<![a-z])(?:auth|pwd)|(?<=[_-])pass)";
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, "i");
/** `\\n` is a line break inside JSON text. */
const WORD_START = String.raw`(?<=^|[^\w-]|\\[nrt])`;

/** In JSON text, a telling name whose value is an object, a list or a number. The first group is the name's last quote. */
const UNQUOTED_VALUE = new RegExp(String.raw`${SECRET_NAME}(\\{0,3}")\s{0,3}:\s{0,3}(?:[[{]|(-?\d[\d.]*))`, "gi");

/** People choose these, so they may look like any word. */
const CHOSEN_NAME = /pass|pwd|key|\wsecret|-secret/i;
/** Up to what ends a value in text, and without the punctuation of its sentence. Chinese and Japanese have no spaces to end one. */
const BARE_VALUE = String.raw`[^\s"'\x60\\&,;<\u2e80-\uffff]*[^\s"'\x60\\&,;<.:\u2e80-\uffff]`;
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const SPACE = String.raw`[ \t\u00a0]{0,20}`;
/** In `prompt("Password: ")` the quote ends a text, and does not begin a value. */
const NOT_CLOSING = String.raw`(?!(?<=: ${QUOTE})(?:,[\s"'\\]|[)}](?:\W|$)| \+ ))`;

/** A value, and the text around it. */
interface Found {
  value: string;
  /** From the start of its name up to the value. */
  lead: string;
  /** The character after it. */
  next: string;
}

interface Rule {
  /** The first group leads up to the value and stays. The rest of the match is the value. */
  pattern: RegExp;
  /** Always, by default. */
  hides?(found: Found): boolean;
}

const RULES: readonly Rule[] = [
  { pattern: /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:[^-]|-(?!----)){1,20000}/g },
  {
    pattern: /\b(Bearer(?:\s{1,3}|%20))[\w.~+/=-]{5,}[\w~+/=-]/gi,
    hides: ({ value }) => !/^[A-Z]?[a-z]{1,15}$/.test(value),
  },
  {
    pattern: /\b(Cookie:\s{0,3})[^\n"'\\]+/gi,
    hides: ({ value }) => value.split(" ").some(looksGenerated) || value.includes("="),
  },
  { pattern: /(:\/\/[^\s/:@]{0,200}:(?!\d+\/))[^\s@"']{1,200}(?=@)/g },
  { pattern: /(:\/\/)[\w-]{16,200}(?=@)/g },
  { pattern: /([?&](?:sig|signature|x-amz-signature)=|hooks\.slack\.com\/services\/)[^\s"'\\&]+/gi },
  { pattern: /([?&]key=)[^\s"'\\&]+/gi, hides: ({ value }) => !/^(?:[a-z]{1,8}|[A-Z]{2,8}-\d{1,6})$/.test(value) },
  // A quoted value, also inside JSON that is itself inside a string, and after a type.
  {
    pattern: new RegExp(
      String.raw`(${SECRET_NAME}(?:${QUOTE})?\*{0,2}\s{0,20}(?::=|=>|:\s?\w{1,20} =|[:=])\*{0,2}\s{0,20}${QUOTE})${NOT_CLOSING}[^"'\x60\\\n]+`,
      "gi",
    ),
    // A parser's "Unexpected token: '<'" is the one common case in which it is no credential.
    hides: ({ value, lead }) =>
      !/^token(?::| =) /i.test(lead) ||
      (lead.includes("=") ? !isPlaceholder(value) : value.split(" ").some(looksGenerated)),
  },
  {
    pattern: new RegExp(
      String.raw`(${SECRET_NAME}(?: provided)?(?:\*{0,2}${SPACE}(?:[:：]|=(?![=>]))(?:\*\* )?${SPACE}|>)(?:(?:Basic|Bearer|Token|ApiKey) )?)${BARE_VALUE}`,
      "gi",
    ),
    hides: isCredential,
  },
  {
    pattern: new RegExp(String.raw`(${SECRET_NAME}${SPACE}[:=]${SPACE}\r?\n${SPACE})${BARE_VALUE}(?=\r?\n|$)`, "gi"),
    hides: ({ value }) => looksGenerated(value) && !isExpression(value),
  },
  {
    pattern: new RegExp(String.raw`(--[\w-]{0,30}${SECRET_NAME} ["']?)(?!--)[^\s"'\\]+`, "gi"),
    hides: ({ value }) => !isPlaceholder(value) && !isOrdinaryWord(value),
  },
  // Not `docker run -u 1000:1000`, or `date -u +%H:%M`.
  { pattern: /(\s(?:-u|--user) ["']?(?!\+|(?:\d{1,5}:\d{1,5}|root:root)\b)[^\s:"']{1,100}:)[^\s"'\\]+/g },
  // Keys that their issuers make recognisable, and JSON Web Tokens.
  {
    pattern: new RegExp(
      String.raw`(${WORD_START})(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xai-|gsk_|hf_|AIza|ya29\.)[\w-]{12,}`,
      "g",
    ),
    hides: ({ value }) => !/^(?:hf|xai)(?:[-_][a-z]{1,15})+$/.test(value),
  },
  {
    pattern: new RegExp(
      String.raw`(${WORD_START})(?:A[KS]IA[A-Z0-9]{16}|npm_[A-Za-z0-9]{36}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`,
      "g",
    ),
  },
];

export function redactText(text: string): string {
  return RULES.reduce(applyRule, hideUnquotedValues(text));
}

export function isSecretName(name: unknown): boolean {
  return typeof name === "string" && name.length < 100 && SECRET_KEY.test(name);
}

function applyRule(text: string, { pattern, hides }: Rule): string {
  return text.replace(pattern, (match, lead: string, at: number) => {
    if (!hides) return lead + HIDDEN;
    const nameStart = /[\w-]*$/.exec(text.slice(Math.max(at - 30, 0), at))?.[0];
    const found = { value: match.slice(lead.length), lead: nameStart + lead, next: text.charAt(at + match.length) };
    return hides(found) ? lead + HIDDEN : match;
  });
}

/** Of a bare value after a telling name. */
function isCredential({ value, lead, next }: Found): boolean {
  if (isPlaceholder(value)) return false;
  // An environment variable, a flag, a connection string or a header: neither prose nor code is written so.
  if (/^(?:--.*|[A-Z]\w*)=$|[:=]\s*(?:Basic|Bearer|Token|ApiKey) $/.test(lead)) return true;
  // As in `self.password = password` and `login(token=token)`.
  const isVariable =
    /^[a-z]\w*\)*$/.test(value) &&
    isSecretName(value.replace(/\)+$/, "")) &&
    (/ = $/.test(lead) || /[),;]/.test(value + next));
  if (isVariable || isOrdinaryWord(value) || isExpression(value)) return false;
  const isSetting = /\S[=>]$/.test(lead) || (/secret/i.test(lead) && /^[\r\n]?$/.test(next));
  return isSetting || CHOSEN_NAME.test(lead) || looksGenerated(value);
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
