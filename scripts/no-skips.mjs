/** A vitest reporter that fails the run if any test did not run. A skip would let a missing program pass for a pass. */
export const noSkips = {
  onTestRunEnd(modules) {
    for (const module of modules) {
      for (const test of module.children.allTests("skipped")) {
        console.error(`Skipped, which CI does not allow: ${module.relativeModuleId} > ${test.fullName}`);
        process.exitCode = 1;
      }
    }
  },
};
