// Known failures.
#include "harness/commands/expect.h"

#include "core/file.h"
#include "core/map.h"
#include "harness/judge/result.h"
#include "reports/fields.h"

#include <string.h>

static bool failed(const json_t *result) {
    return gg_outcome_is_failure(gg_outcome_of(result)) &&
           gg_outcome_of(result) != GG_OUTCOME_XPASS;
}

void gg_expect_apply(const gg_rules *expected, const gg_job *job, const gg_backend_spec *backend,
                     json_t *result) {
    bool passed = gg_outcome_of(result) == GG_OUTCOME_PASS;
    gg_subject subject = {job->origin, backend, gg_dtype_parse(gg_field_text(result, "dtype"))};
    for (int i = expected->count - 1; i >= 0 && (passed || failed(result)); i--) {
        const gg_rule *entry = expected->items[i];
        if (!gg_rule_selects(expected->items[i], &subject))
            continue;
        if (passed && entry->sometimes)
            return;
        gg_result_set_text(result, "status", passed ? "xpass" : "xfail");
        gg_result_set_text(result, "reason", entry->reason);
        if (passed) {
            gg_arena arena = {0};
            gg_result_say(result, gg_format(&arena, "it passes, but %s lists it as a known failure",
                                            entry->place));
            gg_arena_free(&arena);
        }
        return;
    }
}

static gg_status write_entries(FILE *file, const void *context) {
    gg_arena arena = {0};
    gg_map written = {0};
    size_t index;
    json_t *result;
    fputs("# Known failures, for gradgate run --expect. Replace each reason with the cause.\n",
          file);
    json_array_foreach ((const json_t *)context, index, result) {
        if (!failed(result) && gg_outcome_of(result) != GG_OUTCOME_XFAIL)
            continue;
        const char *selectors = gg_format(&arena, "- case: %s\n  backend: %s\n  dtype: %s\n",
                                          gg_yaml_quote(&arena, gg_field_text(result, "case")),
                                          gg_yaml_quote(&arena, gg_field_backend(&arena, result)),
                                          gg_field_text(result, "dtype"));
        if (gg_map_get(&written, selectors))
            continue;
        gg_map_put(&arena, &written, selectors, result);
        const char *reason =
            gg_field_text(result, json_object_get(result, "reason") ? "reason" : "message");
        fprintf(
            file, "%s  reason: %s\n", selectors,
            gg_yaml_quote(&arena, gg_format(&arena, "%.*s", (int)strcspn(reason, "\n"), reason)));
    }
    if (!written.count)
        fputs("[]\n", file);
    gg_arena_free(&arena);
    return GG_OK;
}

gg_status gg_expect_write(const char *path, const json_t *results) {
    return gg_file_stream(path, write_entries, results);
}
