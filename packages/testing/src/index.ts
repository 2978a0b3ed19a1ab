export { storeConformance } from "./conformance/store.js";
