// The python backend at op level.
#include "tests/backends/exec/interpreter.h"

TestSuite(python_nodes, .timeout = 600);

#define SINES "{name: sine, op: Sin, dims: {n: [5, 6]}, inputs: {x: {shape: [n]}}}"

static const char *planted(const char *fault) {
    return backend_for(gg_format(gg_test_arena(), MODULES "planted_nodes.py,fault=%s", fault),
                       "numpy");
}

static gg_test_run run_planted(const char *fault) {
    gg_test_write("starts", "");
    return GG_GRADGATE("run", gg_test_write("sine.yaml", SINES), "-b", planted(fault), "-j", "1");
}

// Of a run that failed. The last start is for trying its first failure with --no-reuse.
static int starts_for_the_cases(void) {
    return (int)(strlen(gg_test_read("starts")) / strlen("started\n")) - 1;
}

static void assert_both(const gg_test_run *run, const char *status, const char *part) {
    for (int i = 0; i < 2; i++) {
        const json_t *result = json_array_get(gg_test_json(run->json, "results"), (size_t)i);
        cr_assert_str_eq(gg_test_text(result, "status"), status, "%s%s", run->out, run->err);
        GG_ASSERT_HAS(gg_test_text(result, "message"), part);
    }
}

Test(python_nodes, a_right_class_passes_with_its_own_backward) {
    gg_test_run run = run_planted("");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_str_eq(gg_test_text(run.json, "results.0.backward.Sin"), "own");
    cr_assert_eq(gg_test_number(run.json, "results.0.nodes_checked"), 2);
}

Test(python_nodes, each_fault_has_its_message_and_python_goes_on) {
    const char *const faults[][3] = {
        {"wrong_value", "forward", "expected"},
        {"wrong_shape", "forward", "], expected float32["},
        {"wrong_shape_after_empty", "forward", "], expected float32["},
        {"wrong_type", "forward", "returned float64 for output 0, which should be float32"},
        {"wrong_count", "forward", "returned 2 results, and the node has 1 output"},
        {"none", "forward", "returned None for output 0"},
        {"no_array", "forward", "returned a float for output 0, not an array"},
        {"leaves_unwritten", "forward", "has poison at"},
        {"writes_past", "forward", "was written past its end"},
        {"changes_input", "forward", "its input x was overwritten, at element 2"},
        {"ignores_strides", "forward", "on padded views"},
        {"raises", "forward", "ValueError: no sines\ntoday"},
        {"raises", "forward", "planted_nodes.py\", line"},
        {"supports_raises", "forward", "KeyError: 'no table'"},
        {"arithmetic_raises", "forward", "KeyError: 'no arithmetic'"},
        {"wrong_gradient", "backward", "grad/x["},
        {"no_gradient", "backward", "returned None for the gradient of input 0"},
        {"changes_cotangent", "backward", "its input grad/y was overwritten"},
    };
    for (int i = 0; i < GG_COUNT(faults); i++) {
        gg_test_run run = run_planted(faults[i][0]);
        assert_both(&run, "fail", faults[i][2]);
        cr_assert_str_eq(gg_test_text(run.json, "results.1.culprit.node"), "Sin");
        cr_assert_str_eq(gg_test_text(run.json, "results.1.culprit.phase"), faults[i][1]);
        cr_assert_eq(starts_for_the_cases(), 1, "%s", faults[i][0]);
        GG_ASSERT_LACKS(run.out, "gradgate_nodes");
    }
}

Test(python_nodes, python_starts_again_after_a_crash_or_if_the_class_asks) {
    gg_test_run run = run_planted("crashes");
    assert_both(&run, "crash", "planted_nodes.py");
    cr_assert_eq(starts_for_the_cases(), 2);
    run = run_planted("raises_for_good");
    assert_both(&run, "fail", "no sines");
    cr_assert_eq(starts_for_the_cases(), 2);
}

Test(python_nodes, not_implemented_falls_back) {
    gg_test_run run = run_planted("refuses");
    assert_both(&run, "unsupported", "it lacks Sin");
}

Test(python_nodes, declared_arithmetic_counts) {
    GG_ASSERT_EXIT(run_planted("coarse"), 1);
    gg_test_run run = run_planted("declares_coarse");
    GG_ASSERT_EXIT(run, 0);
}

Test(python_nodes, a_node_has_its_types_its_shapes_and_the_defaults_of_its_opset) {
    const char *path = gg_test_write(
        "cases.yaml",
        "- {name: a, op: Softmax, opset: 11, inputs: {x: {shape: [2, 3]}}}\n"
        "- {name: b, op: Softmax, dtypes: [bfloat16], inputs: {x: {shape: [2, 3]}}}\n"
        "- {name: c, op: MaxPool, attributes: {kernel_shape: [2]}, outputs: 2,\n"
        "   inputs: {x: {shape: [1, 1, 5]}}}\n"
        "- {name: d, op: Clip, inputs: {x: {shape: [0]}, min: null, max: {values: 1.0}},\n"
        "   frozen: [max]}\n"
        "- {name: e, op: NegativeLogLikelihoodLoss,\n"
        "   inputs: {x: {shape: [2, 3]}, t: {values: [0, 1]}}}\n"
        "- {name: f, op: ConstantOfShape, attributes: {value: {values: [1.5]}},\n"
        "   inputs: {shape: {values: [2]}}}\n"
        "- {name: g, inputs: {x: {shape: [1]}}, graph: [{op: HardSigmoid, name: \"\\\"\\\\\\né\",\n"
        "   inputs: [x], outputs: [y], attributes: {alpha: -.inf}}]}\n");
    GG_GRADGATE("run", path, "-b", backend_for(MODULES "showing.py", "ml_dtypes"));
    const char *const parts[] = {
        "op='Softmax', domain='', opset=11, attributes={'axis': 1}",
        "attributes={'axis': -1}, inputs=(bfloat16[2,3],), outputs=(bfloat16[2,3],)",
        "outputs=(float32[1,1,4], int64[1,1,4])",
        "[('auto_pad', 'NOTSET'), ('ceil_mode', 0), ('kernel_shape', (2,)), ('storage_order', 0)]",
        "(float32[0], None, float32[]), outputs=(float32[0],), wants_gradient=(True, False, False)",
        "attributes={'reduction': 'mean'}",
        "attributes={'value': array([1.5], dtype=float32)}",
        "name='\"\\\\\\né'",
        "[('alpha', -inf), ('beta', 0.5)]",
    };
    for (int i = 0; i < GG_COUNT(parts); i++)
        GG_ASSERT_HAS(gg_test_read("nodes"), parts[i]);
}

Test(python_nodes, a_class_that_cannot_serve_is_wrong_usage) {
    const char *two = gg_test_write("two.py", "class A:\n    supports = forward = len\n"
                                              "class B(A):\n    alignment = 3\n"
                                              "class C(A):\n    pass\n");
    const char *const wrong[][2] = {
        {two, "choose one of B, C with class=NAME"},
        {"two.py,class=D", "has no class D"},
        {"two.py,class=B", "`alignment` is 3"},
        {"two.py,class=C,colour=red", "unexpected keyword argument 'colour'"},
        {MODULES "planted_nodes.py,fault=unavailable", "is not available"},
    };
    for (int i = 0; i < GG_COUNT(wrong); i++) {
        gg_test_run run = GG_GRADGATE("run", gg_test_write("sine.yaml", SINES), "-b",
                                      backend_for(wrong[i][0], "numpy"));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, wrong[i][1]);
    }
}

Test(python_nodes, the_shared_memory_grows) {
    const char *path =
        gg_test_write("large.yaml", "{name: sine, op: Sin, dims: {n: [3, 1500000, 4]}, "
                                    "inputs: {x: {shape: [n]}}}");
    gg_test_run run = GG_GRADGATE("run", path, "-b", planted(""), "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}

Test(python_nodes, mutate_plants_a_fault_in_each_phase_with_one_python) {
    const char *path = gg_test_write("sine.yaml", SINES);
    gg_test_run run = GG_GRADGATE("mutate", path, "-b", planted(""), "--min-score", "1");
    GG_ASSERT_EXIT(run, 0);
    cr_assert_eq(gg_test_number(run.json, "mutation.right_culprit"), 4);
    cr_assert_str_eq(gg_test_read("starts"), "started\n");
}

Test(python_nodes, numpy_passes_the_shipped_cases_that_it_takes) {
    gg_test_is_long();
    gg_test_run run = GG_GRADGATE("run", "--op", "Softmax", "--op", "MatMul", "--op", "Tanh", "-b",
                                  backend_for(MODULES "numpy_backend.py", "ml_dtypes"));
    GG_ASSERT_EXIT(run, 0);
    const json_t *bert = gg_test_result(&run, "bert_full");
    cr_assert_str_eq(gg_test_text(bert, "backward.Softmax"), "own");
    cr_assert_str_eq(gg_test_text(bert, "backward.MatMul"), "graph");
}
