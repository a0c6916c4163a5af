// State that an op-level backend keeps between calls shows within one case.
#include "tests/cli/cli.h"

static gg_test_run run_softmax(const char *mode, const char *option) {
    gg_test_write("c.yaml", "{name: c, op: Softmax, inputs: {x: {shape: [3, 5]}}}");
    return GG_GRADGATE(
        "run", "c.yaml", "-b",
        gg_format(gg_test_arena(), GG_BUILD_DIR "/test-plugins/stateful.so:mode=%s", mode), option);
}

Test(earlier_calls, what_is_kept_from_the_first_values_fails_and_the_result_says_why) {
    gg_test_run run = run_softmax("keeps_first", NULL);
    assert_culprit(first_result(&run), "Softmax", "forward");
    GG_ASSERT_HAS(run.out, "it passes with --no-reuse");
    GG_ASSERT_EXIT(run_softmax("keeps_first", "--no-reuse"), 0);
}

Test(earlier_calls, the_one_call_after_an_empty_batch_is_judged) {
    gg_test_run run = run_softmax("wrong_after_empty", NULL);
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(run.out, "after a call on an empty batch: y[0,");
}

Test(earlier_calls, a_backend_need_not_take_an_empty_batch) {
    const char *modes[] = {"none", "declines_if_empty", "fails_if_empty", "crashes_if_empty"};
    for (int i = 0; i < GG_COUNT(modes); i++) {
        gg_test_run run = run_softmax(modes[i], NULL);
        ASSERT_TEXT(first_result(&run), "status", "pass");
        cr_expect_eq(strstr(run.out, "crashed on an empty batch") != NULL, i == 3, "%s", run.out);
    }
}

Test(earlier_calls, a_failure_that_needs_none_is_not_put_down_to_them) {
    gg_test_write("c.yaml", "{name: c, op: Softmax, inputs: {x: {shape: [3, 5]}}}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:fault=scaled");
    GG_ASSERT_EXIT(run, 1);
    cr_expect_null(strstr(run.out, "--no-reuse"));
}
