import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { getMimeType } from "hono/utils/mime";

const FOLDER = fileURLToPath(new URL("../../dist/studio/page", import.meta.url));

export interface PageFile {
  body: Uint8Array<ArrayBuffer>;
  type: string;
}

/** The built page, by URL path. It is all read at the start, so that no request ever names a file. */
export async function readPage(): Promise<Map<string, PageFile>> {
  const files = new Map<string, PageFile>();
  for (const entry of await readdir(FOLDER, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = join(entry.parentPath, entry.name);
    const path = `/${relative(FOLDER, file).replaceAll(sep, "/")}`;
    files.set(path === "/index.html" ? "/" : path, {
      body: await readFile(file),
      type: getMimeType(file) ?? "text/plain",
    });
  }
  return files;
}
