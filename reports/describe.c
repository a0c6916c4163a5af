// Failures and remarks in words: paragraphs with a label in the margin.
#include "reports/describe.h"

#include "reports/changes.h"
#include "reports/fuzz.h"
#include "reports/spell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TENSORS_SHOWN = 3, CASES_SHOWN = 4, OPERATORS_SHOWN = 12 };
enum { RESULT_INDENT = 2, TEXT_COLUMN = 12 };

typedef struct {
    gg_arena *arena;
    int indent;
    gg_strings lines;
} writer;

// Adds nothing for an empty text.
static void say(writer *w, const char *label, const char *text) {
    char *rest = gg_format(w->arena, "%s", text);
    for (; rest && *rest; label = "")
        gg_strings_add(w->arena, &w->lines,
                       gg_format(w->arena, "%*s%-*s%s", w->indent, "", TEXT_COLUMN - w->indent,
                                 label, gg_spell_line(w->arena, strsep(&rest, "\n"))));
}

static void say_each(writer *w, const char *label, gg_strings texts) {
    for (int i = 0; i < texts.count; i++)
        say(w, label, texts.items[i]);
}

// A name stays on its line, whatever it holds.
static const char *name_of(writer *w, const json_t *object, const char *key) {
    return gg_spell_line(w->arena, gg_field_text(object, key));
}

static const char *names_of(writer *w, gg_strings names, int most) {
    return gg_spell_line(w->arena, gg_spell_some(w->arena, &names, most));
}

// `text` followed by `part`, unless that is empty.
static const char *with(writer *w, const char *text, const char *separator, const char *part) {
    return *part ? gg_format(w->arena, "%s%s%s", text, separator, part) : text;
}

static const char *title_of(writer *w, const json_t *result) {
    const char *title =
        with(w, gg_field_text(result, "case"), "  ", gg_field_backend(w->arena, result));
    title = with(w, title, "  ", gg_field_text(result, "dtype"));
    return gg_format(w->arena, "%s  seed %lld", gg_spell_line(w->arena, title),
                     gg_field_integer(result, "seed"));
}

static void say_culprit(writer *w, const json_t *culprit) {
    const char *what = name_of(w, culprit, "op");
    if (gg_field_integer(culprit, "opset"))
        what = gg_format(w->arena, "%s-%lld", what, gg_field_integer(culprit, "opset"));
    what = with(w, what, ", ", name_of(w, culprit, "phase"));
    if (gg_field_integer(culprit, "step"))
        what = gg_format(w->arena, "%s, step %lld", what, gg_field_integer(culprit, "step"));
    what = with(w, what, ", in its ", name_of(w, culprit, "kernel"));
    const char *line = gg_format(w->arena, "%s  (%s)", name_of(w, culprit, "node"), what);
    line = with(w, line, "  ", names_of(w, gg_field_list(w->arena, culprit, "inputs"), 8));
    line = with(w, line, "  ", names_of(w, gg_field_list(w->arena, culprit, "attributes"), 12));
    say(w, "culprit", line);
    say(w, "", gg_field_text(culprit, "message"));
    say(w, "fused", names_of(w, gg_field_list(w->arena, culprit, "group"), OPERATORS_SHOWN));
}

static const char *worst_element(writer *w, const json_t *tensor) {
    gg_strings index = gg_field_list(w->arena, tensor, "index");
    const char *place =
        index.count ? gg_format(w->arena, "[%s]", gg_strings_join(w->arena, &index, ",")) : "";
    return gg_format(w->arena, "%s is %s, expected %s", place, name_of(w, tensor, "actual"),
                     name_of(w, tensor, "expected"));
}

// "1,907 of 2,048 elements"
static const char *elements_over(writer *w, const json_t *tensor) {
    if (!json_object_get(tensor, "over"))
        return "";
    return gg_format(w->arena, "%s of %s",
                     gg_spell_count(w->arena, gg_field_integer(tensor, "over")),
                     gg_spell_amount(w->arena, gg_field_integer(tensor, "count"), "element"));
}

// Under `auto` each element has a limit of its own, except in files that have no `test`.
static const char *rule_of(writer *w, const json_t *tensor) {
    bool automatic = json_is_true(json_object_get(tensor, "auto"));
    return gg_format(w->arena, "(rtol %s, atol %s%s%s; %s)",
                     gg_spell_real(w->arena, gg_field_number(tensor, "rtol")),
                     automatic && json_object_get(tensor, "test") ? "up to " : "",
                     gg_spell_real(w->arena, gg_field_number(tensor, "atol")),
                     automatic ? ", auto" : "", name_of(w, tensor, "rule"));
}

static void say_tensor(writer *w, const char *label, const json_t *tensor) {
    const char *name = name_of(w, tensor, "name"), *message = gg_field_text(tensor, "message");
    if (!json_object_get(tensor, "actual")) {
        say(w, label, with(w, name, ": ", message));
        return;
    }
    const char *test = name_of(w, tensor, "test"), *element = worst_element(w, tensor);
    const char *share = gg_spell_share(w->arena, gg_field_number(tensor, "used"));
    share = gg_equal(share, "inf") ? "outside" : share;
    if (!*test || gg_equal(test, gg_test_name(GG_TEST_ELEMENT))) {
        say(w, label,
            with(w, gg_format(w->arena, "%s%s: %s its limit", name, element, share), "; ",
                 elements_over(w, tensor)));
        say(w, "", with(w, "", "  ", rule_of(w, tensor)));
        say(w, "", with(w, "", "  ", message));
        return;
    }
    say(w, label, gg_format(w->arena, "%s: %s the limit of the %s test", name, share, test));
    say(w, "", with(w, "", "  ", message));
    say(w, "",
        gg_format(w->arena, "  the worst element%s%s; %s", *element == '[' ? " " : "", element,
                  gg_field_integer(tensor, "over")
                      ? with(w, elements_over(w, tensor), " ", "over their own limit")
                      : "none is over its own limit"));
    say(w, "", with(w, "", "  ", rule_of(w, tensor)));
}

const char *gg_describe_pattern(gg_arena *arena, const json_t *result) {
    writer w = {arena};
    const json_t *map = json_object_get(result, "error_map");
    const char *pattern = name_of(&w, map, "pattern");
    return *pattern ? with(&w, name_of(&w, map, "name"), ": ", pattern) : "";
}

static void say_tensors(writer *w, const json_t *result, const char *label) {
    int count, failing = 0;
    const json_t **tensors = gg_field_worst_tensors(w->arena, result, &count);
    while (failing < count && gg_equal(gg_field_text(tensors[failing], "status"), "fail"))
        failing++;
    for (int i = 0; i < failing && i < TENSORS_SHOWN; i++)
        say_tensor(w, i ? "" : label, tensors[i]);
    if (failing > TENSORS_SHOWN)
        say(w, "",
            gg_format(w->arena, "and %s",
                      gg_spell_amount(w->arena, failing - TENSORS_SHOWN, "more tensor")));
}

static bool restates_a_tensor(const json_t *result, const char *line) {
    const json_t *tensors = json_object_get(result, "tensors");
    for (size_t i = 0; i < json_array_size(tensors); i++) {
        const json_t *tensor = json_array_get(tensors, i);
        const char *name = gg_field_text(tensor, "name");
        const char *message = gg_field_text(tensor, "message");
        if (!gg_equal(gg_field_text(tensor, "status"), "pass") && gg_starts_with(line, name) &&
            (line[strlen(name)] == '[' || (*message && gg_ends_with(line, message))))
            return true;
    }
    return false;
}

// The lines of the message that do not repeat the culprit's or a tensor's.
static void say_message(writer *w, const json_t *result) {
    const char *said = gg_field_text(json_object_get(result, "culprit"), "message"), *label = "why";
    const char *first_said = gg_format(w->arena, "%.*s", (int)strcspn(said, "\n"), said);
    char *rest = gg_format(w->arena, "%s", gg_field_text(result, "message"));
    while (rest) {
        const char *line = strsep(&rest, "\n");
        if (!*line || restates_a_tensor(result, line) ||
            (*said && (strstr(said, line) || gg_ends_with(line, first_said))))
            continue;
        say(w, label, line);
        label = "";
    }
}

static writer describe(gg_arena *arena, const json_t *result) {
    writer w = {arena, RESULT_INDENT};
    bool is_unjudged = gg_outcome_of(result) == GG_OUTCOME_UNSUPPORTED &&
                       gg_result_remarks(arena, result, GG_REMARK_UNJUDGED).count;
    const char *status = is_unjudged ? "unjudged" : gg_outcome_name(gg_outcome_of(result));
    char *heading = gg_format(arena, "%s %s", status, title_of(&w, result));
    for (size_t i = 0; status[i]; i++)
        heading[i] = (char)toupper(heading[i]);
    gg_strings_add(arena, &w.lines, heading);
    const json_t *culprit = json_object_get(result, "culprit");
    if (culprit)
        say_culprit(&w, culprit);
    else
        say_tensors(&w, result, "wrong");
    say(&w, "pattern", gg_describe_pattern(arena, result));
    if (culprit)
        say_tensors(&w, result, "affects");
    say_message(&w, result);
    say(&w, "explained",
        with(&w, "", "if it is meant to work so, it would pass under this rule:\n",
             name_of(&w, result, "explained_by")));
    say(&w, "expected", with(&w, "", "to fail: ", gg_field_text(result, "reason")));
    say(&w, "fails", name_of(&w, result, "needs"));
    say(&w, "shrunk to", name_of(&w, result, "found"));
    say(&w, "repeat", name_of(&w, result, "repro"));
    say(&w, "shrink", name_of(&w, result, "shrink"));
    return w;
}

gg_strings gg_describe_result(gg_arena *arena, const json_t *result) {
    return describe(arena, result).lines;
}

gg_strings gg_describe_cause(gg_arena *arena, const gg_bundle *cause) {
    writer w = describe(arena, cause->results[0]);
    gg_bundle others = {.results = cause->results + 1, .count = cause->count - 1};
    if (others.count)
        say(&w, "likewise",
            gg_format(arena, "%s: %s", gg_spell_amount(arena, others.count, "more result"),
                      names_of(&w, gg_bundle_cases(arena, &others), CASES_SHOWN)));
    return w.lines;
}

gg_strings gg_describe_result_remarks(gg_arena *arena, const json_t *result) {
    static const gg_remark kinds[] = {GG_REMARK_WARNING, GG_REMARK_UNJUDGED, GG_REMARK_NOTE};
    writer w = {arena};
    for (int i = 0; i < GG_COUNT(kinds); i++)
        say_each(&w, gg_remark_label(kinds[i]), gg_result_remarks(arena, result, kinds[i]));
    say(&w, "fallback",
        gg_describe_fallbacks(arena, &(gg_bundle){.results = &result, .count = 1},
                              OPERATORS_SHOWN));
    return w.lines;
}

gg_strings gg_describe_run_warnings(const gg_digest *digest) {
    writer w = {digest->arena};
    say(&w, "incomplete", gg_field_text(digest->run, "incomplete"));
    say_each(&w, gg_remark_label(GG_REMARK_WARNING),
             gg_field_list(w.arena, digest->run, "warnings"));
    return w.lines;
}

static void say_remarks(writer *w, const gg_digest *digest, gg_remark kind, int most) {
    const gg_bundles *remarks = &digest->remarks[kind];
    for (int i = 0; i < remarks->count && i < most; i++) {
        const gg_bundle *remark = remarks->items[i];
        const char *cases = names_of(w, gg_bundle_cases(w->arena, remark), CASES_SHOWN);
        say(w, gg_remark_label(kind), with(w, cases, ": ", remark->key));
    }
    if (remarks->count > most)
        say(w, gg_remark_label(kind),
            gg_format(w->arena, "and %s more in the report",
                      gg_spell_count(w->arena, remarks->count - most)));
}

static void say_worst_seed(writer *w, const gg_digest *digest, const char *key, const char *what) {
    const json_t *worst = gg_bundle_largest(&digest->all, key);
    if (worst)
        say(w, "worst seed",
            gg_format(w->arena, "%s of %s: %s", what,
                      gg_spell_share(w->arena, gg_field_number(worst, key)), title_of(w, worst)));
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Of the tensors that passed. No factor changes one that is all zeros.
static void say_resolution(writer *w, const gg_digest *digest) {
    const json_t *coarsest = NULL, *holder = NULL;
    double *all = NULL;
    int count = 0;
    for (int i = 0; i < digest->all.count; i++) {
        const json_t *tensors = json_object_get(digest->all.results[i], "tensors");
        for (size_t k = 0; k < json_array_size(tensors); k++) {
            const json_t *tensor = json_array_get(tensors, k);
            double resolution = gg_field_number(tensor, "resolution");
            if (!json_object_get(tensor, "resolution") ||
                !gg_equal(gg_field_text(tensor, "status"), "pass") ||
                (json_object_get(tensor, "peak") && gg_field_number(tensor, "peak") == 0))
                continue;
            GG_PUSH(w->arena, all, count, resolution);
            if (!coarsest || resolution > gg_field_number(coarsest, "resolution")) {
                coarsest = tensor;
                holder = digest->all.results[i];
            }
        }
    }
    if (!count)
        return;
    qsort(all, (size_t)count, sizeof *all, ascending);
    say(w, "resolution",
        gg_format(w->arena, "a relative error of scale of %s would fail %s",
                  gg_spell_real(w->arena, all[(count - 1) / 2]),
                  count > 1 ? "half of the tensors that passed" : "the tensor that passed"));
    if (count > 1)
        say(w, "",
            gg_format(w->arena, "the coarsest needs %s: %s of %s",
                      gg_spell_real(w->arena, all[count - 1]), name_of(w, coarsest, "name"),
                      title_of(w, holder)));
}

const char *gg_describe_scale(const gg_digest *digest) {
    if (!gg_bundle_largest(&digest->all, "used") && !gg_bundle_largest(&digest->all, "node_used"))
        return "";
    return "Errors are multiples of their limit, which is what rounding or a rule allows: over 1x "
           "fails.";
}

gg_strings gg_describe_remarks(const gg_digest *digest, int most) {
    writer w = {digest->arena, .lines = gg_describe_run_warnings(digest)};
    for (int kind = 0; kind < GG_REMARK_COUNT; kind++)
        say_remarks(&w, digest, (gg_remark)kind, most);
    for (int i = 0; i < digest->backends.count; i++) {
        const gg_bundle *backend = digest->backends.items[i];
        const char *nodes = gg_describe_fallbacks(w.arena, backend, OPERATORS_SHOWN);
        if (*nodes)
            say(&w, "fallback",
                gg_format(w.arena, "%s left to the reference: %s",
                          gg_spell_line(w.arena, backend->key), nodes));
    }
    if (gg_digest_has_seeds(digest)) {
        say_worst_seed(&w, digest, "used", "a tensor error");
        say_worst_seed(&w, digest, "node_used", "a node error");
    }
    say_resolution(&w, digest);
    return w.lines;
}

const char *gg_describe_fallbacks(gg_arena *arena, const gg_bundle *bundle, int most) {
    json_t *sums = json_object(), *nodes;
    const char *op;
    for (int i = 0; i < bundle->count; i++) {
        json_t *fallback = json_object_get(bundle->results[i], "fallback");
        json_object_foreach (fallback, op, nodes)
            json_object_set_new(
                sums, op, json_integer(gg_field_integer(sums, op) + json_integer_value(nodes)));
    }
    gg_strings items = {0};
    json_object_foreach (sums, op, nodes)
        gg_strings_add(arena, &items, gg_format(arena, "%s x%lld", op, json_integer_value(nodes)));
    json_decref(sums);
    return gg_spell_line(arena, gg_spell_some(arena, &items, most));
}

const char *gg_describe_totals(const gg_digest *digest) {
    gg_arena *arena = digest->arena;
    long long outcomes[GG_OUTCOME_COUNT];
    for (gg_outcome outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        outcomes[outcome] = digest->all.outcomes[outcome] + gg_fuzz_unlisted(digest->run, outcome);
    const char *text =
        gg_format(arena, "%lld passed, %d failed, %lld skipped", outcomes[GG_OUTCOME_PASS],
                  gg_bundle_failures(&digest->all), outcomes[GG_OUTCOME_SKIPPED]);
    static const gg_outcome rare[] = {GG_OUTCOME_UNSUPPORTED, GG_OUTCOME_XFAIL, GG_OUTCOME_ERROR};
    for (int i = 0; i < GG_COUNT(rare); i++)
        if (outcomes[rare[i]])
            text =
                gg_format(arena, "%s, %lld %s", text, outcomes[rare[i]], gg_outcome_name(rare[i]));
    if (json_object_get(digest->run, "seconds"))
        text = gg_format(arena, "%s in %.1f s", text, gg_field_number(digest->run, "seconds"));
    const json_t *shard = json_object_get(digest->run, "shard");
    if (shard)
        text = gg_format(arena, "%s (shard %lld/%lld)", text, gg_field_integer(shard, "index"),
                         gg_field_integer(shard, "count"));
    return json_object_get(digest->run, "incomplete") ? gg_format(arena, "%s (incomplete)", text)
                                                      : text;
}

gg_run_status gg_run_status_of(const gg_digest *digest) {
    const int *outcomes = digest->all.outcomes;
    int failures = gg_bundle_failures(&digest->all);
    if (json_object_get(digest->run, "baseline") ? gg_changes_regressions(digest) : failures)
        return GG_RUN_FAILED;
    if (json_object_get(digest->run, "incomplete"))
        return GG_RUN_INCOMPLETE;
    if (outcomes[GG_OUTCOME_ERROR])
        return GG_RUN_ERROR;
    const json_t *mutation = json_object_get(digest->run, "mutation");
    if (mutation)
        return !gg_field_integer(mutation, "scored") ? GG_RUN_JUDGED_NOTHING
               : gg_mutation_fails(digest->run)      ? GG_RUN_FAILED
                                                     : GG_RUN_PASSED;
    return failures || outcomes[GG_OUTCOME_PASS] || outcomes[GG_OUTCOME_XFAIL]
               ? GG_RUN_PASSED
               : GG_RUN_JUDGED_NOTHING;
}

const char *gg_run_status_name(gg_run_status status) {
    static const char *const names[] = {"passed", "failed", "incomplete", "error",
                                        "nothing was judged"};
    return names[status];
}
