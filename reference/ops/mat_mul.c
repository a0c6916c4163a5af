// MatMul, as in NumPy: stacks of matrices whose leading axes broadcast. A vector is a row on the
// left and a column on the right, and the result loses that axis.
#include "reference/fuzz/products.h"
#include "reference/kernels/gemm.h"
#include "reference/kernels/kit.h"

typedef struct {
    gg_shape a_batch, b_batch, batch;
    int64_t m, k, n;
} matmul_plan;

static gg_shape batch_of(const gg_shape *x) {
    gg_shape batch = *x;
    batch.rank = MAX(x->rank - 2, 0);
    return batch;
}

static gg_status matmul_shape(gg_call *call) {
    const gg_shape *a = &call->in[0]->shape, *b = &call->in[1]->shape;
    GG_REQUIRE(a->rank && b->rank && a->dim[a->rank - 1] == b->dim[MAX(b->rank - 2, 0)],
               "cannot multiply %s by %s", GG_SHAPE_TEXT(a), GG_SHAPE_TEXT(b));
    matmul_plan *plan = GG_PLAN(call, matmul_plan);
    *plan = (matmul_plan){.a_batch = batch_of(a),
                          .b_batch = batch_of(b),
                          .m = a->rank > 1 ? a->dim[a->rank - 2] : 1,
                          .k = a->dim[a->rank - 1],
                          .n = b->rank > 1 ? b->dim[b->rank - 1] : 1};
    GG_TRY_AT(gg_shape_broadcast(&plan->a_batch, &plan->b_batch, &plan->batch),
              "cannot multiply %s by %s", GG_SHAPE_TEXT(a), GG_SHAPE_TEXT(b));
    gg_shape y = plan->batch;
    if (a->rank > 1)
        y.dim[y.rank++] = plan->m;
    if (b->rank > 1)
        y.dim[y.rank++] = plan->n;
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

// With one matrix on the right, the stack on the left is one tall matrix.
static matmul_plan folded(const gg_call *call) {
    matmul_plan plan = *(const matmul_plan *)call->plan;
    if (gg_shape_count(&plan.b_batch) != 1)
        return plan;
    return (matmul_plan){.m = gg_shape_count(&plan.batch) * plan.m, .k = plan.k, .n = plan.n};
}

static gg_status matmul_forward(gg_call *call) {
    matmul_plan p = folded(call);
    gg_walk w = gg_walk_over(&p.batch);
    gg_walk_broadcast(&w, &p.a_batch);
    gg_walk_broadcast(&w, &p.b_batch);
    while (gg_walk_next(&w))
        for (int64_t i = 0; i < w.length; i++) {
            const double *a = call->in[0]->real + (w.offset[0] + i * w.step[0]) * p.m * p.k;
            const double *b = call->in[1]->real + (w.offset[1] + i * w.step[1]) * p.k * p.n;
            double *y = call->out[0]->real + (w.position + i) * p.m * p.n;
            GG_TRY(gg_gemm_typed(call->out[0]->type,
                                 &(gg_product){p.m, p.n, p.k, {a, p.k, 1}, {b, p.n, 1}, y, p.n}));
        }
    return GG_OK;
}

static gg_shape stack_of(gg_shape batch, int64_t rows, int64_t columns) {
    batch.dim[batch.rank++] = rows;
    batch.dim[batch.rank++] = columns;
    return batch;
}

// The product of two stacks, one of them transposed. Gemm does that to a matrix with no copy.
static gg_value *product(gg_builder *b, gg_value *left, gg_value *right, bool flip_left) {
    if (left->shape.rank == 2 && right->shape.rank == 2)
        return gg_emit(b, "Gemm", GG_IN(left, right),
                       GG_WITH(GG_AN_INT(flip_left ? "transA" : "transB", 1)));
    return flip_left ? gg_binary(b, "MatMul", gg_swap_axes(b, left, -1, -2), right)
                     : gg_binary(b, "MatMul", left, gg_swap_axes(b, right, -1, -2));
}

// dA = dY B^T and dB = A^T dY, each summed over the axes along which it was broadcast.
static void matmul_gradient(gg_builder *b, gg_backward *g) {
    matmul_plan p = folded(g->call);
    gg_shape shapes[] = {stack_of(p.a_batch, p.m, p.k), stack_of(p.b_batch, p.k, p.n),
                         stack_of(p.batch, p.m, p.n)};
    gg_value *dy = gg_reshape(b, g->dy[0], &shapes[2]);
    for (int k = 0; k < 2; k++) {
        if (!g->wants[k])
            continue;
        gg_value *other = gg_reshape(b, g->x[!k], &shapes[!k]);
        gg_value *stack = k ? product(b, other, dy, true) : product(b, dy, other, false);
        gg_set_gradient(b, g, k, gg_sum_to(b, stack, &shapes[k]));
    }
}

static gg_status matmul_bound(const gg_call *call, gg_tensor **scale) {
    return gg_bound_sum(call, ((const matmul_plan *)call->plan)->k, scale);
}

static gg_status matmul_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = ((const matmul_plan *)call->plan)->k, .are_products = true};
    return gg_square_terms(call, 1, terms);
}

static void matmul_label(const gg_call *call, gg_axis_labels labels) {
    int batch = ((const matmul_plan *)call->plan)->batch.rank, rank = call->out[0]->shape.rank;
    for (int axis = 0; axis < rank; axis++)
        labels.out[0].of[axis] = axis + 1;
    for (int k = 0; k < 2; k++) {
        int *of = labels.in[k].of, last = call->in[k]->shape.rank - 1;
        for (int axis = 0; axis < last - 1; axis++)
            of[axis] = batch - (last - 1) + axis + 1;
        of[MAX(last - k, 0)] = GG_SUMMED_LABEL;
        if (last > 0)
            of[last - 1 + k] = k ? rank : batch + 1;
    }
}

static void matmul_fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_product(f, true);
    gg_fuzz_tensor *a = gg_fuzz_input(f, "A", p.a, &gg_summed_values);
    gg_fuzz_factors(f, a, gg_fuzz_input(f, "B", p.b, &gg_summed_values));
}

const gg_op gg_op_mat_mul = {
    .name = "MatMul",
    .versions = {1, 9, 13},
    .types = GG_NUMBERS,
    .inputs = {{"A", GG_T}, {"B", GG_T}},
    .shape = matmul_shape,
    .forward = matmul_forward,
    .gradient = matmul_gradient,
    .bound = matmul_bound,
    .terms = matmul_terms,
    .label = matmul_label,
    .fuzz = matmul_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
