# Six axes, where many kernels have fast paths for up to four or five. Broadcast and reduced axes
# alternate with the others, so that no two can be merged.

- name: add_six_axes
  op: Add
  <<: &binary
    seed: 1
    inputs:
      a: {shape: [2, 1, 2, 1, 2, 1], fill: {uniform: [0.5, 2]}}
      b: {shape: [1, 3, 1, 3, 1, 3]}
- {name: sub_six_axes, op: Sub, <<: *binary}
- {name: mul_six_axes, op: Mul, <<: *binary}
- {name: div_six_axes, op: Div, <<: *binary}
- {name: pow_six_axes, op: Pow, <<: *binary}
- {name: max_six_axes, op: Max, <<: *binary}
- {name: min_six_axes, op: Min, <<: *binary}
- {name: sum_six_axes, op: Sum, <<: *binary}
- {name: less_six_axes, op: Less, <<: *binary}
- {name: greater_six_axes, op: Greater, <<: *binary}

- name: reduce_sum_six_axes
  op: ReduceSum
  <<: &reduction
    seed: 1
    inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, axes: {values: [0, 2, -2]}}
- {name: reduce_mean_six_axes, op: ReduceMean, <<: *reduction}
- {name: reduce_max_six_axes, op: ReduceMax, <<: *reduction}
- {name: reduce_min_six_axes, op: ReduceMin, <<: *reduction}
- {name: reduce_prod_six_axes, op: ReduceProd, <<: *reduction}
- {name: reduce_l1_six_axes, op: ReduceL1, <<: *reduction}
- {name: reduce_l2_six_axes, op: ReduceL2, <<: *reduction}
- {name: reduce_sum_square_six_axes, op: ReduceSumSquare, <<: *reduction}
- {name: reduce_log_sum_exp_six_axes, op: ReduceLogSumExp, <<: *reduction}

- name: softmax_six_axes
  op: Softmax
  <<: &inner
    seed: 1
    attributes: {axis: 3}
    inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}}
- {name: log_softmax_six_axes, op: LogSoftmax, <<: *inner}
- {name: arg_max_six_axes, op: ArgMax, <<: *inner}
- {name: arg_min_six_axes, op: ArgMin, <<: *inner}
- name: concat_six_axes
  op: Concat
  <<: *inner
  inputs: {a: {shape: [2, 3, 2, 3, 2, 3]}, b: {shape: [2, 3, 2, 3, 2, 3]}}
- name: split_six_axes
  op: Split
  <<: *inner
  outputs: 2
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, split: {values: [1, 2]}}
- name: gather_six_axes
  op: Gather
  <<: *inner
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, indices: {shape: [2, 2], fill: {integers: [-3, 2]}}}
- name: gather_elements_six_axes
  op: GatherElements
  <<: *inner
  inputs:
    x: {shape: [2, 3, 2, 3, 2, 3]}
    indices: {shape: [2, 3, 2, 3, 2, 3], fill: {integers: [-3, 2]}}
- name: top_k_six_axes
  op: TopK
  <<: *inner
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, k: {values: [2]}}
- name: layer_normalization_six_axes
  op: LayerNormalization
  <<: *inner
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, scale: {shape: [3, 2, 3]}}

- name: where_six_axes
  op: Where
  <<: &seeded
    seed: 1
  inputs:
    condition: {shape: [2, 1, 2, 1, 2, 1]}
    a: {shape: [1, 3, 1, 3, 1, 3]}
    b: {shape: [3, 1, 3]}
- name: expand_six_axes
  op: Expand
  <<: *seeded
  inputs: {x: {shape: [2, 1, 2, 1, 2, 1]}, shape: {values: [2, 3, 2, 3, 2, 3]}}
- name: tile_six_axes
  op: Tile
  <<: *seeded
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, repeats: {values: [2, 1, 2, 1, 1, 2]}}
- name: slice_six_axes
  op: Slice
  <<: *seeded
  inputs:
    x: {shape: [2, 3, 2, 3, 2, 3]}
    starts: {values: [1, 0, 1, 1, 0, 1]}
    ends: {values: [2, 2, 2, 3, 2, 3]}
- name: pad_six_axes
  op: Pad
  <<: *seeded
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, pads: {values: [1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1]}}
- name: cum_sum_six_axes
  op: CumSum
  <<: *seeded
  inputs: {x: {shape: [2, 3, 2, 3, 2, 3]}, axis: {values: 3}}
- name: mat_mul_six_axes
  op: MatMul
  <<: *seeded
  inputs: {a: {shape: [2, 1, 2, 1, 2, 3]}, b: {shape: [1, 3, 1, 3, 3, 2]}}
