# Pow.

- name: pow
  op: Pow
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {uniform: [0.3, 3]}}
    b: {shape: [3, n], fill: {uniform: [-2, 2.5]}}

- name: pow_broadcast
  op: Pow
  seed: 1
  dims: {m: [1, 3], n: [1, 17]}
  inputs:
    a: {shape: [2, m, 1, 17], fill: {uniform: [0.3, 3]}}
    b: {shape: [3, 5, n], fill: {uniform: [-2, 2.5]}}

- name: pow_scalar_left
  op: Pow
  seed: 1
  inputs:
    a: {shape: [], fill: {uniform: [0.3, 3]}}
    b: {shape: [5, 13], fill: {uniform: [-2, 2.5]}}

- name: pow_scalar_right
  op: Pow
  seed: 1
  inputs:
    a: {shape: [5, 13], fill: {uniform: [0.3, 3]}}
    b: {shape: [], fill: {uniform: [-2, 2.5]}}

- name: pow_special_values
  op: Pow
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-1], [0.5], [2], [-3]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 2, -3]}

- name: pow_opset6_axis
  op: Pow
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs:
    a: {shape: [2, 3, 3], fill: {uniform: [0.3, 3]}}
    b: {shape: [3], fill: {uniform: [-2, 2.5]}}

# Kernels have fast paths for small whole exponents.
- name: pow_negative_base
  op: Pow
  seed: 1
  dims: {e: [-1, 0, 1, 2, 3, 4]}
  requires_grad: [a]
  inputs:
    a: {shape: [67], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}
    b: {shape: [], fill: e}

- name: pow_square_root
  op: Pow
  seed: 1
  inputs: {a: {shape: [67], fill: {uniform: [0.1, 9]}}, b: {shape: [], fill: 0.5}}

# Neither gradient may multiply 0 by an infinity.
- name: pow_zero_base
  op: Pow
  seed: 1
  inputs:
    a: {shape: [67], fill: {choice: [0, 0, 0.5, 2]}}
    b: {shape: [67], fill: {choice: [1, 2, 3]}}

- name: pow_zero_to_the_zero
  op: Pow
  seed: 1
  requires_grad: [a]
  inputs: {a: {shape: [17], fill: {integers: [-1, 1]}}, b: {shape: [17], fill: 0}}

- name: pow_integer_exponent
  op: Pow
  seed: 1
  inputs:
    a: {shape: [67], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}
    b: {shape: [67], dtype: int64, fill: {integers: [-3, 4]}}

- name: pow_int32
  op: Pow
  seed: 1
  inputs:
    a: {shape: [67], dtype: int32, fill: {integers: [-9, 9]}}
    b: {shape: [67], dtype: int32, fill: {integers: [0, 9]}}

- name: pow_int64
  op: Pow
  seed: 1
  inputs:
    a: {shape: [67], dtype: int64, fill: {integers: [-11, 11]}}
    b: {shape: [67], dtype: int64, fill: {integers: [0, 15]}}

- name: pow_integer_base
  op: Pow
  seed: 1
  inputs:
    a: {shape: [67], dtype: int32, fill: {integers: [1, 20]}}
    b: {shape: [67], fill: {uniform: [0, 3]}}
