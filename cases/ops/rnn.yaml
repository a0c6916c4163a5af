- name: rnn
  seed: 1
  op: RNN
  dims: {steps: [1, 7]}
  attributes: {hidden_size: 5}
  sweep: {direction: [forward, reverse]}
  inputs:
    x: {shape: [steps, 3, 3]}
    w: {shape: [1, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 10], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}

- name: rnn_wide_without_bias
  seed: 1
  op: RNN
  opset: 7
  attributes: {hidden_size: 17}
  inputs:
    x: {shape: [3, 1, 33]}
    w: {shape: [1, 17, 33], fill: {normal: [0, 0.2]}}
    r: {shape: [1, 17, 17], fill: {normal: [0, 0.2]}}

- name: rnn_bidirectional_lengths
  seed: 1
  op: RNN
  dtypes: [float32, float16, bfloat16]
  attributes: {hidden_size: 5, direction: bidirectional}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [2, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 10], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [4, 1, 3]}
    h: {shape: [2, 3, 5]}

- name: rnn_batch_first
  seed: 1
  op: RNN
  attributes: {hidden_size: 5, direction: bidirectional, layout: 1}
  inputs:
    x: {shape: [3, 5, 3]}
    w: {shape: [2, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 10], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [2, 5, 3]}
    h: {shape: [3, 2, 5]}

- name: rnn_last_state_only
  seed: 1
  op: RNN
  attributes: {hidden_size: 1}
  outputs: ["", last]
  inputs:
    x: {shape: [17, 3, 1]}
    w: {shape: [1, 1, 1], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 1, 1], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 2], fill: {normal: [0, 0.5]}}

- name: rnn_saturated
  seed: 1
  op: RNN
  attributes: {hidden_size: 5}
  inputs:
    x: {shape: [3, 3, 3], fill: {normal: [0, 40]}}
    w: {shape: [1, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 10], fill: {normal: [0, 0.5]}}

- name: rnn_clip
  seed: 1
  op: RNN
  attributes: {hidden_size: 5, clip: 0.75}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [1, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 10], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}

- name: rnn_activations
  seed: 1
  op: RNN
  attributes: {hidden_size: 5, direction: bidirectional}
  sweep: {activations: [[Relu, Softsign], [LeakyRelu, HardSigmoid], [Softplus, Elu]]}
  inputs:
    x: {shape: [3, 3, 3]}
    w: {shape: [2, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 10], fill: {normal: [0, 0.5]}}

- name: rnn_activation_parameters
  seed: 1
  op: RNN
  attributes:
    hidden_size: 5
    direction: bidirectional
    activations: [Affine, ScaledTanh]
    activation_alpha: [0.5, 1.5]
    activation_beta: [0.25, 0.75]
  inputs:
    x: {shape: [3, 3, 3]}
    w: {shape: [2, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 10], fill: {normal: [0, 0.5]}}

- name: rnn_thresholded
  seed: 1
  op: RNN
  attributes: {hidden_size: 5, activations: [ThresholdedRelu], activation_alpha: [0.25]}
  inputs:
    x: {shape: [2, 3, 3]}
    w: {shape: [1, 5, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 5, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 10], fill: {normal: [0, 0.5]}}
