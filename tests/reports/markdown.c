// summary.md
#include "tests/reports/runs.h"

Test(markdown, it_has_the_culprits_the_errors_and_the_warnings) {
    const char *text = gg_sample_report(gg_sample_mixed_run(), "summary.md");
    cr_assert(gg_starts_with(text, "## gradgate: failed\n\n1 passed, 4 failed"));
    const char *parts[] = {"| `wrong` | 1 | `Gelu backward` | `cuda` |", "gradgate shrink a.yaml",
                           "cause of error", "zeros would pass", "a rule matched nothing"};
    for (int i = 0; i < GG_COUNT(parts); i++)
        GG_ASSERT_HAS(text, parts[i]);
}

Test(markdown, only_a_run_that_judged_something_has_passed) {
    json_t *run = gg_sample_run("");
    gg_sample_result(run, "a", "'status': 'unsupported'");
    GG_ASSERT_HAS(gg_sample_report(run, "summary.md"), "gradgate: nothing was judged");
    gg_sample_result(run, "b", "");
    GG_ASSERT_HAS(gg_sample_report(run, "summary.md"), "gradgate: passed");
    gg_sample_result(run, "c", "'status': 'error'");
    GG_ASSERT_HAS(gg_sample_report(run, "summary.md"), "gradgate: error");
}

// A span of code ends at the next run of as many backticks as it began with.
static const char *outside_code(const char *line) {
    char *kept = gg_text_copy(gg_test_arena(), line), *end = kept;
    for (size_t fence = 0, run; *line; line += run ? run : 1) {
        run = strspn(line, "`");
        if (run)
            fence = !fence ? run : fence == run ? 0 : fence;
        else if (!fence)
            *end++ = *line;
        cr_assert(line[run ? run : 1] || !fence, "a span is left open");
    }
    *end = '\0';
    return kept;
}

Test(markdown, names_cannot_leave_their_code) {
    json_t *run = gg_sample_odd_run();
    gg_sample_failure(run, "`a|b``", "Gemm");
    char *rest = (char *)gg_sample_report(run, "summary.md");
    GG_ASSERT_HAS(rest, "| ``` `a\\|b`` ``` |");
    for (bool fenced = false; rest;) {
        const char *line = strsep(&rest, "\n");
        if (strspn(line, " ") < 4 && gg_starts_with(line + strspn(line, " "), "```")) {
            cr_assert_str_eq(line, fenced ? "```" : "```text");
            fenced = !fenced;
        } else if (!fenced) {
            GG_ASSERT_LACKS(outside_code(line), "<");
        }
    }
}

Test(markdown, a_huge_run_fits_a_comment) {
    json_t *run = gg_sample_run("");
    const char *long_text = gg_format(gg_test_arena(), "%5000s", "");
    for (int i = 0; i < 300; i++) {
        const char *name = gg_format(gg_test_arena(), "%d%s", i, long_text);
        gg_sample_failure(run, name, name);
        gg_sample_result(run, name,
                         gg_format(gg_test_arena(),
                                   "'status': 'error', 'message': '%s', 'warnings': ['%s']", name,
                                   name));
    }
    cr_assert_lt(strlen(gg_sample_report(run, "summary.md")), 65536);
}
