- name: optional_tensor
  seed: 1
  opset: 15
  inputs:
    x: {shape: [3, 5]}
  graph:
    - {op: Optional, inputs: [x], outputs: [maybe]}
    - {op: OptionalHasElement, inputs: [maybe], outputs: [present]}
    - {op: OptionalGetElement, inputs: [maybe], outputs: [element]}
    - {op: Tanh, inputs: [element], outputs: [y]}
  outputs: [y, present]

- name: optional_sequence
  seed: 1
  inputs:
    a: {shape: [2]}
    b: {shape: [3]}
  graph:
    - {op: SequenceConstruct, inputs: [a, b], outputs: [list]}
    - {op: Optional, inputs: [list], outputs: [maybe]}
    - {op: OptionalGetElement, inputs: [maybe], outputs: [element]}
    - {op: ConcatFromSequence, inputs: [element], outputs: [y], attributes: {axis: 0}}

- name: optional_has_element_of_nothing_and_of_a_tensor
  seed: 1
  inputs:
    x: {shape: [5]}
  graph:
    - {op: OptionalHasElement, inputs: [], outputs: [of_nothing]}
    - {op: OptionalHasElement, inputs: [x], outputs: [of_tensor]}
    - {op: OptionalGetElement, inputs: [x], outputs: [element]}
    - {op: Sin, inputs: [element], outputs: [wave]}
    - {op: Where, inputs: [of_nothing, x, wave], outputs: [y]}
  outputs: [y, of_tensor]
