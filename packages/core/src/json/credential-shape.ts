// Tells a credential from the prose and the code that also follow words such as "token" and "password".

/** What follows such a word in a type, in code or in an error message. */
const ORDINARY_WORD =
  /^(?:a|an|any|are|at|await|bad|bool(?:ean)?|can(?:not)?|click|create|does|empty|enter|expired|false|field|flag|go|has|if|in(?:correct|valid)?|is|it|m(?:ax|in)imum|may|missing|must|new|nil|no(?:ne|t)?|null|option(?:al)?|or|please|required|reset|see|should|str(?:ing)?|the|this|to|too|true|undefined|unknown|use|was|will|wrong|you|your)\)*$/i;
/** `$TOKEN`, `${token}`, `$(cat file)`, `{{ token }}`, `[redacted]`, `***` */
const PLACEHOLDER =
  /^(?:\$[A-Z_]+$|\$\{\w+(?:\}$|:[-?])|\$\([a-z]+\)?$|\$?\{\{(?:[\w.]+\}\})?$|\[redacted\]|[^\p{L}\d]*$)/u;
/** A word, several in camel case, a constant, or a name such as `base64` or `b64encode`. */
const WORD = /^(?:\p{L}\p{Ll}{0,14}(?:\p{Lu}\p{Ll}{2,14}){0,6}|\p{Lu}{2,15}|[a-z]{1,8}\d{1,3}[a-z]{0,8})$/u;
/** The objects that code commonly reads a credential from. */
const RECEIVER =
  /^\$?(?:args|body|cfg|config|ctx|data|env|form|import|opts|options|os|params|process|props|req|request|self|settings|this|user|var)(?:\??\.|->)/;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

export function isOrdinaryWord(value: string): boolean {
  return ORDINARY_WORD.test(value) || /^https?:\/\//.test(value);
}

/** `getToken(user)`, `headers[0]`, `Optional[str]`, `process.env.TOKEN` */
export function isExpression(value: string): boolean {
  const isCallOrIndex = /^[\w$.?>-]{3,}[([](?:$|.*[)\]]!?$|[a-z]+$)/.test(value);
  return (isCallOrIndex || RECEIVER.test(value)) && isMadeOfWords(value, /[$_.?!>()[\]-]+|\b\d{1,3}\b/);
}

/** No person would write it as a word or a name: it is long, or mixes in digits or symbols. */
export function looksGenerated(value: string): boolean {
  const isFigure = /^(?:\d{4}-\d\d-\d\d|\$?\d{1,6}\.\d+$)/.test(value);
  if (value.length < 6 || isFigure || (!/\d/.test(value) && isMadeOfWords(value, /[_.()]+/))) return false;
  return value.length >= 16 || /[\d@#%^*+~=:]|[a-z][A-Z]{2}/.test(value);
}

function isMadeOfWords(value: string, between: RegExp): boolean {
  return value.length < 200 && value.split(between).every((piece) => piece === "" || WORD.test(piece));
}
