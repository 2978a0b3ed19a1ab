/** The methods of `McpManager`, for one server. They are spelt out here, since `@nonoka/mcp` may not be installed. */
export interface McpLogin {
  login(options: { onUrl(url: string): void; signal?: AbortSignal }): Promise<void>;
  finishLogin(callbackUrl: string): Promise<void>;
  logout(): Promise<"revoked" | "forgotten" | "not_logged_in">;
}
