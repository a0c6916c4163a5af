# ConvInteger and QLinearConv. Pads stand for the zero point, not for 0.

- name: conv_integer
  op: ConvInteger
  seed: 1
  attributes: {pads: [1, 1, 1, 1]}
  dims: {c: [1, 17]}
  inputs:
    x: {shape: [2, c, 5, 9], dtype: uint8, fill: {integers: [0, 255]}}
    w: {shape: [3, c, 3, 3], dtype: uint8, fill: {integers: [0, 255]}}
    x_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    w_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: conv_integer_uneven
  op: ConvInteger
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 3], group: 2}
  inputs:
    x: {shape: [1, 4, 7, 9], dtype: uint8, fill: {integers: [0, 255]}}
    w: {shape: [6, 2, 3, 2], dtype: uint8, fill: {integers: [0, 255]}}
    x_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: conv_integer_same
  op: ConvInteger
  seed: 1
  attributes: {strides: [2]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [2, 3, 34], dtype: uint8, fill: {integers: [0, 255]}}
    w: {shape: [2, 3, 3], dtype: uint8, fill: {integers: [0, 255]}}

- name: conv_integer_signed_per_channel
  op: ConvInteger
  seed: 1
  inputs:
    x: {shape: [1, 5, 4, 6], dtype: int8, fill: {integers: [-128, 127]}}
    w: {shape: [3, 5, 2, 2], dtype: int8, fill: {integers: [-128, 127]}}
    x_zero: {shape: [], dtype: int8, fill: {integers: [-8, 8]}}
    w_zero: {shape: [3], dtype: int8, fill: {integers: [-8, 8]}}

- name: conv_integer_extremes
  op: ConvInteger
  seed: 1
  inputs:
    x: {shape: [1, 33, 3, 4], dtype: uint8, fill: {choice: [0, 255]}}
    w: {shape: [2, 33, 2, 2], dtype: int8, fill: {choice: [-128, 127]}}

- name: qlinear_conv
  op: QLinearConv
  seed: 1
  attributes: {pads: [1, 1, 1, 1]}
  dims: {c: [1, 17]}
  inputs:
    x: {shape: [2, c, 5, 9], dtype: uint8, fill: {integers: [0, 255]}}
    x_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    x_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    w: {shape: [3, c, 3, 3], dtype: uint8, fill: {integers: [0, 255]}}
    w_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    w_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.4, 0.8]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    b: {shape: [3], dtype: int32, fill: {integers: [-9000, 9000]}}

- name: qlinear_conv_uneven
  op: QLinearConv
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 3], dilations: [1, 2], pads: [2, 0, 1, 3], group: 2}
  inputs:
    x: {shape: [1, 4, 7, 9], dtype: uint8, fill: {integers: [0, 255]}}
    x_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    x_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    w: {shape: [6, 2, 3, 2], dtype: uint8, fill: {integers: [0, 255]}}
    w_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    w_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.4, 0.8]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: qlinear_conv_same
  op: QLinearConv
  seed: 1
  attributes: {strides: [2]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [2, 3, 34], dtype: uint8, fill: {integers: [0, 255]}}
    x_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    x_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    w: {shape: [2, 3, 3], dtype: uint8, fill: {integers: [0, 255]}}
    w_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    w_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    y_scale: {shape: [], fill: {uniform: [0.4, 0.8]}}
    y_zero: {shape: [], dtype: uint8, fill: {integers: [120, 136]}}

- name: qlinear_conv_signed_per_channel
  op: QLinearConv
  seed: 1
  inputs:
    x: {shape: [1, 5, 4, 6], dtype: int8, fill: {integers: [-128, 127]}}
    x_scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    x_zero: {shape: [], dtype: int8, fill: {integers: [-8, 8]}}
    w: {shape: [7, 5, 2, 2], dtype: int8, fill: {integers: [-128, 127]}}
    w_scale: {shape: [7], fill: {uniform: [0.02, 0.06]}}
    w_zero: {shape: [7], dtype: int8, fill: 0}
    y_scale: {shape: [], fill: {uniform: [0.4, 0.8]}}
    y_zero: {shape: [], dtype: int8, fill: {integers: [-8, 8]}}
