# An operator between quantisation nodes. A runtime may run it on the integers only if that gives
# the same steps: it does for a maximum or a nearest neighbour, and not for an interpolation.

- name: quantized_linear_resize
  <<: &quantized
    seed: 1
    opset: 19
    requires_grad: []
    inputs: {x: {shape: [1, 2, 5, 7], dtype: uint8, fill: {integers: [0, 255]}}}
  parameters: &resizing
    scale: {values: 0.0625}
    zero: {values: 128, dtype: uint8}
    sizes: {values: [1, 2, 13, 19]}
  graph:
    - &in {op: DequantizeLinear, inputs: [x, scale, zero], outputs: [real]}
    - {op: Resize, inputs: [real, "", "", sizes], outputs: [h], attributes: {mode: linear}}
    - &out {op: QuantizeLinear, inputs: [h, scale, zero], outputs: [y]}

- name: quantized_nearest_resize
  <<: *quantized
  parameters: *resizing
  graph: [*in, {op: Resize, inputs: [real, "", "", sizes], outputs: [h]}, *out]

- name: quantized_max_pool
  <<: *quantized
  parameters: &steps {scale: {values: 0.0625}, zero: {values: 128, dtype: uint8}}
  graph:
    - *in
    - {op: MaxPool, inputs: [real], outputs: [h], attributes: {kernel_shape: [2, 2]}}
    - *out

- name: quantized_average_pool
  <<: *quantized
  parameters: *steps
  graph:
    - *in
    - {op: AveragePool, inputs: [real], outputs: [h], attributes: {kernel_shape: [3, 3]}}
    - *out

# Relu is idle only if the zero point is the type's lowest value.
- name: quantized_relu
  <<: *quantized
  dims: {point: [0, 128]}
  parameters: {scale: {values: 0.0625}, zero: {values: point, dtype: uint8}}
  graph: [*in, {op: Relu, inputs: [real], outputs: [h]}, *out]
