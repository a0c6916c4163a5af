# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: bit_shift_scalar
  opset: 28
  op: BitShift
  attributes: {direction: "LEFT"}
  inputs:
    X: {dtype: int32, values: -2}
    Y: {dtype: int32, values: 21}
  requires_grad: []

- name: cum_sum_bfloat16
  opset: 22
  op: CumSum
  inputs:
    x: {dtype: bfloat16, values: [1.945, 0.482, -1.016]}
  parameters:
    axis: {dtype: int64, values: 0}
  requires_grad: []

- name: dft_onesided_shape
  opset: 22
  op: DFT
  attributes: {onesided: 1}
  inputs:
    input: {values: [[[-0.7], [0.6], [1]]]}
  requires_grad: []

- name: div_reciprocal
  opset: 22
  op: Div
  inputs:
    A: {shape: [81], dtype: bfloat16}
  parameters:
    B: {dtype: bfloat16, values: 1.734}
  requires_grad: []

- name: fused_gemm_elu
  op: com.microsoft.FusedGemm
  attributes: {activation_alpha: 0.25, activation: "Elu"}
  inputs:
    A: {values: [[0.4, 2, 1], [0.07, 1, 2]]}
    B: {values: [[1], [0.7], [-2]]}
  requires_grad: []

- name: hard_sigmoid_beta_0
  opset: 22
  op: HardSigmoid
  attributes: {beta: 0}
  inputs:
    X: {values: [-1]}
  requires_grad: []

- name: lrn_even_size
  opset: 22
  op: LRN
  attributes: {size: 2}
  inputs:
    X: {values: [[[-1], [2]]]}
  requires_grad: []

- name: max_pool_minus_inf
  opset: 22
  op: MaxPool
  attributes: {kernel_shape: [3], dilations: [2]}
  inputs:
    X: {shape: [3, 3, 7], fill: masked_start}
  requires_grad: []

- name: mod_inexact
  opset: 22
  op: Mod
  attributes: {fmod: 1}
  inputs:
    A: {values: [1.34]}
    B: {values: [0.354]}
  requires_grad: []

- name: qlinear_concat_wraps
  op: com.microsoft.QLinearConcat
  attributes: {axis: 0}
  inputs:
    Y_scale: {values: 0.03}
    Y_zero_point: {dtype: uint8, values: 0}
    inputs: {dtype: uint8, values: [0]}
    scale: {values: 0.05}
    inputs_2: {dtype: uint8, values: 2}
    inputs_3: {dtype: uint8, values: [4]}
    scale_2: {values: 0.02}
    inputs_4: {dtype: uint8, values: 1}
  requires_grad: []

- name: reduce_l2_no_axes
  opset: 22
  op: ReduceL2
  attributes: {noop_with_empty_axes: 1}
  inputs:
    data: {values: [0.6, -0.1]}
  parameters:
    axes: {shape: [0], dtype: int64}
  requires_grad: []

- name: resize_antialias
  opset: 22
  op: Resize
  attributes: {mode: "linear", antialias: 1}
  inputs:
    X: {values: [[[[-0.1], [0.1], [0.09]], [[0.2], [1], [-1]], [[-1], [-0.2], [-1]]], [[[-0.9], [-0.9], [0.3]], [[-1], [1], [-0.6]], [[-0.4], [1], [-0.5]]], [[[0.5], [-0.2], [-0.6]], [[-0.04], [-1], [-3]], [[-0.4], [-1], [-1]]]]}
    roi: null
  parameters:
    scales: {values: [1, 1, 0.5, 1.5]}
  requires_grad: []

- name: rotary_part_interleaved
  op: com.microsoft.RotaryEmbedding
  attributes: {rotary_embedding_dim: 2, num_heads: 1, interleaved: 1}
  inputs:
    input: {values: [[[0.6, 0.2, 0.2, -0.7]]]}
    position_ids: {dtype: int64, values: [[0]]}
    cos_cache: {values: [[-0.7]]}
    sin_cache: {values: [[0.4]]}
  requires_grad: []

- name: softmax_nan
  opset: 22
  op: Softmax
  attributes: {axis: 0}
  inputs:
    input: {dtype: bfloat16, values: [-0.8, .nan, -0.3]}

- name: unique_unsorted
  opset: 22
  op: Unique
  attributes: {sorted: 0}
  inputs:
    X: {values: [[1, 1, 1], [1, 0, 1], [-1, 0, -1]]}
  requires_grad: []

- name: scan_bfloat16
  opset: 22
  op: Scan
  attributes: {num_scan_inputs: 1, scan_input_axes: [3], body: {inputs: [s, p], outputs: [r], graph: [{op: Add, inputs: [s, p], outputs: [t]}, {op: Tanh, inputs: [t], outputs: [r]}]}}
  inputs:
    state: {shape: [3, 3, 3], dtype: bfloat16}
    x: {shape: [3, 3, 3, 9], dtype: bfloat16}
  requires_grad: []

- name: compress_crash
  opset: 22
  op: Compress
  inputs:
    input: {shape: [63, 16], dtype: bool}
  parameters:
    condition: {shape: [1], dtype: bool}
  requires_grad: []
