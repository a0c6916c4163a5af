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
