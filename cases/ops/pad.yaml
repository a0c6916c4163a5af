# Pad: every mode, uneven and negative pads, and pads that are longer than their axis.

- name: pad_constant
  op: Pad
  seed: 1
  dims: {n: [0, 1, 33]}
  inputs:
    x: {shape: [2, 3, n]}
    pads: {values: [0, 2, 1, 1, 0, 3]}
    value: {shape: []}

- name: pad
  op: Pad
  seed: 1
  sweep: {mode: [constant, reflect, edge, wrap]}
  inputs:
    x: {shape: [2, 5, 17]}
    pads: {values: [0, 1, 3, 1, 4, 2]}

# As in numpy.pad. The specification's own example of "reflect" pads an axis of 2 by 2.
- name: pad_longer_than_the_axis
  op: Pad
  seed: 1
  sweep: {mode: [reflect, edge, wrap]}
  inputs:
    x: {shape: [2, 3]}
    pads: {values: [0, 7, 3, 8]}

- name: pad_negative
  op: Pad
  seed: 1
  sweep: {mode: [constant, reflect, edge]}
  inputs:
    x: {shape: [6, 9]}
    pads: {values: [-1, 2, 2, -3]}

- name: pad_axes
  op: Pad
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [3, 4, 5]}
    pads: {values: [1, 0, 2, 3]}
    value: {shape: []}
    axes: {values: [-1, 0], dtype: int32}

- name: pad_minus_infinity
  op: Pad
  seed: 1
  inputs:
    x: {shape: [3, 5]}
    pads: {values: [0, 1, 1, 2]}
    value: {values: -.inf}

- name: pad_int32
  op: Pad
  seed: 1
  opset: 11
  inputs:
    x: {shape: [3, 5], dtype: int32}
    pads: {values: [1, 2, 0, 1]}
    value: {values: -7, dtype: int32}

- name: pad_opset7
  op: Pad
  seed: 1
  opset: 7
  attributes: {pads: [1, 0, 2, 3], value: -1.5}
  sweep: {mode: [constant, reflect]}
  inputs:
    x: {shape: [3, 5]}

- name: pad_opset1
  op: Pad
  seed: 1
  opset: 1
  sweep: {paddings: [[1, 0, 2, 3], [2, 3, 1, 0]]}
  inputs: {x: {shape: [3, 5]}}

- name: pad_opset10
  op: Pad
  seed: 1
  opset: 10
  attributes: {pads: [2, 3, 1, 0], mode: edge}
  inputs: {x: {shape: [3, 5]}}
