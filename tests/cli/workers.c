// Backends that misbehave cost one case, and never pass.
#include "tests/cli/cli.h"

#include <stdlib.h>

static const char *three_cases(void) {
    return gg_test_write("relu.yaml",
                         "{name: r, op: Relu, dims: {n: [5, 7, 9]}, inputs: {x: {shape: [n]}}}");
}

static void expect_middle(const char *mode, const char *status, const char *part) {
    gg_test_run run =
        GG_GRADGATE("run", three_cases(), "-b", plugin("unruly", mode), "--timeout", "3");
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(run.json, "results.0.status", "pass");
    ASSERT_TEXT(run.json, "results.1.status", status);
    ASSERT_TEXT(run.json, "results.1.culprit.op", "Relu");
    ASSERT_TEXT(run.json, "results.2.status", "pass");
    GG_ASSERT_HAS(gg_test_text(run.json, "results.1.message"), part);
}

Test(workers, a_wrong_value_fails) {
    expect_middle("mode=wrong", "fail", "y[3]");
}
Test(workers, a_nan_fails) {
    expect_middle("mode=nan", "fail", "is nan");
}
Test(workers, a_wrong_shape_fails) {
    expect_middle("mode=shape", "fail", "float32[1,7]");
}
Test(workers, a_missing_output_fails) {
    expect_middle("mode=silent", "fail", "missing");
}
Test(workers, an_error_reaches_the_result) {
    expect_middle("mode=error", "fail", "on fire");
}
Test(workers, a_crash_costs_one_case) {
    expect_middle("mode=crash", "crash", "signal 9");
}
Test(workers, a_clean_exit_is_a_crash) {
    expect_middle("mode=exit", "crash", "status 0");
    expect_middle("mode=libc_exit", "crash", "status 0");
}
Test(workers, a_result_larger_than_memory_fails) {
    expect_middle("mode=huge", "fail", "over the limit");
}
Test(workers, an_endless_flood_runs_out_of_time) {
    gg_test_run run = GG_GRADGATE("run", three_cases(), "-k", "r[n=7]", "-b",
                                  plugin("unruly", "mode=endless_flood"), "--timeout", "0.3");
    ASSERT_TEXT(first_result(&run), "status", "timeout");
    cr_assert_lt(strlen(run.err), 100000);
}
Test(workers, a_hang_costs_one_case) {
    expect_middle("mode=hang", "timeout", "--timeout");
}

Test(workers, a_wrong_value_fails_end_to_end_too) {
    gg_test_run run =
        GG_GRADGATE("run", three_cases(), "-b", plugin("unruly", "mode=wrong"), "--no-node-checks");
    GG_ASSERT_EXIT(run, 1);
    json_t *tensor = gg_test_tensor(gg_test_result(&run, "r[n=7]"), "output/y");
    ASSERT_TEXT(tensor, "status", "fail");
    cr_assert_eq(gg_test_number(tensor, "index.0"), 3);
}

Test(workers, a_flood_of_output_is_cut_off) {
    gg_test_run run = GG_GRADGATE("run", three_cases(), "-b", plugin("unruly", "mode=flood"));
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_LACKS(run.out, "no interest");
    cr_assert_lt(strlen(run.err), 100000);
}

static void assert_child_is_gone(void) {
    cr_assert(gg_is_file(gg_test_path("child.lock")));
    gg_test_run lock =
        gg_test_program((const char *[]){"flock", "-w", "60", "child.lock", "true", NULL});
    GG_ASSERT_EXIT(lock, 0);
}

Test(workers, a_child_left_running_is_killed_and_hides_no_exit) {
    const char *cases = gg_test_write("c.yaml", "{name: c, op: Relu, inputs: {x: {shape: [7]}}}");
    gg_test_run run = GG_GRADGATE("run", cases, "-b", plugin("unruly", "mode=child"), "--no-grad",
                                  "--no-node-checks");
    GG_ASSERT_EXIT(run, 0);
    assert_child_is_gone();
    run = GG_GRADGATE("run", cases, "-b", plugin("unruly", "mode=child_and_exit"));
    ASSERT_TEXT(first_result(&run), "status", "crash");
    assert_child_is_gone();
}

// The product is subnormal in float64, and the exponential depends on the rounding mode.
static void assert_reference_unchanged(const char *mode) {
    gg_test_write("c.yaml", "{name: c, inputs: {x: {shape: [7], fill: {uniform: [1, 2]}},"
                            " tiny: {values: 1e-310, dtype: float64}}, outputs: [y, z], graph: ["
                            "{op: Relu, inputs: [x], outputs: [r]},"
                            "{op: Exp, inputs: [r], outputs: [y]},"
                            "{op: Cast, inputs: [y], outputs: [wide], attributes: {to: float64}},"
                            "{op: Mul, inputs: [wide, tiny], outputs: [z]}]}");
    gg_test_run runs[] = {
        GG_GRADGATE("run", "c.yaml", "-b", plugin("unruly", ""), "--dump", "plain"),
        GG_GRADGATE("run", "c.yaml", "-b", plugin("unruly", mode), "--dump", "changed")};
    cr_assert_gt(gg_test_number(gg_test_tensor(first_result(&runs[1]), "output/z"), "peak"), 0);
    gg_test_run compared = gg_test_program((const char *[]){
        "diff", "-r",
        gg_format(gg_test_arena(), "%s/expected", gg_test_text(first_result(&runs[0]), "dump")),
        gg_format(gg_test_arena(), "%s/expected", gg_test_text(first_result(&runs[1]), "dump")),
        NULL});
    GG_ASSERT_EXIT(compared, 0);
}

Test(workers, a_changed_rounding_mode_does_not_reach_the_reference) {
    assert_reference_unchanged("mode=round_up");
}

Test(workers, nor_does_flush_to_zero) {
    assert_reference_unchanged("mode=flush");
}

Test(workers, a_missing_symbol_is_named) {
    gg_test_run run = GG_GRADGATE("run", three_cases(), "-b", plugin("no_entry", ""));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "does not export the symbol gradgate_backend");
    run = GG_GRADGATE("run", three_cases(), "-b", plugin("unresolved", ""));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "vendor_table");
}

Test(workers, a_backend_that_cannot_start_is_an_error) {
    gg_test_run run = GG_GRADGATE("run", three_cases(), "-b", plugin("unruly", "mode=absent"));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "no such device here");
    run = GG_GRADGATE("run", three_cases(), "-b", gg_test_write("text.so", "not a library"));
    GG_ASSERT_EXIT(run, 2);
    setenv("UNRULY_FUTURE_ABI", "1", 1);
    run = GG_GRADGATE("run", three_cases(), "-b", plugin("unruly", ""));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "ABI version 2");
}

static gg_test_run run_autodiff(const char *mode) {
    return GG_GRADGATE(
        "run",
        gg_test_write("c.yaml",
                      "{name: c, inputs: {x: {shape: [9]}}, parameters: {unused: {shape: [3]}},"
                      "graph: [{op: Relu, inputs: [x], outputs: [y]}], loss: {type: mse}, no_grad: "
                      "[unused]}"),
        "-b", plugin("autodiff", mode));
}

Test(workers, zeros_for_an_unused_parameter_fail) {
    gg_test_run run = run_autodiff("");
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(first_result(&run), "no_gradient.0", "unused");
    ASSERT_TEXT(first_result(&run), "backward.Relu", "own");
    run = run_autodiff("mode=zeros");
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "grad/unused"), "status", "fail");
}

Test(workers, right_values_in_a_wrong_type_fail) {
    gg_test_run run = run_autodiff("mode=type");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "float64");
}

Test(workers, a_dropped_gradient_fails) {
    gg_test_run run = run_autodiff("mode=none");
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "grad/x"), "status", "fail");
}

Test(workers, fallbacks_are_listed_and_can_be_a_gate) {
    const char *cases = gg_test_write(
        "c.yaml", "- {name: mixed, inputs: {x: {shape: [2, 2]}}, graph: [{op: Relu, inputs: [x], "
                  "outputs: [r]}, {op: Det, inputs: [r], outputs: [y]}]}\n"
                  "- {name: lacking, op: Det, inputs: {x: {shape: [2, 2]}}}\n");
    gg_test_run run = GG_GRADGATE("run", cases, "-b", plugin("unruly", ""));
    GG_ASSERT_EXIT(run, 0);
    cr_assert_eq(gg_test_number(run.json, "results.0.fallback.Det"), 1);
    ASSERT_TEXT(run.json, "results.0.backward.Relu", "graph");
    ASSERT_TEXT(run.json, "results.1.status", "unsupported");
    run = GG_GRADGATE("run", cases, "-b", plugin("unruly", ""), "-k", "lacking");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "nothing was judged");
    run = GG_GRADGATE("run", cases, "-b", plugin("unruly", ""), "--no-fallback");
    ASSERT_TEXT(run.json, "results.0.status", "fail");
    ASSERT_TEXT(run.json, "results.1.status", "fail");
    run = GG_GRADGATE("run", cases, "-b", plugin("unruly", ""), "-b", "cpu", "-k", "mixed",
                      "--require-backward", "Rel*");
    ASSERT_TEXT(run.json, "results.0.status", "fail");
    ASSERT_TEXT(run.json, "results.1.status", "pass");
}
