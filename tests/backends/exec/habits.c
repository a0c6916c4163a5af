// A graph-level backend that fuses across outputs, drops them, and keeps state, as real ones do.
#include "tests/backends/exec/interpreter.h"

TestSuite(runtime_habits, .timeout = 600);

static const char net[] = "name: net\n"
                          "inputs: {x: {shape: [8, 64]}}\n"
                          "parameters: {w: {shape: [64, 16], fill: {normal: [0, 0.1]}}, "
                          "s: {shape: [16]}}\n"
                          "graph:\n"
                          "  - {op: MatMul, name: product, inputs: [x, w], outputs: [a]}\n"
                          "  - {op: Mul, name: scale, inputs: [a, s], outputs: [b]}\n"
                          "  - {op: Exp, name: power, inputs: [b], outputs: [c]}\n"
                          "  - {op: Neg, name: minus, inputs: [c], outputs: [y]}\n";

static const char *backend_with(const char *habit) {
    setenv("HABIT", habit, 1);
    gg_test_write("log", "");
    return backend_for(MODULES "runtime.py", "onnx");
}

// Its first result.
static const json_t *run_with(const char *habit, const char *path, const char *option,
                              const char *status) {
    gg_test_run run = GG_GRADGATE("run", path, "-b", backend_with(habit), "-j", "1", option);
    cr_assert_str_eq(gg_test_text(run.json, "results.0.status"), status, "%s%s", run.out, run.err);
    return gg_test_json(run.json, "results.0");
}

static const json_t *run_case(const char *habit, const char *text, const char *status) {
    return run_with(habit, gg_test_write("case.yaml", text), "--no-grad", status);
}

static int lines_of_log(const char *start) {
    int count = 0;
    for (const char *line = gg_test_read("log"); *line; line = strchr(line, '\n') + 1)
        count += gg_starts_with(line, start);
    return count;
}

static const char *notes_of(const json_t *result) {
    char *text = json_dumps(gg_test_json(result, "notes"), JSON_ENCODE_ANY);
    gg_arena_defer(gg_test_arena(), free, text);
    return text ? text : "";
}

// The shipped CNN has a free batch size.
#define CNN GG_SOURCE_DIR "/cases/models/cnn.onnx"

Test(runtime_habits, a_fusion_across_an_output_blames_nobody) {
    GG_ASSERT_HAS(notes_of(run_case("folds", net, "pass")), "1 of its nodes");
}

Test(runtime_habits, a_wrong_fusion_across_an_output_names_its_group) {
    const json_t *result = run_case("folds_wrongly", net, "fail");
    cr_assert_eq(json_array_size(gg_test_json(result, "culprit.group")), 2);
    cr_assert_str_eq(gg_test_text(result, "culprit.group.0"), "product");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "scale");
}

Test(runtime_habits, a_node_that_writes_over_an_output_is_named_with_its_producer) {
    const json_t *result = run_case("in_place", net, "fail");
    cr_assert_eq(json_array_size(gg_test_json(result, "culprit.group")), 2);
    cr_assert_str_eq(gg_test_text(result, "culprit.group.0"), "power");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "minus");
}

Test(runtime_habits, a_wrong_fusion_within_a_gradient_blames_none_of_its_kernels) {
    const char *path = gg_test_write("sin.yaml", "{name: sin, op: Sin, inputs: {x: {shape: [9]}}}");
    const json_t *result = run_with("fuses_gradient", path, "--seed=0", "fail");
    cr_assert_str_eq(gg_test_text(result, "cause"), "Sin backward: only beside other nodes");
    GG_ASSERT_HAS(gg_test_text(result, "culprit.message"), "Cos, Mul fail together");
}

Test(runtime_habits, an_exponential_may_be_halved_on_the_way) {
    static const char *const operators[] = {"Exp", "Softmax"};
    for (int i = 0; i < GG_COUNT(operators); i++)
        run_case("halves_exp",
                 gg_format(gg_test_arena(), "{name: low, op: %s, inputs: {x: {values: %s}}}",
                           operators[i], "[0.0, -86.5, -86.7, -87.3, -88]"),
                 "pass");
}

// 100.501 + 60,000 is a tie in float32.
Test(runtime_habits, a_zero_point_may_be_added_before_the_rounding) {
    run_case("shifts_first",
             "name: wide\nop: QuantizeLinear\ninputs:\n  x: {values: [301.503]}\n"
             "  scale: {shape: [], fill: 3}\n  zero: {shape: [], dtype: uint16, values: 60000}\n",
             "pass");
}

Test(runtime_habits, a_wrong_item_of_a_sequence_is_not_blamed_on_its_producer) {
    const json_t *result =
        run_case("takes_the_last",
                 "name: pick\ninputs: {a: {shape: [3]}, i: {shape: [], dtype: int64, fill: 0}}\n"
                 "graph:\n"
                 "  - {op: Tanh, inputs: [a], outputs: [t]}\n"
                 "  - {op: SequenceConstruct, name: pack, inputs: [t, a], outputs: [list]}\n"
                 "  - {op: SequenceAt, name: take, inputs: [list, i], outputs: [item]}\n"
                 "  - {op: Neg, inputs: [item], outputs: [y]}\n",
                 "fail");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.0"), "pack");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "take");
    const char *backend = backend_with("takes_the_last");
    gg_test_run run = GG_GRADGATE("shrink", "case.yaml", "-b", backend, "--out", "small");
    GG_ASSERT_HAS(run.out, "the whole case was written");
}

Test(runtime_habits, a_later_error_does_not_keep_a_culprit_from_shrinking) {
    gg_test_run run = GG_GRADGATE("shrink", gg_test_write("net.yaml", net), "-b",
                                  backend_with("wrong_exp+breaks_gradients"), "--out", "small");
    GG_ASSERT_HAS(run.out, "shrunk to power (Exp)");
}

Test(runtime_habits, nodes_that_are_not_shown_are_checked_alone) {
    const char *path = gg_test_write("net.yaml", net);
    static const char *const habits[][2] = {{"drops", "drops+wrong_exp"},
                                            {"refuses_outputs", "refuses_outputs+wrong_exp"}};
    for (int i = 0; i < GG_COUNT(habits); i++) {
        const json_t *result = run_with(habits[i][0], path, "--no-fallback", "pass");
        cr_assert_geq(gg_test_number(result, "nodes_checked"), 8);
        result = run_with(habits[i][1], path, "--no-fallback", "fail");
        cr_assert_str_eq(gg_test_text(result, "culprit.node"), "power");
    }
}

Test(runtime_habits, a_refused_backward_model_still_has_its_nodes_checked) {
    const char *path = gg_test_write(
        "net.yaml", gg_format(gg_test_arena(), "%sloss: {type: cross_entropy}\n", net));
    const json_t *result = run_with("lacks_losses", path, "--seed=0", "pass");
    cr_assert_eq(gg_test_number(result, "fallback.SoftmaxCrossEntropyLoss"), 1);
    cr_assert_str_eq(gg_test_text(result, "backward.MatMul"), "graph");
    run_with("lacks_losses", path, "--no-fallback", "fail");
}

Test(runtime_habits, no_node_checks_exposes_nothing) {
    const char *path = gg_test_write("net.yaml", net);
    const json_t *result = run_with("wrong_exp", path, "--no-node-checks", "fail");
    cr_assert_null(json_object_get(result, "culprit"));
    cr_assert_eq(lines_of_log("model"), 2);
    cr_assert_eq(lines_of_log("model y\n") + lines_of_log("model grad/x grad/w grad/s\n"), 2);
}

Test(runtime_habits, the_search_in_a_long_model_takes_few_runs) {
    gg_arena *arena = gg_test_arena();
    const char *text = "name: long\ninputs: {v0: {shape: [4, 4]}}\n"
                       "parameters: {w: {shape: [4, 4]}, s: {shape: [4]}}\ngraph:\n";
    for (int i = 0; i < 1000; i++)
        text =
            gg_format(arena, "%s  - {op: %s, name: n%d, inputs: [v%d%s], outputs: [v%d]}\n", text,
                      i == 600   ? "MatMul"
                      : i == 601 ? "Mul"
                                 : "Neg",
                      i, i,
                      i == 600   ? ", w"
                      : i == 601 ? ", s"
                                 : "",
                      i + 1);
    const json_t *result = run_case("folds_wrongly", text, "fail");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.0"), "n600");
    cr_assert_eq(json_array_size(gg_test_json(result, "culprit.group")), 2);
    cr_assert_leq(lines_of_log("model"), 36);
}

Test(runtime_habits, an_error_of_the_adapter_blames_no_node) {
    const json_t *result = run_case("broken", net, "fail");
    cr_assert_null(json_object_get(result, "culprit"));
    GG_ASSERT_HAS(gg_test_text(result, "message"), "a mistake in the adapter");
}

Test(runtime_habits, an_error_of_a_loop_is_not_blamed_on_its_body) {
    const char *path = GG_SOURCE_DIR "/cases/ops/loop.yaml",
               *backend = backend_with("breaks_loops");
    gg_test_run run = GG_GRADGATE("run", path, "-k", "loop_grows_its_state", "-b", backend);
    cr_assert_str_eq(gg_test_text(run.json, "results.0.culprit.op"), "Loop");
    run =
        GG_GRADGATE("shrink", path, "-k", "loop_grows_its_state", "-b", backend, "--out", "small");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, "the whole case was written");
}

Test(runtime_habits, the_failures_of_a_type_have_one_cause) {
    static const char *const types[][3] = {{"narrows", "float64", "float64 is narrowed"},
                                           {"no_int16", "int16", "every model with int16 fails"}};
    for (int i = 0; i < GG_COUNT(types); i++) {
        const char *path = gg_test_write(
            "types.yaml", gg_format(gg_test_arena(),
                                    "- {name: a, op: Abs, inputs: {x: {shape: [9], dtype: %s}}}\n"
                                    "- {name: b, op: Neg, inputs: {x: {shape: [9], dtype: %s}}}\n",
                                    types[i][1], types[i][1]));
        gg_test_run run = GG_GRADGATE("run", path, "-b", backend_with(types[i][0]));
        cr_assert_str_eq(gg_test_text(run.json, "results.0.cause"), types[i][2]);
        cr_assert_str_eq(gg_test_text(run.json, "results.1.cause"), types[i][2]);
    }
}

Test(runtime_habits, a_stale_cache_names_its_node) {
    const json_t *result = run_case("caches_exp", net, "fail");
    cr_assert_str_eq(gg_test_text(result, "culprit.node"), "power");
    cr_assert_str_eq(gg_test_text(result, "cause"), "a session that has run before");
}

Test(runtime_habits, what_spoils_every_later_run_blames_no_node) {
    const json_t *result = run_case("nan_later", net, "fail");
    cr_assert_null(json_object_get(result, "culprit"));
    GG_ASSERT_HAS(gg_test_text(result, "message"), "a session that had run on other data");
    run_with("nan_later", "case.yaml", "--no-reuse", "pass");
}

Test(runtime_habits, a_session_gets_an_empty_batch_first_and_then_other_sizes) {
    const json_t *result = run_with("refuses_empty", CNN, "--no-grad", "pass");
    GG_ASSERT_HAS(notes_of(result), "refused an empty batch");
    GG_ASSERT_HAS(gg_test_read("log"), "\nrun [[0, ");
    result = run_with("empty_crashes", CNN, "--no-grad", "crash");
    GG_ASSERT_HAS(gg_test_text(result, "message"), "on an empty batch, in a new session");
    cr_assert_str_eq(gg_test_text(result, "culprit.op"), "MaxPool");
    GG_ASSERT_HAS(gg_test_text(run_with("never_grows", CNN, "--no-grad", "fail"), "message"),
                  "on larger inputs");
}

Test(runtime_habits, the_repeat_command_has_the_earlier_case_that_a_failure_needs) {
    const char *path =
        gg_test_write("cases.yaml", "- {name: abs, op: Abs, inputs: {x: {shape: [5]}}}\n"
                                    "- {name: sine, op: Sin, inputs: {x: {shape: [5]}}}\n"
                                    "- {name: neg, op: Neg, inputs: {x: {shape: [5]}}}\n"
                                    "- {name: power, op: Exp, inputs: {x: {shape: [5]}}}\n");
    gg_test_run run = GG_GRADGATE("run", path, "-b", backend_with("remembers"), "-j", "1");
    const char *repeat = gg_test_text(gg_test_result(&run, "power"), "repro");
    GG_ASSERT_HAS(repeat, " -k sine -k power -b ");
    GG_ASSERT_EXIT(gg_test_program((const char *[]){"sh", "-c", repeat, NULL}), 1);
}

Test(runtime_habits, a_code_may_move_within_rounding) {
    static const char *const ends[] = {
        "", "  - {op: DequantizeLinear, inputs: [q, one], outputs: [y]}\n"};
    for (int i = 0; i < GG_COUNT(ends); i++) {
        const char *text =
            gg_format(gg_test_arena(),
                      "name: tie\nopset: 21\ninputs: {x: {values: [5.0, 7.2, 9.0, 1.2]}}\n"
                      "parameters: {half: {shape: [], fill: 0.5}, one: {shape: [], fill: 1}}\n"
                      "graph:\n"
                      "  - {op: Mul, inputs: [x, half], outputs: [a]}\n"
                      "  - {op: QuantizeLinear, inputs: [a, one], outputs: [q]}\n%s",
                      ends[i]);
        const json_t *result = run_case("rounds_otherwise", text, "pass");
        cr_assert_str_eq(gg_test_text(result, "tensors.0.status"), "pass");
        cr_assert(gg_test_number(result, "branches_followed") == 2 ||
                  gg_test_number(result, "tensors.0.error") == 1);
    }
}

Test(runtime_habits, an_equality_within_rounding_is_a_hidden_branch) {
    const json_t *result = run_case("rounds_otherwise",
                                    "name: equal\ninputs: {x: {values: [1.0000001, 7.2]}}\n"
                                    "parameters: {c: {shape: [], fill: 0.3}}\n"
                                    "graph:\n"
                                    "  - {op: Mul, inputs: [x, c], outputs: [a]}\n"
                                    "  - {op: Equal, inputs: [a, c], outputs: [same]}\n"
                                    "  - {op: Where, inputs: [same, x, a], outputs: [y]}\n",
                                    "pass");
    cr_assert_str_eq(gg_test_text(result, "tensors.0.status"), "pass");
}

static const char drawn[] =
    "name: drawn\ninputs: {x: {shape: [512]}}\n"
    "graph:\n"
    "  - {op: RandomNormalLike, name: draw, inputs: [x], outputs: [noise]}\n"
    "  - {op: Greater, inputs: [noise, x], outputs: [kept]}\n"
    "  - {op: Compress, inputs: [noise, kept], outputs: [some]}\n"
    "  - {op: Exp, name: power, inputs: [some], outputs: [y]}\n";

Test(runtime_habits, what_follows_a_draw_is_judged_with_its_length) {
    cr_assert_str_eq(gg_test_text(run_case("", drawn, "pass"), "tensors.0.status"), "pass");
    cr_assert_str_eq(gg_test_text(run_case("wrong_exp", drawn, "fail"), "culprit.node"), "power");
    run_with("", "case.yaml", "--no-node-checks", "unsupported");
}

Test(runtime_habits, a_draw_of_another_distribution_fails) {
    cr_assert_str_eq(gg_test_text(run_case("draws_zeros", drawn, "fail"), "culprit.node"), "draw");
}

Test(runtime_habits, a_wrong_fusion_is_named_in_a_later_stretch_too) {
    setenv("GRADGATE_MAX_EXPOSED", "1200", 1);
    const json_t *result = run_case("in_place", net, "fail");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.0"), "power");
    cr_assert_str_eq(gg_test_text(result, "culprit.group.1"), "minus");
}
