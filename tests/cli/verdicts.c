// Branches, noise, and tolerance rules.
#include "tests/cli/cli.h"

static gg_test_run judge(const char *text, const char *backend) {
    return GG_GRADGATE("run", gg_test_write("c.yaml", text), "-b", backend);
}

// 3 * float32(1/3) - 1 is 0 in float32, and 3e-8 in float64.
static const char *after_near_zero(const char *nodes) {
    return gg_format(
        gg_test_arena(),
        "{name: c, inputs: {a: {values: [3, 2]}, b: {values: [0.33333334, 2]}, one: {values: 1}}, "
        "graph: ["
        "{op: Mul, inputs: [a, b], outputs: [p]}, {op: Sub, inputs: [p, one], outputs: [z]}, %s]}",
        nodes);
}

Test(verdicts, a_branch_within_rounding_is_followed) {
    const char *kinks[] = {
        "{op: Relu, inputs: [z], outputs: [y]}",
        "{op: Abs, inputs: [z], outputs: [y]}",
        "{op: Ceil, inputs: [z], outputs: [y]}",
        "{op: Max, inputs: [p, one], outputs: [y]}",
        "{op: Less, inputs: [one, p], outputs: [m]}, {op: Where, inputs: [m, a, b], outputs: [y]}",
    };
    for (int i = 0; i < GG_COUNT(kinks); i++) {
        gg_test_run run = judge(after_near_zero(kinks[i]), "cpu");
        GG_ASSERT_EXIT(run, 0);
        cr_assert_geq(gg_test_number(first_result(&run), "branches_followed"), 1, "%s", kinks[i]);
    }
}

Test(verdicts, a_branch_beyond_rounding_is_not_followed) {
    const char *text = "{name: c, inputs: {a: {values: [0.9999, 2]}, one: {values: 1}}, "
                       "requires_grad: [], graph: ["
                       "{op: Mul, inputs: [a, one], outputs: [p]}, {op: Greater, inputs: [p, one], "
                       "outputs: [y]}]}";
    gg_test_run run = GG_GRADGATE("run", gg_test_write("c.yaml", text), "-b",
                                  "faulty:fault=scaled,op=Mul", "--no-node-checks");
    GG_ASSERT_EXIT(run, 1);
    cr_assert_eq(gg_test_number(first_result(&run), "branches_followed"), 0);
}

Test(verdicts, exactly_on_a_kink_any_subgradient_passes_unless_a_rule_says) {
    const char *cases = gg_test_write(
        "c.yaml", "- {name: relu, inputs: {x: {values: [0, 1, -1]}}, graph: [{op: Tanh, inputs: "
                  "[x], outputs: [t]}, {op: Relu, inputs: [t], outputs: [y]}]}\n"
                  "- {name: tie, op: MaxPool, attributes: {kernel_shape: [2]}, inputs: {x: "
                  "{values: [[[1, 1, 1, 0]]]}}}\n");
    gg_test_run run = GG_GRADGATE("run", cases, "-b", "faulty:kinks=other");
    GG_ASSERT_EXIT(run, 0);
    run = GG_GRADGATE("run", cases, "-b", "faulty:kinks=other", "--tolerances",
                      gg_test_write("t.yaml", "- {kinks: pytorch}"));
    assert_culprit(gg_test_result(&run, "relu"), "Relu#1", "backward");
    assert_culprit(gg_test_result(&run, "tie"), "MaxPool", "backward");
}

#define GEMM "name: g, op: MatMul, inputs: {a: {shape: [9, 65]}, b: {shape: [65, 7]}}"

Test(verdicts, the_last_rule_wins_and_is_recorded) {
    const char *cases =
        gg_test_write("c.yaml", "{" GEMM ",\n tolerance: {rtol: 1e-3, atol: 1e-4}}");
    gg_test_write("t.yaml",
                  "- {case: other, atol: 9}\n- {tensor: \"grad/*\", dtype: fp32, rtol: 2e-3}\n");
    gg_test_run run = GG_GRADGATE("run", cases, "-b", "cpu", "--tolerances", "t.yaml");
    json_t *output = gg_test_tensor(first_result(&run), "output/y"),
           *grad = gg_test_tensor(first_result(&run), "grad/a");
    GG_ASSERT_HAS(gg_test_text(output, "rule"), "c.yaml:2");
    ASSERT_TEXT(grad, "rule", "t.yaml:2");
    cr_assert_eq(gg_test_number(grad, "rtol"), 2e-3);
    cr_assert_eq(gg_test_number(grad, "atol"), 1e-4);
    ASSERT_TEXT(run.json, "warnings.0", "t.yaml:1: this rule matches nothing");
    run = GG_GRADGATE("run", cases, "-b", "cpu", "--tolerances", "t.yaml", "--rtol", "5e-3");
    cr_assert_eq(gg_test_number(gg_test_tensor(first_result(&run), "grad/a"), "rtol"), 5e-3);
}

Test(verdicts, a_tolerance_that_cannot_fail_is_reported_everywhere) {
    gg_test_run run = judge("{" GEMM ", tolerance: {rtol: 0, atol: 1000}}", "cpu");
    GG_ASSERT_EXIT(run, 0);
    const char *views[] = {run.out, gg_test_text(first_result(&run), "warnings.0"),
                           gg_test_read("gradgate-report/junit.xml"),
                           gg_test_read("gradgate-report/summary.md"),
                           gg_test_read("gradgate-report/index.html")};
    for (int i = 0; i < GG_COUNT(views); i++)
        GG_ASSERT_HAS(views[i], "zeros would pass");
}

Test(verdicts, a_loose_tolerance_does_not_hide_a_faulty_node) {
    gg_test_run run =
        judge("{" GEMM ", tolerance: {rtol: 0.1, atol: 0.1}}", "faulty:fault=gemm_scaled");
    assert_culprit(first_result(&run), "MatMul", "forward");
}

Test(verdicts, a_tolerance_tighter_than_rounding_says_so_and_what_would_hold) {
    gg_test_run run =
        judge("{" GEMM ", requires_grad: [], tolerance: {rtol: 0, atol: 1e-9}}", "cpu");
    GG_ASSERT_EXIT(run, 1);
    const char *message = gg_test_text(first_result(&run), "message");
    GG_ASSERT_HAS(message, "tighter than rounding allows");
    const char *atol = strstr(message, "with atol ") + strlen("with atol ");
    run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--atol",
                      gg_format(gg_test_arena(), "%.*s", (int)strcspn(atol, " "), atol));
    GG_ASSERT_EXIT(run, 0);
}

Test(verdicts, a_tensor_drowned_in_noise_is_unjudged_unless_it_is_zero) {
    gg_test_run run = judge(
        "{name: c, inputs: {x: {shape: [50], fill: {uniform: [0, 0.01]}}, big: {values: 1e6}}, "
        "requires_grad: [], outputs: [s, y], graph: ["
        "{op: Add, inputs: [x, big], outputs: [s]}, {op: Sub, inputs: [s, big], outputs: [y]}]}",
        "cpu");
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "output/y"), "status", "unjudged");
    run = GG_GRADGATE("run", SHIPPED("models/bert.yaml"), "-k", "bert_full", "-b", "cpu", "--rtol",
                      "auto", "--atol", "auto");
    json_t *key_bias =
        gg_test_tensor(first_result(&run), "grad/bert.encoder.layer.0.attention.self.key.bias");
    ASSERT_TEXT(key_bias, "status", "pass");
    cr_assert_lt(gg_test_number(key_bias, "peak"), 1e-15);
}

Test(verdicts, a_sum_that_cancels_by_luck_raises_no_alarm) {
    gg_test_write("c.yaml",
                  "{name: c, op: MatMul, inputs: {a: {shape: [1, 4000]}, b: {shape: [4000, 1]}}}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:sum=plain", "--seeds", "100");
    GG_ASSERT_EXIT(run, 0);
    GG_ASSERT_HAS(run.out, "seed");
}

Test(verdicts, overflow_is_told_apart_from_a_wrong_value) {
    const char *text = "{name: c, dtypes: [float16], inputs: {x: {values: [300, 2]}}, "
                       "requires_grad: [], outputs: [s, y], graph: ["
                       "{op: Mul, name: square, inputs: [x, x], outputs: [s]}, {op: Sqrt, inputs: "
                       "[s], outputs: [y]}]}";
    gg_test_run run = judge(text, "cpu");
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(gg_test_tensor(first_result(&run), "output/s"), "status", "pass");
    json_t *root = gg_test_tensor(first_result(&run), "output/y");
    ASSERT_TEXT(root, "status", "unjudged");
    GG_ASSERT_HAS(gg_test_text(root, "message"), "float16 overflows at node 'square'");
    run = judge(text, "faulty:fault=scaled,factor=1e5,op=Sqrt");
    assert_culprit(first_result(&run), "Sqrt#1", "forward");
}

Test(verdicts, each_type_is_held_to_its_own_rounding) {
    static const struct {
        const char *type, *backend;
    } faults[] = {{"float64", "faulty:fault=scaled,factor=1.00000000001"},
                  {"float32", "faulty:fault=scaled,factor=1.0001"},
                  {"float16", "faulty:fault=scaled,factor=1.002"},
                  {"bfloat16", "faulty:fault=scaled,factor=1.016"}};
    gg_test_write("c.yaml", "{" GEMM "}");
    for (int i = 0; i < GG_COUNT(faults); i++) {
        gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "-b", faults[i].backend,
                                      "--dtype", faults[i].type);
        ASSERT_TEXT(run.json, "results.0.dtype", faults[i].type);
        ASSERT_TEXT(run.json, "results.0.status", "pass");
        assert_culprit(gg_test_json(run.json, "results.1"), "MatMul", "forward");
    }
}

Test(verdicts, a_precision_rule_widens_one_bound_and_needs_a_reason) {
    gg_test_write("c.yaml", "{" GEMM "}");
    gg_test_write("t.yaml", "- {op: MatMul, precision: tf32, reason: tensor cores}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:fault=gemm_tf32", "-b",
                                  "faulty:fault=gemm_last_term_dropped", "--tolerances", "t.yaml");
    ASSERT_TEXT(run.json, "results.0.status", "pass");
    ASSERT_TEXT(run.json, "results.1.status", "fail");
    run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--tolerances",
                      gg_test_write("t.yaml", "- {op: MatMul, precision: tf32}"));
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "t.yaml:1: a rule that widens a bound must give a `reason`");
}

Test(verdicts, deterministic_demands_the_same_bits) {
    gg_test_write("c.yaml", "{" GEMM "}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:fault=nondeterministic");
    GG_ASSERT_EXIT(run, 0);
    run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "-b", "faulty:fault=nondeterministic",
                      "--deterministic");
    ASSERT_TEXT(run.json, "results.0.status", "pass");
    assert_culprit(gg_test_json(run.json, "results.1"), "MatMul", "forward");
}

Test(verdicts, shipped_numbers_do_not_reach_a_case_of_the_same_name) {
    gg_test_run run = judge("{name: mnist, op: Relu, inputs: {image: {shape: [3]}}}", "cpu");
    cr_assert(json_is_true(gg_test_json(gg_test_tensor(first_result(&run), "grad/image"), "auto")));
    run = GG_GRADGATE("run", SHIPPED("models/mnist.yaml"), "-b", "cpu");
    GG_ASSERT_HAS(gg_test_text(gg_test_tensor(first_result(&run), "grad/image"), "rule"),
                  "models.yaml:");
}

Test(verdicts, known_failures_pass_the_gate_until_they_are_mended) {
    gg_test_write("c.yaml", "{" GEMM "}");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:fault=gemm_scaled",
                                  "--write-expect", "known.yaml");
    GG_ASSERT_EXIT(run, 1);
    run = GG_GRADGATE("run", "c.yaml", "-b", "faulty:fault=gemm_scaled", "--expect", "known.yaml");
    GG_ASSERT_EXIT(run, 0);
    ASSERT_TEXT(first_result(&run), "status", "xfail");
    run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--expect",
                      gg_test_write("known.yaml", "- {case: g, reason: old}"));
    GG_ASSERT_EXIT(run, 1);
    ASSERT_TEXT(first_result(&run), "status", "xpass");
}

// Normalising takes out the bias, so its gradient is a long sum that comes to nothing.
Test(verdicts, a_gradient_of_zero_is_judged_in_half_types_too) {
    const char *path = gg_test_write(
        "c.yaml", "{name: c, dtypes: [float16, bfloat16], parameters: {b: {shape: [1]}}, inputs: "
                  "{x: {shape: [40000], fill: {normal: [3, 1]}}, w: {values: [1]}}, "
                  "requires_grad: [b], graph: [{op: Add, inputs: [x, b], outputs: [h]}, "
                  "{op: LayerNormalization, inputs: [h, w], outputs: [y]}], loss: {type: mse}}");
    gg_test_run run = GG_GRADGATE("run", path, "-b", "cpu", "--seeds", "4", "--no-fallback");
    GG_ASSERT_EXIT(run, 0);
}
