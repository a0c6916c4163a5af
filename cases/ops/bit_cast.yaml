# BitCast. `to` is 1 for float32, 3 for int8, 5 for int16, 6 for int32 and 7 for int64.

- name: bit_cast_float32
  op: BitCast
  seed: 1
  attributes: {to: 6}
  dims: {n: [0, 43]}
  inputs: {x: {shape: [3, n], dtype: float32}}

- name: bit_cast_float64
  op: BitCast
  seed: 1
  attributes: {to: 7}
  inputs: {x: {shape: [67], dtype: float64}}

- name: bit_cast_float16
  op: BitCast
  seed: 1
  attributes: {to: 5}
  inputs: {x: {shape: [67], dtype: float16}}

- name: bit_cast_int32
  op: BitCast
  seed: 1
  attributes: {to: 1}
  inputs: {x: {shape: [67], dtype: int32, fill: {integers: [1000000000, 1100000000]}}}

- name: bit_cast_uint8
  op: BitCast
  seed: 1
  attributes: {to: 3}
  inputs: {x: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}}
