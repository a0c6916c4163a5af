# Ranges in which the obvious formula overflows, cancels or divides by zero.

# An approximation that is made of pieces has to be right in each.
- name: abs_every_exponent
  op: Abs
  <<: &wide
    seed: 1
    requires_grad: []
    inputs: {x: {shape: [1031], fill: wide_range}}
- {name: neg_every_exponent, op: Neg, <<: *wide}
- {name: sign_every_exponent, op: Sign, <<: *wide}
- {name: relu_every_exponent, op: Relu, <<: *wide}
- {name: leaky_relu_every_exponent, op: LeakyRelu, <<: *wide}
- {name: elu_every_exponent, op: Elu, <<: *wide}
- {name: selu_every_exponent, op: Selu, <<: *wide}
- {name: celu_every_exponent, op: Celu, <<: *wide}
- {name: thresholded_relu_every_exponent, op: ThresholdedRelu, <<: *wide}
- {name: shrink_every_exponent, op: Shrink, <<: *wide}
- {name: hard_sigmoid_every_exponent, op: HardSigmoid, <<: *wide}
- {name: hard_swish_every_exponent, op: HardSwish, <<: *wide}
- {name: sigmoid_every_exponent, op: Sigmoid, <<: *wide}
- {name: tanh_every_exponent, op: Tanh, <<: *wide}
- {name: softplus_every_exponent, op: Softplus, <<: *wide}
- {name: softsign_every_exponent, op: Softsign, <<: *wide}
- {name: mish_every_exponent, op: Mish, <<: *wide}
- {name: swish_every_exponent, op: Swish, <<: *wide}
- {name: gelu_every_exponent, op: Gelu, <<: *wide}
- {name: erf_every_exponent, op: Erf, <<: *wide}
- {name: exp_every_exponent, op: Exp, <<: *wide}
- {name: log_every_exponent, op: Log, <<: *wide}
- {name: sqrt_every_exponent, op: Sqrt, <<: *wide}
- {name: reciprocal_every_exponent, op: Reciprocal, <<: *wide}
- {name: floor_every_exponent, op: Floor, <<: *wide}
- {name: ceil_every_exponent, op: Ceil, <<: *wide}
- {name: round_every_exponent, op: Round, <<: *wide}
- {name: sin_every_exponent, op: Sin, <<: *wide}
- {name: cos_every_exponent, op: Cos, <<: *wide}
- {name: asin_every_exponent, op: Asin, <<: *wide}
- {name: acos_every_exponent, op: Acos, <<: *wide}
- {name: atan_every_exponent, op: Atan, <<: *wide}
- {name: sinh_every_exponent, op: Sinh, <<: *wide}
- {name: cosh_every_exponent, op: Cosh, <<: *wide}
- {name: asinh_every_exponent, op: Asinh, <<: *wide}
- {name: acosh_every_exponent, op: Acosh, <<: *wide}
- {name: atanh_every_exponent, op: Atanh, <<: *wide}

# A small spread around a large mean.
- name: reduce_sum_large_mean
  op: ReduceSum
  <<: &mean
    seed: 1
    inputs: {x: {shape: [5, 33], fill: large_mean}, axes: {values: [1]}}
- {name: reduce_mean_large_mean, op: ReduceMean, <<: *mean}
- {name: reduce_log_sum_exp_large_mean, op: ReduceLogSumExp, <<: *mean}
- {name: reduce_l2_large_mean, op: ReduceL2, <<: *mean}

# exp overflows, forward and backward.
- name: softmax_large_logits
  op: Softmax
  <<: &logits
    seed: 1
    dtypes: [float32, float16]
    inputs: {x: {shape: [5, 67], fill: large_logits}}
- {name: log_softmax_large_logits, op: LogSoftmax, <<: *logits}
- {name: sigmoid_large_logits, op: Sigmoid, <<: *logits}
- {name: softplus_large_logits, op: Softplus, <<: *logits}
- {name: tanh_large_logits, op: Tanh, <<: *logits}

# A gradient may not divide by its input.
- name: reduce_prod_some_zeros
  op: ReduceProd
  <<: &zeros
    seed: 1
    inputs: {x: {shape: [33, 3], fill: some_zeros}, axes: {values: [1]}}
- {name: reduce_l1_some_zeros, op: ReduceL1, <<: *zeros}
- {name: reduce_l2_some_zeros, op: ReduceL2, <<: *zeros}

# Long rows, whose squares are beyond float16.
- name: layer_normalization_large_values
  op: LayerNormalization
  <<: &squares
    seed: 1
    dtypes: [float16, bfloat16]
    inputs: {x: {shape: [3, 515], fill: large_squares}, scale: {shape: [515]}}
- {name: rms_normalization_large_values, op: RMSNormalization, <<: *squares}
