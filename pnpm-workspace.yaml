packages:
  - packages/*
  - apps/*
  - bench/scaling
  - e2e

allowBuilds:
  better-sqlite3: true
  # These two come prebuilt.
  lmdb: false
  msgpackr-extract: false

# The packages accept newer majors, which need Node 22. pnpm would pick those even on Node 20.
overrides:
  better-sqlite3: 12.11.1
  openai: 6.49.0

# Changesets 2 gives a major bump to a package whose peer leaves its range, so the release after 0.1 would be 1.0.0.
# Changesets 3 does not, but needs Node 22. Drop the patch with that upgrade.
patchedDependencies:
  "@changesets/assemble-release-plan@6.0.10": scripts/patches/@changesets__assemble-release-plan@6.0.10.patch
