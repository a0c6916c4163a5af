# Sum and Mean.

- name: sum
  op: Sum
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: sum_one_input
  op: Sum
  seed: 1
  inputs: {x: {shape: [67]}}

- name: sum_five_broadcast
  op: Sum
  seed: 1
  inputs:
    a: {shape: [5, 1]}
    b: {shape: [2, 1, 17]}
    c: {shape: [17]}
    d: {shape: []}
    e: {shape: [2, 5, 17]}

- name: sum_special_values
  op: Sum
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40]}

- name: mean
  op: Mean
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: mean_one_input
  op: Mean
  seed: 1
  inputs: {x: {shape: [67]}}

- name: mean_five_broadcast
  op: Mean
  seed: 1
  inputs:
    a: {shape: [5, 1]}
    b: {shape: [2, 1, 17]}
    c: {shape: [17]}
    d: {shape: []}
    e: {shape: [2, 5, 17]}

- name: mean_special_values
  op: Mean
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40]}
