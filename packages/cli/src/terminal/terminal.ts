import { styleText } from "node:util";
import wrapAnsi from "wrap-ansi";
import { plainText, visibleJson } from "./plain-text.js";
import { statStream } from "./stat-stream.js";

export type Tone = "dim" | "bold" | "green" | "yellow" | "red" | "cyan";

/** Our own lines never begin with one of these, and every row of anyone else's text does. */
const GUTTERS = { text: "│ ", reasoning: "┊ ", printed: "┆ " } as const;
type Voice = keyof typeof GUTTERS;

const CLEAR_ROW = "\r\u001b[K";

/** The only writer to stdout and stderr. All that it is given is made safe to display. */
export class Terminal {
  /** True if one reader gets both streams, and so would see an answer twice. */
  readonly isShared = (process.stdout.isTTY && process.stderr.isTTY) || areStreamsOneFile();
  // Bound now, before `captureOutput` takes the streams over.
  readonly #out = process.stdout.write.bind(process.stdout);
  readonly #err = process.stderr.write.bind(process.stderr);
  /** Streamed text that nothing else has interrupted: its unfinished row, and how many rows are above that. */
  #block: { voice: Voice; row: string; rowsAbove: number } | undefined;

  #hasStatus = false;

  /** A result, on stdout. */
  print(text: string, tone?: Tone): void {
    this.#endBlock();
    this.#out(`${paint(process.stdout, tone, plainText(text))}\n`);
  }

  json(value: unknown): void {
    this.#endBlock();
    this.#out(`${visibleJson(value)}\n`);
  }

  /** As `json`, but waits for the reader, so that many lines do not pile up. */
  jsonInTurn(value: unknown): Promise<void> {
    return this.#writeInTurn(`${visibleJson(value)}\n`);
  }

  /** One JSON object, with a list that may be too long to hold, and then the fields that are known only `after` it. */
  async jsonWithList(fields: object, key: string, items: AsyncIterable<unknown>, after?: () => object): Promise<void> {
    await this.#writeInTurn(visibleJson({ ...fields, [key]: [] }).slice(0, -"]}".length));
    let comma = "";
    try {
      for await (const item of items) {
        await this.#writeInTurn(comma + visibleJson(item));
        comma = ",";
      }
      this.#out(after ? `],${visibleJson(after()).slice(1)}` : "]}");
    } finally {
      // After a failure the object is left open, so that nobody takes a part of the list for all of it.
      this.#out("\n");
    }
  }

  /** A line of our own, on stdout. If it has to be broken, it goes on under the end of `lead`. */
  printRow(text: string, tone?: Tone, lead = ""): void {
    this.print(hang(process.stdout, lead, text), tone);
  }

  /** A line of our own, on stderr. */
  note(text: string, tone?: Tone): void {
    this.#endBlock();
    this.#err(`${paint(process.stderr, tone, hang(process.stderr, "", text))}\n`);
  }

  /** A line on stderr that whatever comes next replaces. Only a terminal can show one. Says whether this is one. */
  status(text: string): boolean {
    const width = widthOf(process.stderr);
    if (!width) return false;
    this.#endBlock();
    this.#err(
      wrap(plainText(text), width - 1)
        .split("\n", 1)
        .join(),
    );
    this.#hasStatus = text !== "";
    return true;
  }

  /** Left unbroken, so that it can be copied. */
  command(line: string, comment = ""): void {
    this.#endBlock();
    if (comment) this.note(`  # ${comment}`, "dim");
    this.#err(`  ${paint(process.stderr, "cyan", plainText(line))}\n`);
  }

  warn(message: string): void {
    this.note(`warning: ${message}`, "yellow");
  }

  error(message: string): void {
    this.note(`error: ${message}`, "red");
  }

  /** A whole text that is not ours, on stderr. */
  quote(text: string): void {
    this.#endBlock();
    this.stream(text, "text");
    this.#endBlock();
  }

  /** The next piece of a text that is not ours, on stderr. */
  stream(piece: string, voice: Voice): void {
    if (this.#block?.voice !== voice) this.#endBlock();
    this.#block ??= { voice, row: "", rowsAbove: 0 };
    const block = this.#block;
    const gutter = paint(process.stderr, "dim", GUTTERS[voice]);
    const width = widthOf(process.stderr);
    const text = plainText(piece);
    // A terminal's last row is drawn again, since its last word may now belong on the next.
    const rows = (width ? wrap(block.row + text, width - 2) : text).split("\n");
    const drawn = rows.map((row, index) => {
      const isContinued = index === 0 && !width && block.row !== "";
      const isUnstarted = index === rows.length - 1 && row === "";
      return (
        (isContinued || isUnstarted ? "" : gutter) + paint(process.stderr, voice === "text" ? undefined : "dim", row)
      );
    });
    if (text === "") return;
    this.#err((width ? CLEAR_ROW : "") + drawn.join("\n"));
    block.row = rows.at(-1) ?? "";
    block.rowsAbove += rows.length - 1;
  }

  /** Takes the text that was just streamed off the screen, if it is all still on it. Says whether it did. */
  erase(): boolean {
    const block = this.#block;
    if (!block || block.voice === "printed" || !widthOf(process.stderr)) return false;
    if (block.rowsAbove >= process.stderr.rows) return false;
    this.#err(`${"\u001b[A".repeat(block.rowsAbove)}\r\u001b[J`);
    this.#block = undefined;
    return true;
  }

  /** For a line editor's prompt and echo, which are neither a model's nor a tool's. */
  raw(text: string): void {
    this.#endBlock();
    this.#err(text);
  }

  async flush(): Promise<void> {
    this.#endBlock();
    await Promise.all([this.#out, this.#err].map((write) => new Promise((done) => write("", done))));
  }

  #writeInTurn(text: string): Promise<void> {
    this.#endBlock();
    return new Promise((done) => this.#out(text, () => done()));
  }

  #endBlock(): void {
    if (this.#hasStatus) this.#err(CLEAR_ROW);
    this.#hasStatus = false;
    if (this.#block?.row) this.#err("\n");
    this.#block = undefined;
  }
}

/** Breaks a line to fit, and marks its further rows, so that none can pass for a new line of ours. */
function hang(stream: NodeJS.WriteStream, lead: string, text: string): string {
  const width = widthOf(stream);
  const safe = plainText(text);
  const body = safe.trimStart();
  const start = lead + " ".repeat(safe.length - body.length);
  const fits = width === undefined || !wrap(start + body, width).includes("\n");
  const rows = fits ? body : wrap(body, Math.max(width - start.length - 4, 8));
  return start + rows.replaceAll("\n", `\n${" ".repeat(start.length)}  ${GUTTERS.text}`);
}

function wrap(text: string, width: number): string {
  const lines = text.replaceAll("\t", "    ").split("\n");
  return lines.map((line) => wrapAnsi(line, width, { hard: true, trim: false }).replaceAll("\n ", "\n")).join("\n");
}

/** Undefined for anything but a terminal on which the cursor can be moved. */
function widthOf(stream: NodeJS.WriteStream): number | undefined {
  return stream.isTTY && stream.columns > 10 && process.env.TERM !== "dumb" ? stream.columns : undefined;
}

function paint(stream: NodeJS.WriteStream, tone: Tone | undefined, text: string): string {
  return tone && text && stream.isTTY && stream.hasColors() ? styleText(tone, text, { validateStream: false }) : text;
}

function areStreamsOneFile(): boolean {
  const [out, err] = [statStream(1), statStream(2)];
  return out.ino !== 0n && out.ino === err.ino && out.dev === err.dev;
}
