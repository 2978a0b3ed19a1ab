/** Where a server's access tokens come from. Its errors say what to do. */
export interface TokenSource {
  /** The token to send, renewed first if it is about to expire. */
  current(): Promise<string | undefined>;
  /** Another token than the one that the server refused, if there is one to be had. */
  replace(refused: string | undefined): Promise<string | undefined>;
}
