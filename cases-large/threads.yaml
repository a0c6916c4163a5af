# Enough elements that a kernel splits them among threads or blocks, and a count that leaves the last
# part short. The cases in cases/ops are on the other side of that threshold.

- name: abs_many_elements
  op: Abs
  <<: &unary
    seed: 1
    inputs: {x: {shape: [131075]}}
- {name: neg_many_elements, op: Neg, <<: *unary}
- {name: sign_many_elements, op: Sign, <<: *unary}
- {name: relu_many_elements, op: Relu, <<: *unary}
- {name: leaky_relu_many_elements, op: LeakyRelu, <<: *unary}
- {name: elu_many_elements, op: Elu, <<: *unary}
- {name: selu_many_elements, op: Selu, <<: *unary}
- {name: celu_many_elements, op: Celu, <<: *unary}
- {name: thresholded_relu_many_elements, op: ThresholdedRelu, <<: *unary}
- {name: shrink_many_elements, op: Shrink, <<: *unary}
- {name: hard_sigmoid_many_elements, op: HardSigmoid, <<: *unary}
- {name: hard_swish_many_elements, op: HardSwish, <<: *unary}
- {name: sigmoid_many_elements, op: Sigmoid, <<: *unary}
- {name: tanh_many_elements, op: Tanh, <<: *unary}
- {name: softplus_many_elements, op: Softplus, <<: *unary}
- {name: softsign_many_elements, op: Softsign, <<: *unary}
- {name: mish_many_elements, op: Mish, <<: *unary}
- {name: swish_many_elements, op: Swish, <<: *unary}
- {name: gelu_many_elements, op: Gelu, <<: *unary}
- {name: erf_many_elements, op: Erf, <<: *unary}
- {name: exp_many_elements, op: Exp, <<: *unary}
- {name: floor_many_elements, op: Floor, <<: *unary}
- {name: ceil_many_elements, op: Ceil, <<: *unary}
- {name: round_many_elements, op: Round, <<: *unary}
- {name: sin_many_elements, op: Sin, <<: *unary}
- {name: cos_many_elements, op: Cos, <<: *unary}
- {name: atan_many_elements, op: Atan, <<: *unary}
- {name: sinh_many_elements, op: Sinh, <<: *unary}
- {name: cosh_many_elements, op: Cosh, <<: *unary}
- {name: asinh_many_elements, op: Asinh, <<: *unary}
- {name: is_nan_many_elements, op: IsNaN, <<: *unary}
- {name: identity_many_elements, op: Identity, <<: *unary}
- {name: cast_many_elements, op: Cast, <<: *unary, attributes: {to: 11}}

- name: log_many_elements
  op: Log
  <<: &fraction
    seed: 1
    inputs: {x: {shape: [131075], fill: {uniform: [0.1, 0.9]}}}
- {name: sqrt_many_elements, op: Sqrt, <<: *fraction}
- {name: reciprocal_many_elements, op: Reciprocal, <<: *fraction}
- {name: tan_many_elements, op: Tan, <<: *fraction}
- {name: asin_many_elements, op: Asin, <<: *fraction}
- {name: acos_many_elements, op: Acos, <<: *fraction}
- {name: atanh_many_elements, op: Atanh, <<: *fraction}

- name: add_many_rows
  op: Add
  <<: &binary
    seed: 1
    inputs: {a: {shape: [4099, 33], fill: {uniform: [0.5, 2]}}, b: {shape: [33]}}
- {name: sub_many_rows, op: Sub, <<: *binary}
- {name: mul_many_rows, op: Mul, <<: *binary}
- {name: div_many_rows, op: Div, <<: *binary}
- {name: pow_many_rows, op: Pow, <<: *binary}
- {name: max_many_rows, op: Max, <<: *binary}
- {name: min_many_rows, op: Min, <<: *binary}
- {name: sum_many_rows, op: Sum, <<: *binary}
- {name: mean_many_rows, op: Mean, <<: *binary}
- {name: prelu_many_rows, op: PRelu, <<: *binary}
- {name: equal_many_rows, op: Equal, <<: *binary}
- {name: less_many_rows, op: Less, <<: *binary}
- {name: greater_many_rows, op: Greater, <<: *binary}

- name: reduce_mean_many_elements
  op: ReduceMean
  <<: &reduction
    seed: 1
    dims: {axis: [0, 1]}
    inputs: {x: {shape: [4099, 33], fill: {uniform: [0.95, 1.05]}}, axes: {values: [axis]}}
- {name: reduce_min_many_elements, op: ReduceMin, <<: *reduction}
- {name: reduce_prod_many_elements, op: ReduceProd, <<: *reduction}
- {name: reduce_l1_many_elements, op: ReduceL1, <<: *reduction}
- {name: reduce_l2_many_elements, op: ReduceL2, <<: *reduction}
- {name: reduce_sum_square_many_elements, op: ReduceSumSquare, <<: *reduction}
- {name: reduce_log_sum_many_elements, op: ReduceLogSum, <<: *reduction}
- {name: reduce_log_sum_exp_many_elements, op: ReduceLogSumExp, <<: *reduction}

- name: clip_many_elements
  op: Clip
  <<: &seeded
    seed: 1
  inputs: {x: {shape: [131075]}, min: {values: -1}, max: {values: 0.5}}
- name: where_many_elements
  op: Where
  <<: *seeded
  inputs: {condition: {shape: [131075]}, a: {shape: [131075]}, b: {shape: [131075]}}
- {name: arg_min_many_elements, op: ArgMin, <<: *seeded, inputs: {x: {shape: [131075, 2]}}}
- name: concat_many_elements
  op: Concat
  <<: *seeded
  attributes: {axis: 1}
  inputs: {a: {shape: [4099, 17]}, b: {shape: [4099, 16]}}
- name: split_many_elements
  op: Split
  <<: *seeded
  attributes: {axis: 1}
  outputs: 2
  inputs: {x: {shape: [4099, 33]}, split: {values: [17, 16]}}
- name: slice_many_elements
  op: Slice
  <<: *seeded
  inputs:
    x: {shape: [131075]}
    starts: {values: [-2]}
    ends: {values: [0]}
    axes: {values: [0]}
    steps: {values: [-1]}
- name: pad_many_elements
  op: Pad
  <<: *seeded
  attributes: {mode: reflect}
  inputs: {x: {shape: [4099, 33]}, pads: {values: [1, 2, 3, 0]}}
- name: expand_many_elements
  op: Expand
  <<: *seeded
  inputs: {x: {shape: [4099, 1]}, shape: {values: [4099, 33]}}
- name: tile_many_elements
  op: Tile
  <<: *seeded
  inputs: {x: {shape: [4099, 3]}, repeats: {values: [2, 5]}}
- {name: trilu_many_elements, op: Trilu, <<: *seeded, inputs: {x: {shape: [363, 365]}}}
- name: gather_elements_many_elements
  op: GatherElements
  <<: *seeded
  inputs: {x: {shape: [131075]}, indices: {shape: [131075], fill: {integers: [0, 131074]}}}
- name: gather_nd_many_elements
  op: GatherND
  <<: *seeded
  inputs: {x: {shape: [131075]}, indices: {shape: [131075, 1], fill: {integers: [0, 131074]}}}
- name: scatter_elements_many_elements
  op: ScatterElements
  <<: *seeded
  attributes: {reduction: add}
  inputs:
    x: {shape: [131075]}
    indices: {shape: [131075], fill: {integers: [0, 131074]}}
    updates: {shape: [131075]}
- name: scatter_nd_many_elements
  op: ScatterND
  <<: *seeded
  attributes: {reduction: add}
  inputs:
    x: {shape: [131075]}
    indices: {shape: [131075, 1], fill: {integers: [0, 131074]}}
    updates: {shape: [131075]}
- name: negative_log_likelihood_loss_many_elements
  op: NegativeLogLikelihoodLoss
  <<: *seeded
  inputs: {x: {shape: [65537, 3]}, labels: {shape: [65537], fill: {integers: [0, 2]}}}
- name: gemm_many_elements
  op: Gemm
  <<: *seeded
  attributes: {transA: 1, transB: 1}
  inputs: {a: {shape: [385, 257]}, b: {shape: [513, 385]}, c: {shape: [513]}}
- name: einsum_many_elements
  op: Einsum
  <<: *seeded
  attributes: {equation: "bik,bjk->bij"}
  inputs: {a: {shape: [3, 129, 257]}, b: {shape: [3, 131, 257]}}
- name: rotary_embedding_many_elements
  op: RotaryEmbedding
  <<: *seeded
  inputs: {x: {shape: [1, 2, 4099, 16]}, cos: {shape: [1, 4099, 8]}, sin: {shape: [1, 4099, 8]}}
- name: lstm_many_elements
  op: LSTM
  <<: *seeded
  attributes: {hidden_size: 129}
  inputs:
    x: {shape: [3, 33, 65]}
    w: {shape: [1, 516, 65], fill: {normal: [0, 0.1]}}
    r: {shape: [1, 516, 129], fill: {normal: [0, 0.1]}}
- name: gru_many_elements
  op: GRU
  <<: *seeded
  attributes: {hidden_size: 129}
  inputs:
    x: {shape: [3, 33, 65]}
    w: {shape: [1, 387, 65], fill: {normal: [0, 0.1]}}
    r: {shape: [1, 387, 129], fill: {normal: [0, 0.1]}}

# A plane of more than 65,536 pixels.
- name: average_pool_large_image
  op: AveragePool
  <<: &image
    seed: 1
    inputs: {x: {shape: [1, 2, 257, 259]}}
  attributes: {kernel_shape: [3, 3]}
- name: max_pool_large_image
  op: MaxPool
  <<: *image
  attributes: {kernel_shape: [3, 3]}
  outputs: 2
- {name: global_average_pool_large_image, op: GlobalAveragePool, <<: *image}
- {name: global_max_pool_large_image, op: GlobalMaxPool, <<: *image}
- name: conv_large_image
  op: Conv
  <<: *image
  inputs: {x: {shape: [1, 2, 257, 259]}, w: {shape: [3, 2, 3, 3]}}
- name: conv_transpose_large_image
  op: ConvTranspose
  <<: *image
  inputs: {x: {shape: [1, 2, 257, 259]}, w: {shape: [2, 3, 3, 3]}}
- name: instance_normalization_large_image
  op: InstanceNormalization
  <<: *image
  inputs: {x: {shape: [1, 2, 257, 259]}, scale: {shape: [2]}, bias: {shape: [2]}}
- name: group_normalization_large_image
  op: GroupNormalization
  <<: *image
  attributes: {num_groups: 1}
  inputs: {x: {shape: [1, 2, 257, 259]}, scale: {shape: [2]}, bias: {shape: [2]}}
- name: resize_large_image
  op: Resize
  <<: *image
  attributes: {mode: linear}
  inputs: {x: {shape: [1, 2, 257, 259]}, roi: null, scales: {values: [1, 1, 2, 1.5]}}
