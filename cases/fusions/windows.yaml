# What runtimes fold into a convolution or a pool, and near misses that they must leave alone.
# Runtimes match patterns by operator version, and know the most of them at opset 17.

- name: conv_batch_normalization_relu
  <<: &normalized
    seed: 1
    opset: 17
    inputs: {x: {shape: [2, 4, 6, 6]}}
    parameters:
      w: {shape: [4, 4, 3, 3], fill: {normal: [0, 0.2]}}
      b: {shape: [4]}
      scale: {shape: [4]}
      bias: {shape: [4]}
      mean: {shape: [4]}
      variance: {shape: [4], fill: {uniform: [0.5, 2]}}
    frozen: [mean, variance]
    graph:
      - {op: Conv, inputs: [x, w, b], outputs: [h]}
      - op: BatchNormalization
        inputs: [h, scale, bias, mean, variance]
        outputs: [n]
        attributes: {epsilon: 0.25}
      - {op: Relu, inputs: [n], outputs: [y]}

- {name: conv_batch_normalization_second_consumer, <<: *normalized, outputs: [y, h]}

# Only a constant for each channel can go into the weights; the image is as wide as it has channels.
- name: conv_mul_add
  seed: 1
  opset: 17
  dims: {channels: [1, 4], columns: [1, 4]}
  inputs: {x: {shape: [2, 4, 6, 6]}}
  parameters:
    w: {shape: [4, 4, 3, 3], fill: {normal: [0, 0.2]}}
    b: {shape: [4]}
    scale: {shape: [channels, 1, columns]}
    shift: {shape: [channels, 1, columns]}
  graph:
    - {op: Conv, inputs: [x, w, b], outputs: [h]}
    - {op: Mul, inputs: [h, scale], outputs: [m]}
    - {op: Add, inputs: [m, shift], outputs: [y]}

- name: conv_residual_leaky_relu
  seed: 1
  opset: 17
  inputs: {x: {shape: [1, 16, 5, 5]}}
  parameters: {w: {shape: [16, 16, 3, 3], fill: {normal: [0, 0.1]}}, b: {shape: [16]}}
  graph:
    - {op: Conv, inputs: [x, w, b], outputs: [h], attributes: {pads: [1, 1, 1, 1]}}
    - {op: Add, inputs: [h, x], outputs: [a]}
    - {op: LeakyRelu, inputs: [a], outputs: [y], attributes: {alpha: 0.25}}

- name: pad_then_conv
  seed: 1
  opset: 17
  dims: {value: [0, 2]}
  inputs: {x: {shape: [2, 3, 5, 6]}}
  parameters:
    pads: {values: [0, 0, 1, 0, 0, 0, 2, 1]}
    padding: {shape: [], fill: value}
    w: {shape: [4, 3, 3, 3]}
  frozen: [padding]
  graph:
    - {op: Pad, inputs: [x, pads, padding], outputs: [p]}
    - {op: Conv, inputs: [p, w], outputs: [y], attributes: {pads: [0, 1, 0, 0]}}

- name: reflect_then_conv
  seed: 1
  opset: 17
  inputs: {x: {shape: [2, 3, 5, 6]}}
  parameters: {pads: {values: [0, 0, 1, 1, 0, 0, 1, 1]}, w: {shape: [4, 3, 3, 3]}}
  graph:
    - {op: Pad, inputs: [x, pads], outputs: [p], attributes: {mode: reflect}}
    - {op: Conv, inputs: [p, w], outputs: [y]}

# These zeros win against negative data, which a pool's own padding never does.
- name: pad_then_max_pool
  seed: 1
  opset: 17
  inputs: {x: {shape: [2, 3, 5, 6], fill: {normal: [-2, 1]}}}
  parameters: {pads: {values: [0, 0, 1, 1, 0, 0, 1, 1]}}
  graph:
    - {op: Pad, inputs: [x, pads], outputs: [p]}
    - {op: MaxPool, inputs: [p], outputs: [y], attributes: {kernel_shape: [3, 3]}}

# These zeros count, whatever the pool does with its own padding.
- name: pad_then_average_pool
  seed: 1
  opset: 17
  dims: {own: [0, 1]}
  inputs: {x: {shape: [2, 3, 5, 6]}}
  parameters: {pads: {values: [0, 0, 1, 1, 0, 0, 1, 1]}}
  graph:
    - {op: Pad, inputs: [x, pads], outputs: [p]}
    - op: AveragePool
      inputs: [p]
      outputs: [y]
      attributes: {kernel_shape: [3, 3], pads: [own, own, own, own]}
