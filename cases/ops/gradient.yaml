# The gradients of these cases are second derivatives.
- name: gradient_of_a_layer
  seed: 1
  dims: {rows: [1, 5]}
  inputs:
    x: {shape: [rows, 7]}
    w: {shape: [7, 3], fill: {normal: [0, 0.4]}}
    bias: {shape: [3]}
  graph:
    - {op: MatMul, inputs: [x, w], outputs: [product]}
    - {op: Add, inputs: [product, bias], outputs: [sum]}
    - {op: Sin, inputs: [sum], outputs: [y]}
    - op: ai.onnx.preview.training.Gradient
      inputs: [w, bias, x]
      outputs: [dw, dbias]
      attributes: {xs: [w, bias], zs: [x], y: "y"}
  outputs: [y, dw, dbias]

- name: gradient_at_another_point
  seed: 1
  inputs:
    x: {shape: [17]}
    elsewhere: {shape: [17]}
  graph:
    - {op: Tanh, inputs: [x], outputs: [h]}
    - {op: Sin, inputs: [h], outputs: [wave]}
    - {op: Mul, inputs: [wave, x], outputs: [y]}
    - op: ai.onnx.preview.training.Gradient
      inputs: [elsewhere, elsewhere]
      outputs: [dh, dx]
      attributes: {xs: [h, x], y: "y"}
  outputs: [y, dh, dx]

- name: gradient_of_a_gradient
  seed: 1
  inputs:
    x: {shape: [5]}
  graph:
    - {op: Sin, inputs: [x], outputs: [y]}
    - {op: ai.onnx.preview.training.Gradient, inputs: [x], outputs: [slope], attributes: {xs: [x], y: "y"}}
    - {op: ai.onnx.preview.training.Gradient, inputs: [x], outputs: [bend], attributes: {xs: [x], y: slope}}
  outputs: [slope, bend]
