# ScatterElements, ScatterND and Scatter. Indices repeat only where there is a reduction.

- name: scatter_elements
  op: ScatterElements
  seed: 1
  attributes: {axis: -2}
  dims: {n: [0, 1, 5]}
  inputs:
    x: {shape: [3, 41, 5]}
    indices: {shape: [2, n, 4], fill: {distinct: [-41, -1]}}
    updates: {shape: [2, n, 4]}

- name: scatter_elements_opset11
  op: ScatterElements
  seed: 1
  opset: 11
  inputs:
    x: {shape: [3, 3]}
    indices: {values: [[1, 0, 2], [0, 2, 1]], dtype: int32}
    updates: {shape: [2, 3]}

- name: scatter_elements_reduced
  op: ScatterElements
  seed: 1
  attributes: {axis: 1}
  sweep: {reduction: [add, mul, max, min]}
  inputs:
    x: {shape: [5, 4, 17]}
    indices: {shape: [4, 7, 17], fill: {integers: [-4, 3]}}
    updates: {shape: [4, 7, 17]}

- name: scatter_elements_many_terms
  op: ScatterElements
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: -1, reduction: add}
  inputs:
    x: {shape: [2, 3]}
    indices: {shape: [2, 257], fill: {integers: [0, 1]}}
    updates: {shape: [2, 257]}

- name: scatter_elements_ties_and_zeros
  op: ScatterElements
  seed: 1
  sweep: {reduction: [mul, max, min]}
  inputs:
    x: {shape: [4, 17], fill: {integers: [-1, 1]}}
    indices: {shape: [9, 17], fill: {integers: [-4, 3]}}
    updates: {shape: [9, 17], fill: {integers: [-2, 2]}}

- name: scatter_elements_int32
  op: ScatterElements
  seed: 1
  sweep: {reduction: [add, mul, max, min]}
  inputs:
    x: {shape: [3, 9], dtype: int32}
    indices: {shape: [5, 9], fill: {integers: [-3, 2]}}
    updates: {shape: [5, 9], dtype: int32}

- name: scatter_nd_slices
  op: ScatterND
  seed: 1
  dims: {n: [1, 33]}
  inputs:
    x: {shape: [7, 3, n]}
    indices: {shape: [2, 2, 1], fill: {distinct: [0, 6]}}
    updates: {shape: [2, 2, 3, n]}

- name: scatter_nd_elements
  op: ScatterND
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [3, 4]}
    indices: {values: [[0, -1], [-1, 0], [1, 2], [0, 0]]}
    updates: {shape: [4]}

- name: scatter_nd_no_tuples
  op: ScatterND
  seed: 1
  inputs:
    x: {shape: [3, 4]}
    indices: {shape: [0, 1]}
    updates: {shape: [0, 4]}

- name: scatter_nd_reduced
  op: ScatterND
  seed: 1
  sweep: {reduction: [add, mul, max, min]}
  inputs:
    x: {shape: [3, 4, 17]}
    indices: {shape: [13, 2], fill: {integers: [-3, 2]}}
    updates: {shape: [13, 17]}

- name: scatter_nd_ties_and_zeros
  op: ScatterND
  seed: 1
  sweep: {reduction: [mul, max, min]}
  inputs:
    x: {shape: [4, 17], fill: {integers: [-1, 1]}}
    indices: {shape: [9, 1], fill: {integers: [0, 3]}}
    updates: {shape: [9, 17], fill: {integers: [-2, 2]}}

- name: scatter_nd_int64_opset11
  op: ScatterND
  seed: 1
  opset: 11
  inputs:
    x: {shape: [9, 2], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    indices: {shape: [4, 1], fill: {distinct: [0, 8]}}
    updates: {shape: [4, 2], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}

- name: scatter_opset9
  op: Scatter
  seed: 1
  dtypes: [float32, float16, bfloat16]
  opset: 9
  sweep: {axis: [0, 1]}
  inputs:
    x: {shape: [19, 19]}
    indices: {shape: [3, 5], fill: {distinct: [0, 18]}}
    updates: {shape: [3, 5]}

- name: scatter_elements_opset16
  op: ScatterElements
  seed: 1
  opset: 16
  sweep: {reduction: [add, mul]}
  inputs:
    x: {shape: [7, 3]}
    indices: {shape: [17, 3], fill: {integers: [0, 6]}}
    updates: {shape: [17, 3]}

- name: scatter_nd_opset16
  op: ScatterND
  seed: 1
  opset: 16
  sweep: {reduction: [add, mul]}
  inputs:
    x: {shape: [7, 3]}
    indices: {shape: [17, 1], fill: {integers: [0, 6]}}
    updates: {shape: [17, 3]}

- name: scatter_elements_mean
  op: ScatterElements
  seed: 1
  opset: 29
  attributes: {reduction: mean}
  inputs:
    x: {shape: [7, 3]}
    indices: {shape: [17, 3], fill: {integers: [-7, 6]}}
    updates: {shape: [17, 3]}

- name: scatter_nd_mean
  op: ScatterND
  seed: 1
  opset: 29
  attributes: {reduction: mean}
  inputs:
    x: {shape: [7, 3]}
    indices: {shape: [17, 1], dtype: int32, fill: {integers: [0, 5]}}
    updates: {shape: [17, 3]}

# The sums pass the range of the type, and the means round down.
- name: scatter_nd_mean_int8
  op: ScatterND
  seed: 1
  opset: 29
  attributes: {reduction: mean}
  inputs:
    x: {shape: [7, 3], dtype: int8, fill: {integers: [-128, 127]}}
    indices: {shape: [17, 1], fill: {integers: [0, 5]}}
    updates: {shape: [17, 3], dtype: int8, fill: {integers: [-128, 127]}}
