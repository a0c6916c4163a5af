# The logical and bitwise operators.

- name: and
  op: And
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: and_broadcast
  op: And
  seed: 1
  inputs: {a: {shape: [2, 3, 1, 17]}, b: {shape: [5, 1]}}

- name: and_opset6_axis
  op: And
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17]}, b: {shape: [17]}}

- name: or
  op: Or
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: or_broadcast
  op: Or
  seed: 1
  inputs: {a: {shape: [2, 3, 1, 17]}, b: {shape: [5, 1]}}

- name: or_opset6_axis
  op: Or
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17]}, b: {shape: [17]}}

- name: xor
  op: Xor
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: xor_broadcast
  op: Xor
  seed: 1
  inputs: {a: {shape: [2, 3, 1, 17]}, b: {shape: [5, 1]}}

- name: xor_opset6_axis
  op: Xor
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 17, 17]}, b: {shape: [17]}}

- name: not
  op: Not
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n]}}

- name: bitwise_and
  op: BitwiseAnd
  seed: 1
  dims: {n: [0, 43]}
  inputs:
    a: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: bitwise_and_broadcast
  op: BitwiseAnd
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], dtype: int32, fill: {integers: [-999, 999]}}
    b: {shape: [5, 1], dtype: int32, fill: {integers: [-999, 999]}}

- name: bitwise_and_uint8
  op: BitwiseAnd
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: bitwise_or
  op: BitwiseOr
  seed: 1
  dims: {n: [0, 43]}
  inputs:
    a: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: bitwise_or_broadcast
  op: BitwiseOr
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], dtype: int32, fill: {integers: [-999, 999]}}
    b: {shape: [5, 1], dtype: int32, fill: {integers: [-999, 999]}}

- name: bitwise_or_uint8
  op: BitwiseOr
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: bitwise_xor
  op: BitwiseXor
  seed: 1
  dims: {n: [0, 43]}
  inputs:
    a: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: bitwise_xor_broadcast
  op: BitwiseXor
  seed: 1
  inputs:
    a: {shape: [2, 3, 1, 17], dtype: int32, fill: {integers: [-999, 999]}}
    b: {shape: [5, 1], dtype: int32, fill: {integers: [-999, 999]}}

- name: bitwise_xor_uint8
  op: BitwiseXor
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: bitwise_not
  op: BitwiseNot
  seed: 1
  dims: {n: [0, 43]}
  inputs:
    x: {shape: [3, n], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: bitwise_not_uint8
  op: BitwiseNot
  seed: 1
  inputs: {x: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}}

- name: bitwise_not_int16
  op: BitwiseNot
  seed: 1
  inputs: {x: {shape: [67], dtype: int16, fill: {integers: [-32768, 32767]}}}
