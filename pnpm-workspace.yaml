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
