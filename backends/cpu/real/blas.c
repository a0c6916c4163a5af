// Batched matrix products of strided views, as calls of sgemm or dgemm.
#include <cblas.h>
#include <limits.h>

#include "cpu/real/real.h"

static void gemm(const gg_cpu *cpu, const gg_cpu_product *p) {
#ifdef GG_CPU_FLOAT64
    (void)cpu;
    cblas_dgemm(CblasRowMajor, p->transpose_a ? CblasTrans : CblasNoTrans,
                p->transpose_b ? CblasTrans : CblasNoTrans, p->m, p->n, p->k, 1, p->a, p->lda, p->b,
                p->ldb, 1, p->c, p->ldc);
#else
    cpu->sgemm(p, cpu->context);
#endif
}

static int64_t rows(const gg_cpu_array *view) {
    return view->shape.size[view->shape.rank - 2];
}

static int64_t columns(const gg_cpu_array *view) {
    return view->shape.size[view->shape.rank - 1];
}

// The leading dimension with which BLAS can read the view, stored that way round, or 0.
static int leading_dimension(const gg_cpu_array *view, bool transposed) {
    int32_t along = view->shape.rank - 1 - transposed, across = view->shape.rank - 2 + transposed;
    int64_t length = view->shape.size[along];
    int64_t distance = view->shape.size[across] == 1 ? length : view->strides[across];
    bool readable = (length == 1 || view->strides[along] == 1) && distance >= length;
    return readable && distance <= INT_MAX ? (int)distance : 0;
}

static const gg_cpu_array *operand(gg_cpu_call *call, const gg_cpu_array *view, bool *transposed,
                                   int *distance) {
    if (!leading_dimension(view, false) && !leading_dimension(view, true))
        view = gg_cpu_pack(call, view);
    *transposed = !leading_dimension(view, false);
    *distance = leading_dimension(view, *transposed);
    return view;
}

// A view of the first element of each matrix.
static gg_cpu_array *corners(gg_cpu_call *call, const gg_cpu_array *view) {
    int32_t rank = view->shape.rank;
    return gg_cpu_narrow(call, gg_cpu_narrow(call, view, rank - 1, 0, 1), rank - 2, 0, 1);
}

void gg_cpu_matmul_add(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *a,
                       const gg_cpu_array *b) {
    gg_cpu_require(call, a->shape.rank >= 2 && b->shape.rank >= 2 && y->shape.rank >= 2,
                   "a matrix needs two axes");
    gg_cpu_require(call, columns(a) == rows(b) && rows(y) == rows(a) && columns(y) == columns(b),
                   "[%" PRId64 ",%" PRId64 "] times [%" PRId64 ",%" PRId64 "] is not [%" PRId64
                   ",%" PRId64 "]",
                   rows(a), columns(a), rows(b), columns(b), rows(y), columns(y));
    if (a->count == 0 || b->count == 0 || y->count == 0)
        return;
    if (rows(a) > INT_MAX || rows(b) > INT_MAX || columns(b) > INT_MAX)
        gg_cpu_decline(call, "a matrix is too large for BLAS");
    gg_cpu_product p = {(int)rows(a), (int)columns(b), (int)rows(b),
                        .ldc = leading_dimension(y, false)};
    a = corners(call, operand(call, a, &p.transpose_a, &p.lda));
    b = corners(call, operand(call, b, &p.transpose_b, &p.ldb));
    y = corners(call, y);
    gg_cpu_shape operands = gg_cpu_broadcast_shape(call, &a->shape, &b->shape);
    gg_cpu_shape batch = gg_cpu_broadcast_shape(call, &operands, &y->shape);
    const gg_cpu_operands views = {gg_cpu_broadcast(call, y, &batch), a, b};
    for (gg_cpu_walk w = gg_cpu_first_row(call, views); w.rows_left; gg_cpu_next_row(&w))
        for (int64_t i = 0; i < w.length; i++) {
            p.c = (number *)y->data + w.offset[0] + i * w.step[0];
            p.a = (number *)a->data + w.offset[1] + i * w.step[1];
            p.b = (number *)b->data + w.offset[2] + i * w.step[2];
            gemm(call->cpu, &p);
        }
}

void gg_cpu_matmul(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *a,
                   const gg_cpu_array *b) {
    gg_cpu_copy(call, y, gg_cpu_scalar(call, 0));
    gg_cpu_matmul_add(call, y, a, b);
}
