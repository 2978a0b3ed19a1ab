import { canonicalJson } from "@nonoka/core/internal";
import { nameOf } from "../cases/fits.js";
import type { TranscriptEntry } from "../sessions/conversation.js";
import { html, type Markup } from "./markup.js";
import type { CaseReport, EvalReport } from "./report.js";
import { STYLE } from "./style.js";
import {
  changeOf,
  comparisonOf,
  count,
  factsOf,
  faultsOf,
  headlineOf,
  intervalOf,
  numbersOf,
  scorerLineOf,
  tallyOf,
  troubledCases,
  troubledTrials,
} from "./wording.js";

/** Trials that fail alike are shown once. */
const MAX_KINDS_SHOWN = 3;

type Transcript = readonly TranscriptEntry[];

/** The report as one page, with each case's failing transcripts beside one that passed. It has no script, and loads nothing. */
export function htmlReport(report: EvalReport): string {
  const { name, status, problems, passHatK, scorers, comparison, cases } = report;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} · eval</title>
<style>${STYLE}</style>
<h1 class="${status}">${headlineOf(report)}</h1>
${problems.map((problem) => html`<p>${problem}</p>`)}
<p class="dim">${factsOf(report).join(" ")}</p>
<table>
${passHatK.map((rate) => row(`pass^${rate.k}`, html`${rate.value.toFixed(3)} <small>${intervalOf(rate)}</small>`))}
${scorers.map((scorer) => row(scorer.name, scorerLineOf(scorer)))}
</table>
${comparison && html`<p>${comparisonOf(comparison)}</p><table>${comparison.changed.map((each) => row(each.id, changeOf(each)))}</table>`}
${troubledCases(report).map(caseSection)}
<details><summary>All ${count(cases.length, "case")}</summary>
<table>${cases.map((each) => row(each.id, tallyOf(each)))}</table>
</details>
</html>
`.source;
}

function row(label: string, value: string | Markup): Markup {
  return html`<tr><th scope="row">${label}</th><td>${value}</td></tr>`;
}

function caseSection(each: CaseReport): Markup {
  const passing = each.trials.find(({ status, transcript }) => status === "passed" && transcript);
  const good = passing?.transcript ?? each.baselineTranscript;
  const kinds = troubledTrials(each);
  const sides = kinds.slice(0, MAX_KINDS_SHOWN).map((trials) => {
    const [first] = trials;
    return html`<article>
<h3 class="${first.status}">${first.status === "failed" ? "Failed" : "Not scored"} in ${numbersOf(trials)}</h3>
<ul class="${first.status}">${faultsOf(first).map((fault) => html`<li>${fault}</li>`)}</ul>
${entries(first.transcript ?? [], good)}</article>`;
  });
  const title = passing ? `Passed in trial ${passing.trial}` : "Passed in the baseline";
  const goodSide =
    good && html`<article><h3 class="passed">${title}</h3>${entries(good, kinds[0]?.[0].transcript)}</article>`;
  const more = kinds.length > sides.length && html`<p class="dim">The JSON report has the other trials.</p>`;
  return html`<section><h2>${each.id} <small>${tallyOf(each)}</small></h2>
<div class="sides" tabindex="0">${sides}${goodSide}</div>${more}</section>
`;
}

/** Marks the calls that the other transcript does not have, or has fewer of. */
function entries(transcript: Transcript, other: Transcript | undefined): Markup {
  const keyOf = (entry: TranscriptEntry): string =>
    entry.role === "tool" ? canonicalJson([nameOf(entry), entry.args]) : "";
  const unmatched = other?.map(keyOf);
  const items = transcript.map((entry) => {
    if (entry.role !== "tool")
      return html`<li><small>${entry.role === "user" ? "User" : "Agent"}</small>${entry.text}</li>`;
    const at = unmatched?.indexOf(keyOf(entry)) ?? 0;
    if (at >= 0) unmatched?.splice(at, 1);
    const notes = [
      entry.status !== "ok" && entry.status,
      entry.effect !== "none" && "side effect",
      at < 0 && "only on this side",
    ];
    const result = typeof entry.result === "string" ? entry.result : JSON.stringify(entry.result);
    return html`<li class="${at < 0 && "differs"}"><small>${["Call", ...notes].filter(Boolean).join(" · ")}</small><code>${nameOf(entry)} ${JSON.stringify(entry.args)}</code><code class="dim">${result}</code></li>`;
  });
  return html`<ol>${items}</ol>`;
}
