# OneHot, with indices that are negative or out of range too.

- name: one_hot
  op: OneHot
  seed: 1
  sweep: {axis: [-1, 0, 1, -2]}
  inputs:
    indices: {shape: [3, 7], dtype: int64, fill: {integers: [-7, 6]}}
    depth: {values: 5, dtype: int64}
    values: {shape: [2]}

- name: one_hot_single_index
  op: OneHot
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [1, 33]}
  inputs:
    indices: {shape: [1], dtype: int64, fill: {integers: [0, 0]}}
    depth: {values: [n], dtype: int64}
    values: {shape: [2]}

- name: one_hot_float_indices
  op: OneHot
  seed: 1
  inputs:
    indices: {shape: [17], fill: {choice: [0, 0.75, 1.5, 2, 3.25, -1, -3, 9]}}
    depth: {values: 4.5}
    values: {shape: [2]}

- name: one_hot_int64_opset9
  op: OneHot
  seed: 1
  opset: 9
  inputs:
    indices: {shape: [9], dtype: int64, fill: {integers: [0, 5]}}
    depth: {values: 4, dtype: int64}
    values: {values: [-3, 9007199254740993], dtype: int64}
