# Shape, whose range of axes is clamped, and Size.

- name: shape
  op: Shape
  seed: 1
  dims: {n: [0, 3]}
  inputs:
    x: {shape: [2, n, 5]}

- name: shape_scalar_opset7
  op: Shape
  seed: 1
  opset: 7
  inputs:
    x: {shape: []}

- name: shape_range
  op: Shape
  seed: 1
  sweep: {start: [1, -2, -9], end: [-1, 1, 9]}
  inputs:
    x: {shape: [2, 3, 5, 7]}

- name: size
  op: Size
  seed: 1
  dims: {n: [0, 1, 17]}
  inputs:
    x: {shape: [2, n, 5]}

- name: size_scalar
  op: Size
  seed: 1
  inputs:
    x: {shape: [], dtype: int32}
