# Small integers, for which every order of summation gives the same bits: one term lost or counted
# twice fails, forward or backward. Every sum stays below 256, which bfloat16 still holds.

- name: mat_mul_exact_gradients
  op: MatMul
  <<: &exact
    seed: 1
    tolerance: [{rtol: 0, atol: 0}, {tensor: loss, rtol: auto, atol: auto}]
    loss: {type: sum}
  inputs:
    a: {shape: [3, 33, 515], fill: exact}
    b: {shape: [515, 17], fill: exact}

- name: gemm_exact_gradients
  op: Gemm
  <<: *exact
  attributes: {transA: 1, transB: 1}
  inputs:
    a: {shape: [515, 33], fill: exact}
    b: {shape: [17, 515], fill: exact}
    c: {shape: [17], fill: exact}

- name: einsum_exact
  op: Einsum
  <<: *exact
  attributes: {equation: "bik,bjk->bij"}
  inputs:
    a: {shape: [2, 9, 515], fill: exact}
    b: {shape: [2, 17, 515], fill: exact}

- name: conv_exact_gradients
  op: Conv
  <<: *exact
  attributes: {pads: [1, 0, 2, 1], strides: [2, 1]}
  inputs:
    x: {shape: [2, 17, 9, 7], fill: exact}
    w: {shape: [5, 17, 3, 3], fill: exact}
    b: {shape: [5], fill: exact}

- name: conv_transpose_exact
  op: ConvTranspose
  <<: *exact
  attributes: {pads: [1, 0, 0, 1], strides: [2, 1]}
  inputs:
    x: {shape: [2, 17, 5, 7], fill: exact}
    w: {shape: [17, 5, 3, 3], fill: exact}

- name: cum_sum_exact
  op: CumSum
  <<: *exact
  inputs:
    x: {shape: [5, 251], fill: exact}
    axis: {shape: [], fill: 1}

- name: add_exact
  op: Add
  <<: *exact
  inputs:
    a: {shape: [129, 33], fill: exact}
    b: {shape: [33], fill: exact}

- name: mul_exact
  op: Mul
  <<: *exact
  inputs:
    a: {shape: [515, 9], fill: exact}
    b: {shape: [9], fill: exact}

- name: gather_exact
  op: Gather
  <<: *exact
  inputs:
    x: {shape: [7, 9], fill: exact}
    indices: {shape: [515], fill: {integers: [-7, 6]}}

- name: scatter_elements_exact
  op: ScatterElements
  <<: *exact
  attributes: {reduction: add}
  inputs:
    x: {shape: [7, 3], fill: exact}
    indices: {shape: [515, 3], fill: {integers: [0, 6]}}
    updates: {shape: [515, 3], fill: exact}

- name: reduce_sum_exact_columns
  op: ReduceSum
  <<: *exact
  inputs: {x: {shape: [251, 9], fill: exact}, axes: {values: [0]}}
- name: reduce_l1_exact_columns
  op: ReduceL1
  <<: *exact
  inputs: {x: {shape: [251, 9], fill: exact}, axes: {values: [0]}}
- name: reduce_sum_square_exact_columns
  op: ReduceSumSquare
  <<: *exact
  inputs: {x: {shape: [251, 9], fill: exact}, axes: {values: [0]}}
- name: reduce_sum_exact_rows
  op: ReduceSum
  <<: *exact
  inputs: {x: {shape: [9, 251], fill: exact}, axes: {values: [1]}}
- name: reduce_l1_exact_rows
  op: ReduceL1
  <<: *exact
  inputs: {x: {shape: [9, 251], fill: exact}, axes: {values: [1]}}
- name: reduce_sum_square_exact_rows
  op: ReduceSumSquare
  <<: *exact
  inputs: {x: {shape: [9, 251], fill: exact}, axes: {values: [1]}}
- name: sub_exact
  op: Sub
  <<: *exact
  inputs: {a: {shape: [129, 33], fill: exact}, b: {shape: [33], fill: exact}}
- name: sum_exact
  op: Sum
  <<: *exact
  inputs: {a: {shape: [129, 33], fill: exact}, b: {shape: [33], fill: exact}}
- name: expand_exact
  op: Expand
  <<: *exact
  inputs: {x: {shape: [1, 9], fill: exact}, shape: {values: [251, 9]}}
- name: tile_exact
  op: Tile
  <<: *exact
  inputs: {x: {shape: [2, 9], fill: exact}, repeats: {values: [67, 3]}}
- name: gather_elements_exact
  op: GatherElements
  <<: *exact
  inputs: {x: {shape: [7, 3], fill: exact}, indices: {shape: [515, 3], fill: {integers: [-7, 6]}}}
- name: gather_nd_exact
  op: GatherND
  <<: *exact
  inputs:
    x: {shape: [3, 3, 5], fill: exact}
    indices: {shape: [515, 2], fill: {integers: [-3, 2]}}
- name: scatter_nd_exact
  op: ScatterND
  <<: *exact
  attributes: {reduction: add}
  inputs:
    x: {shape: [7, 3], fill: exact}
    indices: {shape: [515, 1], fill: {integers: [0, 6]}}
    updates: {shape: [515, 3], fill: exact}
- name: col2im_exact
  op: Col2Im
  <<: *exact
  inputs:
    x: {shape: [1, 18, 63], fill: exact}
    image_shape: {values: [9, 11]}
    block_shape: {values: [3, 3]}
- name: causal_conv_with_state_exact
  op: CausalConvWithState
  <<: *exact
  inputs: {x: {shape: [2, 3, 67], fill: exact}, weight: {shape: [3, 1, 4], fill: exact}}
