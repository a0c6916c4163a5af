# float64, forward and backward. A kernel that has a float32 constant or calls a float32 function is
# right to seven digits only. Where ONNX's own function body has a float32 constant that is not exact
# (Gelu's tanh form, Attention's default scale), either is valid, so no case here has one.

- name: abs_double
  op: Abs
  <<: &signed
    seed: 1
    dtypes: [float64]
    inputs: {x: {shape: [5, 13]}}
- {name: neg_double, op: Neg, <<: *signed}
- {name: relu_double, op: Relu, <<: *signed}
- {name: leaky_relu_double, op: LeakyRelu, <<: *signed}
- {name: elu_double, op: Elu, <<: *signed}
- {name: selu_double, op: Selu, <<: *signed}
- {name: hard_sigmoid_double, op: HardSigmoid, <<: *signed}
- {name: hard_swish_double, op: HardSwish, <<: *signed}
- {name: sigmoid_double, op: Sigmoid, <<: *signed}
- {name: tanh_double, op: Tanh, <<: *signed}
- {name: softplus_double, op: Softplus, <<: *signed}
- {name: softsign_double, op: Softsign, <<: *signed}
- {name: mish_double, op: Mish, <<: *signed}
- {name: swish_double, op: Swish, <<: *signed}
- {name: erf_double, op: Erf, <<: *signed}
- {name: exp_double, op: Exp, <<: *signed}
- {name: sin_double, op: Sin, <<: *signed}
- {name: cos_double, op: Cos, <<: *signed}
- {name: atan_double, op: Atan, <<: *signed}
- {name: sinh_double, op: Sinh, <<: *signed}
- {name: cosh_double, op: Cosh, <<: *signed}
- {name: asinh_double, op: Asinh, <<: *signed}
- {name: softmax_double, op: Softmax, <<: *signed}
- {name: log_softmax_double, op: LogSoftmax, <<: *signed}
- {name: lp_normalization_double, op: LpNormalization, <<: *signed}
- {name: transpose_double, op: Transpose, <<: *signed}
- {name: gelu_double, op: Gelu, <<: *signed}

- name: log_double
  op: Log
  <<: &fraction
    seed: 1
    dtypes: [float64]
    inputs: {x: {shape: [65], fill: {uniform: [0.1, 0.9]}}}
- {name: sqrt_double, op: Sqrt, <<: *fraction}
- {name: reciprocal_double, op: Reciprocal, <<: *fraction}
- {name: tan_double, op: Tan, <<: *fraction}
- {name: asin_double, op: Asin, <<: *fraction}
- {name: acos_double, op: Acos, <<: *fraction}
- {name: atanh_double, op: Atanh, <<: *fraction}

- name: add_double
  op: Add
  <<: &binary
    seed: 1
    dtypes: [float64]
    inputs: {a: {shape: [13, 13], fill: {uniform: [0.5, 2]}}, b: {shape: [13, 13]}}
- {name: sub_double, op: Sub, <<: *binary}
- {name: mul_double, op: Mul, <<: *binary}
- {name: div_double, op: Div, <<: *binary}
- {name: pow_double, op: Pow, <<: *binary}
- {name: max_double, op: Max, <<: *binary}
- {name: min_double, op: Min, <<: *binary}
- {name: sum_double, op: Sum, <<: *binary}
- {name: prelu_double, op: PRelu, <<: *binary}
- {name: mat_mul_double, op: MatMul, <<: *binary}
- {name: gemm_double, op: Gemm, <<: *binary}
- {name: einsum_double, op: Einsum, <<: *binary, attributes: {equation: "ij,kj->ik"}}

- name: reduce_sum_double
  op: ReduceSum
  <<: &reduction
    seed: 1
    dtypes: [float64]
    inputs: {x: {shape: [5, 13], fill: {uniform: [0.5, 2]}}, axes: {values: [1]}}
- {name: reduce_mean_double, op: ReduceMean, <<: *reduction}
- {name: reduce_max_double, op: ReduceMax, <<: *reduction}
- {name: reduce_min_double, op: ReduceMin, <<: *reduction}
- {name: reduce_prod_double, op: ReduceProd, <<: *reduction}
- {name: reduce_l1_double, op: ReduceL1, <<: *reduction}
- {name: reduce_l2_double, op: ReduceL2, <<: *reduction}
- {name: reduce_sum_square_double, op: ReduceSumSquare, <<: *reduction}
- {name: reduce_log_sum_double, op: ReduceLogSum, <<: *reduction}
- {name: reduce_log_sum_exp_double, op: ReduceLogSumExp, <<: *reduction}

- name: cum_sum_double
  op: CumSum
  <<: &double
    seed: 1
    dtypes: [float64]
  inputs: {x: {shape: [65]}, axis: {values: 0}}
- name: conv_double
  op: Conv
  <<: *double
  inputs: {x: {shape: [1, 2, 5, 7]}, w: {shape: [2, 2, 3, 3]}}
- name: conv_transpose_double
  op: ConvTranspose
  <<: *double
  inputs: {x: {shape: [1, 2, 5, 7]}, w: {shape: [2, 2, 3, 3]}}
- name: average_pool_double
  op: AveragePool
  <<: *double
  attributes: {kernel_shape: [3, 3]}
  inputs: {x: {shape: [1, 2, 5, 7]}}
- name: max_pool_double
  op: MaxPool
  <<: *double
  attributes: {kernel_shape: [3, 3]}
  inputs: {x: {shape: [1, 2, 5, 7]}}
- name: global_average_pool_double
  op: GlobalAveragePool
  <<: *double
  inputs: {x: {shape: [1, 2, 5, 7]}}
- name: resize_double
  op: Resize
  <<: *double
  attributes: {mode: linear}
  inputs: {x: {shape: [1, 1, 5, 7]}, roi: null, scales: null, sizes: {values: [1, 1, 7, 9]}}
- name: layer_normalization_double
  op: LayerNormalization
  <<: *double
  attributes: {stash_type: 11}
  inputs: {x: {shape: [5, 13]}, scale: {shape: [13]}}
- name: rms_normalization_double
  op: RMSNormalization
  <<: *double
  attributes: {stash_type: 11}
  inputs: {x: {shape: [5, 13]}, scale: {shape: [13]}}
- name: instance_normalization_double
  op: InstanceNormalization
  <<: *double
  inputs: {x: {shape: [2, 3, 13]}, scale: {shape: [3]}, bias: {shape: [3]}}
- name: batch_normalization_double
  op: BatchNormalization
  <<: *double
  inputs:
    x: {shape: [2, 3, 13]}
    scale: {shape: [3]}
    bias: {shape: [3]}
    mean: {shape: [3]}
    var: {shape: [3], fill: {uniform: [0.25, 2]}}
- name: softmax_cross_entropy_loss_double
  op: SoftmaxCrossEntropyLoss
  <<: *double
  inputs: {x: {shape: [5, 13]}, labels: {shape: [5], fill: {integers: [0, 12]}}}
- name: negative_log_likelihood_loss_double
  op: NegativeLogLikelihoodLoss
  <<: *double
  inputs: {x: {shape: [5, 13]}, labels: {shape: [5], fill: {integers: [0, 12]}}}
- name: attention_double
  op: Attention
  <<: *double
  attributes: {scale: 0.25}
  inputs: {q: {shape: [1, 2, 3, 4]}, k: {shape: [1, 2, 5, 4]}, v: {shape: [1, 2, 5, 4]}}
- name: gather_double
  op: Gather
  <<: *double
  inputs: {x: {shape: [5, 3]}, indices: {shape: [13], fill: {integers: [0, 4]}}}
- name: lstm_double
  op: LSTM
  <<: *double
  attributes: {hidden_size: 2}
  inputs: {x: {shape: [3, 2, 3]}, w: {shape: [1, 8, 3]}, r: {shape: [1, 8, 2]}}
