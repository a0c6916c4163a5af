// Range: y[i] = start + i delta, for i below ceil((limit - start) / delta).
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/narrow.h"

// The count is a shape, so each step is rounded: to the declared type, or to a half type's
// `stash_type`.
static gg_status count_reals(const gg_call *call, int64_t *count) {
    gg_dtype declared = call->in[0]->type, type = declared;
    if (gg_dtype_bytes(declared) == 2) {
        int64_t stash = gg_has(call, "stash_type") ? gg_int(call, "stash_type") : GG_FLOAT32;
        GG_REQUIRE(gg_dtype_supported(stash) && gg_is_real((gg_dtype)stash),
                   "stash_type is %" PRId64 ", but must be a floating type", stash);
        type = (gg_dtype)stash;
    }
    double start = gg_round(declared, call->in[0]->real[0]);
    double limit = gg_round(declared, call->in[1]->real[0]);
    double delta = gg_round(declared, call->in[2]->real[0]);
    double steps = ceil(gg_round(type, gg_round(type, limit - start) / delta));
    GG_REQUIRE(steps < 0x1p62, "from %g to %g in steps of %g has too many elements to count", start,
               limit, delta);
    *count = (int64_t)fmax(steps, 0);
    return GG_OK;
}

static gg_status count_integers(const gg_call *call, int64_t *count) {
    int64_t start = call->in[0]->integer[0], limit = call->in[1]->integer[0];
    int64_t delta = call->in[2]->integer[0];
    uint64_t distance = (uint64_t)MAX(start, limit) - (uint64_t)MIN(start, limit);
    uint64_t stride = delta > 0 ? (uint64_t)delta : -(uint64_t)delta;
    uint64_t steps = (delta > 0 ? start < limit : start > limit) ? (distance - 1) / stride + 1 : 0;
    GG_REQUIRE(steps <= INT64_MAX, "%" PRIu64 " elements are too many to count", steps);
    *count = (int64_t)steps;
    return GG_OK;
}

static gg_status range_shape(gg_call *call) {
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_require_scalar(call, k));
    GG_REQUIRE(gg_tensor_at(call->in[2], 0) != 0, "delta cannot be 0");
    int64_t count;
    GG_TRY((gg_is_floating(call->in[0]->type) ? count_reals : count_integers)(call, &count));
    gg_set_output(call, 0, call->in[0]->type, &GG_SHAPE(count));
    return GG_OK;
}

static gg_status range_forward(gg_call *call) {
    gg_element start = call->in[0]->elements[0], delta = call->in[2]->elements[0];
    gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < y->count; i++)
        if (gg_is_floating(y->type))
            y->real[i] = start.real + (double)i * delta.real;
        else
            y->integer[i] =
                (int64_t)((uint64_t)start.integer + (uint64_t)i * (uint64_t)delta.integer);
    return GG_OK;
}

// The operator's own function body adds delta again and again. Those i roundings can all go the
// same way, so they count in full. None happens while the sums fit, as whole numbers do.
static gg_status range_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    gg_dtype narrowest = y->type == GG_FLOAT64 ? GG_FLOAT32 : y->type;
    double roundings = 0;
    for (int64_t i = 0; gg_is_floating(y->type) && i < y->count; i++) {
        double size = fabs(call->in[0]->real[0]) + (double)i * fabs(call->in[2]->real[0]);
        roundings += i > 0 && (roundings > 0 || gg_round(narrowest, y->real[i]) != y->real[i]);
        scale[0]->real[i] = size * (1 + roundings / GG_BOUND_FACTOR);
    }
    return GG_OK;
}

// Where a step is rounded, a limit on a multiple of it would leave the count to the rounding.
static void range_fuzz(gg_fuzz *f) {
    bool is_real = gg_is_real(f->type);
    int64_t count = gg_pick_size(f, "count");
    double start = gg_pick_real(f, "start",
                                is_real               ? "0|1|-7.5|0.1|2000"
                                : f->type == GG_INT16 ? "0|1|-7|20000"
                                : f->type == GG_INT32 ? "0|1|-7|1000000001"
                                                      : "0|1|-7|4000000000001");
    double delta = gg_pick_real(f, "delta", is_real ? "1|2|-1|0.25|0.1|-3.7" : "1|2|-1|3|-7|1000");
    bool is_exact = remainder(start, 0.25) == 0 && remainder(delta, 0.25) == 0;
    double steps =
        !count && gg_pick_flag(f, "a limit behind the start")
            ? -3
            : (double)count - (!is_exact || gg_pick_flag(f, "a limit between two steps") ? 0.5 : 0);
    double limit = start + (is_real ? steps * delta : trunc(steps * delta));
    gg_fuzz_types_since(f, GG_TYPE_BIT(GG_FLOAT16) | GG_TYPE_BIT(GG_BFLOAT16), 27);
    if (!is_real && !gg_integer_holds(f->type, limit))
        gg_fuzz_refuse(f, "the limit does not fit the type");
    gg_fuzz_float(f, "start", start);
    gg_fuzz_float(f, "limit", limit);
    gg_fuzz_float(f, "delta", delta);
}

const gg_op gg_op_range = {
    .name = "Range",
    .versions = {11, 27},
    .types = GG_FLOATS | GG_SIGNED,
    .inputs = {{"start", GG_T | GG_SHAPING},
               {"limit", GG_T | GG_SHAPING},
               {"delta", GG_T | GG_SHAPING}},
    .attributes = {{"stash_type", GG_INT, GG_FLOAT32, .since = 27, .tries = "default|float64"}},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = range_shape,
    .forward = range_forward,
    .bound = range_bound,
    .fuzz = range_fuzz,
    .fuzz_types = GG_FLOATS | GG_INDEX_TYPES | GG_TYPE_BIT(GG_INT16),
};
