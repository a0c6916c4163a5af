// FusedMatMul: Y = alpha A B, where either factor may be transposed first. transBatch moves its
// first axis behind the batch axes, and trans then swaps the last two, unless it is a vector.
#include "reference/fuzz/products.h"
#include "reference/kernels/microsoft.h"

static gg_status arrange(gg_builder *b, bool moves, bool swaps, gg_value **x) {
    int rank = (*x)->shape.rank;
    GG_REQUIRE(!moves || rank > 2, "transBatchA and transBatchB need a rank of 3 or more, not %d",
               rank);
    int64_t perm[GG_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        perm[axis] = moves && axis < rank - 1 ? (axis + 1) % (rank - 1) : axis;
    *x = gg_transpose(b, *x, perm);
    if (swaps && rank > 1)
        *x = gg_swap_axes(b, *x, -2, -1);
    return b->status;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    gg_value *left = e->x[0], *right = e->x[1];
    GG_TRY(arrange(b, gg_int(call, "transBatchA"), gg_int(call, "transA"), &left));
    GG_TRY(arrange(b, gg_int(call, "transBatchB"), gg_int(call, "transB"), &right));
    e->y[0] = gg_scale(b, gg_binary(b, "MatMul", left, right), gg_float(call, "alpha"));
    return GG_OK;
}

// The shape that `arrange` turns into this one.
static gg_shape disarrange(gg_fuzz *f, const char *moves, const char *swaps, gg_shape shape) {
    int last = shape.rank - 1;
    gg_shape given = shape;
    if (last > 0 && gg_fuzz_attribute(f, swaps) != 0) {
        given.dim[last - 1] = shape.dim[last];
        given.dim[last] = shape.dim[last - 1];
    }
    shape = given;
    for (int axis = 0; gg_fuzz_attribute(f, moves) != 0 && axis < last; axis++)
        given.dim[(axis + 1) % last] = shape.dim[axis];
    return given;
}

// transBatch needs two stacks of one rank.
static void fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_product(f, true);
    if (p.a.rank != p.b.rank || p.a.rank < 3) {
        gg_fuzz_omit(f, "transBatchA");
        gg_fuzz_omit(f, "transBatchB");
    }
    gg_fuzz_input(f, "A", disarrange(f, "transBatchA", "transA", p.a), &gg_summed_values);
    gg_fuzz_input(f, "B", disarrange(f, "transBatchB", "transB", p.b), &gg_summed_values);
}

const gg_op gg_op_microsoft_fused_mat_mul = {
    GG_MICROSOFT("FusedMatMul"),
    .types = GG_FLOATS,
    .inputs = {{"A", GG_T}, {"B", GG_T}},
    .attributes = {{"alpha", GG_FLOAT, 1},
                   {"transA", GG_INT},
                   {"transB", GG_INT},
                   {"transBatchA", GG_INT},
                   {"transBatchB", GG_INT}},
    .expand = expand,
    .fuzz = fuzz,
};
