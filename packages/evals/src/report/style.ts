import { Markup } from "./markup.js";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a1d24; --dim: #5b6472; --line: #dde1e7;
  --passed: #15703a; --failed: #b42318; --error: #8a5a00; --mark: #fff3d6; }
@media (prefers-color-scheme: dark) { :root { --page: #101217; --card: #181b22; --ink: #e7e9ee; --dim: #9aa3b2;
  --line: #2c313c; --passed: #5fd38d; --failed: #ff8f85; --error: #f2c14e; --mark: #38300f; } }
* { box-sizing: border-box; }
body { max-width: 90rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.35rem; margin: 0 0 .5rem; }
h2 { font-size: 1.05rem; margin: 2rem 0 .5rem; }
h3 { font-size: .95rem; margin: 0; }
p, ul { margin: .25rem 0; }
small, .dim { color: var(--dim); font-weight: 400; }
.passed { color: var(--passed); } .failed { color: var(--failed); } .error { color: var(--error); }
table { border-collapse: collapse; margin: .75rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 1.25rem .3rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { min-width: 6rem; }
summary { cursor: pointer; margin-top: 2rem; font-weight: 600; }
.sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(19rem, 45rem); gap: .75rem; overflow-x: auto; }
@media (max-width: 40rem) { .sides { grid-auto-flow: row; grid-auto-columns: minmax(0, 1fr); } }
article { padding: .9rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
article ul { padding-left: 1.1rem; }
ol { margin: .5rem 0 0; padding: 0; list-style: none; }
ol li { padding: .45rem .5rem; border-top: 1px solid var(--line); white-space: pre-wrap; }
ol li.differs { background: var(--mark); }
ol li > small { display: block; }
code { display: block; max-height: 14rem; overflow: auto; font: 13px/1.45 ui-monospace, monospace; }
`);
