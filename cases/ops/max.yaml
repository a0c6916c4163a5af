# Max and Min.

- name: max
  op: Max
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: max_one_input
  op: Max
  seed: 1
  inputs: {x: {shape: [67]}}

- name: max_scalar_right
  op: Max
  seed: 1
  inputs: {a: {shape: [5, 13]}, b: {shape: []}}

- name: max_three_broadcast
  op: Max
  seed: 1
  inputs:
    a: {shape: [5, 1]}
    b: {shape: [2, 1, 17]}
    c: {shape: [17]}

- name: max_ties
  op: Max
  seed: 1
  inputs: {a: {shape: [67], fill: {integers: [-1, 1]}}, b: {shape: [67], fill: {integers: [-1, 1]}}}

- name: max_three_way_ties
  op: Max
  seed: 1
  inputs:
    a: {shape: [5, 13], fill: {integers: [-1, 1]}}
    b: {shape: [5, 13], fill: {integers: [-1, 1]}}
    c: {shape: [5, 13], fill: {integers: [-1, 1]}}

- name: max_special_values
  op: Max
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: max_int64
  op: Max
  seed: 1
  inputs:
    a:
      shape: [17, 1]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}
    b:
      shape: [17]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}

- name: max_uint32
  op: Max
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint32, fill: {integers: [0, 4294967295]}}
    b: {shape: [67], dtype: uint32, fill: {integers: [0, 4294967295]}}

- name: min
  op: Min
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: min_one_input
  op: Min
  seed: 1
  inputs: {x: {shape: [67]}}

- name: min_scalar_right
  op: Min
  seed: 1
  inputs: {a: {shape: [5, 13]}, b: {shape: []}}

- name: min_three_broadcast
  op: Min
  seed: 1
  inputs:
    a: {shape: [5, 1]}
    b: {shape: [2, 1, 17]}
    c: {shape: [17]}

- name: min_ties
  op: Min
  seed: 1
  inputs: {a: {shape: [67], fill: {integers: [-1, 1]}}, b: {shape: [67], fill: {integers: [-1, 1]}}}

- name: min_three_way_ties
  op: Min
  seed: 1
  inputs:
    a: {shape: [5, 13], fill: {integers: [-1, 1]}}
    b: {shape: [5, 13], fill: {integers: [-1, 1]}}
    c: {shape: [5, 13], fill: {integers: [-1, 1]}}

- name: min_special_values
  op: Min
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: min_int64
  op: Min
  seed: 1
  inputs:
    a:
      shape: [17, 1]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}
    b:
      shape: [17]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}

- name: min_uint32
  op: Min
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint32, fill: {integers: [0, 4294967295]}}
    b: {shape: [67], dtype: uint32, fill: {integers: [0, 4294967295]}}
