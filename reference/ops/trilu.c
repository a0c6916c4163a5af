// Trilu: keeps each matrix from diagonal k upwards, or downwards, and zeroes the rest.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

static gg_status trilu_shape(gg_call *call) {
    GG_REQUIRE(call->in[0]->shape.rank >= 2, "the input has shape %s, but must hold matrices",
               GG_SHAPE_TEXT(&call->in[0]->shape));
    GG_TRY(gg_require_scalar(call, 1));
    return gg_shape_like_input(call);
}

static gg_status trilu_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    int64_t rows = x->shape.dim[x->shape.rank - 2], columns = x->shape.dim[x->shape.rank - 1];
    int64_t k = call->in[1] ? call->in[1]->integer[0] : 0;
    bool upper = gg_int(call, "upper");
    for (int64_t start = 0; start < x->count; start += columns)
        for (int64_t row = start / columns % rows, column = 0; column < columns; column++)
            if (upper ? column - row >= k : column - row <= k)
                call->out[0]->elements[start + column] = x->elements[start + column];
    return GG_OK;
}

static void trilu_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_emit(b, "Trilu", GG_IN(g->dy[0], g->x[1]), GG_WITH(gg_same(g->call, "upper")));
}

static void trilu_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 2, 5);
    gg_fuzz_input(f, "input", shape, &gg_any_values);
    if (gg_fuzz_wants(f, "k"))
        gg_fuzz_int(f, "k", gg_pick_diagonal(f, &shape));
}

const gg_op gg_op_trilu = {
    .name = "Trilu",
    .versions = {14},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"k", GG_INDEX | GG_OPTIONAL}},
    .attributes = {{"upper", GG_INT, 1}},
    .shape = trilu_shape,
    .forward = trilu_forward,
    .gradient = trilu_gradient,
    .bound = gg_bound_exact,
    .fuzz = trilu_fuzz,
};
