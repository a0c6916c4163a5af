# DeformConv. Whole offsets, which training starts from, put every read on a kink.

- name: deform_conv
  op: DeformConv
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {pads: [1, 1, 1, 1]}
  dims: {c: [1, 17]}
  inputs:
    x: {shape: [2, c, 4, 5]}
    w: {shape: [3, c, 3, 3]}
    offset: {shape: [2, 18, 4, 5]}
    b: {shape: [3]}
    mask: {shape: [2, 9, 4, 5], fill: {uniform: [0, 1]}}

- name: deform_conv_uneven
  op: DeformConv
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 3]}
  inputs:
    x: {shape: [1, 2, 7, 9]}
    w: {shape: [3, 2, 3, 2]}
    offset: {shape: [1, 12, 4, 4]}

- name: deform_conv_groups
  op: DeformConv
  seed: 1
  attributes: {group: 2, offset_group: 3}
  inputs:
    x: {shape: [2, 6, 4, 5]}
    w: {shape: [4, 3, 2, 2]}
    offset: {shape: [2, 24, 3, 4]}
    b: null
    mask: {shape: [2, 12, 3, 4]}

- name: deform_conv_whole_offsets
  op: DeformConv
  seed: 1
  opset: 19
  inputs:
    x: {shape: [1, 2, 4, 5]}
    w: {shape: [2, 2, 2, 2]}
    offset: {shape: [1, 8, 3, 4], fill: {integers: [-2, 2]}}

- name: deform_conv_3d
  op: DeformConv
  seed: 1
  inputs:
    x: {shape: [1, 2, 3, 4, 3]}
    w: {shape: [2, 2, 2, 2, 1]}
    offset: {shape: [1, 12, 2, 3, 3]}
    b: {shape: [2]}
