# gradgate run softsign.yaml -b build/example.so
- name: softsign
  op: Softsign
  dims: {n: [0, 1, 1003]}
  inputs:
    x: {shape: [3, n]}

- name: softsign_in_a_net
  inputs:
    x: {shape: [8, 20]}
  parameters:
    w: {shape: [20, 10], fill: {normal: [0, 0.3]}}
  graph:
    - {op: MatMul, inputs: [x, w], outputs: [h]}
    - {op: Softsign, name: activation, inputs: [h], outputs: [y]}
