import { defineAgent, type Plan, plan, ref } from "@nonoka/core";
import { checkClean, createTag, findHead, listCommits, listPackages, runTests, writeNotes } from "./steps.js";

/** It only runs plans, so it has no model. */
export const releaser = defineAgent({
  name: "release-plan",
  tools: [findHead, listCommits, listPackages, checkClean, runTests, writeNotes, createTag],
});

/** Each step starts as soon as those that it refers to have ended. A wrong id, path or type does not compile. */
export function releasePlan(repo: string): Plan<{ tag: string }> {
  const range = ref("head", "range");
  return plan(`Release ${repo}`)
    .step("head", findHead, { repo })
    .step("commits", listCommits, { repo, range })
    .step("packages", listPackages, { repo, range })
    .step("clean", checkClean, { repo }, { dependsOn: ["head"] })
    .step("tests", runTests, { repo }, { dependsOn: ["clean"] })
    .step("notes", writeNotes, {
      previous: ref("head", "previous"),
      commits: ref("commits"),
      packages: ref("packages"),
    })
    .step(
      "tag",
      createTag,
      { repo, version: ref("notes", "version"), commit: ref("head", "commit"), notes: ref("notes", "text") },
      { dependsOn: ["tests"] },
    )
    .build();
}
