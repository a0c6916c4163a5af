// Shape and Size: a tensor's sizes, and their product.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

// `start` and `end` may count from the back, and are clamped.
static int64_t clamped_axis(const gg_call *call, const char *name, int64_t fallback) {
    int64_t rank = call->in[0]->shape.rank;
    int64_t axis = gg_has(call, name) ? gg_int(call, name) : fallback;
    return axis < 0 ? MAX(axis + rank, 0) : MIN(axis, rank);
}

static gg_status shape_shape(gg_call *call) {
    int64_t count = clamped_axis(call, "end", GG_MAX_RANK) - clamped_axis(call, "start", 0);
    gg_set_output(call, 0, GG_INT64, &GG_SHAPE(MAX(count, 0)));
    return GG_OK;
}

static gg_status shape_forward(gg_call *call) {
    int64_t start = clamped_axis(call, "start", 0);
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->integer[i] = call->in[0]->shape.dim[start + i];
    return GG_OK;
}

const gg_op gg_op_shape = {
    .name = "Shape",
    .versions = {1, 13, 15, 19, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T | GG_UNREAD}},
    .attributes = {{"start", GG_INT, .since = 15, .tries = "default|1|-1|-2|100|-100"},
                   {"end", GG_INT, .since = 15, .no_default = true,
                    .tries = "default|0|2|-1|100|-100"}},
    .flags = GG_OP_BOOKKEEPING,
    .shape = shape_shape,
    .forward = shape_forward,
    .bound = gg_bound_exact,
    .fuzz = gg_fuzz_any_tensor,
    .fuzz_types = GG_MOVED_TYPES,
};

static gg_status size_shape(gg_call *call) {
    gg_set_output(call, 0, GG_INT64, &GG_SCALAR_SHAPE);
    return GG_OK;
}

static gg_status size_forward(gg_call *call) {
    call->out[0]->integer[0] = call->in[0]->count;
    return GG_OK;
}

const gg_op gg_op_size = {
    .name = "Size",
    .versions = {1, 13, 19, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T | GG_UNREAD}},
    .flags = GG_OP_BOOKKEEPING,
    .shape = size_shape,
    .forward = size_forward,
    .bound = gg_bound_exact,
    .fuzz = gg_fuzz_any_tensor,
    .fuzz_types = GG_MOVED_TYPES,
};
