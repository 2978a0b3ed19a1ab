/**
 * The scope of an owner's memories. Owners of the same name in two tenants are two people.
 *
 * @example
 * ```ts
 * await runner.memory?.list(memoryScopeOf({ owner: "ann", tenant: "acme" }));
 * ```
 */
export function memoryScopeOf({ owner, tenant }: { owner: string; tenant?: string | null | undefined }): string {
  // Neither name can hold a line break.
  return tenant ? `${tenant}\n${owner}` : owner;
}
