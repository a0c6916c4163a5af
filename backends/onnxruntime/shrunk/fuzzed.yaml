# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: bernoulli_inverted
  opset: 15
  op: Bernoulli
  inputs:
    input: {values: [1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0]}
  requires_grad: []

- name: cast_int4_ties
  opset: 22
  op: CastLike
  inputs:
    input: {values: [1.5, 2.5]}
    target_type: {dtype: uint4, values: [2]}
  requires_grad: []

- name: col2im_dilated
  opset: 22
  op: Col2Im
  attributes: {dilations: [2]}
  inputs:
    input: {values: [[[1], [-0.3], [-0.2], [-0.2]]]}
  parameters:
    image_shape: {dtype: int64, values: [3]}
    block_shape: {dtype: int64, values: [2]}
  requires_grad: []

- name: dft_inverse_float64
  opset: 22
  op: DFT
  attributes: {inverse: 1}
  inputs:
    input: {dtype: float64, values: [[[0.4], [0.3], [0.03]]]}
  requires_grad: []

- name: fused_mat_mul_vector
  op: com.microsoft.FusedMatMul
  attributes: {transA: 1}
  inputs:
    A: {values: [[1, 0.9], [-0.5, -2]]}
    B: {values: [0.1, 0.1]}
  requires_grad: []

- name: gru_softplus
  opset: 22
  op: GRU
  attributes: {hidden_size: 1, activations: ["Sigmoid", "Softplus"]}
  inputs:
    X: {values: [[[-100]], [[100]]]}
    W: {values: [[[1], [-1], [1]]]}
    R: {values: [[[0.7], [0.7], [0.4]]]}
  outputs: 2
  requires_grad: []

- name: layer_normalization_half_statistic
  opset: 22
  op: LayerNormalization
  attributes: {epsilon: 1e-12}
  inputs:
    X: {dtype: float16, values: [1]}
    Scale: {dtype: float16, values: [-1]}
  outputs: 3
  requires_grad: []

- name: log_softmax_nan_float64
  opset: 22
  op: LogSoftmax
  attributes: {axis: 1}
  inputs:
    input: {dtype: float64, values: [[1, 0.4], [-2, .nan]]}
  requires_grad: []

- name: max_pool_dilated_same
  opset: 22
  op: MaxPool
  attributes: {auto_pad: "SAME_UPPER", kernel_shape: [2], dilations: [2]}
  inputs:
    X: {values: [[[-0.8, 0.2, -0.8]]]}
  requires_grad: []

- name: non_zero_scalar
  opset: 22
  op: NonZero
  inputs:
    X: {values: 1}
  requires_grad: []

- name: qlinear_mat_mul_no_terms
  opset: 22
  op: QLinearMatMul
  inputs:
    a: {shape: [2, 0], dtype: uint8}
    a_scale: {values: 0.06}
    a_zero_point: {dtype: uint8, values: 0}
    b: {shape: [0, 1], dtype: uint8}
    b_scale: {values: 0.02}
    b_zero_point: {dtype: uint8, values: 0}
    y_scale: {values: 0.001}
    y_zero_point: {dtype: uint8, values: 0}
  requires_grad: []

- name: qlinear_pool_overhang
  op: com.microsoft.QLinearAveragePool
  attributes: {kernel_shape: [2], strides: [3], ceil_mode: 1, count_include_pad: 1}
  inputs:
    X: {dtype: uint8, values: [[[4, 3, 3, 0]], [[1, 4, 1, 4]]]}
    X_scale: {values: 0.04}
    X_zero_point: {dtype: uint8, values: 0}
    Y_scale: {values: 0.08}
  requires_grad: []

- name: reduce_empty_negative_axis
  opset: 22
  op: ReduceProd
  inputs:
    data: {shape: [0]}
  parameters:
    axes: {dtype: int64, values: [-1]}
  requires_grad: []

- name: reduce_log_sum_exp_opset28
  opset: 28
  op: ReduceLogSumExp
  inputs:
    data: {values: [1000]}
  parameters:
    axes: {dtype: int64, values: [0]}
  requires_grad: []

- name: resize_antialias_int8
  opset: 22
  op: Resize
  attributes: {mode: "linear", antialias: 1}
  inputs:
    X: {dtype: int8, values: [[[[4]], [[0]], [[4]]], [[[-1]], [[0]], [[1]]], [[[-2]], [[-4]], [[0]]]]}
    roi: null
  parameters:
    scales: {values: [1, 1, 2, 2]}
  requires_grad: []

- name: resize_aspect_negative_axis
  opset: 22
  op: Resize
  attributes: {axes: [-2, -1], keep_aspect_ratio_policy: "not_larger"}
  inputs:
    X: {values: [[[[-0.5]]]]}
    roi: null
    scales: null
  parameters:
    sizes: {dtype: int64, values: [2, 2]}
  requires_grad: []

- name: resize_same_size
  opset: 22
  op: Resize
  attributes: {coordinate_transformation_mode: "tf_crop_and_resize"}
  inputs:
    X: {values: [[[[1.39], [-2.15], [-1.77]]]]}
  parameters:
    roi: {values: [0, 0, 0.25, 0.25, 1, 1, 0.75, 0.75]}
    scales: null
    sizes: {dtype: int64, values: [1, 1, 3, 1]}
  requires_grad: []

- name: reverse_sequence_length_0
  opset: 22
  op: ReverseSequence
  inputs:
    input: {values: [[0.7, 0.8, -0.5]]}
    sequence_lens: {dtype: int64, values: [1, 1, 0]}
  requires_grad: []

- name: rnn_thresholded_default
  opset: 22
  op: RNN
  attributes: {hidden_size: 1, activations: ["ThresholdedRelu"]}
  inputs:
    X: {values: [[[-0.819], [-0.55], [0.747]], [[-0.602], [-0.0819], [-0.604]], [[-0.159], [-0.701], [0.531]]]}
    W: {values: [[[1.63]]]}
    R: {values: [[[-0.232]]]}
  outputs: 2
  requires_grad: []

- name: running_statistics_overwritten
  opset: 22
  op: BatchNormalization
  attributes: {training_mode: 1}
  inputs:
    X: {dtype: float16, values: [-1]}
  parameters:
    scale: {dtype: float16, values: [-1]}
    B: {dtype: float16, values: [-0.3]}
    input_mean: {dtype: float16, values: [-0.9]}
    input_var: {dtype: float16, values: [1]}
  outputs: 3
  requires_grad: []

- name: shrink_int32
  opset: 22
  op: Shrink
  attributes: {bias: 0}
  inputs:
    input: {dtype: int64, values: [9223372036854775807]}
  requires_grad: []

- name: split_to_sequence_keepdims
  opset: 22
  inputs:
    input: {values: [0.5]}
  parameters:
    split: {dtype: int64, values: 1}
    at: {dtype: int64, values: 0}
  graph:
    - {op: SplitToSequence, inputs: [input, split], outputs: [y1], attributes: {axis: 0, keepdims: 0}}
    - {op: SequenceAt, inputs: [y1, at], outputs: [y2]}
  outputs: [y2]
  requires_grad: []

- name: fused_quantized_output
  opset: 22
  inputs:
    x: {values: [[[[1]]]]}
    x_2: {values: [[[[0.8]]]]}
  parameters:
    i: {dtype: int64, values: [0, 0, 1]}
    c: {values: 0.0625}
    zero: {dtype: uint8, values: 0}
  graph:
    - {op: MatMul, inputs: [x, x_2], outputs: [y1]}
    - {op: Transpose, inputs: [y1], outputs: [y2], attributes: {perm: [0, 2, 1, 3]}}
    - {op: Reshape, inputs: [y2, i], outputs: [y3]}
    - {op: QuantizeLinear, inputs: [y3, c, zero], outputs: [y4]}
  outputs: [y1, y4]
  requires_grad: []

- name: fused_quantized_pairs
  opset: 22
  inputs:
    x: {values: [0.8]}
  parameters:
    c: {values: 0.03}
    zero: {dtype: uint8, values: 0}
    c_2: {values: 0.0625}
    zero_2: {dtype: uint8, values: 0}
  graph:
    - {op: QuantizeLinear, inputs: [x, c, zero], outputs: [y1]}
    - {op: DequantizeLinear, inputs: [y1, c, zero], outputs: [y2]}
    - {op: QuantizeLinear, inputs: [y2, c_2, zero_2], outputs: [y3]}
    - {op: DequantizeLinear, inputs: [y3, c_2, zero_2], outputs: [y4]}
  outputs: [y4]
  requires_grad: []

- name: fused_empty_constant
  opset: 22
  op: Mul
  inputs:
    A: {shape: [0, 1]}
  parameters:
    B: {shape: [0, 1]}
  requires_grad: []

- name: fused_fourth_power_unread
  opset: 22
  inputs:
    x: {values: [1]}
  parameters:
    c: {values: 2}
    i: {dtype: int64, values: [-1]}
    c_2: {values: 0.001}
    scale: {values: [-0.4]}
  graph:
    - {op: Pow, inputs: [x, c], outputs: [y1]}
    - {op: ReduceMean, inputs: [y1, i], outputs: [y2]}
    - {op: Add, inputs: [y2, c_2], outputs: [y3]}
    - {op: Sqrt, inputs: [y3], outputs: [y4]}
    - {op: Div, inputs: [x, y4], outputs: [y5]}
    - {op: Mul, inputs: [scale, y5], outputs: [y6]}
  outputs: [y6]
  requires_grad: []

- name: fused_int8_slice
  opset: 22
  inputs:
    x: {dtype: int8, values: [[0, -2]]}
  parameters:
    c: {values: 0.0625}
    zero: {dtype: int8, values: 0}
    i: {dtype: int64, values: [1]}
    i_2: {dtype: int64, values: [9223372036854775807]}
    i_3: {dtype: int64, values: [1]}
  graph:
    - {op: DequantizeLinear, inputs: [x, c, zero], outputs: [y1]}
    - {op: Slice, inputs: [y1, i, i_2, i_3], outputs: [y2]}
  outputs: [y2]
  requires_grad: []

- name: fused_relu_clip_float64
  opset: 22
  inputs:
    x: {dtype: float64, values: [-0.5]}
  parameters:
    c: {dtype: float64, values: 0}
    c_2: {dtype: float64, values: 0.75}
  graph:
    - {op: Relu, inputs: [x], outputs: [y1]}
    - {op: Clip, inputs: [y1, c, c_2], outputs: [y2]}
  outputs: [y2]
  requires_grad: []

- name: fused_transposed_pad_axes
  opset: 22
  inputs:
    x: {values: [[-0.5, 2]]}
  parameters:
    pads: {dtype: int64, values: [1, 1]}
    axes: {dtype: int64, values: [1]}
  graph:
    - {op: Transpose, inputs: [x], outputs: [y1], attributes: {perm: [0, 1]}}
    - {op: Pad, inputs: [y1, pads, "", axes], outputs: [y2]}
    - {op: Transpose, inputs: [y2], outputs: [y3], attributes: {perm: [0, 1]}}
  outputs: [y3]
  requires_grad: []

- name: attention_mask_of_keys
  opset: 23
  op: Attention
  inputs:
    Q: {values: [[[[-1], [0.2]]]]}
    K: {values: [[[[-0.3]]]]}
    V: {values: [[[[-1]]]]}
    attn_mask: {values: [[[[0.2]]]]}
  requires_grad: []

- name: einsum_implicit_capitals
  opset: 22
  op: Einsum
  attributes: {equation: "Ba"}
  inputs:
    Inputs: {values: [[-0.6]]}
  requires_grad: []

- name: lrn_rank
  opset: 22
  op: LRN
  attributes: {size: 1}
  inputs:
    X: {values: [[[1]]]}
  requires_grad: []

- name: mat_mul_unsigned_no_terms
  opset: 22
  op: MatMul
  inputs:
    A: {shape: [1, 0], dtype: uint32}
    B: {shape: [0, 1], dtype: uint32}
  requires_grad: []

- name: mel_odd_length
  opset: 22
  inputs:
    num_mel_bins: {dtype: int64, values: 1}
    lower_edge_hertz: {values: 0}
    upper_edge_hertz: {values: 8000}
  parameters:
    dft_length: {dtype: int64, values: 1}
    sample_rate: {dtype: int64, values: 16000}
  graph:
    - {op: MelWeightMatrix, inputs: [num_mel_bins, dft_length, sample_rate, lower_edge_hertz, upper_edge_hertz], outputs: [y1]}
  outputs: [y1]
  requires_grad: []

- name: pad_wrap_empty
  opset: 22
  op: Pad
  attributes: {mode: "wrap"}
  inputs:
    data: {shape: [0, 1, 1]}
  parameters:
    pads: {dtype: int64, values: [1, 1]}
    constant_value: null
    axes: {dtype: int64, values: [2]}
  requires_grad: []

- name: qlinear_global_pool_scales
  op: com.microsoft.QLinearGlobalAveragePool
  inputs:
    X: {dtype: uint8, values: [[[3]]]}
    X_scale: {values: 1}
    X_zero_point: {dtype: uint8, values: 0}
    Y_scale: {values: 0.001}
    Y_zero_point: {dtype: uint8, values: 0}
  requires_grad: []

- name: quantize_linear_one_block
  opset: 22
  op: QuantizeLinear
  attributes: {axis: 0, block_size: 2}
  inputs:
    x: {values: [2, -2]}
    y_scale: {values: [0.07]}
  requires_grad: []

- name: reduce_min_empty_bool
  opset: 22
  op: ReduceMin
  inputs:
    data: {shape: [0], dtype: bool}
  parameters:
    axes: {dtype: int64, values: [0]}
  requires_grad: []

- name: einsum_empty_row
  opset: 22
  op: Einsum
  attributes: {equation: "ij,jk->ik"}
  inputs:
    Inputs: {shape: [0, 1]}
    Inputs_2: {values: [[2]]}
  requires_grad: []

- name: lp_normalization_empty
  opset: 7
  op: LpNormalization
  attributes: {axis: 0}
  inputs:
    input: {shape: [0]}
  requires_grad: []

- name: mat_mul_integer_stack_no_terms
  opset: 22
  op: MatMulInteger
  inputs:
    A: {shape: [1, 1, 0], dtype: uint8}
    B: {shape: [1, 0, 1], dtype: uint8}
    a_zero_point: null
    b_zero_point: {dtype: uint8, values: [[[0]]]}
  requires_grad: []

- name: qlinear_no_zero_point
  op: com.microsoft.QLinearLeakyRelu
  inputs:
    X: {dtype: uint8, values: [3]}
    X_scale: {values: 0.03}
    X_zero_point: null
    Y_scale: {values: 0.02}
  requires_grad: []

- name: top_k_empty_batch
  opset: 22
  op: TopK
  attributes: {axis: 3}
  inputs:
    X: {shape: [0, 1, 1, 1]}
  parameters:
    K: {dtype: int64, values: [1]}
  outputs: 2
  requires_grad: []
