// The ONNX Runtime backend as a user runs it, against the release whose faults are known.
#include "tests/support/support.h"

#include <stdlib.h>

TestSuite(onnxruntime, .timeout = 300);

static const char *pinned(const char *more_options) {
    if (!gg_is_file(GG_PINNED_ONNXRUNTIME))
        cr_skip_test("scripts/fetch-onnxruntime has not been run");
    return gg_format(gg_test_arena(), "onnxruntime:lib=%s%s", GG_PINNED_ONNXRUNTIME, more_options);
}

static const char *group_of(const json_t *result) {
    gg_strings names = {0};
    size_t index;
    json_t *name;
    json_array_foreach (gg_test_json(result, "culprit.group"), index, name)
        gg_strings_add(gg_test_arena(), &names, json_string_value(name));
    return gg_strings_join(gg_test_arena(), &names, " ");
}

// Its optimiser folds a Transpose into a Gemm without looking at the permutation.
static const char *write_wrongly_fused_case(void) {
    return gg_test_write(
        "fused.yaml",
        "name: fused\n"
        "opset: 17\n"
        "requires_grad: []\n"
        "inputs: {x: {shape: [4, 4]}}\n"
        "parameters: {w: {shape: [4, 4]}, b: {shape: [4]}}\n"
        "graph:\n"
        "  - {op: MatMul, name: first, inputs: [x, w], outputs: [a]}\n"
        "  - {op: Add, name: bias, inputs: [a, b], outputs: [c]}\n"
        "  - {op: Tanh, name: tanh, inputs: [c], outputs: [d]}\n"
        "  - {op: Transpose, name: same, inputs: [d], outputs: [e], attributes: {perm: [0, 1]}}\n"
        "  - {op: Gemm, name: gemm, inputs: [e, w, b], outputs: [f]}\n"
        "  - {op: Sin, name: sin, inputs: [f], outputs: [g]}\n"
        "  - {op: Mul, name: last, inputs: [g, x], outputs: [y]}\n");
}

Test(onnxruntime, a_fault_of_fusion_is_narrowed_to_its_group) {
    gg_test_run run = GG_GRADGATE("run", write_wrongly_fused_case(), "-b", pinned(""));
    GG_ASSERT_EXIT(run, 1);
    const json_t *result = gg_test_result(&run, "fused");
    cr_assert_str_eq(group_of(result), "same gemm");
    cr_assert_str_eq(gg_test_text(result, "culprit.node"), "same");
}

Test(onnxruntime, optimize_off_switches_the_fusion_off) {
    gg_test_run run = GG_GRADGATE("run", write_wrongly_fused_case(), "-b", pinned(",optimize=off"),
                                  "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}

Test(onnxruntime, the_recorded_regressions_name_their_nodes) {
    static const struct {
        const char *name, *op, *group;
    } expected[] = {
        {"layernorm_large_mean", "LayerNormalization", ""},
        {"logsumexp_all_minus_inf", "ReduceLogSumExp", ""},
        {"averagepool_ceil_divisor", "AveragePool", ""},
        {"fusion_gemm_identity_transpose", "Transpose", "Transpose#0 Gemm#1"},
        {"fusion_qdq_resize", "DequantizeLinear", "DequantizeLinear#1 Resize#2 QuantizeLinear#3"},
    };
    gg_test_run run = GG_GRADGATE("run", gg_test_shared("oracles/regressions"), "-b", pinned(""));
    GG_ASSERT_EXIT(run, 1);
    for (int i = 0; i < GG_COUNT(expected); i++) {
        const json_t *result = gg_test_result(&run, expected[i].name);
        cr_assert_str_eq(gg_test_text(result, "culprit.op"), expected[i].op);
        cr_assert_str_eq(group_of(result), expected[i].group);
    }
}

Test(onnxruntime, recorded_models_pass_with_their_gradients) {
    gg_test_is_long();
    gg_test_run run =
        GG_GRADGATE("run", gg_test_shared("oracles/models"), "-b", pinned(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}

// It computes float16 in float32, and rounds only what it shows.
Test(onnxruntime, values_that_stay_wide_raise_no_alarm) {
    gg_test_run run = GG_GRADGATE("run", GG_SOURCE_DIR "/cases/models/mnist.yaml", "-b", pinned(""),
                                  "--dtype", "float16");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_gt(gg_test_number(run.json, "results.0.nodes_checked"), 0);
}

Test(onnxruntime, a_refused_type_is_unsupported_in_its_own_words) {
    const char *path = gg_test_write(
        "erf.yaml", "{name: erf, op: Erf, dtypes: [float32, float64], inputs: {x: {shape: [3]}}}");
    gg_test_run run = GG_GRADGATE("run", path, "-b", pinned(""));
    GG_ASSERT_EXIT(run, 0);
    cr_assert_str_eq(gg_test_text(run.json, "results.1.status"), "unsupported");
    GG_ASSERT_HAS(gg_test_text(run.json, "results.1.message"), "implementation for Erf");
    run = GG_GRADGATE("run", path, "-b", pinned(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 1);
}

Test(onnxruntime, an_operator_of_the_cases_own_runs_as_its_body) {
    const char *path = gg_test_write(
        "own.yaml", "name: own\nop: com.example.Twice\ninputs: {x: {shape: [5]}}\n"
                    "define:\n  com.example.Twice:\n    inputs: [x]\n    outputs: [y]\n"
                    "    graph: [{op: Add, inputs: [x, x], outputs: [y]}]\n");
    gg_test_run run = GG_GRADGATE("run", path, "-b", pinned(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}

Test(onnxruntime, wrong_options_are_named) {
    static const char *const wrong[][2] = {{",optimize=most", "off, basic, extended or all"},
                                           {",speed=1", "no option 'speed'"},
                                           {",provider=abacus", "CPUExecutionProvider"}};
    const char *path = write_wrongly_fused_case();
    for (int i = 0; i < GG_COUNT(wrong); i++) {
        gg_test_run run = GG_GRADGATE("run", path, "-b", pinned(wrong[i][0]));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, wrong[i][1]);
    }
    gg_test_run run = GG_GRADGATE("run", path, "-b", "onnxruntime:lib=libm.so.6");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "is not ONNX Runtime");
}

Test(onnxruntime, an_active_environment_comes_first) {
    pinned("");
    const char *folder = "env[1]/lib/python3.12/site-packages/onnxruntime/capi";
    GG_ASSERT_EXIT(gg_test_program((const char *[]){"mkdir", "-p", folder, NULL}), 0);
    gg_test_write(gg_path_join(gg_test_arena(), folder, "libonnxruntime.so.9"), "no library");
    setenv("VIRTUAL_ENV", gg_test_path("env[1]"), 1);
    gg_test_run run = GG_GRADGATE("run", write_wrongly_fused_case(), "-b", "onnxruntime");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "capi/libonnxruntime.so.9");
}

// One that the manual marks as varying depends on the processor or on stray memory.
Test(onnxruntime, fails_the_shrunk_cases_that_the_manual_says) {
    const char *manual = gg_test_read(GG_SOURCE_DIR "/docs/reference/runtime-faults.md");
    const char *section = strstr(manual, "\n## ONNX Runtime\n");
    cr_assert(section);
    gg_test_run run =
        GG_GRADGATE("run", GG_SOURCE_DIR "/backends/onnxruntime/shrunk", "-b", pinned(""));
    size_t i;
    json_t *result;
    cr_assert(json_array_size(gg_test_json(run.json, "results")));
    json_array_foreach (gg_test_json(run.json, "results"), i, result) {
        const char *name = gg_test_text(result, "case"), *status = gg_test_text(result, "status");
        if (strstr(section, gg_format(gg_test_arena(), "\n| `%s` (varies) |", name)))
            continue;
        bool is_later = strstr(section, gg_format(gg_test_arena(), "\n| `%s` | 1.32 |", name));
        cr_expect_neq(gg_equal(status, "fail") || gg_equal(status, "crash"), is_later, "%s: %s",
                      name, status);
    }
}

Test(onnxruntime, takes_a_model_by_its_path_and_leaves_no_file) {
    setenv("GRADGATE_MAX_INLINE", "1000", 1);
    GG_ASSERT_OK(gg_folder_create(gg_test_path("temporary")));
    setenv("TMPDIR", gg_test_path("temporary"), 1);
    const char *bert = GG_SOURCE_DIR "/cases/models/bert.yaml";
    gg_test_run run =
        GG_GRADGATE("run", bert, "-k", "bert_head", "-b", pinned(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_str_empty(gg_test_program((const char *[]){"ls", "temporary", NULL}).out);
    setenv("TMPDIR", gg_test_path("missing"), 1);
    run = GG_GRADGATE("run", bert, "-k", "bert_head", "-b", pinned(""));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(gg_test_text(run.json, "results.0.message"), "missing");
}

Test(onnxruntime, has_every_node_checked_when_a_model_is_exposed_in_stretches) {
    const char *bert = GG_SOURCE_DIR "/cases/models/bert.yaml";
    gg_test_run whole = GG_GRADGATE("run", bert, "-k", "bert_head", "-b", pinned(""), "--out", "a");
    setenv("GRADGATE_MAX_EXPOSED", "20000", 1);
    gg_test_run run =
        GG_GRADGATE("run", bert, "-k", "bert_head", "-b", pinned(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_eq(gg_test_number(run.json, "results.0.nodes_checked"),
                 gg_test_number(whole.json, "results.0.nodes_checked"));
}

Test(onnxruntime, a_wrong_fusion_has_a_sampled_case_judged_whole) {
    const char *path = write_wrongly_fused_case();
    gg_test_run whole = GG_GRADGATE("run", path, "-b", pinned(""), "--out", "whole"),
                run = GG_GRADGATE("run", path, "-b", pinned(""), "--sample", "64");
    GG_ASSERT_EXIT(run, 1);
    cr_assert_str_eq(group_of(gg_test_result(&run, "fused")),
                     group_of(gg_test_result(&whole, "fused")));
    cr_assert_null(gg_test_json(run.json, "results.0.sampled"));
}
