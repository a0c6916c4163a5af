// Reshape. A size of -1 is inferred, and 0 copies the input's size unless `allowzero` is set.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"

static gg_status reshape_shape(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_ints sizes = gg_int_list(call, "shape");
    gg_shape asked = {0};
    for (int64_t i = 0; i < sizes.count; i++)
        GG_TRY(gg_shape_append(&asked, sizes.at[i]));

    gg_shape shape = asked;
    int inferred = -1;
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.dim[axis] == 0 && !gg_int(call, "allowzero")) {
            GG_REQUIRE(axis < x->shape.rank, "%s copies a size that %s does not have",
                       GG_SHAPE_TEXT(&asked), GG_SHAPE_TEXT(&x->shape));
            shape.dim[axis] = x->shape.dim[axis];
        } else if (shape.dim[axis] == -1) {
            GG_REQUIRE(inferred < 0, "%s has more than one -1", GG_SHAPE_TEXT(&asked));
            inferred = axis;
            shape.dim[axis] = 1;
        }
    GG_TRY(gg_shape_check(&shape));
    if (inferred >= 0 && gg_shape_count(&shape))
        shape.dim[inferred] = x->count / gg_shape_count(&shape);
    GG_REQUIRE(gg_shape_count(&shape) == x->count, "%s cannot be reshaped to %s",
               GG_SHAPE_TEXT(&x->shape), GG_SHAPE_TEXT(&asked));
    gg_set_output(call, 0, x->type, &shape);
    return GG_OK;
}

static gg_shape pick_target(gg_fuzz *f, gg_shape x) {
    enum { FLAT, SAME, SPLIT, MERGED, REVERSED, NO_ONES };
    int form = gg_pick_index(f, "target",
                             x.rank ? "flat|the same|the last axis split|two axes merged|the sizes "
                                      "reversed|without the ones"
                                    : "flat|the same");
    gg_shape y = form == FLAT ? GG_SHAPE(gg_shape_count(&x)) : x;
    if (form == SPLIT) {
        y.dim[y.rank++] = gg_pick_divisor(f, "new axis", x.dim[x.rank - 1]);
        y.dim[x.rank - 1] /= y.dim[x.rank];
    } else if (form == MERGED && x.rank > 1) {
        y.dim[--y.rank - 1] *= x.dim[x.rank - 1];
    } else if (form >= REVERSED) {
        y.rank = 0;
        for (int axis = 0; axis < x.rank; axis++)
            if (form == REVERSED || x.dim[axis] != 1)
                y.dim[y.rank++] = x.dim[form == REVERSED ? x.rank - 1 - axis : axis];
    }
    return y;
}

// Beside a size of 0, a -1 could be anything.
static void reshape_fuzz(gg_fuzz *f) {
    gg_shape x = gg_pick_shape(f, 0, 5), y = pick_target(f, x);
    bool is_empty = !gg_shape_count(&x), copies = gg_pick_flag(f, "sizes copied by 0");
    gg_fuzz_any_input(f, "data", x);
    if (is_empty || copies)
        gg_fuzz_int(f, "allowzero", !copies);
    for (int axis = 0; copies && axis < MIN(x.rank, y.rank); axis++)
        y.dim[axis] = y.dim[axis] == x.dim[axis] ? 0 : y.dim[axis];
    if (!is_empty && y.rank && gg_pick_flag(f, "a size of -1"))
        y.dim[gg_pick_axis(f, "inferred axis", y.rank)] = -1;
    gg_fuzz_ints(f, "shape", y.dim, y.rank);
}

const gg_op gg_op_reshape = {
    .name = "Reshape",
    .versions = {1, 5, 13, 14, 19, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T}, {"shape", GG_INDEX | GG_SHAPING, .since = 5}},
    .attributes = {{"shape", GG_INT_LIST, .until = 5}, {"allowzero", GG_INT, .since = 14}},
    .flags = GG_OP_RELABEL,
    .shape = reshape_shape,
    .gradient = gg_relabel_gradient,
    .bound = gg_bound_exact,
    .fuzz = reshape_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
