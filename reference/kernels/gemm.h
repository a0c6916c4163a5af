// The float64 matrix product that every operator with one uses.
#pragma once

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/tensor/dtype.h"

#include <stdint.h>

// Element (i, j) is at[i * row_step + j * column_step], so a transpose is a swap of steps.
typedef struct gg_matrix {
    const double *at;
    int64_t row_step, column_step;
} gg_matrix;

// C += A B, with A m by k, B k by n, and C's rows `c_step` apart.
typedef struct gg_product {
    int64_t m, n, k;
    gg_matrix a, b;
    double *c;
    int64_t c_step;
} gg_product;

// The specification: each element of C takes its terms in the order of k, one fma each.
void gg_gemm_plain(const gg_product *product);

// The same bits, blocked, vectorised and threaded.
#define GG_NANOSECONDS_OF_A_TERM 0.05
gg_status gg_gemm(const gg_product *product);

// The same on one thread, with the kernel of an instruction set up to gg_widest_isa.
gg_status gg_gemm_on(gg_isa isa, const gg_product *product);

// On the elements of tensors of this type. Integers are exact, and wrap.
gg_status gg_gemm_typed(gg_dtype type, const gg_product *product);
