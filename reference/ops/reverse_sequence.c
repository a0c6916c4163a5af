// ReverseSequence: reverses the first sequence_lens[n] steps of each sequence n in a batch.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status reverse_sequence_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape, *lengths = &call->in[1]->shape;
    int64_t batch = gg_int(call, "batch_axis"), time = gg_int(call, "time_axis");
    GG_REQUIRE((batch == 0 && time == 1) || (batch == 1 && time == 0),
               "batch_axis is %" PRId64 " and time_axis %" PRId64 ", but one must be 0 and one 1",
               batch, time);
    GG_REQUIRE(x->rank >= 2, "the input has shape %s, but needs a batch and a time axis",
               GG_SHAPE_TEXT(x));
    GG_REQUIRE(gg_shape_equal(lengths, &GG_SHAPE(x->dim[batch])),
               "sequence_lens has shape %s, but the batch has size %" PRId64,
               GG_SHAPE_TEXT(lengths), x->dim[batch]);
    return gg_shape_like_input(call);
}

static gg_status reverse_sequence_forward(gg_call *call) {
    const gg_tensor *x = call->in[0], *lengths = call->in[1];
    int64_t batch = gg_int(call, "batch_axis"), time = 1 - batch, strides[GG_MAX_RANK];
    gg_shape_strides(&x->shape, strides);
    for (int64_t n = 0; n < lengths->count; n++) {
        int64_t length = lengths->integer[n], steps = x->shape.dim[time];
        GG_REQUIRE(length >= 0 && length <= steps,
                   "sequence %" PRId64 " has length %" PRId64 ", but must have from 0 to %" PRId64,
                   n, length, steps);
        for (int64_t t = 0; t < steps; t++) {
            int64_t from = t < length ? length - 1 - t : t;
            memcpy(call->out[0]->elements + n * strides[batch] + t * strides[time],
                   x->elements + n * strides[batch] + from * strides[time],
                   (size_t)strides[1] * sizeof(gg_element));
        }
    }
    return GG_OK;
}

static void reverse_sequence_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_emit(b, "ReverseSequence", GG_IN(g->dy[0], g->x[1]),
                       GG_WITH(gg_same(g->call, "batch_axis"), gg_same(g->call, "time_axis")));
}

static void reverse_sequence_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 2, 4);
    bool is_batch_first = gg_pick_flag(f, "the batch first");
    if (is_batch_first) {
        gg_fuzz_int(f, "batch_axis", 0);
        gg_fuzz_int(f, "time_axis", 1);
    }
    gg_fuzz_omit(f, "batch_axis");
    gg_fuzz_omit(f, "time_axis");
    gg_fuzz_any_input(f, "input", shape);
    gg_fuzz_indices(f, "sequence_lens", GG_SHAPE(shape.dim[!is_batch_first]),
                    shape.dim[is_batch_first] + 1, false)
        ->type = GG_INT64;
}

const gg_op gg_op_reverse_sequence = {
    .name = "ReverseSequence",
    .versions = {10, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"sequence_lens", GG_INDEX}},
    .attributes = {{"batch_axis", GG_INT, 1}, {"time_axis", GG_INT}},
    .shape = reverse_sequence_shape,
    .forward = reverse_sequence_forward,
    .gradient = reverse_sequence_gradient,
    .bound = gg_bound_exact,
    .fuzz = reverse_sequence_fuzz,
};
