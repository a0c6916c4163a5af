- name: sequence_construct_and_at
  seed: 1
  dims: {place: [0, 2, -1, -3]}
  inputs:
    a: {shape: [3, 5]}
    b: {shape: [5]}
    position: {shape: [], dtype: int32, fill: place}
  graph:
    - {op: Tanh, inputs: [a], outputs: [t]}
    - {op: SequenceConstruct, inputs: [t, b, a], outputs: [list]}
    - {op: SequenceAt, inputs: [list, position], outputs: [item]}
    - {op: Mul, inputs: [item, b], outputs: [y]}
    - {op: SequenceLength, inputs: [list], outputs: [length]}
  outputs: [y, length]

- name: sequence_insert
  seed: 1
  dims: {place: [0, 1, 2, -1, -2]}
  inputs:
    a: {shape: [2, 5]}
    b: {shape: [0, 5]}
    c: {shape: [3, 5]}
    position: {shape: [], dtype: int64, fill: place}
  graph:
    - {op: SequenceEmpty, inputs: [], outputs: [none]}
    - {op: SequenceInsert, inputs: [none, a], outputs: [one]}
    - {op: SequenceInsert, inputs: [one, c], outputs: [two]}
    - {op: Neg, inputs: [a], outputs: [opposite]}
    - {op: SequenceInsert, inputs: [two, opposite, position], outputs: [three]}
    - {op: SequenceInsert, inputs: [three, b], outputs: [four]}
    - {op: ConcatFromSequence, inputs: [four], outputs: [y], attributes: {axis: 0}}

- name: sequence_empty_of_integers
  seed: 1
  inputs:
    a: {shape: [2, 3], dtype: int64}
  graph:
    - {op: SequenceEmpty, inputs: [], outputs: [none], attributes: {dtype: 7}}
    - {op: SequenceInsert, inputs: [none, a], outputs: [one]}
    - {op: SequenceInsert, inputs: [one, a], outputs: [two]}
    - {op: ConcatFromSequence, inputs: [two], outputs: [y], attributes: {axis: -1}}

- name: sequence_erase
  seed: 1
  dims: {place: [0, 3, -2]}
  inputs:
    x: {shape: [5, 3]}
    position: {shape: [], dtype: int64, fill: place}
  graph:
    - {op: SplitToSequence, inputs: [x], outputs: [rows]}
    - {op: SequenceErase, inputs: [rows, position], outputs: [fewer]}
    - {op: SequenceErase, inputs: [fewer], outputs: [fewest]}
    - {op: ConcatFromSequence, inputs: [fewest], outputs: [y], attributes: {axis: 1}}

- name: split_to_sequence_and_stack
  seed: 1
  dims: {keep: [0, 1], to: [0, -1]}
  inputs:
    x: {shape: [2, 3, 17]}
  graph:
    - {op: SplitToSequence, inputs: [x], outputs: [parts], attributes: {axis: -2, keepdims: keep}}
    - {op: ConcatFromSequence, inputs: [parts], outputs: [y], attributes: {axis: to, new_axis: 1}}

- name: split_to_sequence_in_chunks
  seed: 1
  dims: {size: [3, 7, 9]}
  inputs:
    x: {shape: [2, 7]}
    chunk: {shape: [], dtype: int64, fill: size}
    last: {shape: [], dtype: int64, fill: -1}
  graph:
    - {op: SplitToSequence, inputs: [x, chunk], outputs: [parts], attributes: {axis: 1}}
    - {op: SequenceAt, inputs: [parts, last], outputs: [part]}
    - {op: Tanh, inputs: [part], outputs: [y]}

- name: sequence_map_over_uneven_parts
  seed: 1
  inputs:
    x: {shape: [7, 5]}
    z: {shape: [7, 5]}
    sizes: {dtype: int64, values: [2, 1, 4]}
    w: {shape: [5]}
  graph:
    - {op: SplitToSequence, inputs: [x, sizes], outputs: [xs]}
    - {op: SplitToSequence, inputs: [z, sizes], outputs: [zs]}
    - op: SequenceMap
      inputs: [xs, w, zs]
      outputs: [products, shares]
      attributes:
        body:
          inputs: [a, weight, b]
          outputs: [product, share]
          graph:
            - {op: Mul, inputs: [a, weight], outputs: [product]}
            - {op: Add, inputs: [product, b], outputs: [sum]}
            - {op: Softmax, inputs: [sum], outputs: [share], attributes: {axis: 0}}
    - {op: ConcatFromSequence, inputs: [products], outputs: [first], attributes: {axis: 0}}
    - {op: ConcatFromSequence, inputs: [shares], outputs: [second], attributes: {axis: 0}}
  outputs: [first, second]

- name: concat_from_sequence_with_a_repeat
  seed: 1
  dims: {new: [0, 1]}
  inputs:
    a: {shape: [3, 1]}
    b: {shape: [3, 1]}
  graph:
    - {op: SequenceConstruct, inputs: [a, b, a], outputs: [list]}
    - {op: ConcatFromSequence, inputs: [list], outputs: [y], attributes: {axis: 1, new_axis: new}}

- name: sequence_map_of_one_input
  seed: 1
  inputs: {x: {shape: [3, 5]}}
  graph:
    - {op: SplitToSequence, inputs: [x], outputs: [xs]}
    - op: SequenceMap
      inputs: [xs]
      outputs: [ys]
      attributes:
        body: {inputs: [row], outputs: [t], graph: [{op: Tanh, inputs: [row], outputs: [t]}]}
    - {op: ConcatFromSequence, inputs: [ys], outputs: [y], attributes: {axis: 0}}
