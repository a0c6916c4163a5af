# The values at the ends of each type, and NaN and infinities among ordinary values.

# Subnormals and the largest value differ from type to type.
- name: abs_type_limits
  op: Abs
  <<: &unary
    seed: 1
    requires_grad: []
    dtypes: [float32, float16]
    inputs: {x: {shape: [259], fill: special}}
- {name: neg_type_limits, op: Neg, <<: *unary}
- {name: sign_type_limits, op: Sign, <<: *unary}
- {name: relu_type_limits, op: Relu, <<: *unary}
- {name: leaky_relu_type_limits, op: LeakyRelu, <<: *unary}
- {name: elu_type_limits, op: Elu, <<: *unary}
- {name: selu_type_limits, op: Selu, <<: *unary}
- {name: celu_type_limits, op: Celu, <<: *unary}
- {name: thresholded_relu_type_limits, op: ThresholdedRelu, <<: *unary}
- {name: shrink_type_limits, op: Shrink, <<: *unary}
- {name: hard_sigmoid_type_limits, op: HardSigmoid, <<: *unary}
- {name: hard_swish_type_limits, op: HardSwish, <<: *unary}
- {name: sigmoid_type_limits, op: Sigmoid, <<: *unary}
- {name: tanh_type_limits, op: Tanh, <<: *unary}
- {name: softplus_type_limits, op: Softplus, <<: *unary}
- {name: softsign_type_limits, op: Softsign, <<: *unary}
- {name: mish_type_limits, op: Mish, <<: *unary}
- {name: swish_type_limits, op: Swish, <<: *unary}
- {name: gelu_type_limits, op: Gelu, <<: *unary}
- {name: erf_type_limits, op: Erf, <<: *unary}
- {name: exp_type_limits, op: Exp, <<: *unary}
- {name: log_type_limits, op: Log, <<: *unary}
- {name: sqrt_type_limits, op: Sqrt, <<: *unary}
- {name: reciprocal_type_limits, op: Reciprocal, <<: *unary}
- {name: floor_type_limits, op: Floor, <<: *unary}
- {name: ceil_type_limits, op: Ceil, <<: *unary}
- {name: round_type_limits, op: Round, <<: *unary}
- {name: sin_type_limits, op: Sin, <<: *unary}
- {name: cos_type_limits, op: Cos, <<: *unary}
- {name: asin_type_limits, op: Asin, <<: *unary}
- {name: acos_type_limits, op: Acos, <<: *unary}
- {name: atan_type_limits, op: Atan, <<: *unary}
- {name: sinh_type_limits, op: Sinh, <<: *unary}
- {name: cosh_type_limits, op: Cosh, <<: *unary}
- {name: asinh_type_limits, op: Asinh, <<: *unary}
- {name: acosh_type_limits, op: Acosh, <<: *unary}
- {name: atanh_type_limits, op: Atanh, <<: *unary}
- {name: is_nan_type_limits, op: IsNaN, <<: *unary}
- {name: is_inf_type_limits, op: IsInf, <<: *unary}
- {name: identity_type_limits, op: Identity, <<: *unary}

# Each value meets each other.
- name: add_type_limits
  op: Add
  <<: &binary
    seed: 1
    requires_grad: []
    dtypes: [float32, float16]
    inputs: {a: {shape: [67, 1], fill: special}, b: {shape: [67], fill: special}}
- {name: sub_type_limits, op: Sub, <<: *binary}
- {name: mul_type_limits, op: Mul, <<: *binary}
- {name: div_type_limits, op: Div, <<: *binary}
- {name: max_type_limits, op: Max, <<: *binary}
- {name: min_type_limits, op: Min, <<: *binary}
- {name: equal_type_limits, op: Equal, <<: *binary}
- {name: less_type_limits, op: Less, <<: *binary}
- {name: less_or_equal_type_limits, op: LessOrEqual, <<: *binary}
- {name: greater_type_limits, op: Greater, <<: *binary}
- {name: greater_or_equal_type_limits, op: GreaterOrEqual, <<: *binary}

# Neighbours that float32, int32 or float64 cannot tell apart.
- name: equal_int64_limits
  op: Equal
  <<: &whole
    seed: 1
    inputs:
      a: {shape: [67, 1], dtype: int64, fill: special}
      b: {shape: [67], dtype: int64, fill: special}
- {name: less_int64_limits, op: Less, <<: *whole}
- {name: less_or_equal_int64_limits, op: LessOrEqual, <<: *whole}
- {name: greater_int64_limits, op: Greater, <<: *whole}
- {name: greater_or_equal_int64_limits, op: GreaterOrEqual, <<: *whole}
- {name: max_int64_limits, op: Max, <<: *whole}
- {name: min_int64_limits, op: Min, <<: *whole}
- {name: bitwise_and_int64_limits, op: BitwiseAnd, <<: *whole}
- {name: bitwise_or_int64_limits, op: BitwiseOr, <<: *whole}
- {name: bitwise_xor_int64_limits, op: BitwiseXor, <<: *whole}

# Short rows, so that not every one holds an end of the type.
- name: reduce_max_int64_limits
  op: ReduceMax
  <<: &rows
    seed: 1
    inputs: {x: {shape: [67, 3], dtype: int64, fill: special}, axes: {values: [1]}}
- {name: reduce_min_int64_limits, op: ReduceMin, <<: *rows}

# A NaN or an infinity must reach the results that depend on it, and no others.
- name: reduce_sum_stray_nan
  op: ReduceSum
  <<: &reduction
    seed: 1
    requires_grad: []
    dims: {axis: [0, 1]}
    inputs: {x: {shape: [19, 21], fill: some_special}, axes: {values: [axis]}}
- {name: reduce_mean_stray_nan, op: ReduceMean, <<: *reduction}
- {name: reduce_l1_stray_nan, op: ReduceL1, <<: *reduction}
- {name: reduce_l2_stray_nan, op: ReduceL2, <<: *reduction}
- {name: reduce_sum_square_stray_nan, op: ReduceSumSquare, <<: *reduction}
- {name: reduce_prod_stray_nan, op: ReduceProd, <<: *reduction}

# 0 times infinity is NaN.
- name: mat_mul_stray_nan
  op: MatMul
  <<: &product
    seed: 1
    requires_grad: []
    inputs: {a: {shape: [33, 9], fill: some_special}, b: {shape: [9, 17], fill: some_zeros}}
- {name: gemm_stray_nan, op: Gemm, <<: *product}

- name: conv_stray_nan
  op: Conv
  seed: 1
  requires_grad: []
  attributes: {pads: [1, 0, 0, 1]}
  inputs: {x: {shape: [2, 2, 9, 9], fill: some_special}, w: {shape: [3, 2, 2, 2]}}

- name: average_pool_stray_nan
  op: AveragePool
  seed: 1
  requires_grad: []
  attributes: {kernel_shape: [2, 2], pads: [1, 0, 0, 1]}
  inputs: {x: {shape: [2, 2, 9, 9], fill: some_special}}

# Rows of nothing but -inf, beside rows that have some.
- name: reduce_log_sum_exp_masked_rows
  op: ReduceLogSumExp
  <<: &masked
    seed: 1
    requires_grad: []
    inputs: {x: {shape: [7, 33], fill: masked_rows}, axes: {values: [1]}}
- {name: reduce_max_masked_rows, op: ReduceMax, <<: *masked}

# Such a row is NaN, and its neighbours are not.
- name: softmax_masked_rows
  op: Softmax
  <<: &softmax
    seed: 1
    requires_grad: []
    inputs: {x: {shape: [7, 33], fill: masked_rows}}
- {name: log_softmax_masked_rows, op: LogSoftmax, <<: *softmax}
