// Every import of the MCP SDK, so that a move to its next major starts and ends here.
export {
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  fetchToken,
  type OAuthServerInfo,
  refreshAuthorization,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
} from "@modelcontextprotocol/sdk/client/auth.js";
export { ClientCredentialsProvider } from "@modelcontextprotocol/sdk/client/auth-extensions.js";
export { Client } from "@modelcontextprotocol/sdk/client/index.js";
export { SSEClientTransport, SseError } from "@modelcontextprotocol/sdk/client/sse.js";
export { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
export { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
export { OAuthError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
export type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
export { checkResourceAllowed } from "@modelcontextprotocol/sdk/shared/auth-utils.js";
export { deserializeMessage, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
export type { FetchLike, Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
export {
  type ClientRequest,
  ContentBlockSchema,
  ErrorCode,
  type JSONRPCMessage,
  McpError,
  type Progress,
  type RequestId,
  type Result,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
