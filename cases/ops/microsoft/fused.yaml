# ONNX Runtime's FusedMatMul, FusedGemm and FusedConv.

- name: ms_fused_mat_mul
  op: com.microsoft.FusedMatMul
  seed: 1
  attributes: {alpha: 0.3}
  sweep: {transA: [0, 1], transB: [0, 1]}
  inputs:
    a: {shape: [2, 5, 5]}
    b: {shape: [5, 5]}

- name: ms_fused_mat_mul_batch_axes
  op: com.microsoft.FusedMatMul
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {transBatchA: 1, transBatchB: 1, transB: 1}
  inputs:
    a: {shape: [4, 2, 3, 7]}
    b: {shape: [5, 2, 3, 7]}

- name: ms_fused_gemm
  op: com.microsoft.FusedGemm
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {alpha: 0.5, beta: 2.0, transA: 1, transB: 1}
  sweep: {activation: [Relu, Sigmoid, Softplus, Softsign, Tanh]}
  inputs:
    a: {shape: [7, 3]}
    b: {shape: [5, 7]}
    c: {shape: [5]}

- name: ms_fused_gemm_alpha
  op: com.microsoft.FusedGemm
  seed: 1
  attributes: {activation_alpha: 0.3}
  sweep: {activation: [Elu, LeakyRelu, ThresholdedRelu]}
  inputs: &factors
    a: {shape: [3, 7]}
    b: {shape: [7, 5]}

- name: ms_fused_gemm_hard_sigmoid
  op: com.microsoft.FusedGemm
  seed: 1
  dtypes: [float32, float16]
  attributes: {activation: HardSigmoid, activation_alpha: 0.3, activation_beta: 0.4}
  inputs: *factors

- name: ms_fused_gemm_selu
  op: com.microsoft.FusedGemm
  seed: 1
  attributes: {activation: Selu, activation_alpha: 1.5, activation_gamma: 2.0}
  inputs: *factors

- name: ms_fused_conv
  op: com.microsoft.FusedConv
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {pads: [1, 0, 1, 2], strides: [2, 1], dilations: [1, 2], group: 2}
  sweep: {activation: [Relu, Sigmoid, Tanh]}
  inputs:
    x: {shape: [2, 4, 5, 5]}
    w: {shape: [4, 2, 3, 2], fill: {normal: [0, 0.3]}}
    bias: {shape: [4]}
    z: {shape: [2, 4, 3, 5]}

- name: ms_fused_conv_two_parameters
  op: com.microsoft.FusedConv
  seed: 1
  attributes: {activation_params: [0.25, 0.75], auto_pad: SAME_UPPER}
  sweep: {activation: [Clip, HardSigmoid]}
  inputs: &image
    x: {shape: [1, 2, 4, 5]}
    w: {shape: [3, 2, 2, 2], fill: {normal: [0, 0.3]}}

- name: ms_fused_conv_leaky_relu
  op: com.microsoft.FusedConv
  seed: 1
  dtypes: [float32, float16]
  attributes: {activation: LeakyRelu, activation_params: [0.25], auto_pad: SAME_LOWER}
  inputs: *image
