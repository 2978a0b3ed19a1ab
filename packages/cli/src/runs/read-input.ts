import { createReadStream } from "node:fs";
import { basename, extname } from "node:path";
import type { Readable } from "node:stream";
import { type Content, type ContentPart, file, image, NonokaError } from "@nonoka/core";
import { messageOf, own } from "@nonoka/core/internal";
import { statStream } from "../terminal/stat-stream.js";
import type { Terminal } from "../terminal/terminal.js";

/** As base64, this much still fits the 32 MB that a prompt may have. */
const MAX_INPUT_BYTES = 20 * 1024 * 1024;

const ATTACHABLE = " Besides text, --attach takes PNG, JPEG, GIF, WebP and PDF.";

const IMAGE_TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

/** The words of the command line, with stdin in the place of a `-` or of none at all, and then the attachments. */
export async function readPrompt(
  words: readonly string[],
  attachments: readonly string[],
  example = 'nonoka run "Hello"',
): Promise<Content> {
  const given = words.length === 0 && !process.stdin.isTTY ? ["-"] : words;
  const at = given.indexOf("-");
  const pieces =
    at === -1
      ? [given.join(" ")]
      : [
          given.slice(0, at).join(" "),
          (await readText(process.stdin, "stdin", ATTACHABLE)).trimEnd(),
          given.slice(at + 1).join(" "),
        ];
  const text = pieces.filter(Boolean).join("\n\n");
  if (!text.trim())
    throw new NonokaError("invalid_argument", `There is no prompt. Give one, as in: ${example}, or pipe one in.`);
  if (attachments.length === 0) return text;
  return [{ type: "text", text }, ...(await Promise.all(attachments.map(readAttachment)))];
}

/** Reading stdin unasked could hang, or take a shell loop's input, but to drop it silently would mislead. */
export function warnOfUnreadStdin(terminal: Terminal, words: readonly string[]): void {
  const stdin = statStream(0);
  if (words.length > 0 && !words.includes("-") && (stdin.isFIFO() || stdin.isFile()))
    terminal.warn('stdin is not read. To add it to the prompt, put a "-" after the words.');
}

async function readAttachment(path: string): Promise<ContentPart> {
  const filename = basename(path);
  const extension = extname(path).toLowerCase();
  const mediaType = own(IMAGE_TYPES, extension);
  const source = createReadStream(path);
  if (mediaType) return image({ mediaType, filename, data: await readBytes(source, path) });
  if (extension === ".pdf")
    return file({ mediaType: "application/pdf", filename, data: await readBytes(source, path) });
  return {
    type: "text",
    text: `\n\nThe file ${JSON.stringify(filename)}:\n\n${await readText(source, path, ATTACHABLE)}`,
  };
}

export async function readText(source: Readable, name: string, advice = ""): Promise<string> {
  const bytes = await readBytes(source, name);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch (cause) {
    const message = `${name} is not UTF-8 text. Save it as that.${advice}`;
    throw new NonokaError("invalid_argument", message, { cause });
  }
}

async function readBytes(source: Readable, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) throw new Error("it is over the limit of 20 MB");
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new NonokaError("invalid_argument", `Cannot read ${name}: ${messageOf(cause)}.`, { cause });
  }
  return Buffer.concat(chunks);
}
