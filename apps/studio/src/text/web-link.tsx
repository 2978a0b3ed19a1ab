import { redact } from "@nonoka/core";
import type { ComponentChildren, JSX } from "preact";

/** The address, if it is safe to link to: on the web or for mail, and with no credential that a click would give away. */
export function linkable(url: string | undefined): URL | undefined {
  if (!url || !URL.canParse(url) || redact(url) !== url || /(\[|%5B)redacted/.test(url)) return undefined;
  const address = new URL(url);
  const isSafe = ["http:", "https:", "mailto:"].includes(address.protocol) && !address.username && !address.password;
  return isSafe ? address : undefined;
}

interface WebLinkProps {
  address: URL;
  /** The link's text. */
  text: string;
  children: ComponentChildren;
}

/** It names where it leads, since its text can claim to be any site. */
export function WebLink({ address, text, children }: WebLinkProps): JSX.Element {
  const target = address.host || address.pathname;
  const isNamed = text === target || (URL.canParse(text) && new URL(text).href === address.href);
  return (
    <>
      <a href={address.href} title={address.href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
      {!isNamed && <span class="dim"> ({target})</span>}
    </>
  );
}
