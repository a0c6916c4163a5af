// MaxUnpool: zeros, with each element of X at its index. As in PyTorch and ONNX Runtime, indices
// count through the output, also where `output_shape` gives it.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/window.h"

static gg_status max_unpool_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    GG_REQUIRE(gg_shape_equal(x, &call->in[1]->shape), "X has shape %s, but I has %s",
               GG_SHAPE_TEXT(x), GG_SHAPE_TEXT(&call->in[1]->shape));
    gg_window window;
    GG_TRY(gg_window_transposed(call, x, NULL, &window));
    gg_shape y = gg_batched_shape(x->dim[0], x->dim[1], &window.image);
    if (call->in[2])
        GG_TRY(gg_shape_from(call->in[2]->integer, call->in[2]->count, &y));
    GG_REQUIRE(y.rank == x->rank && y.dim[0] == x->dim[0] && y.dim[1] == x->dim[1] &&
                   gg_shape_check(&y) == GG_OK && (gg_shape_count(&y) || !call->in[0]->count),
               "an input %s cannot be unpooled to %s", GG_SHAPE_TEXT(x), GG_SHAPE_TEXT(&y));
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

static gg_status max_unpool_forward(gg_call *call) {
    gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        int64_t index = call->in[1]->integer[i];
        GG_REQUIRE(index >= 0 && index < y->count,
                   "index %" PRId64 " is out of range for an output %s", index,
                   GG_SHAPE_TEXT(&y->shape));
        y->real[index] = call->in[0]->real[i];
    }
    return GG_OK;
}

// Exact, but open where different values have the same index.
static gg_status max_unpool_bound(const gg_call *call, gg_tensor **scale) {
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        int64_t index = call->in[1]->integer[i];
        double x = call->in[0]->real[i], y = call->out[0]->real[index];
        if (x != y && !(isnan(x) && isnan(y)))
            scale[0]->real[index] = INFINITY;
    }
    return GG_OK;
}

// As in PyTorch, elements that share an index each get the whole cotangent.
static void max_unpool_gradient(gg_builder *b, gg_backward *g) {
    gg_value *flat = gg_reshape(b, g->dy[0], &GG_SHAPE(gg_shape_count(&g->dy[0]->shape)));
    g->dx[0] = gg_binary(b, "Gather", flat, g->x[1]);
}

// Each element lands in a stretch of its own within its plane. An `output_shape` is the one that
// follows anyway: for any other, ONNX's test and the runtimes count the indices differently.
static void max_unpool_fuzz(gg_fuzz *f) {
    gg_shape x = gg_pick_image(f, "1|2|3");
    gg_window w = gg_pick_window(f, GG_WINDOW_SPREADS, &x);
    gg_shape y = gg_batched_shape(x.dim[0], x.dim[1], &w.image);
    int64_t cells = gg_shape_count(&w.image), places = gg_shape_count(&w.places);
    if (cells < places)
        gg_fuzz_refuse(f, "the output is smaller than the input");
    if (!gg_fuzz_spend(f, 64 * (double)(x.dim[0] * x.dim[1]) * (double)places))
        return;
    int64_t count = gg_shape_count(&x), *indices = GG_NEW(f->arena, int64_t, count);
    for (int64_t i = 0; i < count; i++)
        indices[i] = gg_fuzz_random(f, "I", i, i * cells / places, (i + 1) * cells / places - 1);
    gg_fuzz_input(f, "X", x, &gg_any_values);
    gg_fuzz_hold_ints(f, gg_fuzz_input(f, "I", x, NULL), indices);
    if (gg_fuzz_wants(f, "output_shape"))
        gg_fuzz_ints(f, "output_shape", y.dim, y.rank);
}

const gg_op gg_op_max_unpool = {
    .name = "MaxUnpool",
    .versions = {9, 11, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"I", GG_INDEX}, {"output_shape", GG_INDEX | GG_OPTIONAL | GG_SHAPING}},
    .attributes = {{"kernel_shape", GG_INT_LIST, .required = true},
                   {"pads", GG_INT_LIST},
                   {"strides", GG_INT_LIST}},
    .shape = max_unpool_shape,
    .forward = max_unpool_forward,
    .gradient = max_unpool_gradient,
    .bound = max_unpool_bound,
    .fuzz = max_unpool_fuzz,
};
