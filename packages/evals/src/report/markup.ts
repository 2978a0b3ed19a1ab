/** HTML that we wrote. Anything else that goes into a page is text. */
export class Markup {
  constructor(readonly source: string) {}
}

type Piece = Markup | string | number | false | undefined | readonly Piece[];

export function html(parts: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...pieces.map(render)));
}

function render(piece: Piece): string {
  if (piece instanceof Markup) return piece.source;
  if (Array.isArray(piece)) return piece.map(render).join("");
  if (piece === false || piece === undefined) return "";
  return String(piece).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
