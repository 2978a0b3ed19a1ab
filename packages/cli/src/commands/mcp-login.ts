import { NonokaError } from "@nonoka/core";

export async function login(): Promise<number> {
  throw new NonokaError("invalid_argument", `OAuth is not supported yet. Put a token in the server's "headers".`);
}

export const logout = login;
