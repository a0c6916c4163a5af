- name: scan
  seed: 1
  dims: {length: [1, 5]}
  inputs:
    start: {shape: [7]}
    rows: {shape: [length, 7]}
    w: {shape: [7]}
  graph:
    - op: Scan
      inputs: [start, rows]
      outputs: [last, history]
      attributes:
        num_scan_inputs: 1
        body: &body
          inputs: [state, row]
          outputs: [next, sum]
          graph:
            - {op: Mul, inputs: [state, w], outputs: [kept]}
            - {op: Add, inputs: [kept, row], outputs: [sum]}
            - {op: Tanh, inputs: [sum], outputs: [next]}

- name: scan_axes_and_directions
  seed: 1
  dims: {backward: [0, 1], axis: [1, -1]}
  inputs:
    start: {shape: [3, 2]}
    left: {shape: [3, 5, 2]}
    right: {shape: [3, 2, 5]}
  graph:
    - op: Scan
      inputs: [start, left, right]
      outputs: [last, products, states]
      attributes:
        num_scan_inputs: 2
        scan_input_axes: [1, -1]
        scan_input_directions: [backward, 1]
        scan_output_axes: [axis, 0]
        scan_output_directions: [1, backward]
        body:
          inputs: [state, a, b]
          outputs: [next, product, bent]
          graph:
            - {op: Mul, inputs: [a, b], outputs: [product]}
            - {op: Sin, inputs: [state], outputs: [bent]}
            - {op: Add, inputs: [bent, product], outputs: [next]}

- name: scan_batched
  seed: 1
  opset: 8
  dims: {backward: [0, 1]}
  inputs:
    start: {shape: [2, 7]}
    rows: {shape: [2, 3, 7]}
    w: {shape: [7]}
  graph:
    - op: Scan
      inputs: ["", start, rows]
      outputs: [last, history]
      attributes: {num_scan_inputs: 1, directions: [backward], body: *body}

# Scan outputs are undefined past a row's length, so only the state is compared.
- name: scan_batched_lengths
  seed: 1
  opset: 8
  dims: {backward: [0, 1]}
  inputs:
    lengths: {dtype: int64, values: [4, 1, 2]}
    start: {shape: [3, 7]}
    rows: {shape: [3, 4, 7]}
    w: {shape: [7]}
  graph:
    - op: Scan
      inputs: [lengths, start, rows]
      outputs: [last, history]
      attributes: {num_scan_inputs: 1, directions: [backward], body: *body}
  outputs: [last]
