// The numbers behind a failure's pictures.
#include "tests/cli/cli.h"

static const char *write_case(void) {
    return gg_test_write("net.yaml", "name: net\nrequires_grad: []\n"
                                     "inputs: {x: {shape: [2, 50, 130]}}\n"
                                     "graph:\n"
                                     "  - {op: Neg, inputs: [x], outputs: [a]}\n"
                                     "  - {op: Tanh, name: squash, inputs: [a], outputs: [y]}\n");
}

static void assert_last_cell_alone_is_wrong(const json_t *result) {
    const json_t *cells = gg_test_json(result, "error_map.cells");
    cr_assert_eq(json_array_size(cells), 25);
    for (size_t row = 0; row < 25; row++)
        cr_assert_eq(strspn(json_string_value(json_array_get(cells, row)), "0123"),
                     row == 24 ? 32 : 33);
    cr_assert_eq(gg_test_number(result, "error_map.axes.0"), 1);
    cr_assert_eq(gg_test_number(result, "error_map.steps.1"), 4);
    ASSERT_TEXT(result, "error_map.pattern", "wrong only in the last element");
    cr_assert_eq(gg_test_number(result, "error_map.histogram.9"), 1);
    cr_assert_eq(json_array_size(gg_test_json(result, "error_map.worst")), 1);
    cr_assert_eq(gg_test_number(result, "error_map.worst.0.index.2"), 129);
}

Test(pictures, an_unwritten_last_element_shows_in_the_last_cell) {
    const char *backend = "faulty:fault=element_unwritten,op=Tanh";
    gg_test_run run = GG_GRADGATE("run", write_case(), "-b", backend);
    assert_last_cell_alone_is_wrong(first_result(&run));
}

Test(pictures, the_histogram_agrees_with_the_verdict_and_the_graph_ends_at_the_culprit) {
    const char *backend = "faulty:fault=scaled,op=Tanh,factor=1.00001";
    gg_test_run runs[] = {GG_GRADGATE("run", write_case(), "-b", backend),
                          GG_GRADGATE("run", write_case(), "-b", backend, "--no-node-checks")};
    const char *counts[] = {"culprit.over", "tensors.0.over"};
    for (int i = 0; i < GG_COUNT(runs); i++) {
        const json_t *result = first_result(&runs[i]);
        json_int_t wrong = 0;
        for (size_t level = 4; level < 10; level++)
            wrong += json_integer_value(
                json_array_get(gg_test_json(result, "error_map.histogram"), level));
        cr_assert(wrong > 0 && wrong == gg_test_number(result, counts[i]));
    }
    ASSERT_TEXT(first_result(&runs[0]), "node_errors.0.op", "Neg");
    ASSERT_TEXT(first_result(&runs[0]), "node_errors.1.node", "squash");
}

Test(pictures, the_worst_elements_come_in_order_from_the_culprits) {
    gg_test_run run = GG_GRADGATE("run", write_case(), "-b", "faulty:fault=scaled,op=Tanh");
    const json_t *result = first_result(&run), *worst = gg_test_json(result, "error_map.worst");
    cr_assert_eq(json_array_size(worst), 8);
    cr_assert(json_equal(gg_test_json(worst, "0.index"), gg_test_json(result, "culprit.index")));
    for (size_t i = 1; i < 8; i++)
        cr_assert_leq(gg_test_number(json_array_get(worst, i), "used"),
                      gg_test_number(json_array_get(worst, i - 1), "used"));
}

Test(pictures, planted_faults_have_their_pattern_and_their_cause) {
    static const struct {
        const char *fault, *dtype, *pattern, *cause;
    } faults[] = {
        {"gemm_scaled", "float32", "1.0001 x expected everywhere", "MatMul forward"},
        {"gemm_one_element_off", "float32", "wrong only in one element", "MatMul forward"},
        {"half_truncated", "bfloat16", "as if truncated to bfloat16",
         "MatMul forward: looser arithmetic"},
        {"gemm_last_term_dropped", "float32", NULL, "MatMul forward"},
        {"noncontiguous_backward", "float32", "transposed: axes 0 and 1 are swapped in memory",
         "Tanh backward: on strided views"},
    };
    gg_test_write("c.yaml", "name: c\ninputs: {a: {shape: [30, 9]}, b: {shape: [9, 40]}}\n"
                            "graph:\n"
                            "  - {op: MatMul, inputs: [a, b], outputs: [h]}\n"
                            "  - {op: Tanh, inputs: [h], outputs: [y]}\n");
    for (int i = 0; i < GG_COUNT(faults); i++) {
        gg_test_run run =
            GG_GRADGATE("run", "c.yaml", "--dtype", faults[i].dtype, "-b",
                        gg_format(gg_test_arena(), "faulty:fault=%s", faults[i].fault));
        const json_t *result = first_result(&run);
        ASSERT_TEXT(result, "cause", faults[i].cause);
        if (faults[i].pattern)
            ASSERT_TEXT(result, "error_map.pattern", faults[i].pattern);
        else
            cr_assert_null(json_object_get(gg_test_json(result, "error_map"), "pattern"));
    }
}

Test(pictures, a_pass_has_none) {
    gg_test_run run = GG_GRADGATE("run", write_case(), "-b", "cpu");
    cr_assert_null(json_object_get(first_result(&run), "error_map"));
    cr_assert_null(json_object_get(first_result(&run), "cause"));
}
