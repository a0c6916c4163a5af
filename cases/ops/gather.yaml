# Gather, GatherElements and GatherND. There are more indices than places, so some repeat.

- name: gather_embedding
  op: Gather
  seed: 1
  dims: {n: [1, 33, 129]}
  inputs:
    table: {shape: [11, n]}
    ids: {shape: [3, 7], fill: {integers: [0, 10]}}

- name: gather
  op: Gather
  seed: 1
  sweep: {axis: [0, 1, -1]}
  inputs:
    x: {shape: [5, 5, 5]}
    indices: {shape: [2, 7], fill: {integers: [-5, 4]}}

- name: gather_one_row_many_times
  op: Gather
  seed: 1
  inputs:
    table: {shape: [3, 17]}
    ids: {shape: [257], fill: 1}

- name: gather_scalar_index
  op: Gather
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {shape: [3, 4, 5]}
    index: {shape: [], dtype: int32, fill: {integers: [-4, 3]}}

- name: gather_no_indices
  op: Gather
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {shape: [3, 4]}
    indices: {shape: [0]}

- name: gather_special_values
  op: Gather
  seed: 1
  inputs:
    x: {shape: [9, 5], fill: {choice: [.nan, .inf, -.inf, -0.0, 0, 1.5, -2.25]}}
    indices: {shape: [17], fill: {integers: [-9, 8]}}

- name: gather_int64_opset7
  op: Gather
  seed: 1
  opset: 7
  inputs:
    x: {shape: [9], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    indices: {shape: [17], dtype: int32, fill: {integers: [0, 8]}}

- name: gather_elements
  op: GatherElements
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {axis: [0, 1, -1]}
  inputs:
    x: {shape: [4, 4, 4]}
    indices: {shape: [4, 4, 4], fill: {integers: [-4, 3]}}

- name: gather_elements_other_shape
  op: GatherElements
  seed: 1
  attributes: {axis: 1}
  dims: {n: [0, 1, 33]}
  inputs:
    x: {shape: [5, 3, 19]}
    indices: {shape: [4, n, 17], dtype: int32, fill: {integers: [-3, 2]}}

- name: gather_elements_int64_opset11
  op: GatherElements
  seed: 1
  opset: 11
  inputs:
    x: {shape: [3, 5], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    indices: {shape: [7, 5], fill: {integers: [0, 2]}}

- name: gather_nd
  op: GatherND
  seed: 1
  dims: {width: [1, 2, 3]}
  inputs:
    x: {shape: [3, 4, 17]}
    indices: {shape: [5, 3, width], fill: {integers: [-3, 2]}}

- name: gather_nd_batches
  op: GatherND
  seed: 1
  sweep: {batch_dims: [1, 2]}
  inputs:
    x: {shape: [2, 3, 4, 5]}
    indices: {shape: [2, 3, 7, 1], fill: {integers: [-3, 2]}}

- name: gather_nd_one_tuple
  op: GatherND
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [3, 4]}
    indices: {shape: [2], fill: {integers: [-3, 2]}}

- name: gather_nd_no_tuples
  op: GatherND
  seed: 1
  inputs:
    x: {shape: [3, 4]}
    indices: {shape: [0, 1]}

- name: gather_nd_int64_opset11
  op: GatherND
  seed: 1
  opset: 11
  inputs:
    x: {shape: [3, 4], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    indices: {shape: [9, 2], fill: {integers: [0, 2]}}
