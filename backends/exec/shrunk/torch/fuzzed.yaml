# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: conv_gradient_stray_memory
  opset: 22
  op: Conv
  attributes: {auto_pad: "SAME_UPPER", strides: [2, 2, 2]}
  inputs:
    X: {shape: [1, 1, 5, 1, 3]}
    W: {shape: [1, 1, 7, 7, 7]}

- name: conv_gradient_many_filters
  opset: 22
  op: Conv
  attributes: {auto_pad: "VALID", kernel_shape: [4], strides: [3]}
  inputs:
    X: {shape: [1, 1, 4], dtype: bfloat16, fill: large_squares}
  parameters:
    W: {shape: [32769, 1, 4], dtype: bfloat16, fill: {uniform: [1, 2]}}
  frozen: [W]

- name: conv_transpose_reads_outside
  opset: 22
  op: ConvTranspose
  attributes: {strides: [3]}
  inputs:
    X: {dtype: bfloat16, values: [[[-0.2], [0.7], [0.8], [-0.8], [2], [0.6], [0.9], [0.2], [0.4], [-0.9], [-0.9], [-0.2], [-0.9], [0.6], [1], [0.6]]]}
    W: {dtype: bfloat16, values: [[[-0.6, -2]], [[-0.4, 0.3]], [[1, -1]], [[-2, -0.2]], [[2, -0.02]], [[-1, 0.1]], [[-1, 0.4]], [[-0.3, -2]], [[-0.3, 0.4]], [[-2, 0.7]], [[-0.2, 0.8]], [[1, -0.2]], [[1, -0.2]], [[0.1, -0.9]], [[0.05, 1]], [[0.05, 2]]]}

- name: conv_transpose_nan_spreads
  opset: 22
  op: ConvTranspose
  attributes: {strides: [3]}
  inputs:
    X: {dtype: bfloat16, values: [[[0.6, -0.9]], [[-0.3, .nan]]]}
    W: {dtype: bfloat16, values: [[[1, 0.9, -0.3]]]}
  requires_grad: []

- name: average_pool_small_volume
  opset: 22
  op: AveragePool
  attributes: {kernel_shape: [2, 2, 2], pads: [1, 1, 1, 1, 1, 1]}
  inputs:
    X: {values: [[[[[0.8]]]]]}
  requires_grad: []

- name: space_to_depth_empty
  opset: 22
  op: SpaceToDepth
  attributes: {blocksize: 2}
  inputs:
    input: {shape: [1, 1, 0, 2]}
  requires_grad: []

- name: depth_to_space_empty_gradient
  opset: 22
  op: DepthToSpace
  attributes: {blocksize: 2}
  inputs:
    input: {shape: [1, 4, 1, 0]}

- name: acosh_square_overflows
  opset: 22
  op: Acosh
  inputs:
    input: {dtype: float16, values: [1000]}

- name: pow_slope_overflows
  opset: 22
  op: Pow
  inputs:
    X: {dtype: float16, values: [0.002]}
    Y: {dtype: float16, values: [-0.8]}

- name: gemm_gradient_before_alpha
  seed: 10
  opset: 22
  op: Gemm
  attributes: {alpha: 0.5}
  inputs:
    A: {shape: [2, 1], dtype: float16, fill: large_positions}
    B: {shape: [1, 1], dtype: float16}

- name: cosh_overflows_early
  opset: 22
  op: Cosh
  inputs:
    input: {dtype: bfloat16, values: [[[-175, 68.5, -32.2], [-280, -60, -12.3], [41.5, -65.5, -78.5]], [[130, -41, 166], [2.06, -108, -47.2], [25.1, -33.2, 59.2]], [[89, -79.5, -178], [124, -47.8, -36.8], [88.5, -16.6, 187]]]}
  requires_grad: []

- name: gelu_tanh_huge_gradient
  opset: 22
  op: Gelu
  attributes: {approximate: "tanh"}
  inputs:
    X: {values: [3e+38]}

- name: instance_normalization_tiny_epsilon
  opset: 22
  op: InstanceNormalization
  attributes: {epsilon: 1e-12}
  inputs:
    input: {dtype: float16, values: [[[0], [1]]]}
    scale: {dtype: float16, values: [0.1, -0.6]}
    B: {dtype: float16, values: [-0.9, 0.8]}
  requires_grad: []

- name: class_loss_sum_overflows
  opset: 22
  op: NegativeLogLikelihoodLoss
  inputs:
    input: {shape: [3, 1, 3, 3, 3], dtype: float16, fill: large_mean}
    target: {shape: [3, 3, 3, 3], dtype: int64, fill: {integers: [0, 0]}}
  requires_grad: []

- name: mse_square_overflows
  op: ai.gradgate.MSELoss
  inputs:
    prediction: {dtype: float16, values: [0.6, -300]}
    target: {dtype: float16, values: [1, 0.05]}
  requires_grad: []

- name: conv_gradient_half_sum
  seed: 1
  opset: 22
  op: Conv
  inputs:
    X: {shape: [1536, 1, 2], dtype: float16}
    W: {shape: [1, 1, 2], dtype: float16}

- name: gather_gradient_half_sum
  opset: 22
  op: Gather
  inputs:
    data: {shape: [3], dtype: float16}
    indices: {shape: [112], dtype: int64, fill: {integers: [0, 2]}}

- name: max_pool_gradient_half_sum
  seed: 4
  opset: 22
  op: MaxPool
  attributes: {kernel_shape: [5], strides: [2], dilations: [2]}
  inputs:
    X: {shape: [15, 4, 14], dtype: float16, fill: negative_mean}

- name: instance_normalization_half_shares
  seed: 21
  opset: 22
  op: InstanceNormalization
  inputs:
    input: {shape: [2, 3, 3], dtype: float16}
    scale: {shape: [3], dtype: float16}
    B: {shape: [3], dtype: float16}
