// Correct backends pass where many elements tie, and where an input is NaN.
#include "tests/cli/cli.h"

#define KINKS(file) GG_SOURCE_DIR "/tests/cli/kinks/" file

Test(kinks, any_sharing_of_a_tie_passes_under_broadcasting) {
    gg_test_run run =
        GG_GRADGATE("run", KINKS("ties.yaml"), "-b", "faulty:kinks=other", "--seeds", "2");
    GG_ASSERT_EXIT(run, 0);
    const char *shared[] = {"max_scalar", "min_outer", "clip", "reduce_max", "max_pool"};
    for (int i = 0; i < GG_COUNT(shared); i++)
        cr_expect_gt(gg_test_number(gg_test_result(&run, shared[i]), "branches_followed"), 0, "%s",
                     shared[i]);
}

Test(kinks, a_cotangent_of_nan_may_miss_the_elements_that_lost) {
    gg_test_write("c.yaml",
                  "name: c\nopset: 13\n"
                  "inputs: {x: {values: [[1, 6, 2], [4, 4, 3]]}, f: {values: [.nan, .nan]}}\n"
                  "requires_grad: [x]\n"
                  "graph:\n"
                  "  - {op: ReduceMax, inputs: [x], outputs: [m],\n"
                  "     attributes: {axes: [1], keepdims: 0}}\n"
                  "  - {op: Mul, inputs: [m, f], outputs: [y]}\n");
    GG_ASSERT_EXIT(GG_GRADGATE("run", "c.yaml", "-b", "faulty:kinks=other"), 0);
    GG_ASSERT_EXIT(GG_GRADGATE("run", "c.yaml", "-b", "faulty:kinks=other", "--tolerances",
                               KINKS("pytorch-only.yaml")),
                   1);
}

// The test reference/nan_gradients holds the rules to PyTorch itself, where there is one.
Test(kinks, the_rules_and_the_kernels_of_cpu_agree_at_a_nan) {
    gg_test_run run = GG_GRADGATE("run", KINKS("nans.yaml"), "-b", "cpu", "--tolerances",
                                  KINKS("pytorch-only.yaml"));
    GG_ASSERT_EXIT(run, 0);
}

Test(kinks, another_choice_at_a_nan_passes_unless_a_rule_says) {
    gg_test_run run = GG_GRADGATE("run", KINKS("nans.yaml"), "-k", "Max", "-k", "Clip", "-b",
                                  "faulty:kinks=other");
    GG_ASSERT_EXIT(run, 0);
    run = GG_GRADGATE("run", KINKS("nans.yaml"), "-k", "Max", "-k", "Clip", "-b",
                      "faulty:kinks=other", "--tolerances", KINKS("pytorch-only.yaml"));
    assert_culprit(gg_test_result(&run, "Max"), "Max", "backward");
    assert_culprit(gg_test_result(&run, "Clip"), "Clip", "backward");
}
