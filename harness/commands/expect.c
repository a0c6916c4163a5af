// Known failures.
#include "harness/commands/expect.h"

#include "core/file.h"
#include "core/map.h"
#include "harness/judge/result.h"

#include <string.h>

static const char *text_at(const json_t *result, const char *key) {
    return json_string_value(json_object_get(result, key));
}

bool gg_result_failed(const json_t *result) {
    const char *status = text_at(result, "status");
    return gg_equal(status, "fail") || gg_equal(status, "crash") || gg_equal(status, "timeout");
}

void gg_expect_apply(const gg_rules *expected, const gg_job *job, const gg_backend_spec *backend,
                     json_t *result) {
    bool passed = gg_equal(text_at(result, "status"), "pass");
    gg_subject subject = {job->origin, backend, gg_dtype_parse(text_at(result, "dtype"))};
    for (int i = expected->count - 1; i >= 0 && (passed || gg_result_failed(result)); i--) {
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
        if (!gg_result_failed(result) && !gg_equal(text_at(result, "status"), "xfail"))
            continue;
        const char *options = text_at(result, "options"), *backend = text_at(result, "backend");
        const char *selectors = gg_format(
            &arena, "- case: %s\n  backend: %s\n  dtype: %s\n",
            gg_yaml_quote(&arena, text_at(result, "case")),
            gg_yaml_quote(&arena, options ? gg_format(&arena, "%s:%s", backend, options) : backend),
            text_at(result, "dtype"));
        if (gg_map_get(&written, selectors))
            continue;
        gg_map_put(&arena, &written, selectors, result);
        const char *reason =
            text_at(result, json_object_get(result, "reason") ? "reason" : "message");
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
