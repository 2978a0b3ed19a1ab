import { buffer } from "node:stream/consumers";
import type { ContentPart } from "@nonoka/core";
import { z } from "zod";
import { webUrl } from "../runs/schemas.js";
import type { Chat } from "./chat.js";

const DATA_URL = /^data:[^,]*;base64,/;
/** As the chat's history gives a large file, which comes back when its message is edited. */
const STORED_URL = /^\/(?:.*\/)?sessions\/[^/]+\/media\/([\w.-]+)$/;
/** Models read these as they are. */
const KNOWN_TYPE = /^(text\/|image\/(?!svg)|application\/pdf)/i;
/** In base64, about the 8,000 bytes that git looks at to tell text from other files. */
const SAMPLE_LENGTH = 10_664;

export const filePart = z.object({
  type: z.literal("file"),
  mediaType: z.string(),
  filename: z.string().optional(),
  url: z.union(
    [z.string().regex(DATA_URL), z.string().regex(STORED_URL), webUrl],
    "It must be an http, https or base64 data URL",
  ),
});

export async function contentOfFile(
  chat: Chat,
  { mediaType, filename, url }: z.infer<typeof filePart>,
): Promise<ContentPart> {
  const data = await dataOf(chat, url);
  if (data === "") return { type: "text", text: `[The file ${filename ?? ""} is empty.]` };
  // A browser guesses the type from the name: a .ts file is a video to it, and a .go file nothing at all.
  const isText =
    data !== undefined &&
    !KNOWN_TYPE.test(mediaType) &&
    !Buffer.from(data.slice(0, SAMPLE_LENGTH), "base64").includes(0);
  const type = isText ? "text/plain" : mediaType || "application/octet-stream";
  return {
    type: type.startsWith("image/") ? "image" : "file",
    mediaType: type,
    filename,
    ...(data ? { data } : { url }),
  };
}

async function dataOf(chat: Chat, url: string): Promise<string | undefined> {
  if (DATA_URL.test(url)) return url.replace(DATA_URL, "");
  const stored = STORED_URL.exec(url)?.[1];
  return stored && storedData(chat, stored);
}

/** In base64. */
export async function storedData({ api, caller, id }: Chat, mediaId: string): Promise<string> {
  return (await buffer(await api.runner.readMedia(id, mediaId, caller.whose))).toString("base64");
}
