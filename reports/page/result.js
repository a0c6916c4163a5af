// One result in full: its culprit, its tensors and its commands.
"use strict";

const lines = (texts) => (texts ?? []).map((text) => el("div", text));

const patternFact = ({error_map: map}) => ["Pattern", map?.pattern && [longName(map.name), ": ", el("b", map.pattern)]];

// Nothing for the test of each element, which is the only one in a file that has no `test`.
const otherTest = ({test}) => test && test !== "element" && `${test} test`;

function culpritFacts(result) {
  const {culprit} = result;
  if (!culprit) return [patternFact(result)];
  const what = [
    culprit.opset ? `${culprit.op}-${culprit.opset}` : culprit.op, culprit.phase,
    culprit.kernel && `in its ${culprit.kernel}`, culprit.step && `step ${culprit.step}`,
  ].filter(Boolean).join(", ");
  const codes = (texts) => (texts ?? []).map((text) => el("code.chip", text));
  return [
    ["Culprit", [el("div", el("b", longName(culprit.node)), ` (${what})`), el("div", culprit.message)]],
    patternFact(result),
    ["Inputs", codes(culprit.inputs)],
    ["Attributes", codes(culprit.attributes)],
    ["Fused", codes(culprit.group)],
    ["Also wrong", (result.later_culprits ?? []).map(({node, op, phase, message}) =>
        el("div", longName(node), ` (${op}, ${phase}): ${firstLine(message)}`))],
  ];
}

// What is wrong and what to do next. Tensors come worst first.
function verdictFacts(result) {
  const wrong = result.tensors.filter(({status}) => status === "fail");
  const atLeast = result.tensors_left_out && wrong.length === result.tensors.length ? "at least " : "";
  const others = wrong.length > 1 && ` and ${atLeast}${spellAmount(wrong.length - 1, "more tensor")}`;
  const excess = (tensor) => [spellShare(tensor.used), otherTest(tensor)].filter(Boolean).join(" in the ");
  const said = result.culprit?.message;
  return [
    ...culpritFacts(result),
    ["Message", lines((result.message ?? "").split("\n").filter(
        (line) => line && !(said && (said.includes(line) || line.endsWith(said)))))],
    [result.culprit ? "Affects" : "Wrong",
     wrong.length > 0 && [longName(wrong[0].name), ` (${excess(wrong[0])})`, others]],
    ["Explained", result.explained_by && [el("div", "If it is meant to work so, it would pass under this rule:"), copyable(result.explained_by)]],
    ["Expected to fail", result.reason],
    ["Warnings", result.doubts.map((text) => el("div", el("span.warn.ink", "! "), text))],
    ["Fails", result.needs],
    ["Shrunk to", copyable(result.found)],
    ["Repeat", copyable(result.repro)],
    ["Shrink", copyable(result.shrink)],
  ];
}

function runFacts(result) {
  const backwardBy = (way) => [...result.backward].filter(([, how]) => how === way).map(([op]) => op).join(", ");
  return [
    ["Node checks", result.nodes_checked > 0 &&
        `${spellCount(result.nodes_checked)}; the worst is at ${spellShare(result.node_used ?? 0)} its limit`],
    ["Error by test", Object.entries(result.limits ?? {}).map(([test, used]) => `${test} ${spellShare(used)}`).join(" · ")],
    ["Cause", result.cause],
    ["Branches followed", result.branches_followed > 0 && spellCount(result.branches_followed)],
    ["Fallbacks", [...result.fallback].map(([op, nodes]) => `${op} ×${nodes}`).join(", ")],
    ["Forward", result.forward?.join(", ")],
    ["Own backward", backwardBy("own")],
    ["Graph backward", backwardBy("graph")],
    ["No gradient", result.no_gradient?.join(", ")],
    ["Notes", lines(result.notes)],
    ["Ran on", [result.backend_version, result.device, result.threads && spellAmount(result.threads, "thread"),
                result.gradgate && `gradgate ${result.gradgate}`].filter(Boolean).join(" · ")],
    ["File", result.file],
    ["Skipped steps", result.training?.skipped?.join(", ")],
    ["Checkpoint", result.training?.checkpoint],
    ["Dump", result.dump],
    ["Time", result.seconds !== undefined && `${spellReal(result.seconds)} s`],
    ["Link", copyable(location.href.split("#")[0] + linkTo(result))],
  ];
}

function tensorRow(tensor) {
  const pair = (label, text) => text && el("div.tight", el("span.quiet", `${label} `), text);
  return [
    [longName(tensor.name), el("div.quiet", tensor.type), el("div", tensor.message)],
    badge(tensor.status),
    [meter(tensor.used), otherTest(tensor) && el("div.tight", otherTest(tensor)),
     tensor.over > 0 && el("div.quiet.tight", `${spellCount(tensor.over)} of ${spellCount(tensor.count ?? 0)} over`)],
    spellReal(tensor.resolution),
    [pair("at", tensor.index?.length > 0 && `[${tensor.index}]`), pair("expected", tensor.expected),
     pair("actual", tensor.actual)],
    [pair("peak", spellReal(tensor.peak)), pair("noise", spellReal(tensor.noise)),
     pair("error", spellReal(tensor.error))],
    [pair("rtol", spellReal(tensor.rtol)), pair("atol", spellReal(tensor.atol) + (tensor.auto ? " (auto)" : "")),
     el("div.quiet", tensor.rule)],
  ];
}

function tensorTable({tensors, tensors_left_out: leftOut}) {
  const headings = ["Tensor", "Status", "Error / limit", "Resolution", "Worst element", "Largest", "Rule"];
  return tensors.length > 0 && [
    el("h3", "Tensors"),
    paged(tensors, "tensor", (page) => table(headings, page.map(tensorRow))),
    tensors.some(({resolution}) => resolution !== undefined) &&
        el("p.quiet", "Resolution is the smallest relative error of scale that would have failed the tensor."),
    leftOut && el("p.quiet", `These are the worst; results.json has ${spellCount(leftOut)} more.`),
  ];
}

function worstElements({error_map: map}) {
  const row = ({index, expected, actual, used}) => [el("code", `[${index}]`), expected, actual, meter(used)];
  return map?.worst?.length > 0 && [
    el("h3", "Worst elements of ", longName(map.name)),
    table(["Index", "Expected", "Actual", "Error / limit"], map.worst.map(row)),
  ];
}

function resultView(run, result, close) {
  const siblings = run.results.filter((other) => other.case === result.case);
  return nodesOf([
    el("header",
       el("div", el("h2", {id: "result-title"}, badge(result.status), " ", result.case),
          el("p.quiet", `${result.label} · ${result.dtype} · seed ${result.seed}`)),
       el("button", {type: "button", onclick: close}, "Close")),
    el("div.content", facts(verdictFacts(result)), failurePictures(result), trainingCharts(result),
       worstElements(result), tensorTable(result),
       el("h3", "How it ran"), facts(runFacts(result)),
       siblings.length > 1 && [el("h3", "All results of this case"), resultList(siblings.sort(worstFirst))]),
  ]);
}
