# Conv and ConvTranspose. Axes differ in size and in every attribute, so that a swap shows.

- name: conv
  op: Conv
  seed: 1
  attributes: {pads: [1, 1, 1, 1]}
  dims: {c: [1, 17], w: [1, 33]}
  inputs:
    x: {shape: [2, c, 5, w]}
    w: {shape: [7, c, 3, 3]}
    b: {shape: [7]}

- name: conv_pointwise
  op: Conv
  seed: 1
  sweep: {strides: [[1, 1], [2, 2]]}
  inputs:
    x: {shape: [2, 33, 6, 7]}
    w: {shape: [17, 33, 1, 1]}

- name: conv_uneven
  op: Conv
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {kernel_shape: [3, 2], strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 3]}
  inputs:
    x: {shape: [2, 3, 9, 11]}
    w: {shape: [5, 3, 3, 2]}
    b: {shape: [5]}

- name: conv_same
  op: Conv
  seed: 1
  attributes: {strides: [2, 1]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [1, 2, 8, 7]}
    w: {shape: [3, 2, 3, 4]}

- name: conv_groups
  op: Conv
  seed: 1
  attributes: {group: 3, strides: [1, 2], pads: [1, 0, 0, 1]}
  dims: {m: [3, 6]}
  inputs:
    x: {shape: [2, 6, 5, 7]}
    w: {shape: [m, 2, 2, 3]}
    b: {shape: [m]}

- name: conv_depthwise
  op: Conv
  seed: 1
  attributes: {group: 17, pads: [1, 1, 1, 1]}
  inputs:
    x: {shape: [2, 17, 5, 9]}
    w: {shape: [17, 1, 3, 3]}

- name: conv_pads_beyond_the_kernel
  op: Conv
  seed: 1
  attributes: {pads: [4, 5], strides: [3]}
  inputs:
    x: {shape: [2, 3, 7]}
    w: {shape: [2, 3, 2]}
    b: {shape: [2]}

- name: conv_long_opset7
  op: Conv
  seed: 1
  opset: 7
  attributes: {dilations: [3]}
  inputs:
    x: {shape: [3, 2, 129]}
    w: {shape: [3, 2, 5]}

- name: conv_3d
  op: Conv
  seed: 1
  attributes: {strides: [1, 2, 1], dilations: [2, 1, 1], pads: [1, 0, 1, 0, 1, 2]}
  inputs:
    x: {shape: [2, 2, 5, 4, 3]}
    w: {shape: [3, 2, 2, 3, 2]}
    b: {shape: [3]}

- name: conv_exact
  op: Conv
  seed: 1
  attributes: {strides: [2, 2], pads: [3, 3, 3, 3]}
  inputs:
    x: {shape: [1, 3, 12, 13], fill: {integers: [-2, 2]}}
    w: {shape: [4, 3, 7, 7], fill: {integers: [-2, 2]}}

- name: conv_empty_batch
  op: Conv
  seed: 1
  inputs:
    x: {shape: [0, 2, 4, 4]}
    w: {shape: [3, 2, 3, 3]}
    b: {shape: [3]}

- name: conv_transpose
  op: ConvTranspose
  seed: 1
  attributes: {strides: [2, 2], pads: [1, 1, 1, 1]}
  dims: {c: [1, 17], w: [1, 33]}
  inputs:
    x: {shape: [2, c, 3, w]}
    w: {shape: [c, 5, 4, 4]}
    b: {shape: [5]}

- name: conv_transpose_uneven
  op: ConvTranspose
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 1], output_padding: [1, 2]}
  inputs:
    x: {shape: [2, 3, 4, 5]}
    w: {shape: [3, 2, 3, 2]}
    b: {shape: [2]}

- name: conv_transpose_same
  op: ConvTranspose
  seed: 1
  attributes: {kernel_shape: [3, 4], strides: [2, 1]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [1, 2, 4, 5]}
    w: {shape: [2, 3, 3, 4]}

- name: conv_transpose_output_shape
  op: ConvTranspose
  seed: 1
  attributes: {strides: [3, 2]}
  sweep: {output_shape: [[8, 6], [10, 10]]}
  inputs:
    x: {shape: [1, 2, 3, 4]}
    w: {shape: [2, 2, 3, 3]}
    b: {shape: [2]}

- name: conv_transpose_groups
  op: ConvTranspose
  seed: 1
  attributes: {group: 3, strides: [2]}
  dims: {m: [1, 2]}
  inputs:
    x: {shape: [2, 6, 17]}
    w: {shape: [6, m, 3]}

- name: conv_transpose_gaps_opset7
  op: ConvTranspose
  seed: 1
  opset: 7
  attributes: {strides: [4], output_padding: [3]}
  inputs:
    x: {shape: [2, 3, 5]}
    w: {shape: [3, 2, 2]}
    b: {shape: [2]}

- name: conv_transpose_3d
  op: ConvTranspose
  seed: 1
  attributes: {strides: [1, 2, 2], pads: [0, 1, 0, 1, 0, 1]}
  inputs:
    x: {shape: [2, 2, 3, 2, 4]}
    w: {shape: [2, 3, 2, 3, 2]}

- name: conv_transpose_empty_batch
  op: ConvTranspose
  seed: 1
  inputs:
    x: {shape: [0, 2, 4, 4]}
    w: {shape: [2, 3, 3, 3]}
