// The shipped cases catch planted faults, and pass correct kernels that round differently.
// bench/sweep repeats this over many more seeds.
#include "tests/cli/cli.h"

static void expect_caught(const char *fault, const char *file, const char *name, const char *op,
                          const char *phase) {
    const char *backend = gg_format(gg_test_arena(), "faulty:fault=%s", fault);
    gg_test_run run = GG_GRADGATE("run", file, "-k", name, "-b", backend, "--seeds", "3");
    GG_ASSERT_EXIT(run, 1);
    size_t i;
    json_t *result;
    json_array_foreach (gg_test_json(run.json, "results"), i, result) {
        ASSERT_TEXT(result, "culprit.op", op);
        ASSERT_TEXT(result, "culprit.phase", phase);
    }
}

Test(faults, in_matrix_products) {
    gg_test_is_long();
    const char *faults[] = {"gemm_tf32", "gemm_15_bit_mantissa", "gemm_scaled",
                            "gemm_last_term_dropped", "gemm_one_element_off"};
    for (int i = 0; i < GG_COUNT(faults); i++) {
        expect_caught(faults[i], SHIPPED("models/bert.yaml"), "bert_head", "MatMul", "forward");
        expect_caught(gg_format(gg_test_arena(), "%s,phase=backward", faults[i]),
                      SHIPPED("models/bert.yaml"), "bert_head", "Gemm", "backward");
    }
}

Test(faults, in_one_node_of_bert) {
    gg_test_run run =
        GG_GRADGATE("run", SHIPPED("models/bert.yaml"), "-b", "faulty:fault=one_matmul_tf32");
    assert_culprit(first_result(&run), "/bert/encoder/layer.1/attention/output/dense/MatMul",
                   "forward");
    GG_ASSERT_HAS(gg_test_text(first_result(&run), "culprit.inputs.0"), "float32[4,16,32]");
    expect_caught("layernorm_epsilon", SHIPPED("models/bert.yaml"), "bert_head",
                  "LayerNormalization", "forward");
}

Test(faults, a_variance_in_one_pass_shows_on_a_seed_where_five_rows_miss_it) {
    gg_test_run run =
        GG_GRADGATE("run", SHIPPED("ops/layer_normalization.yaml"), "-k", "*_many_rows", "-b",
                    "faulty:fault=one_pass_variance", "--seed", "5150");
    assert_culprit(first_result(&run), "LayerNormalization", "forward");
    cr_assert_gt(gg_test_number(first_result(&run), "node_used"), 8);
}

Test(faults, of_language_model_kernels) {
    gg_test_is_long();
    const char *attention = SHIPPED("llm/attention.yaml"), *products = SHIPPED("llm/products.yaml");
    const char *faults[][5] = {
        {"attn_tail_keys_unmasked", attention, "attention_ragged_tiles", "Attention", "forward"},
        {"attn_half_products", attention, "attention_large_products", "Attention", "forward"},
        {"attn_first_block_masked", attention, "attention_band_mask", "Attention", "forward"},
        {"attn_cache_padding_nan", attention, "*decode_padded_cache", "Attention", "forward"},
        {"gemv_batch_grid_limit", products, "mat_mul_many_vectors", "MatMul", "forward"},
        {"int4_zero_point_row_padding", products, "*odd_blocks_along_rows", "DequantizeLinear",
         "forward"},
        {"rope_positions_in_half", SHIPPED("llm/rotary.yaml"), "rotary_angles", "MatMul",
         "forward"},
        {"stale_packed_weight", products, "mat_mul_few_rows", "MatMul", "forward"},
        {"conv_state_after_empty_run", SHIPPED("ops/conv.yaml"), "conv_uneven", "Conv", "forward"}};
    for (int i = 0; i < GG_COUNT(faults); i++)
        expect_caught(faults[i][0], faults[i][1], faults[i][2], faults[i][3], faults[i][4]);
}

Test(faults, of_float16_gradients) {
    const char *faults[][3] = {
        {"faulty:fault=attn_backward_tail_overflow", "attention_low_scores", "Attention"},
        {"faulty:fault=group_norm_gradient_through_bf16", "group_normalization_many_channels",
         "GroupNormalization"}};
    for (int i = 0; i < GG_COUNT(faults); i++) {
        gg_test_run run = GG_GRADGATE("run", SHIPPED("llm"), "-k", faults[i][1], "-b", faults[i][0],
                                      "--dtype", "float16");
        assert_culprit(first_result(&run), faults[i][2], "backward");
    }
}

Test(faults, of_attention_leave_alone_what_does_not_meet_their_condition) {
    const char *faults[] = {"tail_keys_unmasked", "half_products", "backward_tail_overflow",
                            "first_block_masked", "cache_padding_nan"};
    for (int i = 0; i < GG_COUNT(faults); i++)
        GG_ASSERT_EXIT(GG_GRADGATE("run", SHIPPED("llm/attention.yaml"), "-k", "*_packed_prefill",
                                   "-k", "*_after_a_past", "-k", "*_whole_tiles", "-b",
                                   gg_format(gg_test_arena(), "faulty:fault=attn_%s", faults[i])),
                       0);
}

Test(faults, in_activations) {
    expect_caught("relu_threshold", SHIPPED("models/mnist.yaml"), "*", "Relu", "forward");
    const char *gelu = gg_test_write("c.yaml", "{name: c, op: Gelu, inputs: {x: {shape: [33]}}}");
    expect_caught("gelu_tanh_gradient", gelu, "c", "Gelu", "backward");
}

// The catalogue plants each in both phases, so the forward pass is the first to be wrong.
Test(faults, of_memory) {
    static const struct {
        const char *fault, *says;
    } faults[] = {{"element_unwritten", "unwritten"},
                  {"write_past_end", "past its end"},
                  {"write_before_start", "before its start"},
                  {"input_overwritten", "overwritten"},
                  {"reads_output", "poison"},
                  {"in_place_unsafe", "in place"},
                  {"strides_ignored", "transposed"},
                  {"assumes_alignment", "misaligned"}};
    gg_test_write("c.yaml", "{name: c, op: Add, inputs: {a: {shape: [5, 7]}, b: {shape: [5, 7]}}}");
    for (int i = 0; i < GG_COUNT(faults); i++) {
        gg_test_run run = GG_GRADGATE(
            "run", "c.yaml", "-b", gg_format(gg_test_arena(), "faulty:fault=%s", faults[i].fault));
        assert_culprit(first_result(&run), "Add", "forward");
        GG_ASSERT_HAS(gg_test_text(first_result(&run), "culprit.message"), faults[i].says);
    }
}

Test(faults, another_order_of_summation_is_none) {
    gg_test_is_long();
    gg_test_run run =
        GG_GRADGATE("run", SHIPPED("models/bert.yaml"), SHIPPED("models/mnist.yaml"),
                    SHIPPED("ops/gemm.yaml"), "-b", "faulty:sum=reversed", "-b",
                    "faulty:sum=split_k", "-b", "faulty:sum=fma", "-b", "faulty:sum=plain");
    GG_ASSERT_EXIT(run, 0);
}

Test(faults, the_repeat_command_repeats_the_failure) {
    gg_test_write("it's here/c.yaml",
                  "{name: \"a b\", op: Neg, dims: {n: [2, 3]}, inputs: {x: {shape: [n]}}}");
    gg_test_run run = GG_GRADGATE("run", "it's here", "-b", "faulty:fault=scaled", "--dtype",
                                  "float64", "--seed", "5");
    json_t *failed = gg_test_json(run.json, "results.1");
    gg_test_run again =
        gg_test_program((const char *[]){"/bin/sh", "-c", gg_test_text(failed, "repro"), NULL});
    GG_ASSERT_EXIT(again, 1);
    GG_ASSERT_HAS(again.out, gg_test_text(failed, "culprit.message"));
    GG_ASSERT_HAS(again.out, "0 passed, 1 failed");
}
