// For Nonoka's own packages. Anything here may change in any release.
export { Life } from "./crash/life.js";
export { mortalStore } from "./crash/mortal-store.js";
