- name: gru
  seed: 1
  op: GRU
  dims: {steps: [1, 7]}
  attributes: {hidden_size: 5}
  sweep: {direction: [forward, reverse], linear_before_reset: [0, 1]}
  inputs:
    x: {shape: [steps, 3, 3]}
    w: {shape: [1, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 30], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}

- name: gru_wide_without_bias
  seed: 1
  op: GRU
  opset: 7
  attributes: {hidden_size: 17}
  inputs:
    x: {shape: [3, 1, 33]}
    w: {shape: [1, 51, 33], fill: {normal: [0, 0.2]}}
    r: {shape: [1, 51, 17], fill: {normal: [0, 0.2]}}

- name: gru_bidirectional_lengths
  seed: 1
  op: GRU
  dtypes: [float32, float16, bfloat16]
  attributes: {hidden_size: 5, direction: bidirectional}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [2, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 30], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [4, 1, 3]}
    h: {shape: [2, 3, 5]}

- name: gru_batch_first
  seed: 1
  op: GRU
  attributes: {hidden_size: 5, direction: bidirectional, layout: 1}
  inputs:
    x: {shape: [3, 5, 3]}
    w: {shape: [2, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 30], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [2, 5, 3]}
    h: {shape: [3, 2, 5]}

- name: gru_last_state_only
  seed: 1
  op: GRU
  attributes: {hidden_size: 1}
  outputs: ["", last]
  inputs:
    x: {shape: [17, 3, 1]}
    w: {shape: [1, 3, 1], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 3, 1], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 6], fill: {normal: [0, 0.5]}}

- name: gru_saturated
  seed: 1
  op: GRU
  attributes: {hidden_size: 5}
  inputs:
    x: {shape: [3, 3, 3], fill: {normal: [0, 40]}}
    w: {shape: [1, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 30], fill: {normal: [0, 0.5]}}

- name: gru_clip
  seed: 1
  op: GRU
  attributes: {hidden_size: 5, clip: 0.75}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [1, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 30], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}

- name: gru_activations
  seed: 1
  op: GRU
  attributes:
    hidden_size: 5
    direction: bidirectional
    activations: [HardSigmoid, Softsign, Sigmoid, ScaledTanh]
    activation_alpha: [0.3, 1.5]
    activation_beta: [0.4, 0.75]
  inputs:
    x: {shape: [3, 3, 3]}
    w: {shape: [2, 15, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 15, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 30], fill: {normal: [0, 0.5]}}
