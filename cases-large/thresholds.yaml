# Sizes on both sides of the thresholds at which kernels switch paths: a block of threads, a row
# that no longer fits in shared memory, a grid axis or an index of 16 bits, a count that float32
# cannot hold. `gradgate run --large` adds them.

- name: softmax_long_rows
  op: Softmax
  <<: &rows
    seed: 1
    dims: {n: [1023, 1024, 2048, 2049, 12288, 12289, 65535, 65537]}
  inputs: {x: {shape: [3, n]}}
- {name: log_softmax_long_rows, op: LogSoftmax, <<: *rows, inputs: {x: {shape: [3, n]}}}
- name: layer_normalization_long_rows
  op: LayerNormalization
  <<: *rows
  inputs: {x: {shape: [3, n]}, scale: {shape: [n]}, bias: {shape: [n]}}
- name: rms_normalization_long_rows
  op: RMSNormalization
  <<: *rows
  inputs: {x: {shape: [3, n]}, scale: {shape: [n]}}
- name: reduce_max_long_rows
  op: ReduceMax
  <<: *rows
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}
- name: arg_max_long_rows
  op: ArgMax
  <<: *rows
  attributes: {axis: 1}
  inputs: {x: {shape: [3, n]}}
- name: top_k_long_rows
  op: TopK
  <<: *rows
  inputs: {x: {shape: [3, n]}, k: {values: [257]}}
- name: softmax_cross_entropy_loss_many_classes
  op: SoftmaxCrossEntropyLoss
  <<: *rows
  inputs: {x: {shape: [9, n]}, labels: {shape: [9], fill: {integers: [0, 1022]}}}

- name: softmax_many_rows
  op: Softmax
  <<: &many
    seed: 1
    dims: {n: [65535, 65537]}
  inputs: {x: {shape: [n, 5]}}
- name: layer_normalization_many_rows
  op: LayerNormalization
  <<: *many
  inputs: {x: {shape: [n, 5]}, scale: {shape: [5]}, bias: {shape: [5]}}
- name: mat_mul_many_matrices
  op: MatMul
  <<: *many
  inputs: {a: {shape: [n, 2, 3]}, b: {shape: [n, 3, 2]}}
- name: transpose_many_rows
  op: Transpose
  <<: *many
  inputs: {x: {shape: [n, 33]}}
- name: gather_many_rows
  op: Gather
  <<: *many
  inputs: {x: {shape: [n, 5]}, indices: {shape: [n], fill: {integers: [-65535, 65534]}}}
- name: conv_many_channels
  op: Conv
  <<: *many
  attributes: {group: n}
  inputs: {x: {shape: [1, n, 3, 3]}, w: {shape: [n, 1, 2, 2]}}
- name: max_pool_many_images
  op: MaxPool
  <<: *many
  attributes: {kernel_shape: [2, 2]}
  inputs: {x: {shape: [n, 1, 3, 3]}}
- name: batch_normalization_many_samples
  op: BatchNormalization
  <<: *many
  inputs:
    x: {shape: [n, 3]}
    scale: {shape: [3]}
    bias: {shape: [3]}
    mean: {shape: [3]}
    variance: {shape: [3], fill: {uniform: [0.5, 2]}}

# The rounding bound of a long sum would hide one lost term, so these are exact.
- name: mat_mul_long_sums
  op: MatMul
  <<: &exact
    seed: 1
    requires_grad: []
    tolerance: {dtype: float32, rtol: 0, atol: 0}
  dims: {k: [8191, 8192, 65537]}
  inputs: {a: {shape: [5, k], fill: exact}, b: {shape: [k, 9], fill: exact}}
- name: reduce_sum_long_sums
  op: ReduceSum
  <<: *exact
  dims: {n: [32767, 32769, 1048577], axis: [0, 1]}
  inputs: {x: {shape: [n, 3], fill: exact}, axes: {values: [axis]}}
- name: cum_sum_long_sums
  op: CumSum
  <<: *exact
  dims: {n: [4097, 65537]}
  inputs: {x: {shape: [n], fill: exact}, axis: {shape: [], fill: 0}}

- name: mat_mul_many_tiles
  op: MatMul
  seed: 1
  dims: {m: [255, 513], k: 385, n: [256, 1025]}
  inputs: {a: {shape: [m, k]}, b: {shape: [k, n]}}

- name: add_many_elements
  op: Add
  seed: 1
  dims: {n: [32767, 32769, 1048577, 16777217]}
  requires_grad: []
  inputs: {a: {shape: [n]}, b: {shape: []}}

- name: attention_many_keys
  op: Attention
  seed: 1
  dims: {keys: [511, 513, 2049]}
  inputs: {q: {shape: [1, 2, 65, 64]}, k: {shape: [1, 2, keys, 64]}, v: {shape: [1, 2, keys, 64]}}
