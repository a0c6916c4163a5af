- name: loop_counted
  seed: 1
  dims: {trips: [1, 5]}
  inputs:
    count: {shape: [], dtype: int64, fill: trips}
    start: {shape: [3, 7]}
    w: {shape: [7, 7], fill: {normal: [0, 0.4]}}
  graph:
    - op: Loop
      inputs: [count, "", start]
      outputs: [last, history]
      attributes:
        body:
          inputs: [trip, going, h]
          outputs: [still_going, next, product]
          graph:
            - {op: Identity, inputs: [going], outputs: [still_going]}
            - {op: MatMul, inputs: [h, w], outputs: [product]}
            - {op: Tanh, inputs: [product], outputs: [next]}

# The other sizes of an empty scan output are left open, so it is not compared.
- name: loop_no_trips
  seed: 1
  dims: {trips: [0, 3]}
  inputs:
    count: {shape: [], dtype: int64, fill: trips}
    go: {shape: [], dtype: bool, fill: 0}
    start: {shape: [5]}
  graph:
    - op: Loop
      inputs: [count, go, start]
      outputs: [last, history]
      attributes:
        body:
          inputs: [trip, going, h]
          outputs: [still_going, next, item]
          graph:
            - {op: Identity, inputs: [going], outputs: [still_going]}
            - {op: Tanh, inputs: [h], outputs: [next]}
            - {op: Neg, inputs: [h], outputs: [item]}
    - {op: Mul, inputs: [last, start], outputs: [y]}

# The value doubles until it has passed the limit, which no draw comes near.
- name: loop_while
  seed: 1
  dims: {most: [2, 100]}
  opset: 13
  inputs:
    count: {shape: [], dtype: int64, fill: most}
    go: {shape: [], dtype: bool, fill: 1}
    start: {shape: [], fill: {uniform: [1, 1.25]}}
    limit: {shape: [], fill: 12}
    x: {shape: [17]}
  graph:
    - op: Loop
      inputs: [count, go, start]
      outputs: [last, history]
      attributes:
        body:
          inputs: [trip, going, value]
          outputs: [below, doubled, item]
          graph:
            - {op: Add, inputs: [value, value], outputs: [doubled]}
            - {op: Less, inputs: [doubled, limit], outputs: [below]}
            - {op: Mul, inputs: [x, value], outputs: [item]}

- name: loop_grows_its_state
  seed: 1
  inputs:
    count: {shape: [], dtype: int64, fill: 4}
    start: {shape: [2]}
    rows: {shape: [4, 3]}
  graph:
    - op: Loop
      inputs: [count, "", start]
      outputs: [last]
      attributes:
        body:
          inputs: [trip, going, kept]
          outputs: [still_going, longer]
          graph:
            - {op: Identity, inputs: [going], outputs: [still_going]}
            - {op: Gather, inputs: [rows, trip], outputs: [row]}
            - {op: Sin, inputs: [kept], outputs: [bent]}
            - {op: Concat, inputs: [bent, row], outputs: [longer], attributes: {axis: 0}}
