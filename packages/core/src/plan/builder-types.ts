import type { Ref } from "./ref.js";

/** Shown by the compiler in place of a ref that cannot work. */
interface Fault<Message extends string> {
  readonly fault: Message;
}

/** The type at a path. `never`, which fits any argument, stands for what cannot be known until the plan runs. */
type At<Value, Path extends string> = unknown extends Value
  ? never
  : string extends Path
    ? never
    : Path extends ""
      ? Value
      : Path extends `.${infer Rest}`
        ? At<Value, Rest>
        : Path extends `["${infer Key}"]${infer Rest}`
          ? Into<Value, Key, Rest>
          : Path extends `[${infer Index}]${infer Rest}`
            ? Into<Value, Index, Rest>
            : Path extends `${infer Head}.${infer Rest}`
              ? Head extends `${infer Key}[${infer Index}`
                ? Into<Value, Key, `[${Index}.${Rest}`>
                : Into<Value, Head, Rest>
              : Path extends `${infer Key}[${infer Rest}`
                ? Into<Value, Key, `[${Rest}`>
                : Into<Value, Path, "">;

/** A missing value fails the step when it runs, so `undefined` is never passed on. */
type Into<
  Value,
  Key extends string,
  Rest extends string,
  Present = NonNullable<Value>,
> = Present extends readonly unknown[]
  ? Key extends "length" | `${number}`
    ? At<Key extends keyof Present ? Present[Key] : Present[number], Rest>
    : Fault<`a list has no "${Key}"`>
  : Present extends object
    ? Key extends keyof Present
      ? At<Exclude<Present[Key], undefined>, Rest>
      : Fault<`the result has no "${Key}"`>
    : Fault<`the result has no "${Key}"`>;

/** The arguments as the tool will get them. */
type Resolved<Args, Results> =
  Args extends Ref<infer Step, infer Path>
    ? Step extends keyof Results
      ? At<Required<Results>[Step], Path>
      : Fault<`no earlier step is named "${Step}"`>
    : Args extends object
      ? { -readonly [Key in keyof Args]: Resolved<Args[Key], Results> }
      : Args;

type Faults<Args, Results> = Args extends Ref
  ? Extract<Resolved<Args, Results>, Fault<string>>
  : Args extends readonly (infer Item)[]
    ? Faults<Item, Results>
    : Args extends object
      ? { [Key in keyof Args]-?: Faults<Args[Key], Results> }[keyof Args]
      : never;

/** `unknown` if the arguments fit the tool. Otherwise a type that they cannot have, and that says why. */
export type CheckedArgs<Args, Input, Results> = [Faults<Args, Results>] extends [never]
  ? [Resolved<Args, Results>] extends [Written<Input>]
    ? NoOtherKeys<Args, Input>
    : { readonly expected: Input; readonly given: Resolved<Args, Results> }
  : Faults<Args, Results>;

/** A plan is JSON, so it has a date or a bigint as text. */
type Written<Input> = Input extends Date
  ? string
  : Input extends bigint
    ? string | number
    : Input extends object
      ? { [Key in keyof Input]: Written<Input[Key]> }
      : Input;

type NoOtherKeys<Args, Input> = unknown extends Input
  ? unknown
  : [Exclude<keyof Args, Input extends unknown ? keyof Input : never>] extends [never]
    ? unknown
    : Fault<`the tool has no argument "${Exclude<keyof Args, keyof Input> & string}"`>;

type RefsIn<Args> =
  Args extends Ref<infer Step>
    ? Step
    : Args extends readonly (infer Item)[]
      ? RefsIn<Item>
      : Args extends object
        ? { [Key in keyof Args]-?: RefsIn<Args[Key]> }[keyof Args]
        : never;

type Skippable<Results> = {
  [Step in keyof Results]-?: object extends Pick<Results, Step> ? Step : never;
}[keyof Results];

/** The results with one more step's, which is optional if the step, or one that it depends on, may be skipped. */
export type WithStep<Results, Id extends string, Result, Args, After, OnError> = Results &
  ("skip" extends OnError
    ? { [Step in Id]?: Result }
    : [(RefsIn<Args> | After) & Skippable<Results>] extends [never]
      ? { [Step in Id]: Result }
      : { [Step in Id]?: Result });
