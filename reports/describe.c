// One result in words.
#include "reports/describe.h"

#include "reports/paragraph.h"
#include "reports/spell.h"

#include <ctype.h>
#include <string.h>

enum { TENSORS_SHOWN = 3, RESULT_INDENT = 2 };

static void say_culprit(gg_paragraph *w, const json_t *culprit) {
    const char *what = gg_name_in(w, culprit, "op");
    if (gg_field_integer(culprit, "opset"))
        what = gg_format(w->arena, "%s-%lld", what, gg_field_integer(culprit, "opset"));
    what = gg_with(w, what, ", ", gg_name_in(w, culprit, "phase"));
    if (gg_field_integer(culprit, "step"))
        what = gg_format(w->arena, "%s, step %lld", what, gg_field_integer(culprit, "step"));
    what = gg_with(w, what, ", in its ", gg_name_in(w, culprit, "kernel"));
    const char *line = gg_format(w->arena, "%s  (%s)", gg_name_in(w, culprit, "node"), what);
    line = gg_with(w, line, "  ", gg_some_names(w, gg_field_list(w->arena, culprit, "inputs"), 8));
    line = gg_with(w, line, "  ",
                   gg_some_names(w, gg_field_list(w->arena, culprit, "attributes"), 12));
    gg_say(w, "culprit", line);
    gg_say(w, "", gg_field_text(culprit, "message"));
    gg_say(w, "fused",
           gg_some_names(w, gg_field_list(w->arena, culprit, "group"), GG_OPERATORS_SHOWN));
}

static const char *worst_element(gg_paragraph *w, const json_t *tensor) {
    gg_strings index = gg_field_list(w->arena, tensor, "index");
    const char *place =
        index.count ? gg_format(w->arena, "[%s]", gg_strings_join(w->arena, &index, ",")) : "";
    return gg_format(w->arena, "%s is %s, expected %s", place, gg_name_in(w, tensor, "actual"),
                     gg_name_in(w, tensor, "expected"));
}

// "1,907 of 2,048 elements"
static const char *elements_over(gg_paragraph *w, const json_t *tensor) {
    if (!json_object_get(tensor, "over"))
        return "";
    return gg_format(w->arena, "%s of %s",
                     gg_spell_count(w->arena, gg_field_integer(tensor, "over")),
                     gg_spell_amount(w->arena, gg_field_integer(tensor, "count"), "element"));
}

// Under `auto` each element has a limit of its own, except in files that have no `test`.
static const char *rule_of(gg_paragraph *w, const json_t *tensor) {
    bool automatic = json_is_true(json_object_get(tensor, "auto"));
    return gg_format(w->arena, "(rtol %s, atol %s%s%s; %s)",
                     gg_spell_real(w->arena, gg_field_number(tensor, "rtol")),
                     automatic && json_object_get(tensor, "test") ? "up to " : "",
                     gg_spell_real(w->arena, gg_field_number(tensor, "atol")),
                     automatic ? ", auto" : "", gg_name_in(w, tensor, "rule"));
}

static void say_tensor(gg_paragraph *w, const char *label, const json_t *tensor) {
    const char *name = gg_name_in(w, tensor, "name"), *message = gg_field_text(tensor, "message");
    if (!json_object_get(tensor, "actual")) {
        gg_say(w, label, gg_with(w, name, ": ", message));
        return;
    }
    const char *test = gg_name_in(w, tensor, "test"), *element = worst_element(w, tensor);
    const char *share = gg_spell_share(w->arena, gg_field_number(tensor, "used"));
    share = gg_equal(share, "inf") ? "outside" : share;
    if (!*test || gg_equal(test, gg_test_name(GG_TEST_ELEMENT))) {
        gg_say(w, label,
               gg_with(w, gg_format(w->arena, "%s%s: %s its limit", name, element, share), "; ",
                       elements_over(w, tensor)));
        gg_say(w, "", gg_with(w, "", "  ", rule_of(w, tensor)));
        gg_say(w, "", gg_with(w, "", "  ", message));
        return;
    }
    gg_say(w, label, gg_format(w->arena, "%s: %s the limit of the %s test", name, share, test));
    gg_say(w, "", gg_with(w, "", "  ", message));
    gg_say(w, "",
           gg_format(w->arena, "  the worst element%s%s; %s", *element == '[' ? " " : "", element,
                     gg_field_integer(tensor, "over")
                         ? gg_with(w, elements_over(w, tensor), " ", "over their own limit")
                         : "none is over its own limit"));
    gg_say(w, "", gg_with(w, "", "  ", rule_of(w, tensor)));
}

const char *gg_describe_pattern(gg_arena *arena, const json_t *result) {
    gg_paragraph w = {arena};
    const json_t *map = json_object_get(result, "error_map");
    const char *pattern = gg_name_in(&w, map, "pattern");
    return *pattern ? gg_with(&w, gg_name_in(&w, map, "name"), ": ", pattern) : "";
}

static void say_tensors(gg_paragraph *w, const json_t *result, const char *label) {
    int count, failing = 0;
    const json_t **tensors = gg_field_worst_tensors(w->arena, result, &count);
    while (failing < count && gg_equal(gg_field_text(tensors[failing], "status"), "fail"))
        failing++;
    for (int i = 0; i < failing && i < TENSORS_SHOWN; i++)
        say_tensor(w, i ? "" : label, tensors[i]);
    if (failing > TENSORS_SHOWN)
        gg_say(w, "",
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
static void say_message(gg_paragraph *w, const json_t *result) {
    const char *said = gg_field_text(json_object_get(result, "culprit"), "message"), *label = "why";
    const char *first_said = gg_format(w->arena, "%.*s", (int)strcspn(said, "\n"), said);
    char *rest = gg_format(w->arena, "%s", gg_field_text(result, "message"));
    while (rest) {
        const char *line = strsep(&rest, "\n");
        if (!*line || restates_a_tensor(result, line) ||
            (*said && (strstr(said, line) || gg_ends_with(line, first_said))))
            continue;
        gg_say(w, label, line);
        label = "";
    }
}

static void say_later_culprits(gg_paragraph *w, const json_t *result) {
    const json_t *later = json_object_get(result, "later_culprits");
    for (size_t i = 0; i < json_array_size(later) && i < TENSORS_SHOWN; i++) {
        const json_t *culprit = json_array_get(later, i);
        const char *message = gg_field_text(culprit, "message");
        gg_say(w, "also",
               gg_format(w->arena, "%s  (%s, %s)  %.*s", gg_name_in(w, culprit, "node"),
                         gg_name_in(w, culprit, "op"), gg_name_in(w, culprit, "phase"),
                         (int)strcspn(message, "\n"), message));
    }
}

static gg_paragraph describe(const gg_digest *digest, gg_arena *arena, const json_t *result) {
    gg_paragraph w = {arena, RESULT_INDENT, .digest = digest};
    bool is_unjudged = gg_outcome_of(result) == GG_OUTCOME_UNSUPPORTED &&
                       gg_result_remarks(arena, result, GG_REMARK_UNJUDGED).count;
    const char *status = is_unjudged ? "unjudged" : gg_outcome_name(gg_outcome_of(result));
    char *heading = gg_format(arena, "%s %s", status, gg_title_of(&w, result));
    for (size_t i = 0; status[i]; i++)
        heading[i] = (char)toupper(heading[i]);
    gg_strings_add(arena, &w.lines, heading);
    const json_t *culprit = json_object_get(result, "culprit");
    if (culprit)
        say_culprit(&w, culprit);
    else
        say_tensors(&w, result, "wrong");
    gg_say(&w, "pattern", gg_describe_pattern(arena, result));
    say_later_culprits(&w, result);
    if (culprit)
        say_tensors(&w, result, "affects");
    say_message(&w, result);
    gg_say(&w, "explained",
           gg_with(&w, "", "if it is meant to work so, it would pass under this rule:\n",
                   gg_name_in(&w, result, "explained_by")));
    gg_say(&w, "expected", gg_with(&w, "", "to fail: ", gg_field_text(result, "reason")));
    gg_say(&w, "fails", gg_name_in(&w, result, "needs"));
    gg_say(&w, "shrunk to", gg_name_in(&w, result, "found"));
    gg_say(&w, "repeat", gg_name_in(&w, result, "repro"));
    gg_say(&w, "shrink", gg_name_in(&w, result, "shrink"));
    return w;
}

gg_strings gg_describe_result(const gg_digest *digest, gg_arena *arena, const json_t *result) {
    return describe(digest, arena, result).lines;
}

gg_strings gg_describe_cause(const gg_digest *digest, const gg_bundle *cause) {
    gg_arena *arena = digest->arena;
    gg_paragraph w = describe(digest, arena, cause->results[0]);
    gg_bundle others = {.results = cause->results + 1, .count = cause->count - 1};
    if (others.count)
        gg_say(&w, "likewise",
               gg_format(arena, "%s: %s", gg_spell_amount(arena, others.count, "more result"),
                         gg_some_names(&w, gg_bundle_cases(arena, &others), GG_CASES_SHOWN)));
    return w.lines;
}

gg_strings gg_describe_result_remarks(gg_arena *arena, const json_t *result) {
    static const gg_remark kinds[] = {GG_REMARK_WARNING, GG_REMARK_UNJUDGED, GG_REMARK_NOTE};
    gg_paragraph w = {arena};
    for (int i = 0; i < GG_COUNT(kinds); i++)
        gg_say_each(&w, gg_remark_label(kinds[i]), gg_result_remarks(arena, result, kinds[i]));
    gg_say(&w, "fallback",
           gg_describe_fallbacks(arena, &(gg_bundle){.results = &result, .count = 1},
                                 GG_OPERATORS_SHOWN));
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
