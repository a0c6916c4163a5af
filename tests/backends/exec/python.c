// The python backend, and through it how a graph-level backend's faults are found.
#include "tests/backends/exec/interpreter.h"

TestSuite(python, .timeout = 600);

#define BERT GG_SOURCE_DIR "/cases/models/bert.yaml", "-k", "bert_head"

static const char *write_net(void) {
    return gg_test_write("net.yaml",
                         "name: net\n"
                         "inputs: {x: {shape: [4, 6]}}\n"
                         "parameters: {w: {shape: [6, 5]}, unused: {shape: [2]}}\n"
                         "graph:\n"
                         "  - {op: MatMul, name: product, inputs: [x, w], outputs: [a]}\n"
                         "  - {op: Sin, name: sine, inputs: [a], outputs: [b]}\n"
                         "  - {op: Neg, name: minus, inputs: [b], outputs: [c]}\n"
                         "  - {op: Exp, name: power, inputs: [c], outputs: [y]}\n"
                         "loss: {type: mse, target: {fill: 0.5}}\n");
}

// The result of the case "net" on modules/planted.py.
static const json_t *run_on(const char *path, const char *fault, const char *status) {
    setenv("PLANTED", fault, 1);
    gg_test_run run = GG_GRADGATE("run", path, "-b", backend_for(MODULES "planted.py", "onnx"));
    const json_t *result = gg_test_result(&run, "net");
    cr_assert_str_eq(gg_test_text(result, "status"), status, "%s%s", run.out, run.err);
    return result;
}

static const json_t *run_planted(const char *fault, const char *status) {
    return run_on(write_net(), fault, status);
}

static void assert_culprit(const json_t *result, const char *node, const char *phase) {
    cr_assert_str_eq(gg_test_text(result, "culprit.node"), node, "%s",
                     gg_test_text(result, "message"));
    cr_assert_str_eq(gg_test_text(result, "culprit.phase"), phase);
}

Test(python, a_module_may_print_read_and_write_into_its_inputs) {
    const json_t *result = run_planted("noisy", "pass");
    cr_assert_str_eq(gg_test_text(result, "backward.Sin"), "graph");
    cr_assert_str_eq(gg_test_text(gg_test_tensor(result, "grad/w"), "status"), "pass");
}

Test(python, a_traceback_reaches_the_result_with_the_node_that_raised) {
    const json_t *result = run_planted("raises", "fail");
    assert_culprit(result, "minus", "forward");
    GG_ASSERT_HAS(gg_test_text(result, "message"), "ValueError: no negatives");
    GG_ASSERT_HAS(gg_test_text(result, "message"), "planted.py\", line");
}

Test(python, not_implemented_is_unsupported) {
    GG_ASSERT_HAS(gg_test_text(run_planted("refuses", "unsupported"), "message"), "no sines");
}

Test(python, a_crash_names_its_node) {
    assert_culprit(run_planted("crashes", "crash"), "minus", "forward");
}

Test(python, a_wrong_fusion_names_its_group) {
    const json_t *result = run_planted("fuses_wrongly", "fail");
    assert_culprit(result, "sine", "forward");
    cr_assert_eq(json_array_size(gg_test_json(result, "culprit.group")), 2);
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "minus");
}

Test(python, a_fusion_that_raises_names_its_group) {
    const json_t *result = run_planted("fusion_raises", "fail");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "minus");
    GG_ASSERT_HAS(gg_test_text(result, "message"), "cannot fuse");
}

Test(python, its_own_autodiff_is_used) {
    cr_assert_str_eq(gg_test_text(run_planted("autodiff", "pass"), "backward.Sin"), "own");
}

Test(python, a_wrong_gradient_of_its_own_names_its_node) {
    assert_culprit(run_planted("autodiff_wrong_sine", "fail"), "sine", "backward");
}

Test(python, a_branch_that_its_autodiff_hides_is_noise) {
    const char *path = gg_test_write(
        "kink.yaml", "name: net\ninputs: {x: {values: [[1, 1e-8]]}}\n"
                     "parameters: {w: {values: [[1.0, 0], [0, 1]]}}\nloss: {type: sum}\n"
                     "graph:\n"
                     "  - {op: MatMul, inputs: [x, w], outputs: [a]}\n"
                     "  - {op: Relu, inputs: [a], outputs: [y]}\n");
    const json_t *result = run_on(path, "autodiff_rounds_otherwise", "pass");
    const json_t *gradient = gg_test_tensor(result, "grad/w");
    cr_assert_str_eq(gg_test_text(gradient, "status"), "pass");
    cr_assert_gt(gg_test_number(gradient, "error"), 0.5);
}

// The exposed model has only the branch that is taken.
Test(python, wrong_control_flow_is_named) {
    const char *path = gg_test_write(
        "if.yaml",
        "name: net\ninputs: {x: {shape: [5]}, go: {shape: [], dtype: bool, fill: 1}}\n"
        "graph:\n"
        "  - {op: Sin, inputs: [x], outputs: [a]}\n"
        "  - op: If\n    name: choice\n    inputs: [go]\n    outputs: [b]\n    attributes:\n"
        "      then_branch: {outputs: [t], graph: [{op: Neg, inputs: [a], outputs: [t]}]}\n"
        "      else_branch: {outputs: [e], graph: [{op: Cos, inputs: [a], outputs: [e]}]}\n"
        "  - {op: Exp, inputs: [b], outputs: [y]}\n");
    GG_ASSERT_HAS(gg_test_text(run_on(path, "swaps_branches", "fail"), "culprit.node"), "choice");
}

Test(python, zeros_for_an_unused_parameter_fail) {
    const json_t *result = run_planted("autodiff_zeros", "fail");
    cr_assert_str_eq(gg_test_text(gg_test_tensor(result, "grad/unused"), "status"), "fail");
}

Test(python, a_module_that_cannot_serve_is_wrong_usage) {
    const char *const wrong[][2] = {
        {"absent.py", "no such file"},
        {"absent_module", "No module named 'absent_module'"},
        {gg_test_write("empty.py", ""), "no function prepare"},
        {gg_test_write("broken.py", "\n1 / 0\n"), "broken.py\", line 2"},
    };
    for (int i = 0; i < GG_COUNT(wrong); i++) {
        gg_test_run run = GG_GRADGATE("run", write_net(), "-b", backend_for(wrong[i][0], "onnx"));
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, wrong[i][1]);
    }
}

static gg_test_run run_class(const char *options) {
    const char *path = gg_test_write(
        "three.yaml", "- {name: neg, op: Neg, dims: {n: [2, 3]}, inputs: {x: {shape: [n]}}}\n"
                      "- name: sum\n  op: ReduceSum\n"
                      "  inputs: {x: {shape: [3, 4]}, axes: {dtype: int64, values: [1]}}\n");
    const char *module = gg_format(gg_test_arena(), MODULES "backend_class.py%s", options);
    return GG_GRADGATE("run", path, "--no-grad", "-b", backend_for(module, "onnx"));
}

Test(python, a_backend_class_gets_its_initializers_and_outlives_its_exceptions) {
    gg_test_run run = run_class("");
    cr_assert_str_eq(gg_test_text(gg_test_result(&run, "neg[n=3]"), "status"), "fail");
    cr_assert_str_eq(gg_test_text(gg_test_result(&run, "sum"), "status"), "pass");
    GG_ASSERT_HAS(run.err, "on CPU with the inputs ['x']");
    GG_ASSERT_HAS(run.err, "started");
    GG_ASSERT_LACKS(strstr(run.err, "started") + 1, "started");
}

Test(python, prepare_gets_the_chosen_device) {
    gg_test_run run = run_class(",device=ABACUS");
    GG_ASSERT_HAS(run.err, "on ABACUS with");
    cr_assert_str_eq(gg_test_text(gg_test_result(&run, "sum"), "device"), "ABACUS");
    run = run_class(",device=GPU");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "is not available: it has no device 'GPU'");
}

Test(python, onnxruntimes_module_passes_bert) {
    const char *backend = backend_for("onnxruntime.backend", "onnxruntime.backend");
    gg_test_run run = GG_GRADGATE("run", BERT, "-b", backend, "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}

Test(python, one_scaled_node_of_bert_is_the_culprit) {
    const char *node = "/bert/encoder/layer.1/attention/self/Softmax";
    setenv("SCALED_NODE", node, 1);
    gg_test_run run =
        GG_GRADGATE("run", BERT, "-b", backend_for(MODULES "scaled.py", "onnxruntime.backend"));
    GG_ASSERT_EXIT(run, 1);
    assert_culprit(gg_test_result(&run, "bert_head"), node, "forward");
}

Test(python, the_training_adapter_passes_bert_and_the_unused_layers) {
    gg_test_is_long();
    // Not onnxruntime.training, which needs PyTorch.
    const char *backend =
        backend_for(GG_SOURCE_DIR "/backends/exec/adapters/onnxruntime_training.py",
                    "onnxruntime.capi._pybind_state as native; native.GradientGraphBuilder");
    gg_test_run run =
        GG_GRADGATE("run", GG_SOURCE_DIR "/cases/models", "-k", "bert_*", "-k", "unused_*", "-b",
                    backend, "--no-fallback", "--require-backward", "Gemm");
    GG_ASSERT_EXIT(run, 0);
}

Test(python, only_a_module_that_takes_a_data_folder_gets_external_data) {
    setenv("GRADGATE_MAX_INLINE", "1000", 1);
    const char *modules[] = {MODULES "by_path.py", "onnxruntime.backend"};
    for (int i = 0; i < GG_COUNT(modules); i++) {
        gg_test_run run =
            GG_GRADGATE("run", (GG_SOURCE_DIR "/cases/models/cnn.onnx"), "--no-grad",
                        "--no-fallback", "-b", backend_for(modules[i], "onnxruntime.backend"));
        GG_ASSERT_EXIT(run, 0);
    }
}
