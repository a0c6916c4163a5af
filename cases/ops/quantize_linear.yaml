# QuantizeLinear and DequantizeLinear.

- name: quantize_linear
  op: QuantizeLinear
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    x: {shape: [3, n], fill: {normal: [0, 3]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}

- name: quantize_linear_no_zero_point
  op: QuantizeLinear
  seed: 1
  inputs:
    x: {shape: [67], fill: {normal: [0, 3]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}

# An odd zero point shows whether it is added before rounding.
- name: quantize_linear_ties_to_even
  op: QuantizeLinear
  seed: 1
  inputs:
    x: {shape: [131], fill: {integers: [-21, 21]}}
    scale: {shape: [], fill: 2}
    zero: {shape: [], dtype: int8, fill: 3}

- name: quantize_linear_saturates
  op: QuantizeLinear
  seed: 1
  inputs:
    x: {shape: [67], fill: {choice: [-.inf, -3e38, -1e10, -9, 0, 9, 1e10, 3e38, .inf]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: int8, fill: {integers: [-128, 127]}}

- name: quantize_linear_per_axis
  op: QuantizeLinear
  seed: 1
  sweep: {axis: [0, 1, -1]}
  inputs:
    x: {shape: [5, 5, 5], fill: {normal: [0, 3]}}
    scale: {shape: [5], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [5], dtype: int8, fill: {integers: [-128, 127]}}

- name: quantize_linear_blocks
  op: QuantizeLinear
  seed: 1
  attributes: {block_size: 4}
  inputs:
    x: {shape: [3, 17, 2], fill: {normal: [0, 0.2]}}
    scale: {shape: [3, 5, 2], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [3, 5, 2], dtype: int4, fill: {integers: [-8, 7]}}

- name: quantize_linear_blocks_last_axis
  op: QuantizeLinear
  seed: 1
  attributes: {axis: -1, block_size: 16}
  inputs:
    x: {shape: [3, 33], fill: {normal: [0, 0.2]}}
    scale: {shape: [3, 3], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [3, 3], dtype: uint4, fill: {integers: [0, 15]}}

- name: quantize_linear_int2
  op: QuantizeLinear
  seed: 1
  opset: 25
  inputs:
    x: {shape: [67], fill: {normal: [0, 0.05]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: int2, fill: {integers: [-2, 1]}}

- name: quantize_linear_int16
  op: QuantizeLinear
  seed: 1
  inputs:
    x: {shape: [67], fill: {normal: [0, 500]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: int16, fill: {integers: [-32768, 32767]}}

- name: quantize_linear_output_dtype
  op: QuantizeLinear
  seed: 1
  opset: 23
  sweep: {output_dtype: [3, 22, 23]}
  inputs:
    x: {shape: [67], fill: {normal: [0, 0.2]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}

- name: quantize_linear_float8
  op: QuantizeLinear
  seed: 1
  sweep: {saturate: [0, 1]}
  inputs:
    x: {shape: [67], fill: {normal: [0, 15]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: float8e4m3fn, fill: 0}

# Quotients in the thousands, which float16 rounds to coarse steps.
- name: quantize_linear_precision
  op: QuantizeLinear
  seed: 1
  opset: 23
  attributes: {precision: 10}
  inputs:
    x: {shape: [67], fill: {normal: [0, 500]}}
    scale: {shape: [], fill: 0.0625}
    zero: {shape: [], dtype: int16, fill: 0}

- name: quantize_linear_opset10
  op: QuantizeLinear
  seed: 1
  opset: 10
  inputs:
    x: {shape: [67], fill: {normal: [0, 3]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}

- name: dequantize_linear
  op: DequantizeLinear
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    x: {shape: [3, n], dtype: uint8, fill: {integers: [0, 255]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: uint8, fill: {integers: [0, 255]}}

- name: dequantize_linear_per_axis
  op: DequantizeLinear
  seed: 1
  sweep: {axis: [0, 1, -1]}
  inputs:
    x: {shape: [5, 5, 5], dtype: int8, fill: {integers: [-128, 127]}}
    scale: {shape: [5], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [5], dtype: int8, fill: {integers: [-128, 127]}}

- name: dequantize_linear_blocks
  op: DequantizeLinear
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {block_size: 4}
  inputs:
    x: {shape: [3, 17, 2], dtype: int4, fill: {integers: [-8, 7]}}
    scale: {shape: [3, 5, 2], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [3, 5, 2], dtype: int4, fill: {integers: [-8, 7]}}

- name: dequantize_linear_blocks_last_axis
  op: DequantizeLinear
  seed: 1
  attributes: {axis: -1, block_size: 16}
  inputs:
    x: {shape: [3, 32], dtype: uint4, fill: {integers: [0, 15]}}
    scale: {shape: [3, 2], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [3, 2], dtype: uint4, fill: {integers: [0, 15]}}

- name: dequantize_linear_uint2
  op: DequantizeLinear
  seed: 1
  opset: 25
  inputs:
    x: {shape: [67], dtype: uint2, fill: {integers: [0, 3]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: uint2, fill: {integers: [0, 3]}}

- name: dequantize_linear_int32
  op: DequantizeLinear
  seed: 1
  inputs:
    x: {shape: [17], dtype: int32, fill: {integers: [-3000, 3000]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}

- name: dequantize_linear_float8
  op: DequantizeLinear
  seed: 1
  inputs:
    x: {shape: [67], dtype: float8e5m2, fill: {normal: [0, 9]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}

- name: dequantize_linear_output_dtype
  op: DequantizeLinear
  seed: 1
  opset: 23
  attributes: {output_dtype: 10}
  inputs:
    x: {shape: [67], dtype: int8, fill: {integers: [-128, 127]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
    zero: {shape: [], dtype: int8, fill: {integers: [-128, 127]}}

- name: quantize_linear_float6
  op: QuantizeLinear
  seed: 1
  opset: 28
  sweep: {output_dtype: [27, 28]}
  inputs:
    x: {shape: [67]}
    scale: {shape: [], fill: {uniform: [0.05, 0.2]}}

- name: dequantize_linear_float6
  op: DequantizeLinear
  seed: 1
  opset: 28
  inputs:
    x: {shape: [67], dtype: float6e3m2, fill: {uniform: [-28, 28]}}
    scale: {shape: [], fill: {uniform: [0.02, 0.06]}}
