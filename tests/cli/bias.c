// A truncating half-precision kernel fails, even where a rule has widened its bound.
#include "tests/cli/cli.h"

static gg_test_run run_widened(const char *backend, const char *rows, const char *dtype) {
    gg_test_write("rules.yaml", "- {op: MatMul, precision: bfloat16, reason: short products}\n");
    gg_test_write("product.yaml", "name: product\n"
                                  "op: MatMul\n"
                                  "dims: {m: 1}\n"
                                  "inputs: {a: {shape: [m, 17]}, b: {shape: [17, 19]}}\n");
    return GG_GRADGATE("run", "product.yaml", "-b", backend, "--tolerances", "rules.yaml", "--dim",
                       rows, "--dtype", dtype);
}

Test(bias, truncation_fails_forward_and_backward_and_rounding_passes) {
    const char *types[] = {"float16", "bfloat16"}, *phases[] = {"forward", "backward"};
    for (int t = 0; t < GG_COUNT(types); t++) {
        for (int p = 0; p < GG_COUNT(phases); p++) {
            gg_test_run run = run_widened(
                gg_format(gg_test_arena(), "faulty:fault=half_truncated,phase=%s", phases[p]),
                "m=400", types[t]);
            assert_culprit(first_result(&run), "MatMul", phases[p]);
            GG_ASSERT_HAS(run.out, "is biased towards zero");
        }
        gg_test_run honest = run_widened("faulty:sum=split_k", "m=400", types[t]);
        GG_ASSERT_EXIT(honest, 0);
    }
}

Test(bias, needs_4096_elements) {
    gg_test_run run = run_widened("faulty:fault=half_truncated", "m=200", "bfloat16");
    GG_ASSERT_EXIT(run, 0);
}

// This scale is 800 units in the last place, all one way, and within the rule.
Test(bias, is_not_tested_in_float32) {
    gg_test_run run = run_widened("faulty:fault=gemm_scaled", "m=400", "float32");
    GG_ASSERT_EXIT(run, 0);
}

// Rounding the inputs coarsely makes a few quotients exact, which must not narrow their bound.
Test(bias, a_rule_does_not_fail_a_gradient_that_passes_without_it) {
    if (!gg_is_file(GG_BUILD_DIR "/plugins/cuda-emulated.so"))
        cr_skip_test("cuda-emulated was not built");
    gg_test_write("rules.yaml", "- {op: Div, precision: bfloat16, reason: a short quotient}\n");
    gg_test_run run = GG_GRADGATE("run", SHIPPED("hard/half.yaml"), "-k", "div_half_rounding", "-b",
                                  "cuda-emulated", "--tolerances", "rules.yaml", "--seeds", "4");
    GG_ASSERT_EXIT(run, 0);
}
