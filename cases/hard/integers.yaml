# Integer arithmetic whose every bit counts. A kernel that takes int64 through float64 or int32, or
# int32 through float32, gets the low bits wrong. Nothing here overflows.

- name: mul_large_int64
  op: Mul
  <<: &seeded
    seed: 1
  inputs: {a: {shape: [67], dtype: int64, fill: large_integers}, b: {shape: [67], dtype: int64}}
- name: mat_mul_large_int64
  op: MatMul
  <<: *seeded
  inputs:
    a: {shape: [5, 17], dtype: int64, fill: large_integers}
    b: {shape: [17, 3], dtype: int64, fill: exact}
- name: gemm_large_int64
  op: Gemm
  <<: *seeded
  inputs:
    a: {shape: [5, 17], dtype: int64, fill: large_integers}
    b: {shape: [17, 3], dtype: int64, fill: exact}
- name: einsum_large_int64
  op: Einsum
  <<: *seeded
  attributes: {equation: "ij,j->i"}
  inputs:
    a: {shape: [5, 17], dtype: int64, fill: large_integers}
    b: {shape: [17], dtype: int64, fill: exact}
- name: reduce_l1_large_int64
  op: ReduceL1
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int64, fill: large_integers}, axes: {values: [1]}}
- name: relu_large_int64
  op: Relu
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int64, fill: large_integers}}
- name: prelu_large_int64
  op: PRelu
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int64, fill: large_integers}, slope: {shape: [67], dtype: int64}}
- name: scatter_elements_large_int64
  op: ScatterElements
  <<: *seeded
  attributes: {reduction: add}
  inputs:
    x: {shape: [17], dtype: int64, fill: large_integers}
    indices: {shape: [17], fill: {integers: [0, 16]}}
    updates: {shape: [17], dtype: int64, fill: large_integers}
- name: pow_large_int64
  op: Pow
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int64, fill: large_integers}
    b: {shape: [67], dtype: int64, fill: {integers: [0, 1]}}
- name: bitwise_not_large_int64
  op: BitwiseNot
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int64, fill: large_integers}}
- name: reduce_prod_large_int64
  op: ReduceProd
  <<: *seeded
  inputs:
    x: {values: [[9007199254740993, -3], [-2147483649, 2147483647]], dtype: int64}
    axes: {values: [1]}
- name: cum_prod_large_int64
  op: CumProd
  <<: *seeded
  inputs: {x: {values: [9007199254740993, -3, 5], dtype: int64}, axis: {values: 0}}
- name: reduce_sum_square_large_int64
  op: ReduceSumSquare
  <<: *seeded
  inputs:
    x: {shape: [5, 3], dtype: int64, fill: {integers: [-1500000000, 1500000000]}}
    axes: {values: [1]}
- name: col2im_large_int64
  op: Col2Im
  <<: *seeded
  inputs:
    x: {shape: [1, 4, 6], dtype: int64, fill: large_integers}
    image_shape: {values: [3, 4]}
    block_shape: {values: [2, 2]}
- name: bit_cast_large_int64
  op: BitCast
  <<: *seeded
  attributes: {to: 13}
  inputs: {x: {shape: [67], dtype: int64, fill: large_integers}}

- name: add_large_int32
  op: Add
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: large_integers}
- name: sub_large_int32
  op: Sub
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: large_integers}
- name: max_large_int32
  op: Max
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: large_integers}
- name: min_large_int32
  op: Min
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: large_integers}
- name: abs_large_int32
  op: Abs
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int32, fill: large_integers}}
- name: neg_large_int32
  op: Neg
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int32, fill: large_integers}}
- name: div_large_int32
  op: Div
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: {choice: [-3, 1, 7]}}
- name: mod_large_int32
  op: Mod
  <<: *seeded
  inputs:
    a: {shape: [67], dtype: int32, fill: large_integers}
    b: {shape: [67], dtype: int32, fill: {choice: [-3, 1, 7]}}
- name: reduce_sum_large_int32
  op: ReduceSum
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int32, fill: large_integers}, axes: {values: [1]}}
- name: reduce_max_large_int32
  op: ReduceMax
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int32, fill: large_integers}, axes: {values: [1]}}
- name: reduce_min_large_int32
  op: ReduceMin
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int32, fill: large_integers}, axes: {values: [1]}}
- name: cum_sum_large_int32
  op: CumSum
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int32, fill: large_integers}, axis: {values: 1}}
- name: mul_large_int32
  op: Mul
  <<: *seeded
  inputs: {a: {shape: [67], dtype: int32, fill: large_integers}, b: {shape: [67], dtype: int32}}
- name: mat_mul_large_int32
  op: MatMul
  <<: *seeded
  inputs:
    a: {shape: [5, 17], dtype: int32, fill: large_integers}
    b: {shape: [17, 3], dtype: int32, fill: exact}
- name: gemm_large_int32
  op: Gemm
  <<: *seeded
  inputs:
    a: {shape: [5, 17], dtype: int32, fill: large_integers}
    b: {shape: [17, 3], dtype: int32, fill: exact}
- name: einsum_large_int32
  op: Einsum
  <<: *seeded
  attributes: {equation: "ij,j->i"}
  inputs:
    a: {shape: [5, 17], dtype: int32, fill: large_integers}
    b: {shape: [17], dtype: int32, fill: exact}
- name: reduce_l1_large_int32
  op: ReduceL1
  <<: *seeded
  inputs: {x: {shape: [5, 17], dtype: int32, fill: large_integers}, axes: {values: [1]}}
- name: relu_large_int32
  op: Relu
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int32, fill: large_integers}}
- name: prelu_large_int32
  op: PRelu
  <<: *seeded
  inputs: {x: {shape: [67], dtype: int32, fill: large_integers}, slope: {shape: [67], dtype: int32}}
- name: scatter_elements_large_int32
  op: ScatterElements
  <<: *seeded
  attributes: {reduction: add}
  inputs:
    x: {shape: [17], dtype: int32, fill: large_integers}
    indices: {shape: [17], fill: {integers: [0, 16]}}
    updates: {shape: [17], dtype: int32, fill: large_integers}
