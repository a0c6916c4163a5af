// Col2Im: adds each element of the columns [N, C * taps, places] to the cell that its tap reads.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/window.h"

static gg_status col2im_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_shape image = GG_SHAPE(1, 1), block;
    for (int64_t i = 0; i < call->in[1]->count; i++)
        GG_TRY(gg_shape_append(&image, call->in[1]->integer[i]));
    GG_TRY(gg_shape_check(&image));
    GG_TRY(gg_shape_from(call->in[2]->integer, call->in[2]->count, &block));
    gg_window *w = GG_PLAN(call, gg_window);
    GG_TRY(gg_window_over(call, &image, &block, w));
    int64_t taps = gg_shape_count(&block);
    GG_REQUIRE(x->rank == 3 && x->dim[1] % taps == 0 && x->dim[2] == gg_shape_count(&w->places),
               "the input has shape %s, but must hold blocks %s at the places %s", GG_SHAPE_TEXT(x),
               GG_SHAPE_TEXT(&block), GG_SHAPE_TEXT(&w->places));
    image.dim[0] = x->dim[0];
    image.dim[1] = x->dim[1] / taps;
    gg_set_output(call, 0, call->in[0]->type, &image);
    return GG_OK;
}

static void accumulate(gg_dtype type, gg_element term, gg_element *total) {
    if (gg_is_floating(type))
        total->real += term.real;
    else if (type == GG_BOOL)
        total->integer |= term.integer;
    else
        total->integer = (int64_t)((uint64_t)total->integer + (uint64_t)term.integer);
}

static gg_status col2im_forward(gg_call *call) {
    const gg_window *w = call->plan;
    const gg_tensor *x = call->in[0];
    gg_tensor *table;
    GG_TRY(gg_window_table(call->arena, w, &table));
    int64_t cells = gg_shape_count(&w->image);
    for (int64_t plane = 0; plane < x->count / table->count; plane++)
        for (int64_t i = 0; i < table->count; i++)
            if (table->integer[i] < cells)
                accumulate(x->type, x->elements[plane * table->count + i],
                           &call->out[0]->elements[plane * cells + table->integer[i]]);
    return GG_OK;
}

static void col2im_gradient(gg_builder *b, gg_backward *g) {
    gg_set_gradient(b, g, 0, gg_window_gather(b, g->call->plan, g->dy[0]));
}

static gg_status col2im_bound(const gg_call *call, gg_tensor **scale) {
    const gg_window *w = call->plan;
    return gg_bound_sum(call, MIN(gg_shape_count(&w->kernel), gg_shape_count(&w->places)), scale);
}

static void col2im_fuzz(gg_fuzz *f) {
    gg_shape y = gg_pick_image(f, "2|1|3");
    gg_window w = gg_pick_window(f, GG_WINDOW_SUMS, &y);
    gg_fuzz_input(
        f, "input",
        GG_SHAPE(y.dim[0], y.dim[1] * gg_shape_count(&w.kernel), gg_shape_count(&w.places)),
        &gg_summed_values);
    gg_fuzz_ints(f, "image_shape", w.image.dim, w.rank);
    gg_fuzz_ints(f, "block_shape", w.kernel.dim, w.rank);
}

const gg_op gg_op_col2im = {
    .name = "Col2Im",
    .versions = {18},
    .types = GG_NUMBERS | GG_BOOLEANS,
    .inputs = {{"input", GG_T},
               {"image_shape", GG_INDEX | GG_SHAPING},
               {"block_shape", GG_INDEX | GG_SHAPING}},
    .attributes = {{"dilations", GG_INT_LIST}, {"pads", GG_INT_LIST}, {"strides", GG_INT_LIST}},
    .shape = col2im_shape,
    .forward = col2im_forward,
    .gradient = col2im_gradient,
    .bound = col2im_bound,
    .fuzz = col2im_fuzz,
    .fuzz_types = GG_NUMBERS,
};
