# Constant, in each of its forms, and ConstantOfShape.

- name: constant_tensor
  op: Constant
  seed: 1
  attributes: {value: {values: [[1.5, -2.25, 0], [.inf, -.inf, 7]]}}

- name: constant_int64_opset9
  op: Constant
  seed: 1
  opset: 9
  attributes: {value: {dtype: int64, values: [9007199254740993, -1]}}

- name: constant_float
  op: Constant
  seed: 1
  attributes: {value_float: -0.375}

- name: constant_floats
  op: Constant
  seed: 1
  attributes: {value_floats: [0.5, -3.0, 96.0]}

- name: constant_int
  op: Constant
  seed: 1
  attributes: {value_int: -4294967297}

- name: constant_ints
  op: Constant
  seed: 1
  attributes: {value_ints: [3, -1, 4294967297]}

- name: constant_of_shape
  op: ConstantOfShape
  seed: 1
  attributes: {value: {values: [-1.75]}}
  dims: {n: [0, 1, 43]}
  inputs:
    shape: {values: [3, n]}

- name: constant_of_shape_default
  op: ConstantOfShape
  seed: 1
  opset: 9
  inputs:
    shape: {values: [2, 1, 17]}

- name: constant_of_shape_scalar
  op: ConstantOfShape
  seed: 1
  attributes: {value: {values: [2.5]}}
  inputs:
    shape: {shape: [0]}

- name: constant_of_shape_int64
  op: ConstantOfShape
  seed: 1
  attributes: {value: {dtype: int64, values: [9007199254740993]}}
  inputs:
    shape: {values: [33]}

- name: constant_of_shape_bool
  op: ConstantOfShape
  seed: 1
  attributes: {value: {dtype: bool, values: [true]}}
  inputs:
    shape: {values: [5, 7]}
