const HIDDEN = "[redacted]";

/** `token` counts only at the end of a name, so that `inputTokens` and `tokenCount` stay. */
const SECRET_NAME =
  "(?:api[-_ ]?key|secret(?:[-_]?(?:access[-_]?)?key)?|private[-_]?key|passw(?:or)?d|passphrase|credentials?|authorization|cookie|token)";
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, "i");

const RULES: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  [/-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]{0,30}-----)?/g, HIDDEN],
  [/\b(Bearer\s+)[\w.~+/=-]{6,}/gi, `$1${HIDDEN}`],
  [/(:\/\/[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)/g, `$1${HIDDEN}`],
  // name=value and name: value, quoted or not, and inside JSON that is itself inside a string.
  [new RegExp(String.raw`(${SECRET_NAME}\\{0,3}["']?\s{0,3}[:=]\s{0,3}\\{0,3}["'])[^"'\\\n]+`, "gi"), `$1${HIDDEN}`],
  [
    new RegExp(String.raw`(${SECRET_NAME}\s{0,3}[:=]\s{0,3}(?:(?:Basic|Bearer|Token) )?)[^\s"'\\&,;]+`, "gi"),
    `$1${HIDDEN}`,
  ],
  [/([?&](?:key|sig|signature|x-amz-signature)=)[^\s"'\\&]+/gi, `$1${HIDDEN}`],
  // Keys that their issuers make recognisable, and JSON Web Tokens. `\\n` is a line break inside JSON text.
  [
    /(?<=^|[^\w-]|\\[nrt])(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xai-|gsk_|hf_|npm_|AIza|ya29\.)[\w-]{12,}/g,
    HIDDEN,
  ],
  [/(?<=^|[^\w-]|\\[nrt])(?:A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g, HIDDEN],
];

/** A copy of JSON data with credentials hidden: values under telling names, and keys and tokens inside any text. */
export function redact<T>(value: T): T;
export function redact(value: unknown): unknown {
  if (typeof value === "string")
    return RULES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), value);
  if (Array.isArray(value)) return value.map(redact);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redact(key), item && SECRET_KEY.test(key) ? HIDDEN : redact(item)]),
  );
}
