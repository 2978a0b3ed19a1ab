// Follows docs/tutorial.md word for word: it writes each file, and runs each command.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { blocksOf } from "../code-blocks.mjs";
import { root } from "../workspace.mjs";
import { inProject } from "./project.mjs";

export function tutorial() {
  inProject(({ folder, run, write }) => {
    rmSync(join(folder, "package.json"));
    for (const { language, code, output, file, line } of blocksOf(
      readFileSync(join(root, "docs/tutorial.md"), "utf8"),
    )) {
      if (file) write(file, code);
      else {
        assert(
          language === "sh" && output,
          `The block at line ${line} is neither a file nor commands with their output.`,
        );
        // Some commands pause, fail or are killed on purpose, so it is what they print that counts.
        assertHasLines(run("bash", "-c", `exec 2>&1\n${code}true`), output, line);
      }
    }
  });
}

/** The page shows only the lines that matter, and of some only the start. */
function assertHasLines(printed, shown, line) {
  let from = 0;
  for (const wanted of shown.trim().split("\n")) {
    from = printed.indexOf(wanted, from);
    assert(from >= 0, `The commands at line ${line} did not print "${wanted}". They printed:\n${printed}`);
  }
}
