// The run's data: loading, grouping and links. docs/reference/results.md describes the fields.
"use strict";

// From the gravest to the mildest. The sign says what the colour says.
const STATUSES = new Map([
  ["fail", {sign: "✕", tone: "bad", fails: true}],
  ["crash", {sign: "✕", tone: "bad", fails: true}],
  ["timeout", {sign: "✕", tone: "bad", fails: true}],
  ["xpass", {sign: "✕", tone: "bad", fails: true}],
  ["error", {sign: "!", tone: "bad"}],
  ["xfail", {sign: "~", tone: "warn"}],
  ["unjudged", {sign: "?", tone: "warn"}],
  ["unsupported", {sign: "–", tone: "idle"}],
  ["skipped", {sign: "–", tone: "idle"}],
  ["pass", {sign: "✓", tone: "good"}],
]);
const STATUS_NAMES = [...STATUSES.keys()];
const INFINITY_IN_JSON = 1e300;

const statusOf = (name) => STATUSES.get(name) ?? STATUSES.get("error");
const gravity = (item) => STATUS_NAMES.length - STATUS_NAMES.indexOf(item.status);
const worstFirst = (a, b) => gravity(b) - gravity(a) || (b.used ?? 0) - (a.used ?? 0);
const worstOf = (items) => items.reduce((worst, item) => worstFirst(item, worst) < 0 ? item : worst);
const sum = (items, value) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
const distinct = (items, value) => [...new Set(items.map(value))];
const byName = new Intl.Collator("en", {numeric: true}).compare;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// A large run comes compressed, in base64.
async function parseData(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const withOptions = (name, options) => options ? `${name}:${options}` : name;

// What weakens a verdict.
function warningsOf(result) {
  const unjudged = result.tensors.filter((tensor) => tensor.status === "unjudged");
  return [
    ...result.warnings ?? [],
    ...unjudged.map(({name, message}) => `${name} is unjudged${message ? `: ${message}` : ""}`),
  ];
}

async function loadRun(text) {
  const run = await parseData(text), labels = new Map(Object.entries(run.digest.labels));
  for (const result of run.results) {
    result.backend = withOptions(result.backend, result.options);
    result.label = labels.get(result.backend);
    result.fallback = new Map(Object.entries(result.fallback ?? {}));
    result.backward = new Map(Object.entries(result.backward ?? {}));
    result.doubts = warningsOf(result);
    result.words = [
      result.case, result.message, result.culprit?.op, result.culprit?.node, result.cause, result.error_map?.pattern,
      ...result.forward ?? [], ...result.fallback.keys(), ...result.backward.keys(),
    ].join("\n").toLowerCase();
  }
  run.causes = run.digest.causes.map((cause) => ({...cause, results: cause.results.map((index) => run.results[index])}));
  run.absent = run.digest.absent.map((label) => run.results.find((result) => result.label === label));
  run.results = run.results.filter(({label}) => !run.digest.absent.includes(label));
  return run;
}

const LINK_FIELDS = ["case", "backend", "dtype", "seed"];

function linkTo(result, fields = LINK_FIELDS) {
  return `#${new URLSearchParams(fields.map((field) => [field, result[field]]))}`;
}

// A link that leaves fields out leads to the worst result that fits it.
function linkedResult(run, hash) {
  const link = new URLSearchParams(hash.slice(1));
  if (!link.has("case")) return undefined;
  const fields = LINK_FIELDS.filter((field) => link.has(field));
  const fitting = run.results.filter((result) => fields.every((field) => result[field] === link.get(field)));
  return fitting.length ? worstOf(fitting) : undefined;
}
