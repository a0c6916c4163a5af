# Formulas that runtimes recognise and replace with one kernel, and near misses of them. The data
# is a cube, so that another axis still has the right shape.
# Runtimes match patterns by operator version, and know the most of them at opset 17.

- name: layer_normalization_by_hand
  dims: {axis: [-1, 1], keep: 1, power: 2}
  <<: &layer
    seed: 1
    opset: 17
    inputs: {x: {shape: [6, 6, 6]}}
    parameters:
      exponent: {shape: [], fill: power}
      epsilon: {shape: [], fill: 0.125}
      scale: {shape: [6]}
      bias: {shape: [6]}
    frozen: [exponent, epsilon]
    graph:
      - {op: ReduceMean, inputs: [x], outputs: [mean], attributes: {axes: [axis], keepdims: keep}}
      - {op: Sub, inputs: [x, mean], outputs: [centred]}
      - {op: Pow, inputs: [centred, exponent], outputs: [square]}
      - {op: ReduceMean, inputs: [square], outputs: [v], attributes: {axes: [axis], keepdims: keep}}
      - {op: Add, inputs: [v, epsilon], outputs: [padded]}
      - {op: Sqrt, inputs: [padded], outputs: [deviation]}
      - {op: Div, inputs: [centred, deviation], outputs: [z]}
      - {op: Mul, inputs: [z, scale], outputs: [scaled]}
      - {op: Add, inputs: [scaled, bias], outputs: [y]}

- {name: layer_normalization_without_keepdims, <<: *layer, dims: {axis: -1, keep: 0, power: 2}}
- {name: layer_normalization_fourth_power, <<: *layer, dims: {axis: -1, keep: 1, power: 4}}
- name: layer_normalization_second_consumer
  <<: *layer
  dims: {axis: -1, keep: 1, power: 2}
  outputs: [y, centred]

- name: rms_normalization_by_hand
  seed: 1
  opset: 17
  dims: {axis: [-1, 1]}
  inputs: {x: {shape: [6, 6, 6]}}
  parameters: {two: {shape: [], fill: 2}, epsilon: {shape: [], fill: 0.125}, scale: {shape: [6]}}
  frozen: [two, epsilon]
  graph:
    - {op: Pow, inputs: [x, two], outputs: [square]}
    - {op: ReduceMean, inputs: [square], outputs: [v], attributes: {axes: [axis]}}
    - {op: Add, inputs: [v, epsilon], outputs: [padded]}
    - {op: Sqrt, inputs: [padded], outputs: [root]}
    - {op: Div, inputs: [x, root], outputs: [z]}
    - {op: Mul, inputs: [z, scale], outputs: [y]}

- name: residual_layer_normalization
  seed: 1
  opset: 17
  dims: {axis: [-1, 1]}
  inputs: {x: {shape: [6, 6, 6]}, skip: {shape: [6, 6, 6]}}
  parameters: {scale: {shape: [6]}, bias: {shape: [6]}}
  graph:
    - {op: Add, inputs: [x, skip], outputs: [sum]}
    - op: LayerNormalization
      inputs: [sum, scale, bias]
      outputs: [y]
      attributes: {axis: axis, epsilon: 0.125}

- name: gelu_by_hand
  <<: &gelu
    seed: 1
    opset: 17
    inputs: {x: {shape: [2, 3, 33]}}
    requires_grad: [x]
    graph:
      - {op: Div, inputs: [x, root], outputs: [scaled]}
      - {op: Erf, inputs: [scaled], outputs: [e]}
      - {op: Add, inputs: [e, one], outputs: [gate]}
      - {op: Mul, inputs: [x, gate], outputs: [twice]}
      - {op: Mul, inputs: [twice, half], outputs: [y]}
  parameters: {root: {values: 1.4142135}, one: {values: 1}, half: {values: 0.5}}

- name: gelu_with_another_constant
  <<: *gelu
  parameters: {root: {values: 1.42}, one: {values: 1}, half: {values: 0.5}}

- name: swish_by_hand
  seed: 1
  opset: 17
  inputs: {x: {shape: [3, 33]}, other: {shape: [3, 33]}}
  graph:
    - {op: Sigmoid, inputs: [x], outputs: [gate]}
    - {op: Mul, inputs: [x, gate], outputs: [swish]}
    - {op: Sigmoid, inputs: [other], outputs: [other_gate]}
    - {op: Mul, inputs: [x, other_gate], outputs: [gated]}
  outputs: [swish, gated]

- name: relu_then_clip
  seed: 1
  opset: 17
  dims: {low: [-2, 1], high: [-1, 2]}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}
  parameters: {min: {shape: [], fill: low}, max: {shape: [], fill: high}}
  requires_grad: []
  graph:
    - {op: Relu, inputs: [x], outputs: [r]}
    - {op: Clip, inputs: [r, min, max], outputs: [y]}

- name: transposes_around_a_reduction
  seed: 1
  opset: 17
  dims: {keep: [0, 1]}
  inputs: {x: {shape: [4, 4, 4, 4]}}
  parameters: {axes: {values: [1]}}
  graph:
    - {op: Transpose, inputs: [x], outputs: [t], attributes: {perm: [0, 2, 3, 1]}}
    - {op: ReduceSum, inputs: [t, axes], outputs: [r], attributes: {keepdims: keep}}
    - {op: Transpose, inputs: [r], outputs: [y]}

# The round trip drops the fraction, so the two casts do not cancel.
- name: cast_there_and_back
  seed: 1
  opset: 17
  inputs: {x: {shape: [67], fill: {normal: [0, 9]}}}
  requires_grad: []
  graph:
    - {op: Cast, inputs: [x], outputs: [whole], attributes: {to: 6}}
    - {op: Cast, inputs: [whole], outputs: [y], attributes: {to: 1}}

# This round trip rounds, so it does not cancel either.
- name: cast_to_half_and_back
  seed: 1
  opset: 17
  inputs: {x: {shape: [67]}}
  requires_grad: []
  graph:
    - {op: Cast, inputs: [x], outputs: [half], attributes: {to: float16}}
    - {op: Cast, inputs: [half], outputs: [y], attributes: {to: float32}}

# A runtime that computes float16 in float32 may never round at the Cast, which shows where the sum
# cancels.
- name: cast_to_half_then_cancelled
  seed: 1
  opset: 17
  inputs:
    x: {shape: [67], fill: {uniform: [3, 3.1]}}
    offset: {shape: [67], dtype: float16, fill: -3}
  requires_grad: []
  graph:
    - {op: Cast, inputs: [x], outputs: [half], attributes: {to: float16}}
    - {op: Abs, inputs: [half], outputs: [size]}
    - {op: Add, inputs: [size, offset], outputs: [y]}

# Tanh is 1 in float16 and just under it in float32, so many elements cross the kink at once.
- name: saturated_then_truncated
  seed: 1
  opset: 17
  dtypes: [float16]
  inputs: {x: {shape: [60], fill: {normal: [-4, 1]}}}
  requires_grad: []
  graph:
    - {op: Tanh, inputs: [x], outputs: [t]}
    - {op: Add, inputs: [t, t], outputs: [twice]}
    - {op: Cast, inputs: [twice], outputs: [whole], attributes: {to: int32}}
    - {op: Cast, inputs: [whole], outputs: [steps], attributes: {to: float32}}
    - {op: ReduceMean, inputs: [steps], outputs: [y]}
