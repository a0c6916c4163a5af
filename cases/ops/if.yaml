- name: if_captures
  seed: 1
  dims: {taken: [0, 1]}
  inputs:
    condition: {shape: [], dtype: bool, fill: taken}
    x: {shape: [3, 17]}
    w: {shape: [17]}
  graph:
    - {op: Tanh, inputs: [x], outputs: [t]}
    - op: If
      inputs: [condition]
      outputs: [first, second]
      attributes:
        then_branch:
          inputs: []
          outputs: [product, wave]
          graph:
            - {op: Mul, inputs: [t, w], outputs: [product]}
            - {op: Sin, inputs: [x], outputs: [wave]}
        else_branch:
          inputs: []
          outputs: [projection, difference]
          graph:
            - {op: MatMul, inputs: [t, w], outputs: [projection]}
            - {op: Sub, inputs: [x, t], outputs: [difference]}

- name: if_leaves_a_parameter_unused
  seed: 1
  opset: 11
  inputs:
    condition: {shape: [1], dtype: bool, fill: 1}
    x: {shape: [2, 5]}
  parameters:
    taken: {shape: [5]}
    skipped: {shape: [5]}
  graph:
    - op: If
      inputs: [condition]
      outputs: [y]
      attributes:
        then_branch: {inputs: [], outputs: [a], graph: [{op: Mul, inputs: [x, taken], outputs: [a]}]}
        else_branch: {inputs: [], outputs: [b], graph: [{op: Mul, inputs: [x, skipped], outputs: [b]}]}
  no_grad: [skipped]

- name: if_nested_on_data
  seed: 1
  dims: {sign: [-1, 1]}
  inputs:
    level: {shape: [], fill: sign}
    always: {shape: [], dtype: bool, fill: 1}
    x: {shape: [7]}
  graph:
    - {op: Neg, inputs: [level], outputs: [opposite]}
    - {op: Greater, inputs: [level, opposite], outputs: [positive]}
    - op: If
      inputs: [always]
      outputs: [y]
      attributes:
        then_branch:
          inputs: []
          outputs: [inner]
          graph:
            - op: If
              inputs: [positive]
              outputs: [inner]
              attributes:
                then_branch: {inputs: [], outputs: [a], graph: [{op: Mul, inputs: [x, level], outputs: [a]}]}
                else_branch: {inputs: [], outputs: [b], graph: [{op: Add, inputs: [x, level], outputs: [b]}]}
        else_branch: {inputs: [], outputs: [c], graph: [{op: Neg, inputs: [x], outputs: [c]}]}
