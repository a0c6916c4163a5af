# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: cast_saturates
  opset: 22
  op: Cast
  attributes: {to: uint8}
  inputs:
    input: {dtype: int64, values: [3, -4]}
  requires_grad: []

- name: causal_conv_dilation
  opset: 29
  op: CausalConvWithState
  attributes: {dilation: 2}
  inputs:
    input: {values: [[[-2]]]}
    weight: {values: [[[-0.7, 0.6]]]}
  outputs: 2
  requires_grad: []

- name: constant_scalar
  opset: 22
  op: Constant
  attributes: {value_float: -0.1}
  requires_grad: []

- name: dft_inverse
  opset: 22
  op: DFT
  attributes: {inverse: 1}
  inputs:
    input: {values: [[[0.05], [1]]]}
  requires_grad: []

- name: dropout_training
  opset: 22
  op: Dropout
  inputs:
    data: {values: [-1]}
    ratio: null
  parameters:
    training_mode: {dtype: bool, values: 1}
  outputs: 2
  requires_grad: []

- name: empty_half_type
  opset: 22
  op: Neg
  inputs:
    X: {shape: [0], dtype: float16}
  requires_grad: []

- name: hardmax_opset7
  opset: 7
  op: Hardmax
  attributes: {axis: 0}
  inputs:
    input: {values: [[-0.9, -1]]}
  requires_grad: []

- name: lstm_input_forget
  opset: 22
  op: LSTM
  attributes: {hidden_size: 1, input_forget: 1}
  inputs:
    X: {values: [[[0.1]], [[-0.9]]]}
    W: {values: [[[-0.5], [-0.6], [0.08], [-1]]]}
    R: {values: [[[-0.03], [0.5], [-0.5], [0.09]]]}
  outputs: 3
  requires_grad: []

- name: no_boxes_wanted
  opset: 22
  op: NonMaxSuppression
  inputs:
    boxes: {values: [[[0.3, 0.9, 0.4, 0.3]]]}
  parameters:
    scores: {values: [[[1]]]}
    max_output_boxes_per_class: {dtype: int64, values: 0}
  requires_grad: []

- name: qlinear_leaky_relu
  op: com.microsoft.QLinearLeakyRelu
  inputs:
    X: {dtype: int8, values: [-59, 77, 25]}
  parameters:
    X_scale: {values: 0.08}
    X_zero_point: {dtype: int8, values: 0}
    Y_scale: {values: 0.04}
    Y_zero_point: {dtype: int8, values: 0}
  requires_grad: []

- name: quantize_linear_blocks
  opset: 22
  op: QuantizeLinear
  attributes: {axis: 0, block_size: 2}
  inputs:
    x: {values: [[-0.9, -1], [-0.02, 0.7]]}
    y_scale: {values: [[0.03, 0.08]]}
  requires_grad: []

- name: rms_normalization_nan
  opset: 23
  op: RMSNormalization
  inputs:
    X: {values: [.nan, 0.2]}
    scale: {values: [-0.6, -0.008]}
  requires_grad: []

- name: scalar_unwritten
  opset: 22
  op: IsNaN
  inputs:
    X: {values: .nan}
  requires_grad: []

- name: slice_largest_step
  opset: 22
  op: Slice
  inputs:
    data: {values: [0.7, 1, 2]}
  parameters:
    starts: {dtype: int64, values: [1]}
    ends: {dtype: int64, values: [3]}
    axes: {dtype: int64, values: [0]}
    steps: {dtype: int64, values: [9223372036854775807]}
  requires_grad: []

- name: fused_near_gelu
  opset: 22
  inputs:
    x: {values: [-0.6, 0.2, -0.8]}
    x_2: {values: [-0.2, -1, -0.2]}
  parameters:
    c: {values: 1.4142135}
    c_2: {values: 1}
    c_3: {values: 0.5}
  graph:
    - {op: Div, inputs: [x, c], outputs: [y1]}
    - {op: Erf, inputs: [y1], outputs: [y2]}
    - {op: Add, inputs: [y2, c_2], outputs: [y3]}
    - {op: Mul, inputs: [x_2, y3], outputs: [y4]}
    - {op: Mul, inputs: [y4, c_3], outputs: [y5]}
  outputs: [y5]
  requires_grad: []

- name: arg_max_empty
  opset: 22
  op: ArgMax
  attributes: {keepdims: 0}
  inputs:
    data: {shape: [1, 0, 1]}
  requires_grad: []

- name: attention_lengths
  opset: 24
  op: Attention
  inputs:
    Q: {values: [[[[1]]]]}
    K: {values: [[[[-0.2]]]]}
    V: {values: [[[[-1]]]]}
    attn_mask: null
    past_key: null
    past_value: null
    nonpad_kv_seqlen: {dtype: int64, values: [1]}
  requires_grad: []

- name: conv_transpose_float64
  opset: 22
  op: ConvTranspose
  inputs:
    X: {dtype: float64, values: [[[-1]]]}
    W: {dtype: float64, values: [[[0.8, 2]]]}
  requires_grad: []

- name: layer_normalization_half_weights
  opset: 22
  op: LayerNormalization
  inputs:
    X: {dtype: float16, values: [1]}
  parameters:
    Scale: {dtype: float16, values: [-0.04]}
  requires_grad: []

- name: max_unpool_batch
  opset: 22
  op: MaxUnpool
  attributes: {kernel_shape: [2, 2]}
  inputs:
    X: {values: [[[[-1]]], [[[-2]]]]}
    I: {dtype: int64, values: [[[[3]]], [[[6]]]]}
  requires_grad: []

- name: min_of_three
  opset: 22
  op: Min
  inputs:
    data_0: {values: 0}
    data_0_2: {values: 0}
    data_0_3: {values: [-1, -1]}
  requires_grad: []

- name: scatter_elements_negative_axis
  opset: 22
  op: ScatterElements
  attributes: {axis: -1}
  inputs:
    data: {values: [[0.1]]}
    indices: {dtype: int64, values: [[0]]}
    updates: {values: [[-0.3]]}
  requires_grad: []

- name: split_empty_part
  opset: 22
  op: Split
  inputs:
    input: {values: [[0.5]]}
  parameters:
    split: {dtype: int64, values: [0, 1]}
  outputs: 2
  requires_grad: []

- name: qlinear_concat
  op: com.microsoft.QLinearConcat
  attributes: {axis: 2}
  inputs:
    Y_scale: {shape: [], fill: {uniform: [0.02, 0.1]}}
  parameters:
    Y_zero_point: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}
    inputs: {shape: [1, 40, 40], dtype: uint8}
    scale: {shape: [], fill: {uniform: [0.02, 0.1]}}
    inputs_2: {shape: [], dtype: uint8}
    inputs_3: {shape: [1, 40, 72], dtype: uint8}
    scale_2: {shape: [], fill: {uniform: [0.02, 0.1]}}
    inputs_4: {shape: [], dtype: uint8}
    inputs_5: {shape: [1, 40, 72], dtype: uint8}
    scale_3: {shape: [], fill: {uniform: [0.02, 0.1]}}
    inputs_6: {shape: [], dtype: uint8}
    inputs_7: {shape: [1, 40, 72], dtype: uint8}
    scale_4: {shape: [], fill: {uniform: [0.02, 0.1]}}
    inputs_8: {shape: [], dtype: uint8}
    inputs_9: {shape: [1, 40, 72], dtype: uint8}
    scale_5: {shape: [], fill: {uniform: [0.02, 0.1]}}
    inputs_10: {shape: [], dtype: uint8}
  requires_grad: []
