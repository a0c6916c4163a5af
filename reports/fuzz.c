// What `gradgate fuzz` covered: as text, and summed over shards.
#include "reports/fuzz.h"

#include "reports/fields.h"
#include "reports/spell.h"

#include <string.h>
#include <sys/param.h>

enum { NAMES_SHOWN = 6 };

static json_t *part_of(const json_t *run, const char *key) {
    return json_object_get(json_object_get(run, "fuzz"), key);
}

// The features of an operator that was never judged do not count; it is named instead.
static long long total_of(const json_t *run, const char *key) {
    long long total = 0;
    const char *name;
    const json_t *series;
    json_object_foreach (part_of(run, "coverage"), name, series)
        if (gg_field_integer(series, "judged") || gg_equal(key, "cases"))
            total += gg_field_integer(series, key);
    return total;
}

long long gg_fuzz_unlisted(const json_t *run, gg_outcome outcome) {
    return gg_field_integer(part_of(run, "unlisted"), gg_outcome_name(outcome));
}

// Rounded down, so that 100% means all.
static const char *share_of(gg_arena *arena, const json_t *run, const char *kind,
                            const char *words) {
    long long possible = total_of(run, kind),
              judged = total_of(run, gg_format(arena, "%s_judged", kind));
    return gg_format(arena, "%s of %s %s (%d%%)", gg_spell_count(arena, judged),
                     gg_spell_count(arena, possible), words,
                     possible > 0 ? (int)(100.0 * (double)judged / (double)possible) : 0);
}

gg_strings gg_describe_fuzz(gg_arena *arena, const json_t *run) {
    gg_strings lines = {0}, drawn = {0}, unjudged = {0};
    const char *name;
    const json_t *series;
    long long unlisted = 0;
    json_object_foreach (part_of(run, "coverage"), name, series) {
        if (gg_field_integer(series, "cases"))
            gg_strings_add(arena, &drawn, name);
        if (gg_field_integer(series, "cases") && !gg_field_integer(series, "judged"))
            gg_strings_add(arena, &unjudged, gg_spell_line(arena, name));
    }
    if (!drawn.count)
        return lines;
    bool has_graphs = json_object_get(part_of(run, "coverage"), "graph");
    int operators = drawn.count - has_graphs;
    gg_strings_add(
        arena, &lines,
        gg_format(arena, "searched    %s%s%s; %s judged",
                  gg_spell_amount(arena, total_of(run, "cases"), operators ? "case" : "graph"),
                  operators ? " of " : "",
                  operators ? gg_spell_amount(arena, operators, "operator") : "",
                  gg_spell_count(arena, total_of(run, "judged"))));
    gg_strings_add(arena, &lines,
                   gg_format(arena, "covered     %s%s, and %s",
                             json_array_size(json_object_get(run, "runs")) > 1 ? "at least " : "",
                             share_of(arena, run, "pairs", "pairs of features"),
                             share_of(arena, run, "triples", "triples")));
    if (unjudged.count && operators)
        gg_strings_add(arena, &lines,
                       gg_format(arena, "%12sand nothing of %s", "",
                                 gg_spell_some(arena, &unjudged, NAMES_SHOWN)));
    for (gg_outcome outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        unlisted += gg_fuzz_unlisted(run, outcome);
    if (unlisted)
        gg_strings_add(arena, &lines,
                       gg_format(arena,
                                 "unlisted    %s without a failure, which only the totals count",
                                 gg_spell_amount(arena, unlisted, "result")));
    return lines;
}

static json_t *member(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static void add_counts(json_t *sums, json_t *counts) {
    const char *key;
    const json_t *count;
    json_object_foreach (counts, key, count) {
        long long before = gg_field_integer(sums, key),
                  more = MIN(json_integer_value(count), INT32_MAX);
        bool overlaps = gg_starts_with(key, "pairs") || gg_starts_with(key, "triples");
        json_object_set_new(sums, key, json_integer(overlaps ? MAX(before, more) : before + more));
    }
}

void gg_fuzz_merge(json_t *merged, const json_t *run) {
    if (!json_object_get(run, "fuzz"))
        return;
    json_t *fuzz = member(merged, "fuzz"), *coverage = member(fuzz, "coverage"), *series;
    const char *name;
    add_counts(member(fuzz, "unlisted"), part_of(run, "unlisted"));
    json_object_foreach (part_of(run, "coverage"), name, series)
        add_counts(member(coverage, name), series);
}
