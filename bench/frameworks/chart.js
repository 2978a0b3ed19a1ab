const WIDTH = 760;
const LEFT = 250;
const ROW = 22;
const DECADES = [1, 10, 100, 1000, 10_000, 100_000];
const PIXELS_PER_DECADE = 82;

const x = (value) => Math.round(LEFT + Math.log10(Math.max(value, 1)) * PIXELS_PER_DECADE);
const number = (value) => Math.round(value).toLocaleString("en");
const text = (left, top, words, more = "") => `<text x="${left}" y="${top}" ${more}>${words}</text>`;

/** Groups of horizontal bars on one logarithmic scale, as SVG. */
export function barChart(title, groups) {
  const marks = [];
  let top = 34;
  for (const group of groups) {
    top += ROW * 1.5;
    marks.push(text(16, top, group.title, 'font-weight="bold"'));
    for (const { label, value, isOurs } of group.bars) {
      top += ROW;
      marks.push(
        text(LEFT - 10, top, label, 'text-anchor="end"'),
        `<rect x="${LEFT}" y="${top - 12}" width="${x(value) - LEFT}" height="15" fill="${isOurs ? "#5b4bdb" : "#b4b7c3"}"/>`,
        text(x(value) + 6, top, number(value)),
      );
    }
  }
  const grid = DECADES.flatMap((value) => [
    `<path d="M${x(value)} 50V${top + 12}" stroke="#e6e7ec"/>`,
    text(x(value), top + 30, number(value), 'text-anchor="middle" fill="#6b6f7e"'),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${top + 46}" font-family="sans-serif" font-size="13" fill="#1c1e26">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(16, 28, title, 'font-size="15"'),
    ...grid,
    ...marks,
    "</svg>\n",
  ].join("\n");
}
