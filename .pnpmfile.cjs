// The root's dependencies serve only an install from git (see scripts/facade). In the workspace they would be within
// every package's reach, and hide a dependency that it does not declare.
function readPackage(manifest) {
  if (manifest.name !== "nonoka") return manifest;
  // npm installs the root once more before it builds from git. This prebuilt major spares it a second compilation.
  const { "better-sqlite3": _prebuilt, ...devDependencies } = manifest.devDependencies;
  return { ...manifest, dependencies: {}, devDependencies };
}

module.exports = { hooks: { readPackage } };
