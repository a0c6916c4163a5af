- backend: "cuda*:*tf32=on*"
  op: [Gemm, MatMul, Conv]
  precision: tf32
  reason: with tf32=on, cuBLAS may round float32 factors to 10 bits of fraction for its tensor cores

# This file's name sorts after models.yaml, so that this rule wins.
- backend: "cuda*:*tf32=on*"
  dtype: float32
  rtol: auto
  atol: auto
  reason: the calibrated tolerances are those of float32, and `auto` measures the noise of TF32
