# The comparisons. Small integers make ties.

- name: equal
  op: Equal
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {integers: [-2, 2]}}
    b: {shape: [3, n], fill: {integers: [-2, 2]}}

- name: equal_broadcast
  op: Equal
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], fill: {integers: [-2, 2]}}
    b: {shape: [5, 1], fill: {integers: [-2, 2]}}

- name: equal_close
  op: Equal
  seed: 1
  inputs:
    a: {shape: [67], fill: {uniform: [1, 1.000001]}}
    b: {shape: [67], fill: {uniform: [1, 1.000001]}}

- name: equal_special_values
  op: Equal
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: equal_int64
  op: Equal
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

- name: greater
  op: Greater
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {integers: [-2, 2]}}
    b: {shape: [3, n], fill: {integers: [-2, 2]}}

- name: greater_broadcast
  op: Greater
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], fill: {integers: [-2, 2]}}
    b: {shape: [5, 1], fill: {integers: [-2, 2]}}

- name: greater_close
  op: Greater
  seed: 1
  inputs:
    a: {shape: [67], fill: {uniform: [1, 1.000001]}}
    b: {shape: [67], fill: {uniform: [1, 1.000001]}}

- name: greater_special_values
  op: Greater
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: greater_int64
  op: Greater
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

- name: greater_uint8
  op: Greater
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: greater_or_equal
  op: GreaterOrEqual
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {integers: [-2, 2]}}
    b: {shape: [3, n], fill: {integers: [-2, 2]}}

- name: greater_or_equal_broadcast
  op: GreaterOrEqual
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], fill: {integers: [-2, 2]}}
    b: {shape: [5, 1], fill: {integers: [-2, 2]}}

- name: greater_or_equal_close
  op: GreaterOrEqual
  seed: 1
  inputs:
    a: {shape: [67], fill: {uniform: [1, 1.000001]}}
    b: {shape: [67], fill: {uniform: [1, 1.000001]}}

- name: greater_or_equal_special_values
  op: GreaterOrEqual
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: greater_or_equal_int64
  op: GreaterOrEqual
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

- name: less
  op: Less
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {integers: [-2, 2]}}
    b: {shape: [3, n], fill: {integers: [-2, 2]}}

- name: less_broadcast
  op: Less
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], fill: {integers: [-2, 2]}}
    b: {shape: [5, 1], fill: {integers: [-2, 2]}}

- name: less_close
  op: Less
  seed: 1
  inputs:
    a: {shape: [67], fill: {uniform: [1, 1.000001]}}
    b: {shape: [67], fill: {uniform: [1, 1.000001]}}

- name: less_special_values
  op: Less
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: less_int64
  op: Less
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

- name: less_uint8
  op: Less
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: less_or_equal
  op: LessOrEqual
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n], fill: {integers: [-2, 2]}}
    b: {shape: [3, n], fill: {integers: [-2, 2]}}

- name: less_or_equal_broadcast
  op: LessOrEqual
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], fill: {integers: [-2, 2]}}
    b: {shape: [5, 1], fill: {integers: [-2, 2]}}

- name: less_or_equal_close
  op: LessOrEqual
  seed: 1
  inputs:
    a: {shape: [67], fill: {uniform: [1, 1.000001]}}
    b: {shape: [67], fill: {uniform: [1, 1.000001]}}

- name: less_or_equal_special_values
  op: LessOrEqual
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: less_or_equal_int64
  op: LessOrEqual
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

- name: equal_bool
  op: Equal
  seed: 1
  inputs: {a: {shape: [67], dtype: bool}, b: {shape: [67], dtype: bool}}

- name: greater_opset6_axis
  op: Greater
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17]}, b: {shape: [17]}}

- name: less_opset6_axis
  op: Less
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17]}, b: {shape: [17]}}

- name: equal_opset6_axis
  op: Equal
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17], dtype: int32}, b: {shape: [17], dtype: int32}}
