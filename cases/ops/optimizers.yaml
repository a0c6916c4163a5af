# Adagrad, Adam and Momentum, from ONNX's training domain.

- name: adagrad
  op: ai.onnx.preview.training.Adagrad
  seed: 1
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: 3}
    x: {shape: [67]}
    g: {shape: [67]}
    h: {shape: [67], fill: {uniform: [0.1, 2]}}

- name: adagrad_attributes
  op: ai.onnx.preview.training.Adagrad
  seed: 1
  attributes: {decay_factor: 0.1, epsilon: 0.01, norm_coefficient: 0.2}
  dims: {t: [0, 1, 40]}
  outputs: 4
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: t}
    x1: {shape: [17]}
    x2: {shape: [3, 5]}
    g1: {shape: [17]}
    g2: {shape: [3, 5]}
    h1: {shape: [17], fill: {uniform: [0.1, 2]}}
    h2: {shape: [3, 5], fill: {uniform: [0.1, 2]}}

# Gradients so small that epsilon matters.
- name: adagrad_small_gradients
  op: ai.onnx.preview.training.Adagrad
  seed: 1
  requires_grad: []
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: 3}
    x: {shape: [67]}
    g: {shape: [67], fill: {normal: [0, 1e-6]}}
    h: {shape: [67], fill: {uniform: [1e-13, 1e-12]}}

- name: adam
  op: ai.onnx.preview.training.Adam
  seed: 1
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: 3}
    x: {shape: [67]}
    g: {shape: [67]}
    v: {shape: [67]}
    h: {shape: [67], fill: {uniform: [0.1, 2]}}

- name: adam_attributes
  op: ai.onnx.preview.training.Adam
  seed: 1
  attributes: {alpha: 0.8, beta: 0.9, epsilon: 0.01, norm_coefficient: 0.2,
               norm_coefficient_post: 0.1}
  dims: {t: [0, 1, 40]}
  outputs: 6
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: t}
    x1: {shape: [17]}
    x2: {shape: [3, 5]}
    g1: {shape: [17]}
    g2: {shape: [3, 5]}
    v1: {shape: [17]}
    v2: {shape: [3, 5]}
    h1: {shape: [17], fill: {uniform: [0.1, 2]}}
    h2: {shape: [3, 5], fill: {uniform: [0.1, 2]}}

# Gradients so small that epsilon matters.
- name: adam_small_gradients
  op: ai.onnx.preview.training.Adam
  seed: 1
  requires_grad: []
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: 3}
    x: {shape: [67]}
    g: {shape: [67], fill: {normal: [0, 1e-6]}}
    v: {shape: [67], fill: {normal: [0, 1e-6]}}
    h: {shape: [67], fill: {uniform: [1e-13, 1e-12]}}

- name: momentum
  op: ai.onnx.preview.training.Momentum
  seed: 1
  attributes: {alpha: 0.9, beta: 0.7, norm_coefficient: 0.2}
  sweep: {mode: [standard, nesterov]}
  dims: {t: [0, 1]}
  outputs: 4
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: t}
    x1: {shape: [17]}
    x2: {shape: [3, 5]}
    g1: {shape: [17]}
    g2: {shape: [3, 5]}
    v1: {shape: [17]}
    v2: {shape: [3, 5]}

- name: momentum_attributes
  op: ai.onnx.preview.training.Momentum
  seed: 1
  attributes: {alpha: 0.5, beta: 0.25, norm_coefficient: 0.05, mode: standard}
  outputs: 2
  inputs:
    rate: {shape: [], fill: 0.1}
    count: {shape: [], fill: 3}
    x: {shape: [67]}
    g: {shape: [67]}
    v: {shape: [67]}
