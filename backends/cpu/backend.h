// The cpu backend as a whole: its table, and the state of an instance.
#pragma once

#include <stdbool.h>

#include "gradgate/backend.h"

// Row-major C[m,n] += A[m,k] B[k,n]. No size is 0. A transposed operand is stored as
// [k,m] or [n,k]; `lda`, `ldb` and `ldc` are the distances between stored rows.
typedef struct gg_cpu_product {
    int m, n, k;
    const void *a, *b;
    void *c;
    int lda, ldb, ldc;
    bool transpose_a, transpose_b;
} gg_cpu_product;

// An instance. Every float32 matrix product goes through `sgemm`, which starts as OpenBLAS.
typedef struct gg_cpu {
    void (*sgemm)(const gg_cpu_product *product, void *context);
    void *context;
} gg_cpu;

void gg_cpu_openblas_sgemm(const gg_cpu_product *product, void *context);

extern const gg_backend gg_cpu_backend;
