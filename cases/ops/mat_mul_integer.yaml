# MatMulInteger and QLinearMatMul.

- name: mat_mul_integer
  op: MatMulInteger
  seed: 1
  dims: {k: [0, 1, 33, 192]}
  inputs:
    a: {shape: [5, k], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [k, 17], dtype: uint8, fill: {integers: [0, 255]}}
    a_zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}
    b_zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}

- name: mat_mul_integer_no_zero_points
  op: MatMulInteger
  seed: 1
  inputs:
    a: {shape: [5, 33], dtype: int8, fill: {integers: [-128, 127]}}
    b: {shape: [33, 7], dtype: int8, fill: {integers: [-128, 127]}}

# Pairs of these products overflow 16 bits.
- name: mat_mul_integer_mixed_signs
  op: MatMulInteger
  seed: 1
  inputs:
    a: {shape: [5, 65], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [65, 17], dtype: int8, fill: {integers: [-128, 127]}}
    a_zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}
    b_zero: {shape: [17], dtype: int8, fill: {integers: [-128, 127]}}

- name: mat_mul_integer_per_row
  op: MatMulInteger
  seed: 1
  inputs:
    a: {shape: [5, 5], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [5, 5], dtype: uint8, fill: {integers: [0, 255]}}
    a_zero: {shape: [5], dtype: uint8, fill: {integers: [0, 255]}}
    b_zero: {shape: [5], dtype: uint8, fill: {integers: [0, 255]}}

- name: mat_mul_integer_batches
  op: MatMulInteger
  seed: 1
  inputs:
    a: {shape: [2, 1, 3, 17], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [3, 17, 5], dtype: uint8, fill: {integers: [0, 255]}}
    a_zero: {shape: [2, 1, 3, 1], dtype: uint8, fill: {integers: [0, 255]}}
    b_zero: {shape: [3, 1, 5], dtype: uint8, fill: {integers: [0, 255]}}

- name: mat_mul_integer_vector
  op: MatMulInteger
  seed: 1
  inputs:
    a: {shape: [33], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [33, 5], dtype: uint8, fill: {integers: [0, 255]}}
    a_zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}
    b_zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}

- name: qlinear_mat_mul
  op: QLinearMatMul
  seed: 1
  dims: {k: [1, 33, 192]}
  inputs:
    a: {shape: [5, k], dtype: uint8, fill: {integers: [0, 255]}}
    a_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    a_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    b: {shape: [k, 17], dtype: uint8, fill: {integers: [0, 255]}}
    b_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    b_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.7, 1.2]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: qlinear_mat_mul_per_column
  op: QLinearMatMul
  seed: 1
  inputs:
    a: {shape: [5, 33], dtype: int8, fill: {integers: [-128, 127]}}
    a_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    a_zero: {shape: [], dtype: int8, fill: {integers: [-8, 8]}}
    b: {shape: [33, 17], dtype: int8, fill: {integers: [-128, 127]}}
    b_scale: {shape: [17], fill: {uniform: [0.02, 0.06]}}
    b_zero: {shape: [17], dtype: int8, fill: {integers: [-8, 8]}}
    y_scale: {shape: [], fill: {uniform: [0.7, 1.2]}}
    y_zero: {shape: [], dtype: int8, fill: {integers: [-8, 8]}}

- name: qlinear_mat_mul_per_row
  op: QLinearMatMul
  seed: 1
  inputs:
    a: {shape: [5, 33], dtype: uint8, fill: {integers: [0, 255]}}
    a_scale: {shape: [5], fill: {uniform: [0.02, 0.06]}}
    a_zero: {shape: [5], dtype: uint8, fill: {integers: [120, 136]}}
    b: {shape: [33, 5], dtype: uint8, fill: {integers: [0, 255]}}
    b_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    b_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.7, 1.2]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: qlinear_mat_mul_batches
  op: QLinearMatMul
  seed: 1
  opset: 10
  inputs:
    a: {shape: [2, 1, 3, 17], dtype: uint8, fill: {integers: [0, 255]}}
    a_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    a_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    b: {shape: [3, 17, 5], dtype: uint8, fill: {integers: [0, 255]}}
    b_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    b_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.7, 1.2]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
