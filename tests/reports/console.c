// The report and the progress line on the console.
#include "tests/reports/runs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

Test(console, a_failure_gives_its_cause_first_and_the_commands_last) {
    json_t *run = gg_sample_run("");
    gg_sample_failure(run, "bert", "Gelu");
    const char *text = gg_sample_console(run);
    GG_ASSERT_HAS(text, "FAIL bert  cuda  float32  seed 1\n"
                        "  culprit   /layer.1/act  (Gelu-20, backward)  x float32[2,16]\n"
                        "            dx[1] is off\n"
                        "  affects   grad/w2[1,3] is 0.6, expected 0.5: 41x its limit; 1,907 "
                        "of 2,048 elements\n"
                        "              (rtol 2e-5, atol 3e-7; models.yaml:12)\n");
    GG_ASSERT_HAS(text, "            and 1 more tensor\n"
                        "  repeat    gradgate run a.yaml\n"
                        "  shrink    gradgate shrink a.yaml\n");
    GG_ASSERT_LACKS(text, "grad/w0");
}

Test(console, a_failure_of_scale_has_its_test_its_pattern_and_its_rule) {
    json_t *run = gg_sample_run("");
    gg_sample_scaled(run, "flash");
    GG_ASSERT_HAS(
        gg_sample_console(run),
        "\n\n"
        "FAIL flash  cpu  float32  seed 1\n"
        "  wrong     grad/q: 2.2x the limit of the scale test\n"
        "              its scale is off by 0.02\n"
        "              the worst element [1,3,9] is 2.04, expected 2; none is over its own limit\n"
        "              (rtol 0, atol up to 0.25, auto; default)\n"
        "  pattern   " GG_SAMPLE_PATTERN "\n"
        "  explained if it is meant to work so, it would pass under this rule:\n"
        "            " GG_SAMPLE_RULE "\n"
        "  repeat ");
    const char *files[] = {"summary.md", "junit.xml"};
    for (int i = 0; i < GG_COUNT(files); i++) {
        GG_ASSERT_HAS(gg_sample_report(run, files[i]), GG_SAMPLE_PATTERN);
        GG_ASSERT_HAS(gg_test_read(files[i]), GG_SAMPLE_RULE);
    }
    GG_ASSERT_HAS(gg_test_read("junit.xml"), "off by 0.02 (" GG_SAMPLE_PATTERN ")\"");
}

Test(console, failures_of_one_cause_fold_whatever_their_case) {
    json_t *run = gg_sample_run("");
    for (int i = 0; i < 12; i++)
        gg_sample_scaled(run, gg_format(gg_test_arena(), "flash%d", i));
    cr_assert_eq(gg_occurrences(gg_sample_console(run), "FAIL "), 1);
}

Test(console, the_resolution_is_that_of_the_tensors_that_passed_and_are_not_zero) {
    json_t *run = gg_sample_run("");
    gg_sample_scaled(run, "flash");
    GG_ASSERT_LACKS(gg_sample_console(run), "resolution");
    gg_sample_result(run, "mlp",
                     "'tensors': [{'name': 'a', 'status': 'pass', 'resolution': 1e-7},"
                     "{'name': 'b', 'status': 'pass', 'resolution': 0.12},"
                     "{'name': 'c', 'status': 'pass', 'resolution': 3e-6},"
                     "{'name': 'zero', 'status': 'pass', 'resolution': 1e300, 'peak': 0},"
                     "{'name': 'drowned', 'status': 'unjudged', 'resolution': 4}]");
    GG_ASSERT_HAS(
        gg_sample_console(run),
        "resolution  a relative error of scale of 3e-6 would fail half of the tensors that passed\n"
        "            the coarsest needs 0.12: b of mlp  cpu  float32  seed 1\n");
}

Test(console, every_status_is_explained_and_the_totals_come_last) {
    const char *text = gg_sample_console(gg_sample_mixed_run());
    const char *parts[] = {"CRASH crash",
                           "cause of timeout",
                           "XPASS xpass",
                           "ticket 6",
                           "xfail: ticket 5",
                           "cause of unsupported",
                           "cause of skipped",
                           "a rule matched nothing",
                           "pass: zeros would pass",
                           "grad/b: drowned",
                           "batch is 2",
                           "Det x2",
                           "0.43x"};
    for (int i = 0; i < GG_COUNT(parts); i++)
        GG_ASSERT_HAS(text, parts[i]);
    GG_ASSERT_LACKS(text, "cause of error");
    GG_ASSERT_LACKS(text, " \n");
    cr_assert(
        gg_ends_with(text, "\n1 passed, 4 failed, 1 skipped, 1 unsupported, 1 xfail, 1 error\n"));
}

Test(console, an_empty_run_has_only_totals) {
    cr_assert_str_eq(gg_sample_console(gg_sample_run("")), "0 passed, 0 failed, 0 skipped\n");
}

Test(console, many_failures_fold_by_operator_and_warnings_by_text) {
    json_t *run = gg_sample_run("");
    for (int i = 0; i < 200; i++) {
        gg_sample_failure(run, gg_format(gg_test_arena(), "bad%d", i), i ? "Gemm" : "Relu");
        gg_sample_result(run, gg_format(gg_test_arena(), "good%d", i), "'warnings': ['weak']");
    }
    const char *text = gg_sample_console(run);
    cr_assert_eq(gg_occurrences(text, "FAIL "), 2);
    cr_assert(strstr(text, "Gemm") < strstr(text, "Relu"));
    GG_ASSERT_HAS(text, "198 more results: bad2, bad3, bad4, bad5 and 194 more");
    GG_ASSERT_HAS(text, "good0, good1, good2, good3 and 196 more: weak");
    cr_assert_lt(gg_occurrences(text, "\n"), 50);
}

Test(console, the_worst_seed_is_named) {
    json_t *run = gg_sample_run("");
    gg_sample_result(run, "mlp", "'seed': 4, 'used': 0.1");
    GG_ASSERT_LACKS(gg_sample_console(run), "worst seed");
    gg_sample_result(run, "mlp", "'seed': 5, 'used': 0.62");
    gg_sample_result(run, "mlp", "'seed': 6, 'used': 0.3");
    const char *text = gg_sample_console(run);
    GG_ASSERT_HAS(text, "a tensor error of 0.62x: mlp  cpu  float32  seed 5\n");
    GG_ASSERT_HAS(text, "5 (of 3)");
}

Test(console, names_cannot_steer_the_terminal_or_start_a_line) {
    const char *text = gg_sample_console(gg_sample_odd_run());
    GG_ASSERT_HAS(text, "\\x1b[2J\\x07\\x0a```|\\xff\\u009b\\uffff");
    cr_assert_null(strpbrk(text, "\033\a\xff\x9b"));
    GG_ASSERT_LACKS(text, "\n`");
}

// What a terminal is sent for a run of one result.
static const char *on_a_terminal(void) {
    setenv("TERM", "xterm", true);
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    FILE *stream = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
    cr_assert_not_null(stream);
    json_t *run = gg_sample_run("");
    gg_sample_result(run, "mlp\a", "");
    gg_console_progress(stream, 1, 2, "pass", "mlp\a");
    gg_console_progress(stream, 2, 2, "", "");
    gg_console_report(stream, run, true);
    char *text = GG_NEW(gg_test_arena(), char, 4096);
    for (size_t size = 0; !strstr(text, "skipped"); size = strlen(text))
        cr_assert_gt(read(screen, text + size, 4095 - size), 0);
    fclose(stream);
    close(screen);
    return text;
}

Test(console, a_terminal_gets_progress_and_colour_unless_no_color_is_set) {
    unsetenv("NO_COLOR");
    const char *text = on_a_terminal();
    cr_assert(gg_starts_with(text, "\r\033[K[1/2] pass mlp\\x07\r\033[K\033[1mbackend"));
    GG_ASSERT_HAS(text, "\033[32m1 passed");
    setenv("NO_COLOR", "1", true);
    GG_ASSERT_LACKS(strstr(on_a_terminal(), "status"), "\033");
}

Test(console, a_file_gets_no_progress) {
    FILE *file = fopen(gg_test_path("log"), "w");
    gg_console_progress(file, 1, 2, "", "");
    fclose(file);
    cr_assert_str_eq(gg_test_read("log"), "");
}
