import type { RequestId, Transport } from "../sdk.js";

/**
 * Knows which requests are still held back, waiting for credentials. One that is given up while it is held is not in
 * doubt, and must not go out later, when its credentials come.
 */
export class Outbox {
  readonly #requests = new Map<RequestId | undefined, "held" | "sent">();
  #latest: RequestId | undefined;

  watch(transport: Transport): void {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if ("method" in message && "id" in message) {
        this.#latest = message.id;
        this.#requests.set(message.id, "held");
      }
      return send(message, options);
    };
  }

  /** Adds the id that the SDK gave the request. It hands a request to the transport before it returns. */
  track<T>(request: () => T): [T, RequestId | undefined] {
    this.#latest = undefined;
    return [request(), this.#latest];
  }

  /** Says whether the request may go out, and if so counts it as sent. */
  release(id: RequestId): boolean {
    if (!this.#requests.has(id)) return false;
    this.#requests.set(id, "sent");
    return true;
  }

  /** The server turned the request away unread. */
  hold(id: RequestId): void {
    if (this.#requests.has(id)) this.#requests.set(id, "held");
  }

  isHeld(id: RequestId | undefined): boolean {
    return this.#requests.get(id) === "held";
  }

  withdraw(id: RequestId | undefined): void {
    this.#requests.delete(id);
  }
}
