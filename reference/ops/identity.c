// Identity, of a tensor, a sequence or an optional.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status identity_unfold(gg_builder *b, gg_expansion *e) {
    (void)b;
    e->y[0] = e->x[0];
    return GG_OK;
}

const gg_op gg_op_identity = {
    .name = "Identity",
    .versions = {1, 13, 14, 16, 19, 21, 23, 24, 25},
    .inputs = {{"input", GG_CONTAINER}},
    .flags = GG_OP_RELABEL,
    .shape = gg_shape_like_input,
    .gradient = gg_relabel_gradient,
    .bound = gg_bound_exact,
    .unfold = identity_unfold,
    .fuzz = gg_fuzz_any_tensor,
    .fuzz_types = GG_MOVED_TYPES,
};
