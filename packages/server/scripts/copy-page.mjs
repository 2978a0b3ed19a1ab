// Puts the built studio page inside this package, which ships it.
import { cpSync, rmSync } from "node:fs";

const target = new URL("../dist/studio/page", import.meta.url);
rmSync(target, { recursive: true, force: true });
cpSync(new URL(".", import.meta.resolve("@nonoka/studio/index.html")), target, { recursive: true });
