providers:
  acme:
    import: ./src/acme-provider.ts:acme
    options: { url: "${ACME_URL}", apiKey: "${ACME_API_KEY}" }

runner:
  checkpoint:
    import: ./src/lmdb-store.ts:lmdbStore
    options: { path: "${SESSIONS_FOLDER:-.nonoka/sessions}" }

agent:
  name: support
  model: acme/large
  system_prompt: Be brief.
