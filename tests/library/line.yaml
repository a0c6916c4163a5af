# The cases of user.c. The first is a line through three points.
- name: line
  inputs:
    x: {values: [[1], [2], [3]], dtype: float32}
  parameters:
    w: {values: [[0.5]], dtype: float32}
    b: {values: [1], dtype: float32}
  graph:
    - {op: MatMul, inputs: [x, w], outputs: [product]}
    - {op: Add, inputs: [product, b], outputs: [y]}
  frozen: [b]
  loss: {type: mse, target: {values: [[3], [5], [7]]}}
  train: {steps: 3, optimizer: {type: sgd, lr: 0.01, momentum: 0.5}}

- name: determinant
  inputs: {x: {shape: [2, 2]}}
  parameters: {w: {shape: [2, 2]}}
  graph: [{op: MatMul, inputs: [x, w], outputs: [h]}, {op: Det, inputs: [h], outputs: [y]}]
  loss: {type: sum}
