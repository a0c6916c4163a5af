// The changes against a baseline, in words.
#include "reports/changes.h"

#include "reports/spell.h"

enum { CASES_SHOWN = 4, LABEL_WIDTH = 21 };

static bool is_regression(const gg_bundle *group) {
    return json_is_true(json_object_get(group->results[0], "regression"));
}

int gg_changes_regressions(const gg_digest *digest) {
    int count = 0;
    for (int i = 0; i < digest->changes.count; i++)
        count += is_regression(digest->changes.items[i]) ? digest->changes.items[i]->count : 0;
    return count;
}

static const char *line_of(gg_arena *arena, const gg_bundle *group) {
    const json_t *first = group->results[0];
    const char *detail = gg_field_text(first, "detail");
    gg_strings cases = gg_bundle_cases(arena, group);
    if (*detail)
        cases.items[0] = gg_format(arena, "%s (%s)", cases.items[0], detail);
    return gg_spell_line(
        arena, gg_format(arena, "  %-*s%s: %s", LABEL_WIDTH, gg_field_text(first, "change"),
                         gg_field_text(first, "what"), gg_spell_some(arena, &cases, CASES_SHOWN)));
}

gg_strings gg_describe_regressions(const gg_digest *digest) {
    gg_strings lines = {0};
    for (int i = 0; i < digest->changes.count; i++)
        if (is_regression(digest->changes.items[i]))
            gg_strings_add(digest->arena, &lines, line_of(digest->arena, digest->changes.items[i]));
    return lines;
}

gg_strings gg_describe_changes(const gg_digest *digest, int most) {
    gg_arena *arena = digest->arena;
    const gg_bundles *groups = &digest->changes;
    const json_t *baseline = json_object_get(digest->run, "baseline");
    gg_strings lines = {0};
    if (!baseline)
        return lines;
    gg_strings_add(
        arena, &lines,
        gg_format(arena, "baseline %s: %s", gg_spell_line(arena, gg_field_text(baseline, "file")),
                  groups->count
                      ? gg_spell_amount(arena, gg_changes_regressions(digest), "regression")
                      : "nothing changed"));
    for (int i = 0; i < groups->count && i < most; i++)
        gg_strings_add(arena, &lines, line_of(arena, groups->items[i]));
    if (groups->count > most)
        gg_strings_add(arena, &lines,
                       gg_format(arena, "  and %s more in the report",
                                 gg_spell_count(arena, groups->count - most)));
    return lines;
}
