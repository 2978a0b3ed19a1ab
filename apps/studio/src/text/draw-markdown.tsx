import markdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h } from "preact";
import { inert } from "./plain.js";
import { linkable, WebLink } from "./web-link.js";

/** A reply's headings rank below the page's own. */
const TAGS: Record<string, string> = { h1: "h3", h2: "h4", h3: "h5", h4: "h6", h5: "h6" };

const parser = markdownIt({ html: false, linkify: true });
// A file's name, such as main.py, is no address.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** The parser's tokens become elements, so no string is ever read as markup. A picture is named, and never loaded. */
export function drawMarkdown(text: string): ComponentChild[] {
  return draw(parser.parse(text, {}));
}

function draw(tokens: readonly Token[]): ComponentChild[] {
  const root: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    (open.at(-1)?.children ?? root).push(closed ? container(closed.token, closed.children) : leaf(token));
  }
  return root;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  const { tag, hidden } = token;
  const attribute = (name: string): string => String(token.attrGet(name) ?? "");
  if (hidden) return children;
  if (tag === "a") return link(attribute("href"), children);
  if (tag === "ol") return <ol start={Number(attribute("start") || 1)}>{children}</ol>;
  if (tag === "table") return <div class="table">{h(tag, null, children)}</div>;
  const [, alignment] = attribute("style").split(":");
  return h(TAGS[tag] ?? tag, { class: alignment && `align-${alignment}` }, children);
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return draw(token.children ?? []);
    case "softbreak":
    case "hardbreak":
      return "\n";
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{inert(token.content)}</code>;
    case "fence":
    case "code_block":
      return <pre class="code">{inert(token.content.replace(/\n$/, ""))}</pre>;
    case "image":
      return link(String(token.attrGet("src")), [`Picture: ${inert(token.content) || "not loaded"}`]);
    default:
      // An entity may have become a character that was not in the text.
      return inert(token.content);
  }
}

function link(url: string, children: ComponentChild[]): ComponentChild {
  const address = linkable(url);
  const text = children.every((child) => typeof child === "string") ? children.join("") : "";
  if (!address) return [children, text !== parser.normalizeLinkText(url) && <span class="dim"> ({inert(url)})</span>];
  return (
    <WebLink address={address} text={text}>
      {children}
    </WebLink>
  );
}
