# MaxUnpool. Its indices count through the whole output.

- name: max_unpool
  op: MaxUnpool
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {kernel_shape: [2, 3], strides: [2, 3]}
  inputs:
    x: {shape: [2, 3, 2, 5]}
    indices: {shape: [2, 3, 2, 5], fill: {distinct: [0, 359]}}

- name: max_unpool_pads
  op: MaxUnpool
  seed: 1
  attributes: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 0, 1, 1]}
  inputs:
    x: {shape: [1, 2, 3, 4]}
    indices: {shape: [1, 2, 3, 4], fill: {distinct: [0, 79]}}

- name: max_unpool_output_shape
  op: MaxUnpool
  seed: 1
  attributes: {kernel_shape: [2, 2], strides: [2, 2]}
  inputs:
    x: {shape: [2, 2, 2, 3]}
    indices: {shape: [2, 2, 2, 3], fill: {distinct: [0, 139]}}
    output_shape: {values: [2, 2, 5, 7]}

- name: max_unpool_1d_opset9
  op: MaxUnpool
  seed: 1
  opset: 9
  attributes: {kernel_shape: [4]}
  inputs:
    x: {shape: [1, 2, 33]}
    indices: {shape: [1, 2, 33], fill: {distinct: [0, 71]}}

- name: max_unpool_3d
  op: MaxUnpool
  seed: 1
  attributes: {kernel_shape: [2, 2, 2], strides: [2, 2, 2]}
  inputs:
    x: {shape: [1, 2, 1, 2, 3]}
    indices: {shape: [1, 2, 1, 2, 3], fill: {distinct: [0, 95]}}
