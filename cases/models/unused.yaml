# Nets with a layer that the forward pass never calls. It must get no gradient, which is not the
# same as a gradient of zeros. Weights are drawn as PyTorch's Linear draws them.

# Relu(fc2(x))
- name: unused_begin
  seed: 1
  repeat: 5
  inputs:
    x: {shape: [64, 784]}
  parameters:
    fc1.weight: {shape: [500, 784], fill: {uniform: [-0.0357, 0.0357]}}
    fc1.bias: {shape: [500], fill: {uniform: [-0.0357, 0.0357]}}
    fc2.weight: {shape: [400, 784], fill: {uniform: [-0.0357, 0.0357]}}
    fc2.bias: {shape: [400], fill: {uniform: [-0.0357, 0.0357]}}
    buffer: {shape: [400], fill: 1}
  graph:
    - {op: Gemm, name: fc2, inputs: [x, fc2.weight, fc2.bias], outputs: [fc2_out], attributes: {transB: 1}}
    - {op: Relu, name: relu, inputs: [fc2_out], outputs: [r]}
    - {op: Add, name: add_buffer, inputs: [r, buffer], outputs: [y]}
  outputs: [y]
  loss: {type: sum}
  frozen: [buffer]
  no_grad: ["fc1.*"]

# fc3(Relu(fc1(x)))
- name: unused_middle
  seed: 1
  repeat: 5
  inputs:
    x: {shape: [64, 784]}
  parameters:
    fc1.weight: {shape: [500, 784], fill: {uniform: [-0.0357, 0.0357]}}
    fc1.bias: {shape: [500], fill: {uniform: [-0.0357, 0.0357]}}
    fc2.weight: {shape: [400, 500], fill: {uniform: [-0.0447, 0.0447]}}
    fc2.bias: {shape: [400], fill: {uniform: [-0.0447, 0.0447]}}
    fc3.weight: {shape: [10, 500], fill: {uniform: [-0.0447, 0.0447]}}
    fc3.bias: {shape: [10], fill: {uniform: [-0.0447, 0.0447]}}
    buffer: {shape: [10], fill: 1}
  graph:
    - {op: Gemm, name: fc1, inputs: [x, fc1.weight, fc1.bias], outputs: [fc1_out], attributes: {transB: 1}}
    - {op: Relu, name: relu, inputs: [fc1_out], outputs: [r]}
    - {op: Gemm, name: fc3, inputs: [r, fc3.weight, fc3.bias], outputs: [fc3_out], attributes: {transB: 1}}
    - {op: Add, name: add_buffer, inputs: [fc3_out, buffer], outputs: [y]}
  outputs: [y]
  loss: {type: sum}
  frozen: [buffer]
  no_grad: ["fc2.*"]

# Relu(fc1(x))
- name: unused_end
  seed: 1
  repeat: 5
  inputs:
    x: {shape: [64, 784]}
  parameters:
    fc1.weight: {shape: [500, 784], fill: {uniform: [-0.0357, 0.0357]}}
    fc1.bias: {shape: [500], fill: {uniform: [-0.0357, 0.0357]}}
    fc2.weight: {shape: [10, 500], fill: {uniform: [-0.0447, 0.0447]}}
    fc2.bias: {shape: [10], fill: {uniform: [-0.0447, 0.0447]}}
    buffer: {shape: [500], fill: 1}
  graph:
    - {op: Gemm, name: fc1, inputs: [x, fc1.weight, fc1.bias], outputs: [fc1_out], attributes: {transB: 1}}
    - {op: Relu, name: relu, inputs: [fc1_out], outputs: [r]}
    - {op: Add, name: add_buffer, inputs: [r, buffer], outputs: [y]}
  outputs: [y]
  loss: {type: sum}
  frozen: [buffer]
  no_grad: ["fc2.*"]
