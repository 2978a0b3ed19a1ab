import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { extname, isAbsolute, join, relative, sep } from "node:path";
import { file, image, type MediaPart } from "@nonoka/core";
import { own } from "@nonoka/core/internal";

const MAX_FILES = 1000;
const MAX_DEPTH = 10;
const MAX_FILE_MEGABYTES = 10;

/** The kinds of file that models take as they are. */
const MEDIA_TYPES = {
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".webp": "image/webp",
};

/** Hidden files may hold secrets, and what tools leave behind is no part of a skill. */
export function isIgnored(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "__pycache__";
}

/** The files under a skill's real folder, by their paths within it. */
export async function listFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  const walk = async (folders: readonly string[], ancestors: readonly string[]): Promise<void> => {
    if (folders.length > MAX_DEPTH) throw new Error(`Its folders nest more than ${MAX_DEPTH} deep.`);
    for (const name of (await readdir(join(root, ...folders))).sort()) {
      if (isIgnored(name)) continue;
      const path = [...folders, name].join("/");
      const real = await confine(root, path);
      const stats = await stat(real);
      if (stats.isDirectory() && !ancestors.includes(real)) await walk([...folders, name], [...ancestors, real]);
      if (stats.isFile() && files.push(path) > MAX_FILES) throw new Error(`It has more than ${MAX_FILES} files.`);
    }
  };
  await walk([], [root]);
  return files;
}

export async function readBundledFile(root: string, path: string): Promise<string | MediaPart> {
  const mediaType = own(MEDIA_TYPES, extname(path).toLowerCase());
  if (!mediaType) return readText(root, path, MAX_FILE_MEGABYTES);
  const source = { mediaType, filename: path, data: await readBytes(root, path, MAX_FILE_MEGABYTES) };
  return mediaType.startsWith("image/") ? image(source) : file(source);
}

export async function readText(root: string, path: string, maxMegabytes: number): Promise<string> {
  const bytes = await readBytes(root, path, maxMegabytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${path} is not UTF-8 text. If it is text, save it as UTF-8.`, { cause });
  }
}

async function readBytes(root: string, path: string, maxMegabytes: number): Promise<Uint8Array> {
  const real = await confine(root, path);
  const stats = await stat(real);
  if (!stats.isFile()) throw new Error(`${path} is not a file.`);
  if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`${path} is over the limit of ${maxMegabytes} MB.`);
  return readFile(real);
}

/** Checked at each read too, since a file may have become a link after the skill was loaded. */
async function confine(root: string, path: string): Promise<string> {
  const real = await realpath(join(root, path)).catch((error) => {
    throw error.code === "ENOENT" ? new Error(`${path} is missing, or links to something that is.`) : error;
  });
  const within = relative(root, real);
  if (within.split(sep)[0] === ".." || isAbsolute(within))
    throw new Error(`${path} leads outside the skill's folder. Copy what it links to into the folder.`);
  return real;
}
