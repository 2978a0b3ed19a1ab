/** The scope of an owner's memories. Owners of the same name in two tenants are two people. */
export function memoryScopeOf({ owner, tenant }: { owner: string; tenant?: string | null | undefined }): string {
  // Neither name can hold a line break.
  return tenant ? `${tenant}\n${owner}` : owner;
}
