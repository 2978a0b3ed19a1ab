// Tells a credential from the prose and the code that also follow words such as "token" and "password".

/** What follows such a word in a type, in code or in an error message. */
const ORDINARY_WORD =
  /^(?:a|an|any|are|at|await|bad|bool(?:ean)?|can(?:not)?|does|empty|enter|expired|false|field|flag|has|if|in(?:correct|valid)?|is|it|may|missing|must|new|nil|no(?:ne|t)?|null|option(?:al)?|or|please|required|reset|see|should|str(?:ing)?|the|this|to|too|true|undefined|unknown|use|was|will|wrong|you|your)$/i;
/** `$TOKEN`, `${token}`, `{{ token }}`, `[redacted]`, `***` */
const PLACEHOLDER = /^(?:\$[A-Z_]+$|\$[{(]|[{[(]|[^A-Za-z\d]*$)/;
/** `process.env.TOKEN`, `getToken(user)`, `headers[name]`, `newPassword` */
const EXPRESSION =
  /^(?:[a-z_][A-Za-z_]{0,30}(?:\??\.[A-Za-z_]{1,60})+!?$|[a-z_][A-Za-z_.]{0,60}[([]|[a-z]+(?:Password|Token|Key|Secret)$)/;
/** One word, or several in camel case. */
const WORDS = /^[A-Za-z][a-z]{1,17}(?:[A-Z][a-z]{2,15}){0,6}$/;

/** It stands for a value, or says something about one, and is not the value itself. */
export function isProseOrCode(value: string): boolean {
  return ORDINARY_WORD.test(value) || PLACEHOLDER.test(value) || EXPRESSION.test(value);
}

/** No person would write it as a word: it is long, or mixes in digits or symbols. */
export function looksGenerated(value: string): boolean {
  if (value.length < 6 || WORDS.test(value) || /^\d{4}-\d\d-\d\d/.test(value)) return false;
  return value.length >= 16 || /[\d@#%^*+~=]|[a-z][A-Z]{2}/.test(value);
}
