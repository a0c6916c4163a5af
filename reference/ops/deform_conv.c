// DeformConv: a convolution in which each tap of each place is moved by an offset, read by linear
// interpolation with zeros outside, and scaled by a mask. Those reads, the columns
// [N, C, taps, places], go through a pointwise convolution.
#include "reference/kernels/convolution.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/sampling.h"

typedef struct {
    gg_convolution convolution, pointwise;
    gg_sampler sampler;
    int64_t bundles, bundle_channels; // a bundle is one offset group of one image
    int64_t taps, places;
} deform_plan;

static gg_status check_map(const gg_call *call, int k, const char *name, int64_t per_tap) {
    const deform_plan *plan = call->plan;
    gg_shape expected = call->out[0]->shape;
    GG_REQUIRE(!__builtin_mul_overflow(gg_int(call, "offset_group"), plan->taps * per_tap,
                                       &expected.dim[1]),
               "offset_group is too large");
    GG_REQUIRE(!call->in[k] || gg_shape_equal(&call->in[k]->shape, &expected),
               "%s has shape %s, but must have %s", name, GG_SHAPE_TEXT(&call->in[k]->shape),
               GG_SHAPE_TEXT(&expected));
    return GG_OK;
}

static gg_status deform_conv_shape(gg_call *call) {
    GG_TRY(gg_convolution_shape(call, call->in[1], call->in[3], false, call->in[0]->type));
    const gg_convolution *c = call->plan;
    deform_plan *plan = GG_PLAN(call, deform_plan);
    int64_t channels = call->in[0]->shape.dim[1], groups = gg_int(call, "offset_group");
    GG_REQUIRE(groups > 0 && channels % groups == 0,
               "offset_group is %" PRId64 ", but must divide the %" PRId64 " channels", groups,
               channels);
    plan->convolution = plan->pointwise = *c;
    plan->sampler = (gg_sampler){c->window.image, {GG_LINEAR}, GG_ZEROS};
    plan->taps = gg_shape_count(&c->window.kernel);
    plan->places = gg_shape_count(&c->window.places);
    GG_TRY(gg_sampler_check(&plan->sampler));
    GG_TRY(check_map(call, 2, "offset", c->window.rank));
    GG_TRY(check_map(call, 4, "mask", 1));
    plan->bundles = c->batch * groups;
    plan->bundle_channels = channels / groups;
    plan->pointwise.channels *= plan->taps;
    plan->pointwise.window =
        (gg_window){1, GG_SHAPE(plan->places), GG_SHAPE(plan->places), GG_SHAPE(1), {1}, {1}};
    return GG_OK;
}

// Reads are numbered as the mask's elements are: by bundle, tap and place.
static int64_t read_count(const deform_plan *plan) {
    return plan->bundles * plan->taps * plan->places;
}

static int64_t offset_position(const deform_plan *plan, int64_t read, int axis) {
    return (read / plan->places * plan->sampler.image.rank + axis) * plan->places +
           read % plan->places;
}

static double undeformed(const deform_plan *plan, int64_t read, int axis) {
    const gg_window *w = &plan->convolution.window;
    return (double)gg_window_cell(
        w, axis, gg_shape_locate(&w->places, read % plan->places).dim[axis],
        gg_shape_locate(&w->kernel, read / plan->places % plan->taps).dim[axis]);
}

// With its cotangents left out.
static gg_probe probe_of(const gg_call *call, int64_t read) {
    const deform_plan *plan = call->plan;
    int64_t step = plan->taps * plan->places;
    gg_probe probe = {.sampler = &plan->sampler,
                      .x = call->in[0],
                      .start = read / step * plan->bundle_channels *
                               gg_shape_count(&plan->sampler.image),
                      .channels = plan->bundle_channels,
                      .dy_step = step,
                      .factor = call->in[4] ? call->in[4]->real[read] : 1};
    for (int axis = 0; axis < plan->sampler.image.rank; axis++) {
        double cell = undeformed(plan, read, axis);
        double offset = call->in[2]->real[offset_position(plan, read, axis)];
        probe.point.at[axis] = cell + offset;
        probe.point.extent[axis] = (fabs(cell) + fabs(offset) + 1) / 2;
    }
    return probe;
}

// Where a read of its bundle's first channel lies among the columns.
static int64_t column_position(const deform_plan *plan, int64_t read) {
    int64_t step = plan->taps * plan->places;
    return read / step * plan->bundle_channels * step + read % step;
}

static gg_status create_columns(const gg_call *call, gg_tensor **columns) {
    const deform_plan *plan = call->plan;
    gg_shape shape = GG_SHAPE(plan->bundles, plan->bundle_channels, plan->taps, plan->places);
    return gg_tensor_create_in(call->arena, GG_FLOAT64, &shape, columns);
}

// Adds the convolution of the columns, or that of their errors, to y.
static gg_status convolve_reads(const gg_call *call, bool errors, const gg_tensor *weights,
                                gg_tensor *y) {
    const deform_plan *plan = call->plan;
    gg_tensor *columns;
    GG_TRY(create_columns(call, &columns));
    gg_sample sample = gg_sample_create(call->arena, &plan->sampler);
    int64_t cells = gg_shape_count(&plan->sampler.image);
    for (int64_t read = 0; columns->count && read < read_count(plan); read++) {
        gg_probe probe = probe_of(call, read);
        gg_sample_at(&plan->sampler, &probe.point, &sample);
        double *column = columns->real + column_position(plan, read);
        for (int64_t c = 0, start = probe.start; c < probe.channels; c++, start += cells)
            column[c * probe.dy_step] =
                !errors       ? probe.factor * gg_sample_value(&sample, probe.x, start)
                : sample.open ? INFINITY
                              : fabs(probe.factor) * gg_sample_error(&sample, probe.x, start);
    }
    return gg_convolve(call->arena, &plan->pointwise, columns->real, weights->real, y->real);
}

static gg_status deform_conv_forward(gg_call *call) {
    gg_add_bias(call->in[3], call->out[0]);
    return convolve_reads(call, false, call->in[1], call->out[0]);
}

static gg_status deform_conv_bound(const gg_call *call, gg_tensor **scale) {
    int64_t terms = ((const deform_plan *)call->plan)->pointwise.channels;
    const gg_tensor *weights, *y = call->out[0];
    GG_TRY(gg_magnitudes(call->arena, call->in[1], &weights));
    GG_TRY(convolve_reads(call, true, weights, scale[0]));
    for (int64_t i = 0; i < y->count; i++)
        scale[0]->real[i] = gg_interpolation_scale(
            y->type, y->real[i], scale[0]->real[i] + sqrt((double)terms + 1) * fabs(y->real[i]));
    return gg_bound_bias(call->arena, call->in[3], terms, scale[0]);
}

static void deform_conv_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                     gg_kinks *kinks) {
    const deform_plan *plan = call->plan;
    gg_tensor *cotangents;
    if (create_columns(call, &cotangents) != GG_OK ||
        gg_convolve_transposed(call->arena, &plan->pointwise, dy[0]->real, call->in[1]->real,
                               cotangents->real) != GG_OK)
        return;
    gg_sample scratch = gg_sample_create(call->arena, &plan->sampler);
    for (int64_t read = 0; cotangents->count && read < read_count(plan); read++) {
        gg_probe probe = probe_of(call, read);
        probe.dy = cotangents->real + column_position(plan, read);
        for (int axis = 0; axis < plan->sampler.image.rank; axis++)
            gg_sample_kink(kinks, &probe, axis, (gg_place){2, offset_position(plan, read, axis)}, 1,
                           &scratch);
    }
}

// [bundles, 1, taps * places], from offsets [bundles, taps, axes, places].
static gg_value *emit_coordinate(gg_builder *b, const deform_plan *plan, gg_value *offsets,
                                 int axis) {
    gg_tensor *cells;
    gg_status status = gg_tensor_create_in(b->arena, offsets->type,
                                           &GG_SHAPE(plan->taps, 1, plan->places), &cells);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    for (int64_t read = 0; read < cells->count; read++)
        cells->real[read] = undeformed(plan, read, axis);
    gg_value *moved = gg_add(b, gg_constant(b, cells), gg_slice(b, offsets, 2, axis, axis + 1));
    return gg_reshape(b, moved, &GG_SHAPE(plan->bundles, 1, cells->count));
}

static gg_value *emit_columns(gg_builder *b, const gg_expansion *e) {
    const deform_plan *plan = e->call->plan;
    const gg_shape *image = &plan->sampler.image;
    gg_shape by_axis = GG_SHAPE(plan->bundles, plan->taps, image->rank, plan->places);
    gg_value *offsets = gg_reshape(b, gg_widen(b, e->x[2]), &by_axis),
             *coordinates[GG_MAX_SAMPLED_AXES];
    for (int axis = 0; axis < image->rank; axis++)
        coordinates[axis] = emit_coordinate(b, plan, offsets, axis);
    gg_shape bundled = GG_SHAPE(plan->bundles, plan->bundle_channels, gg_shape_count(image));
    gg_value *x = gg_reshape(b, gg_widen(b, e->x[0]), &bundled);
    gg_value *columns = gg_emit_samples(b, &plan->sampler, x, coordinates);
    return e->x[4] ? gg_mul(b, columns, gg_reshape(b, gg_widen(b, e->x[4]), &coordinates[0]->shape))
                   : columns;
}

static gg_status deform_conv_expand(gg_builder *b, gg_expansion *e) {
    const deform_plan *plan = e->call->plan;
    const gg_convolution *c = &plan->pointwise;
    gg_value *columns = gg_reshape(b, emit_columns(b, e),
                                   &GG_SHAPE(c->batch, c->groups, c->channels, plan->places));
    gg_value *weights =
        gg_reshape(b, gg_widen(b, e->x[1]), &GG_SHAPE(c->groups, c->filters, c->channels));
    gg_value *y = gg_binary(b, "MatMul", weights, columns);
    if (e->x[3])
        y = gg_add(b, y, gg_reshape(b, gg_widen(b, e->x[3]), &GG_SHAPE(c->groups, c->filters, 1)));
    e->y[0] = gg_cast(b, gg_reshape(b, y, &e->call->out[0]->shape), e->x[0]->type);
    return GG_OK;
}

static void deform_conv_fuzz(gg_fuzz *f) {
    static const gg_fills offsets = {"default|0|exact|{choice: [-1.5, -0.5, 0.5]}|{normal: [0, 8]}",
                                     .is_free = true};
    gg_fuzz_convolution c = gg_fuzz_convolve(f, GG_WINDOW_SUMS, "2|1|3");
    int64_t channels = c.x.dim[1], taps = gg_shape_span(&c.weights, 2, c.weights.rank);
    const int64_t groups[] = {1, channels, 2};
    int64_t bundles = groups[gg_pick_index(
        f, "offset groups", channels % 2 ? "one|for each channel" : "one|for each channel|two")];
    gg_fuzz_int(f, "offset_group", bundles);
    gg_shape map = c.y;
    map.dim[1] = bundles * taps;
    if (gg_fuzz_wants(f, "mask"))
        gg_fuzz_input(f, "mask", map, &gg_values_within_one);
    map.dim[1] *= c.x.rank - 2;
    gg_fuzz_input(f, "offset", map, &offsets);
    gg_fuzz_spend(f, (double)(16 << c.x.rank) * (double)(c.x.dim[0] * channels) * (double)taps *
                         (double)gg_shape_span(&c.y, 2, c.y.rank));
}

const gg_op gg_op_deform_conv = {
    .name = "DeformConv",
    .versions = {19, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T},
               {"W", GG_T},
               {"offset", GG_T},
               {"B", GG_T | GG_OPTIONAL},
               {"mask", GG_T | GG_OPTIONAL}},
    .attributes = {{"dilations", GG_INT_LIST},
                   {"group", GG_INT, 1},
                   {"kernel_shape", GG_INT_LIST},
                   {"offset_group", GG_INT, 1},
                   {"pads", GG_INT_LIST},
                   {"strides", GG_INT_LIST}},
    .shape = deform_conv_shape,
    .forward = deform_conv_forward,
    .bound = deform_conv_bound,
    .subgradients = deform_conv_subgradients,
    .expand = deform_conv_expand,
    .fuzz = deform_conv_fuzz,
};
