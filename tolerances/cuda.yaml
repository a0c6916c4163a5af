- backend: "cuda*:*tf32=on*"
  op: [Gemm, MatMul, Conv]
  precision: tf32
  reason: with tf32=on, cuBLAS may round float32 factors to 10 bits of fraction for its tensor cores
