# TensorScatter: updates of a key-value cache.

- name: tensor_scatter
  op: TensorScatter
  seed: 1
  dims: {n: [1, 3]}
  inputs:
    cache: {shape: [3, 2, 7, 17]}
    update: {shape: [3, 2, n, 17]}
    write_indices: {values: [4, 0, 2]}

- name: tensor_scatter_prefill
  op: TensorScatter
  seed: 1
  dims: {n: [2, 5]}
  inputs:
    cache: {shape: [2, 5, 3]}
    update: {shape: [2, n, 3]}

- name: tensor_scatter_circular
  op: TensorScatter
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: 1, mode: circular}
  inputs:
    cache: {shape: [3, 5, 2, 3]}
    update: {shape: [3, 3, 2, 3]}
    write_indices: {values: [4, 1, 13]}

- name: tensor_scatter_last_axis
  op: TensorScatter
  seed: 1
  attributes: {axis: -1}
  inputs:
    cache: {shape: [2, 3, 9]}
    update: {shape: [2, 3, 4]}
    write_indices: {shape: [2], fill: {integers: [0, 5]}}
