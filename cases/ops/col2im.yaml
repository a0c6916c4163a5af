# Col2Im: blocks that overlap, that leave gaps, and that fall in the pads.

- name: col2im
  op: Col2Im
  seed: 1
  dims: {n: [0, 1, 3]}
  inputs:
    x: {shape: [n, 12, 45]}
    image_shape: {values: [4, 17]}
    block_shape: {values: [2, 3]}

- name: col2im_uneven
  op: Col2Im
  seed: 1
  attributes: {strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 3]}
  inputs:
    x: {shape: [2, 12, 16]}
    image_shape: {values: [7, 9]}
    block_shape: {values: [3, 2]}

- name: col2im_gaps
  op: Col2Im
  seed: 1
  attributes: {strides: [3, 4]}
  inputs:
    x: {shape: [2, 8, 6]}
    image_shape: {values: [7, 11]}
    block_shape: {values: [2, 2]}

- name: col2im_3d
  op: Col2Im
  seed: 1
  attributes: {strides: [1, 2, 1]}
  inputs:
    x: {shape: [1, 8, 16]}
    image_shape: {values: [3, 4, 4]}
    block_shape: {values: [2, 2, 1]}

- name: col2im_int32
  op: Col2Im
  seed: 1
  inputs:
    x: {shape: [1, 4, 12], dtype: int32, fill: {integers: [-1000, 1000]}}
    image_shape: {values: [4, 5]}
    block_shape: {values: [2, 2]}
