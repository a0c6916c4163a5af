// junit.xml: a test suite for each backend and type, and a test case for each result.
#include "reports/writers.h"

#include "reports/changes.h"
#include "reports/describe.h"
#include "reports/spell.h"

#include <string.h>

static const char *const elements[GG_OUTCOME_COUNT] = {
    [GG_OUTCOME_FAIL] = "failure",    [GG_OUTCOME_XPASS] = "failure",
    [GG_OUTCOME_CRASH] = "error",     [GG_OUTCOME_TIMEOUT] = "error",
    [GG_OUTCOME_ERROR] = "error",     [GG_OUTCOME_XFAIL] = "skipped",
    [GG_OUTCOME_SKIPPED] = "skipped", [GG_OUTCOME_UNSUPPORTED] = "skipped",
};

void gg_write_markup_text(FILE *file, const char *text) {
    static const char special[] = "<>&\"", *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(entities[found - special], file);
        else
            fputc(*text, file);
    }
}

static void put_attribute(FILE *file, gg_arena *arena, const char *name, const char *value) {
    fprintf(file, " %s=\"", name);
    gg_write_markup_text(file, gg_spell_line(arena, value));
    fputc('"', file);
}

static void put_output(FILE *file, gg_arena *arena, const char *indent, gg_strings lines) {
    if (!lines.count)
        return;
    fprintf(file, "%s<system-out>", indent);
    gg_write_markup_text(file, gg_strings_join(arena, &lines, "\n"));
    fputs("</system-out>\n", file);
}

static const char *headline(gg_arena *arena, const json_t *result) {
    const json_t *culprit = json_object_get(result, "culprit");
    const char *text =
        gg_field_text(result, json_object_get(result, "reason") ? "reason" : "message");
    if (culprit && gg_outcome_of(result) != GG_OUTCOME_XFAIL)
        text = gg_format(arena, "%s (%s, %s): %s", gg_field_text(culprit, "node"),
                         gg_field_text(culprit, "op"), gg_field_text(culprit, "phase"),
                         gg_field_text(culprit, "message"));
    text = gg_format(arena, "%s%s%.*s", gg_field_text(result, "status"), *text ? ": " : "",
                     (int)strcspn(text, "\n"), text);
    const char *pattern = gg_describe_pattern(arena, result);
    return *pattern && !json_object_get(result, "reason")
               ? gg_format(arena, "%s (%s)", text, pattern)
               : text;
}

static void put_outcome(FILE *file, const gg_digest *digest, gg_arena *arena,
                        const json_t *result) {
    const char *element = elements[gg_outcome_of(result)];
    if (!element)
        return;
    fprintf(file, "      <%s", element);
    put_attribute(file, arena, "message", headline(arena, result));
    if (!gg_equal(element, "skipped"))
        put_attribute(file, arena, "type", gg_field_text(result, "status"));
    fputc('>', file);
    gg_strings lines = gg_describe_result(digest, arena, result);
    gg_write_markup_text(file, gg_strings_join(arena, &lines, "\n"));
    fprintf(file, "</%s>\n", element);
}

static void put_case(FILE *file, const gg_digest *digest, const json_t *result, const char *suite) {
    gg_arena arena = {0};
    const char *name = gg_field_text(result, "case");
    if (gg_digest_has_seeds(digest))
        name = gg_format(&arena, "%s seed %lld", name, gg_field_integer(result, "seed"));
    fputs("    <testcase", file);
    put_attribute(file, &arena, "name", name);
    put_attribute(file, &arena, "classname", suite);
    fprintf(file, " time=\"%.3f\">\n", gg_field_number(result, "seconds"));
    put_outcome(file, digest, &arena, result);
    put_output(file, &arena, "      ", gg_describe_result_remarks(&arena, result));
    fputs("    </testcase>\n", file);
    gg_arena_free(&arena);
}

static int count_of(const gg_bundle *bundle, const char *element) {
    int count = 0;
    for (int outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        count += gg_equal(elements[outcome], element) ? bundle->outcomes[outcome] : 0;
    return count;
}

// `faults` counts test cases with an error that are not results.
static void put_counts(FILE *file, const gg_bundle *bundle, int faults) {
    double seconds = 0;
    for (int i = 0; i < bundle->count; i++)
        seconds += gg_field_number(bundle->results[i], "seconds");
    fprintf(file, " tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\"",
            bundle->count + faults, count_of(bundle, "failure"), count_of(bundle, "error") + faults,
            seconds);
}

static void put_suite(FILE *file, const gg_digest *digest, const gg_bundle *suite) {
    gg_arena *arena = digest->arena;
    const char *name = gg_format(arena, "%s.%s", gg_field_backend(arena, suite->results[0]),
                                 gg_field_text(suite->results[0], "dtype"));
    fputs("  <testsuite", file);
    put_attribute(file, arena, "name", name);
    put_counts(file, suite, 0);
    fprintf(file, " skipped=\"%d\">\n", count_of(suite, "skipped"));
    for (int i = 0; i < suite->count; i++)
        put_case(file, digest, suite->results[i], name);
    put_output(file, arena, "    ", gg_describe_run_warnings(digest));
    fputs("  </testsuite>\n", file);
}

// A CI server that reads only this file must not show green for a run that lacks results.
static gg_strings faults_of_run(const gg_digest *digest) {
    gg_strings faults = gg_describe_regressions(digest);
    if (json_object_get(digest->run, "incomplete"))
        gg_strings_add(
            digest->arena, &faults,
            gg_format(digest->arena, "incomplete: %s", gg_field_text(digest->run, "incomplete")));
    if (gg_describe_nothing_judged(digest))
        gg_strings_add(digest->arena, &faults, gg_describe_nothing_judged(digest));
    if (gg_mutation_fails(digest->run)) {
        gg_strings lines = gg_describe_mutation(digest->arena, digest->run);
        gg_strings_add(digest->arena, &faults, lines.items[lines.count - 1]);
    }
    return faults;
}

static void put_faults(FILE *file, gg_arena *arena, gg_strings faults) {
    fputs("  <testsuite name=\"gradgate\"", file);
    put_counts(file, &(gg_bundle){0}, 1);
    fputs(">\n    <testcase name=\"the run as a whole\" classname=\"gradgate\">\n      <error",
          file);
    put_attribute(file, arena, "message", faults.items[0] + strspn(faults.items[0], " "));
    fputs(" type=\"gate\">", file);
    for (int i = 0; i < faults.count; i++) {
        gg_write_markup_text(file, gg_spell_line(arena, faults.items[i]));
        fputc('\n', file);
    }
    fputs("</error>\n    </testcase>\n  </testsuite>\n", file);
}

gg_status gg_write_junit(FILE *file, const void *context) {
    const gg_digest *digest = context;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gradgate\"", file);
    gg_strings faults = faults_of_run(digest);
    put_counts(file, &digest->all, faults.count > 0);
    fputs(">\n", file);
    if (faults.count)
        put_faults(file, digest->arena, faults);
    for (int i = 0; i < digest->suites.count; i++)
        put_suite(file, digest, digest->suites.items[i]);
    fputs("</testsuites>\n", file);
    return GG_OK;
}
