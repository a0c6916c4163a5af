- name: causal_conv_with_state
  seed: 1
  op: CausalConvWithState
  dims: {length: [1, 2, 33]}
  sweep: {activation: [none, silu]}
  inputs:
    x: {shape: [2, 5, length]}
    weight: {shape: [5, 1, 4]}
    bias: {shape: [5]}
    past: {shape: [2, 5, 3]}

- name: causal_conv_with_state_from_zeros
  seed: 1
  op: CausalConvWithState
  attributes: {activation: swish}
  dims: {taps: [1, 3, 9]}
  inputs:
    x: {shape: [1, 17, 5]}
    weight: {shape: [17, 1, taps]}

- name: causal_conv_with_state_dilated
  op: CausalConvWithState
  seed: 1
  dtypes: [float32, float16, bfloat16]
  opset: 29
  attributes: {dilation: 3}
  dims: {length: [2, 17]}
  inputs:
    x: {shape: [2, 5, length]}
    weight: {shape: [5, 1, 3]}
    bias: {shape: [5]}
    past: {shape: [2, 5, 6]}
