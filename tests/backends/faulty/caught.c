// Each fault fails a case with the right culprit, and no correct variant fails any.
#include "tests/support/support.h"

static const char *const network =
    "name: network\n"
    "repeat: 2\n"
    "inputs:\n"
    "  x: {shape: [33, 24]}\n"
    "parameters:\n"
    "  w: {shape: [24, 257]}\n"
    "  scale: {shape: [257]}\n"
    "graph:\n"
    "  - {op: MatMul, name: layer.1/attention/output/dense/MatMul, inputs: [x, w], outputs: [h]}\n"
    "  - {op: LayerNormalization, inputs: [h, scale], outputs: [n]}\n"
    "  - {op: Gelu, inputs: [n], outputs: [g]}\n"
    "  - {op: Relu, inputs: [g], outputs: [y]}\n"
    "outputs: [y]\n";

static json_t *judge(const char *options, int status) {
    const char *backend = gg_format(gg_test_arena(), "faulty:%s", options);
    gg_test_run run = GG_GRADGATE("run", gg_test_write("network.yaml", network), "-b", backend);
    cr_assert_eq(run.status, status, "%s: exit status %d\n%s%s", options, run.status, run.out,
                 run.err);
    return gg_test_result(&run, "network");
}

Test(faulty_caught, each_fault_is_blamed_on_its_node_and_phase) {
    const char *faults[][3] = {
        {"fault=gemm_tf32", "MatMul", "forward"},
        {"fault=gemm_tf32,phase=backward", "MatMul", "backward"},
        {"fault=gemm_15_bit_mantissa", "MatMul", "forward"},
        {"fault=gemm_scaled", "MatMul", "forward"},
        {"fault=gemm_last_term_dropped", "MatMul", "forward"},
        {"fault=gemm_one_element_off", "MatMul", "forward"},
        {"fault=one_matmul_tf32", "MatMul", "forward"},
        {"fault=gelu_tanh_gradient", "Gelu", "backward"},
        {"fault=layernorm_epsilon", "LayerNormalization", "forward"},
        {"fault=relu_threshold", "Relu", "forward"},
        {"fault=scaled,op=Gelu", "Gelu", "forward"},
        {"fault=scaled,op=LayerNormalization,phase=backward", "LayerNormalization", "backward"},
        {"fault=element_unwritten,op=Relu", "Relu", "forward"},
        {"fault=write_past_end,op=Gelu", "Gelu", "forward"},
        {"fault=write_before_start,op=Gelu,phase=backward", "Gelu", "backward"},
        {"fault=input_overwritten,op=Relu", "Relu", "forward"},
        {"fault=reads_output", "MatMul", "forward"},
        {"fault=in_place_unsafe", "Gelu", "forward"},
        {"fault=in_place_unsafe,phase=backward", "Relu", "backward"},
        {"fault=strides_ignored", "MatMul", "forward"},
        {"fault=strides_ignored,op=MatMul,phase=backward", "MatMul", "backward"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const json_t *result = judge(faults[i][0], 1);
        cr_expect_str_eq(gg_test_text(result, "status"), "fail", "%s", faults[i][0]);
        cr_expect_str_eq(gg_test_text(result, "culprit.op"), faults[i][1], "%s", faults[i][0]);
        cr_expect_str_eq(gg_test_text(result, "culprit.phase"), faults[i][2], "%s", faults[i][0]);
    }
}

Test(faulty_caught, correct_variants_pass) {
    const char *variants[] = {"sum=plain", "sum=reversed", "sum=split_k", "sum=fma", "kinks=other"};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        cr_assert_str_eq(gg_test_text(judge(variants[i], 0), "status"), "pass");
}

Test(faulty_caught, a_changing_order_fails_only_where_the_same_bits_are_demanded) {
    judge("fault=nondeterministic", 0);
    gg_test_run run = GG_GRADGATE("run", "network.yaml", "-b", "faulty:fault=nondeterministic",
                                  "--deterministic");
    GG_ASSERT_EXIT(run, 1);
}

// Which buffers are misaligned changes with the seed.
Test(faulty_caught, assumed_alignment_shows_within_a_few_seeds) {
    gg_test_run run = GG_GRADGATE("run", gg_test_write("network.yaml", network), "-b",
                                  "faulty:fault=assumes_alignment,op=Gelu", "--seeds", "8");
    GG_ASSERT_EXIT(run, 1);
    GG_ASSERT_HAS(run.out, "Gelu");
}

Test(faulty_caught, a_crash_and_a_hang_are_told_apart) {
    cr_assert_str_eq(gg_test_text(judge("fault=crash", 1), "status"), "crash");
    gg_test_run run =
        GG_GRADGATE("run", "network.yaml", "-b", "faulty:fault=hang", "--timeout", "1");
    cr_assert_str_eq(gg_test_text(gg_test_result(&run, "network"), "status"), "timeout");
}
