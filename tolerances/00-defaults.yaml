# Files here are read in the order of their names, and the last match wins.
- {rtol: auto, atol: auto}

# Any valid subgradient passes exactly on a kink, but the shipped kernels promise PyTorch's.
- {backend: [cpu, cuda, cuda-emulated], kinks: pytorch}
