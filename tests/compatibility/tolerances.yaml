- {rtol: auto, atol: auto}
- case: "lay*"
  backend: [cpu, first_release]
  dtype: float32
  tensor: "grad/fc.*"
  rtol: 2e-5
  atol: 3e-6
- {backend: cuda, op: MatMul, precision: tf32, reason: tensor cores}
- {backend: cpu, op: Relu, kinks: pytorch}
