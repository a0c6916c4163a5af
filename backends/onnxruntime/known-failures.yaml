# What ONNX Runtime 1.24.2 gets wrong on its CPU provider, among the shipped cases:
#   gradgate run -b onnxruntime --expect backends/onnxruntime/known-failures.yaml

# Wrong values.
- case: "attention[queries=1,keys=33,is_causal=1]"
  backend: onnxruntime
  reason: with a single query and no past, is_causal is ignored
- case: [attention_softcap_before_the_mask, "attention_stages[*]"]
  backend: onnxruntime
  reason: softcap is applied after the mask, so masked keys get weight
- case:
    - "attention_padded_cache[masked=7]"
    - attention_causal_padded_cache
    - attention_unwritten_cache
    - attention_chunk_in_a_padded_cache
    - attention_decode_padded_cache
    - attention_decode_mixed_lengths
  backend: onnxruntime
  reason: nonpad_kv_seqlen is ignored
- case: [attention_row_with_no_key, attention_row_of_minus_infinity, attention_hidden_rows]
  backend: onnxruntime
  reason: a query that may see no key does not give zeros; the release predates that rule
- case: attention_packed_prefill
  backend: onnxruntime
  dtype: float16
  reason: inputs of rank 3 with several heads give wrong values or NaN in float16
- case: "attention_large_products[*]"
  backend: onnxruntime
  reason: products of queries and keys overflow float16 before they are scaled
- case:
    - "average_pool_pads[count_include_pad=1]"
    - "average_pool_overhang[count_include_pad=1]"
    - average_pool_overhang_opset10
    - "average_pool_same[auto_pad=SAME_UPPER]"
  backend: onnxruntime
  reason: count_include_pad gets the divisor wrong where pads are uneven or ceil_mode overhangs
- case: ["cast_like_float8[saturate=0]", "quantize_linear_float8[saturate=0]"]
  backend: onnxruntime
  sometimes: true
  reason: with saturate=0, magnitudes from 480 to 496 become 448 in float8e4m3fn, not NaN
- case: gemm_no_terms
  backend: onnxruntime
  reason: with an inner size of 0, beta is ignored
- case: [max_pool_infinities, global_max_pool_infinities, max_roi_pool_infinities,
         max_pool_minus_inf_beside_a_pad]
  backend: onnxruntime
  dtype: float32
  reason: a window of -inf gives the lowest finite number
- case: ["mod_int64[fmod=1]", pow_large_int64]
  backend: onnxruntime
  reason: int64 is taken through float64, which drops its low bits
- case: ms_gather_blocks_packed
  backend: onnxruntime
  reason: the spare bits at the end of each row of packed zero points are not skipped
- case: ms_qlinear_softmax_255_steps
  backend: onnxruntime
  reason: 1 / y_scale is rounded down to an integer, so a scale of 1 / 255 acts as 1 / 254
- case: ms_qlinear_softmax_saturates
  backend: onnxruntime
  reason: in int8, a result above 127 wraps around
- case: one_hot_float_indices
  backend: onnxruntime
  reason: an index with a fraction matches no class; the specification casts it to int64
- case: [prelu_special_values, prelu_type_limits]
  backend: onnxruntime
  reason: an infinite input gives NaN
- case: reduce_log_sum_exp_all_minus_inf
  backend: onnxruntime
  reason: a reduction of nothing but -inf gives NaN
- case: [reduce_max_nan, reduce_min_nan, reduce_max_type_limits, reduce_min_type_limits]
  backend: onnxruntime
  reason: a NaN is dropped unless it comes first
- case: lrn_stray_nan
  backend: onnxruntime
  reason: a NaN or an infinity stays in the sliding sum, and spoils every later channel
- case: quantize_linear_type_limits
  backend: onnxruntime
  dtype: float16
  reason: a float16 quotient is truncated, not rounded
- case: mish_large_logits
  backend: onnxruntime
  dtype: float16
  reason: before opset 22, Softplus in float16 overflows from 89 up; Mish's gradient has one
- case: reduce_log_sum_of_nothing
  backend: onnxruntime
  reason: the optimiser removes an Expand that takes a size from 1 to 0
- case:
    - "rnn_activations[activations=(LeakyRelu,HardSigmoid)]"
    - "rnn_activations[activations=(Softplus,Elu)]"
  backend: onnxruntime
  reason: RNN does not give an activation its default alpha and beta

# Right node by node, and wrong once the optimiser has fused them.
- case: identity_transpose_then_gemm
  backend: onnxruntime
  reason: a Transpose in front of Gemm is taken to swap the axes, whatever its perm
- case: attention_double
  backend: onnxruntime
  dtype: float64
  reason: Transpose and MatMul are fused into FusedMatMul, which has no float64 kernel
- case: quantized_linear_resize
  backend: onnxruntime
  reason: a linear Resize is run on the quantised integers, which rounds differently
- case: pad_then_max_pool
  backend: onnxruntime
  reason: a Pad of zeros becomes MaxPool's own padding, which never wins
- case: [layer_normalization_without_keepdims, layer_normalization_fourth_power]
  backend: onnxruntime
  reason: the pattern is replaced with a normalisation, whatever its keepdims and its exponent
- case: "residual_layer_normalization[axis=1]"
  backend: onnxruntime
  reason: Add and LayerNormalization are fused into a kernel for the last axis, whatever the axis
- case: "dequantize_then_mat_mul[*]"
  backend: onnxruntime
  dtype: float32
  sometimes: true
  reason: the two become a MatMulNBits that rounds the other operand to int8, if the processor can

# Lost accuracy.
- case:
    - layer_normalization_large_mean
    - layer_normalization_large_mean_many_rows
    - group_normalization_large_mean
  backend: onnxruntime
  reason: the variance is taken in one pass, which cancels when the mean is large
- case: attention_half_sum
  backend: onnxruntime
  dtype: float16
  reason: a sum is kept in float16, so that a weighted mean of 2,563 ones comes to 1.011
- case:
    - "attention_after_a_past[*]"
    - "attention_around_tiles[*]"
    - attention_cross
    - "attention_decode[*]"
    - "attention_decode_context[*]"
    - "attention_decode_groups[*]"
    - attention_decode_long_masked_keys
    - "attention_head_sizes[*]"
    - attention_high_scores
    - "attention_latent[*]"
    - attention_narrower_values
    - attention_padded_on_the_right
    - "attention_prefill[*]"
    - "attention_ragged_tiles[*]"
    - "attention_short_prompt[*]"
    - "attention_whole_tiles[*]"
    - "llama_with_cache[*]"
  backend: onnxruntime
  dtype: float16
  sometimes: true
  reason: the sums are kept in float16, which at real head sizes is near the limit or just over it
- case: "dft_long[length=400]"
  backend: onnxruntime
  reason: where the length is no power of two, the error grows in proportion to it

# Wrong in the kernels for some processors.
- case: [erf_special_values, erf_type_limits]
  backend: onnxruntime
  sometimes: true
  reason: on x86-64 with FMA3, erf(NaN) is 1 or -1
- case: ["clip_int64*", "max_int64*", "min_int64*", sign_int64]
  backend: onnxruntime
  sometimes: true
  reason: on x86-64, int64 values are ordered wrongly where bit 31 is set
- case: [mat_mul_integer_mixed_signs, "mat_mul_integer_extremes[*]"]
  backend: onnxruntime
  sometimes: true
  reason: on x86-64 without VNNI, pairs of uint8 by int8 products saturate at 16 bits

# Results that come from stray memory, and crashes.
- case:
    - col2im_3d
    - "mat_mul_integer[k=0]"
    - "pad_longer_than_the_axis[mode=reflect]"
    - "pad_longer_than_the_axis[mode=wrap]"
    - stft_complex
  backend: onnxruntime
  sometimes: true
  reason: the result holds memory that was never written, or that lies outside the input
- case: einsum_no_terms
  backend: onnxruntime
  reason: a contraction over a size of 0 crashes

# Valid inputs that end in an error.
- case: "attention_padded_cache[masked=5]"
  backend: onnxruntime
  reason: a mask that is shorter than the keys is rejected; the specification pads it
- case: [attention_bias_for_each_head, attention_padded_on_the_left, attention_decode_past_16_bits]
  backend: onnxruntime
  reason: with grouped heads, a mask for each query head is rejected
- case: dequantize_linear_output_dtype
  backend: onnxruntime
  dtype: float32
  reason: an output_dtype other than the scale's type trips an internal check
- case: group_normalization_no_samples
  backend: onnxruntime
  reason: an empty batch fails in the Reshape of the operator's function body
- case: [mat_mul_integer_per_row, mat_mul_integer_batches, qlinear_mat_mul_per_row]
  backend: onnxruntime
  reason: a zero point for each row is rejected
- case: resize_negative_axis
  backend: onnxruntime
  reason: a negative entry of axes is not counted from the end
