# Corners at which a right kernel can differ from the obvious formula, or the obvious kernel is wrong.

# 0.2 is rounded, so the kink lies within a rounding of -1.25.
- name: hard_sigmoid_rounded_kink
  op: HardSigmoid
  dtypes: [float32, float16]
  attributes: {beta: 1.25}
  inputs: {x: {values: [-1.25, -2, -6.25]}}

# At an infinity, the gradient may be the limit or a NaN.
- name: gelu_tanh_infinite_gradient
  op: Gelu
  attributes: {approximate: tanh}
  inputs: {x: {values: [.inf, -.inf, 1]}}
- name: softsign_infinite_gradient
  op: Softsign
  inputs: {x: {values: [.inf, -.inf, 1]}}

# alpha x overflows, though the gradient is 0 or 1.
- name: swish_steep_type_limits
  op: Swish
  opset: 24
  attributes: {alpha: 1.702}
  inputs: {x: {values: [3e38, -3e38, 1]}}

# Where there is no remainder, any gradient is valid.
- name: mod_no_remainder
  op: Mod
  attributes: {fmod: 1}
  inputs: {a: {values: [.inf, 0.2, 2.5]}, b: {values: [0.5, 0, 1]}}

# So it is in a product with a factor that is not finite.
- name: cum_prod_unread_nan
  op: CumProd
  opset: 26
  attributes: {exclusive: 1}
  inputs: {x: {values: [[-0.5, 0.25, 3], [2, -0.5, .nan]]}}
  parameters: {axis: {dtype: int64, values: 1}}

# A sum in order rounds its partial sums, which reach 10^8 before they cancel.
- name: reduce_sum_large_partial_sums
  op: ReduceSum
  inputs: {x: {shape: [2, 40000], fill: cancelling}}
  parameters: {axes: {dtype: int64, values: [1]}}
  requires_grad: []
- name: cum_sum_large_partial_sums
  op: CumSum
  inputs: {x: {shape: [40000], fill: cancelling}}
  parameters: {axis: {dtype: int64, values: 0}}
  requires_grad: []

# The default of `max` is beyond float16.
- name: clip_opset6_half_default
  op: Clip
  opset: 7
  dtypes: [float16]
  attributes: {min: -0.5}
  inputs: {x: {shape: [7]}}

# Before opset 10 the mask has the data's type.
- name: dropout_opset7_mask
  op: Dropout
  opset: 7
  outputs: 2
  inputs: {x: {shape: [7]}}

# Equal terms round one way, so the error of their sum grows with its length, and not with the root.
- name: reduce_sum_equal_terms
  op: ReduceSum
  dtypes: [float64]
  inputs: {x: {shape: [40000], fill: 0.1}}
  requires_grad: []
- name: nll_loss_equal_weights
  op: NegativeLogLikelihoodLoss
  dtypes: [float64]
  inputs:
    x: {shape: [40000, 1], fill: {uniform: [-2, -1]}}
    target: {shape: [40000], dtype: int64, fill: 0}
    weight: {values: [0.1]}
  requires_grad: []

# alpha x underflows, though x is past the kink.
- name: hard_sigmoid_subnormal
  op: HardSigmoid
  dtypes: [float64]
  attributes: {beta: 0}
  inputs: {x: {values: [5e-324, 1]}}

# The first row overflows in some orders and not in others.
- name: reduce_sum_partial_sum_overflows
  op: ReduceSum
  inputs: {x: {values: [[3e38, 3e38, -3e38], [1, 2, 3], [4, 5, 6]]}}
  parameters: {axes: {dtype: int64, values: [1]}}
  requires_grad: []

# A kernel may skip an ignored sample, or weigh it by 0, which keeps its NaN.
- name: cross_entropy_ignored_nan
  op: SoftmaxCrossEntropyLoss
  attributes: {ignore_index: -100}
  inputs:
    scores: {values: [[1, .nan], [0.5, 2], [-1, 0.25], [.nan, 1], [2, 1]]}
    labels: {dtype: int64, values: [-100, 0, 1, 1, 0]}
