// The sections about the whole run: verdict, culprits, warnings, coverage and origin.
"use strict";

function verdictOf(run) {
  const {results, baseline, incomplete, mutation} = run, regressions = regressionsOf(run).length;
  const failed = results.filter(({status}) => statusOf(status).fails).length;
  const has = (...names) => results.some(({status}) => names.includes(status));
  if (regressions) return ["fail", `${spellAmount(regressions, "regression")} against the baseline`];
  if (failed && !baseline) return ["fail", `${spellCount(failed)} of ${spellAmount(results.length, "result")} failed`];
  if (incomplete) return ["error", "Incomplete"];
  if (has("error")) return ["error", "Some cases could not be run"];
  if (failed) return ["xfail", "Nothing got worse, but old failures remain"];
  if (mutation?.scored)
    return [mutation.score < mutation.min_score ? "fail" : "pass", `${spellScore(mutation.score)} of planted faults caught`];
  if (!has("pass", "xfail")) return ["error", "Nothing was judged"];
  return run.digest.nothing_judged ? ["error", run.digest.nothing_judged.replace("n", "N")] : ["pass", "Passed"];
}

function showVerdict(run) {
  const [status, text] = verdictOf(run), {sign, tone} = statusOf(status);
  const byStatus = groupBy(run.results, (result) => result.status);
  const count = (name) => el("button.plain", {type: "button", onclick: () => filterByStatus(name)},
                             badge(name, `${spellCount(byStatus.get(name).length)} ${name}`));
  const cases = distinct(run.results, (result) => result.case).length;
  const backends = distinct(run.results, (result) => result.label).join(", ");
  const samples = run.results.flatMap((result) => result.sampled ?? []);
  const total = (field) => sum(samples, (sample) => sample[field]);
  document.title = `${sign} ${text} · gradgate`;
  document.getElementById("verdict").classList.add(tone);
  fill("verdict", el("p.quiet", "gradgate", run.shard && ` · shard ${run.shard.index} of ${run.shard.count}`),
       el("h1", el("span.ink", {ariaHidden: "true"}, sign), " ", text),
       run.incomplete && el("p", badge("error", "incomplete"), " ", run.incomplete),
       samples.length > 0 && el("p", el("b", "Sampled: "), `node checks saw ${spellCount(total("elements"))} of `,
                                `${spellCount(total("of"))} elements, and nothing was compared end to end.`),
       run.absent.map(({label, message}) => el("p.quiet", `${label} did not run: ${message}`)),
       el("p.counts", STATUS_NAMES.filter((name) => byStatus.has(name)).map(count),
          el("span.quiet", spellAmount(cases, "case"), backends && ` on ${backends}`)));
}

// The result with a pattern and the finest heat map stands for the others.
function causeView({name, results}, withBackend, open) {
  const detail = ({error_map: map}) => map?.cells ? map.cells.join("").length + (map.pattern ? 1e4 : 0) : 0;
  const first = results.reduce((best, result) => detail(result) > detail(best) ? result : best);
  const said = first.culprit?.symptom === "ends in an error" && first.status === "fail" ? ""
      : firstLine(first.culprit?.message ?? first.message).replace("; its last output:", "");
  const example = [first.culprit?.inputs?.slice(0, 4).join(", "), said].filter(Boolean).join(" → ");
  const cases = distinct(results, (result) => result.case);
  const where = cases.length > 1 ? spellAmount(cases.length, "case") : cases[0];
  return folded(
      [el("span.tally", spellCount(results.length)), el("b", firstLine(name)),
       el("span.quiet", withBackend && ` on ${first.label}`, ` · in ${where}`),
       !name.includes(example) && el("div.example", example)],
      () => [
        facts([["Case", el("a", {href: linkTo(first)}, `${first.case} · ${first.dtype} · seed ${first.seed}`)],
               ...verdictFacts(first)]),
        failurePictures(first), trainingCharts(first),
        results.length > 1 && resultList(results),
      ], open);
}

function showCulprits(run) {
  const withBackend = distinct(run.results, (result) => result.label).length > 1;
  const view = (page) => page.map((cause) => causeView(cause, withBackend, run.causes.length === 1));
  const [largest, next] = [...run.causes].sort((a, b) => b.results.length - a.results.length);
  const named = ({name, results}) => [el("b", firstLine(name)), ` (${spellAmount(results.length, "result")})`];
  if (run.causes.length > 12) fill("culprits", el("p", "The largest are ", named(largest), " and ", named(next), "."));
  for (const [heading, causes] of groupBy(run.causes, (cause) => cause.heading)) {
    const count = sum(causes, ({results}) => results.length);
    fill("culprits", el("h3", heading, el("span.quiet", ` · ${spellAmount(count, "result")}, ${spellAmount(causes.length, "cause")}`)),
         paged(causes, "cause", view, 12));
  }
}

function showWarnings(run) {
  const pairs = run.results.flatMap((result) => result.doubts.map((text) => ({text, result})));
  const warnings = [...(run.warnings ?? []).map((text) => [text, []]), ...groupBy(pairs, ({text}) => text)];
  const view = ([text, holders]) => {
    const line = [el("b.warn.ink", "! "), text], results = holders.map(({result}) => result);
    if (!results.length) return el("p.card", line);
    const where = results.length > 1 ? spellAmount(results.length, "result") : results[0].case;
    return folded([line, el("span.quiet", ` · ${where}`)], () => resultList(results));
  };
  if (warnings.length) fill("remarks", paged(warnings, "warning", (page) => page.map(view), 8));
}

// operator → backend → how often each way was taken.
function coverageOf(run) {
  const operators = new Map();
  const tally = (op, backend) => {
    if (!operators.has(op)) operators.set(op, new Map());
    const backends = operators.get(op);
    if (!backends.has(backend)) backends.set(backend, {forward: 0, own: 0, graph: 0, fallback: 0, culprit: 0});
    return backends.get(backend);
  };
  for (const {label: backend, forward = [], backward, fallback, culprit} of run.results) {
    for (const op of forward) tally(op, backend).forward++;
    for (const [op, way] of backward) tally(op, backend)[way === "own" ? "own" : "graph"]++;
    for (const [op, nodes] of fallback) tally(op, backend).fallback += nodes;
    if (culprit) tally(culprit.op, backend).culprit++;
  }
  return operators;
}

function showCoverage(run) {
  const operators = [...coverageOf(run)].sort(([a], [b]) => byName(a, b));
  const backends = distinct(run.results, (result) => result.label);
  const mark = (tone, text, count) => count > 0 && el(`span.flag.${tone}`, `${text} ×${spellCount(count)}`);
  const cell = (tally) => tally && [
    mark("bad", "culprit", tally.culprit), mark("good", "forward", tally.forward),
    mark("good", "own backward", tally.own), mark("idle", "graph", tally.graph), mark("warn", "fallback", tally.fallback),
  ];
  const row = ([op, tallies]) => [op, ...backends.map((backend) => cell(tallies.get(backend)))];
  if (operators.length)
    fill("coverage", paged(operators, "operator", (page) => table(["Operator", ...backends], page.map(row)), 50));
}

function showOrigin(run) {
  const backend = ({name, options, version, device, threads}) => el(
      "div", el("b", withOptions(name, options)), " ",
      [version, device, threads && spellAmount(threads, "thread")].filter(Boolean).join(" · "));
  fill("run", facts([
    ["Command", copyable(run.command)],
    ["Merged from", (run.runs ?? []).map(({command}) => copyable(command))],
    ["Backends", (run.backends ?? []).map(backend)],
    ["gradgate", run.gradgate],
    ["Time", run.seconds !== undefined && `${spellReal(run.seconds)} s`],
  ]));
}
