// Large cases: the verdict that leaves out noise, and --sample.
#include "tests/cli/cli.h"

#include <stdlib.h>

static const char *write_wide_net(void) {
    return gg_test_write("net.yaml",
                         "name: net\n"
                         "inputs: {x: {shape: [2, 100, 70]}}\n"
                         "parameters: {w: {shape: [70, 300], fill: {normal: [0, 0.1]}},\n"
                         "             v: {shape: [300, 90], fill: {normal: [0, 0.1]}}}\n"
                         "graph:\n"
                         "  - {op: MatMul, name: up, inputs: [x, w], outputs: [h]}\n"
                         "  - {op: Relu, name: act, inputs: [h], outputs: [r]}\n"
                         "  - {op: MatMul, name: down, inputs: [r, v], outputs: [d]}\n"
                         "  - {op: Softmax, name: soft, inputs: [d], outputs: [y]}\n");
}

static const char *faulty(const char *fault, const char *node, const char *phase) {
    return gg_format(gg_test_arena(), "faulty:fault=%s,node=%s,phase=%s", fault, node, phase);
}

Test(large, a_case_whose_nodes_pass_has_the_same_errors_and_no_noise) {
    const char *path = write_wide_net();
    gg_test_run small = GG_GRADGATE("run", path, "-b", "cpu", "--out", "small");
    setenv("GRADGATE_MAX_NOISE", "1000", 1);
    gg_test_run run = GG_GRADGATE("run", path, "-b", "cpu");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, "the noise of this large case was not measured");
    const char *names[] = {"output/y", "grad/x", "grad/w", "grad/v"};
    for (int i = 0; i < GG_COUNT(names); i++) {
        const json_t *before = gg_test_tensor(first_result(&small), names[i]),
                     *now = gg_test_tensor(first_result(&run), names[i]);
        cr_assert_gt(gg_test_number(before, "noise"), 0);
        cr_assert_not(json_is_number(json_object_get(now, "noise")));
        cr_assert_eq(gg_test_number(now, "error"), gg_test_number(before, "error"));
    }
}

Test(large, written_tolerances_and_culprits_still_fail_it) {
    setenv("GRADGATE_MAX_NOISE", "1000", 1);
    const char *path = write_wide_net();
    gg_test_run run = GG_GRADGATE("run", path, "-b", "cpu", "--rtol", "1e-9", "--atol", "1e-12");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(run.out, "tighter than rounding allows");
    run = GG_GRADGATE("run", path, "-b", faulty("gemm_scaled", "down", "backward"));
    assert_culprit(first_result(&run), "down", "backward");
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "grad/v"), "status", "fail");
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "output/y"), "status", "pass");
}

Test(large, a_sampled_run_checks_every_node_and_says_what_it_saw) {
    const char *path = write_wide_net();
    gg_test_run whole = GG_GRADGATE("run", path, "-b", "cpu", "--out", "whole"),
                run = GG_GRADGATE("run", path, "-b", "cpu", "--sample", "256");
    GG_ASSERT_EXIT(run, 0);
    const json_t *result = first_result(&run);
    cr_assert_eq(gg_test_number(result, "nodes_checked"),
                 gg_test_number(first_result(&whole), "nodes_checked"));
    cr_assert_eq(gg_test_number(result, "sampled.nodes"), 8);
    cr_assert_lt(gg_test_number(result, "sampled.elements"),
                 gg_test_number(result, "sampled.of") / 10);
    cr_assert_eq(gg_test_number(result, "used"), gg_test_number(result, "node_used"));
    GG_ASSERT_HAS(run.out, "(sampled)");
    GG_ASSERT_HAS(run.out, "Nothing was compared end to end");
    GG_ASSERT_HAS(gg_test_text(result, "repro"), "--sample 256");
}

Test(large, a_sample_names_a_scale_and_a_dropped_last_tile) {
    const char *path = write_wide_net(), *phases[] = {"forward", "backward"},
               *faults[] = {"scaled,factor=1.02", "gemm_last_tile_dropped"};
    for (int i = 0; i < 4; i++) {
        gg_test_run run = GG_GRADGATE("run", path, "--sample", "64", "--dtype", "bfloat16", "-b",
                                      faulty(faults[i / 2], "down", phases[i % 2]));
        assert_culprit(first_result(&run), "down", phases[i % 2]);
    }
}

Test(large, a_last_tile_of_one_element_is_in_every_sample) {
    const char *path = gg_test_write(
        "c.yaml", "{name: c, op: MatMul, inputs: {a: {shape: [129, 8]}, b: {shape: [8, 257]}}}");
    gg_test_run run = GG_GRADGATE("run", path, "--no-grad", "--sample", "64", "--seeds", "10", "-b",
                                  "faulty:fault=gemm_last_tile_dropped");
    size_t i;
    json_t *result;
    cr_assert_eq(json_array_size(gg_test_json(run.json, "results")), 10);
    json_array_foreach (gg_test_json(run.json, "results"), i, result)
        cr_assert_eq(gg_test_number(result, "culprit.over"), 1);
}

Test(large, a_large_culprit_is_still_explained) {
    const char *path = gg_test_write(
        "c.yaml", "{name: c, op: MatMul, inputs: {a: {shape: [400, 32]}, b: {shape: [32, 400]}}}");
    gg_test_run run = GG_GRADGATE("run", path, "--no-grad", "-b", "faulty:fault=gemm_tf32");
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "explained_by"), "arithmetic: tf32");
}

Test(large, what_does_not_fit_whole_is_pointed_to_a_sample) {
    setenv("GRADGATE_MAX_MEMORY", "4000000", 1);
    gg_test_run run = GG_GRADGATE("run", write_wide_net(), "-b", "cpu");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "message"), "would fit with --sample");
    run = GG_GRADGATE("run", write_wide_net(), "-b", "cpu", "--sample", "256");
    GG_ASSERT_EXIT(run, 0);
}

Test(large, a_sample_without_node_checks_is_wrong_usage) {
    gg_test_run run =
        GG_GRADGATE("run", write_wide_net(), "-b", "cpu", "--sample", "9", "--no-node-checks");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "nothing would be judged");
}

Test(large, an_export_with_external_data_runs_again) {
    setenv("GRADGATE_MAX_INLINE", "1000", 1);
    gg_test_run run = GG_GRADGATE("export", write_wide_net(), "--out", "exported");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(shell("find exported").out, "model.onnx.data");
    run = GG_GRADGATE("run", "exported", "-b", "cpu");
    GG_ASSERT_EXIT(run, 0);
}
