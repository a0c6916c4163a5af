// GridSample: reads X at the points of a grid, whose coordinates run from -1 to 1 across the image
// and are listed from the innermost axis outwards.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/pointwise.h"
#include "reference/kernels/sampling.h"
#include "reference/kernels/window.h"
#include "reference/program/differentiate.h"

typedef struct {
    gg_sampler sampler;
    int64_t channels, cells, points; // of one image
} grid_plan;

static gg_status grid_sample_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape, *grid = &call->in[1]->shape;
    int rank = x->rank - 2;
    GG_REQUIRE(rank > 0 && grid->rank == x->rank && grid->dim[0] == x->dim[0] &&
                   grid->dim[rank + 1] == rank,
               "a grid %s does not fit an input %s", GG_SHAPE_TEXT(grid), GG_SHAPE_TEXT(x));
    gg_padding padding = gg_is(call, "padding_mode", "zeros")    ? GG_ZEROS
                         : gg_is(call, "padding_mode", "border") ? GG_BORDER
                                                                 : GG_REFLECTION;
    grid_plan *plan = GG_PLAN(call, grid_plan);
    *plan = (grid_plan){{gg_spatial_shape(x),
                         {gg_interpolation_of(call), -0.75},
                         padding,
                         gg_int(call, "align_corners")},
                        x->dim[1],
                        gg_shape_span(x, 2, x->rank),
                        gg_shape_span(grid, 1, rank + 1)};
    GG_TRY(gg_sampler_check(&plan->sampler));
    GG_REQUIRE(call->in[0]->type != GG_BOOL || plan->sampler.filter.mode == GG_NEAREST,
               "booleans cannot be interpolated in mode '%s'", gg_text(call, "mode"));
    gg_shape y = *x;
    for (int axis = 0; axis < rank; axis++)
        y.dim[axis + 2] = grid->dim[axis + 1];
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

// The coordinate is (g + 1) * rate + origin.
static double rate_of(const gg_sampler *s, int axis) {
    return (double)(s->image.dim[axis] - s->align_corners) / 2;
}

static double origin_of(const gg_sampler *s) {
    return s->align_corners ? 0 : -0.5;
}

// Points are numbered through the whole batch.
static int64_t point_count(const gg_call *call) {
    return call->in[1]->count / ((const grid_plan *)call->plan)->sampler.image.rank;
}

static int64_t grid_position(const gg_sampler *s, int64_t point, int axis) {
    return (point + 1) * s->image.rank - 1 - axis;
}

static gg_point point_at(const gg_call *call, int64_t index) {
    const gg_sampler *s = call->plan;
    gg_point point = {0};
    for (int axis = 0; axis < s->image.rank; axis++) {
        double g = call->in[1]->real[grid_position(s, index, axis)], rate = rate_of(s, axis);
        point.at[axis] = (g + 1) * rate + origin_of(s);
        point.extent[axis] = (fabs(g) + 1 + (s->padding == GG_REFLECTION)) * rate;
    }
    return point;
}

// Where the first channel of a point starts in X, and lies in Y.
static int64_t x_start(const grid_plan *plan, int64_t point) {
    return point / plan->points * plan->channels * plan->cells;
}

static int64_t y_start(const grid_plan *plan, int64_t point) {
    return point / plan->points * plan->channels * plan->points + point % plan->points;
}

static gg_element element_of(const grid_plan *plan, const gg_sample *sample, const gg_tensor *x,
                             int64_t start) {
    if (plan->sampler.filter.mode == GG_NEAREST)
        return sample->count ? x->elements[start + sample->taps[0].cell] : (gg_element){0};
    double value = gg_sample_value(sample, x, start);
    return gg_is_floating(x->type) ? (gg_element){.real = value}
                                   : (gg_element){.integer = gg_saturate(x->type, value)};
}

static double scale_of(const grid_plan *plan, const gg_sample *sample, const gg_tensor *x,
                       int64_t start) {
    if (sample->open || plan->sampler.filter.mode == GG_NEAREST)
        return sample->open ? INFINITY : 0;
    return gg_interpolation_scale(x->type, gg_sample_value(sample, x, start),
                                  gg_sample_error(sample, x, start));
}

// Fills the output, or else its scale.
static gg_status sample_grid(const gg_call *call, gg_tensor *scale) {
    const grid_plan *plan = call->plan;
    gg_sample sample = gg_sample_create(call->arena, &plan->sampler);
    for (int64_t p = 0; p < point_count(call); p++) {
        gg_point point = point_at(call, p);
        gg_sample_at(&plan->sampler, &point, &sample);
        for (int64_t c = 0; c < plan->channels; c++) {
            int64_t start = x_start(plan, p) + c * plan->cells,
                    at = y_start(plan, p) + c * plan->points;
            if (scale)
                scale->real[at] = scale_of(plan, &sample, call->in[0], start);
            else
                call->out[0]->elements[at] = element_of(plan, &sample, call->in[0], start);
        }
    }
    return GG_OK;
}

static gg_status grid_sample_forward(gg_call *call) {
    return sample_grid(call, NULL);
}

static gg_status grid_sample_bound(const gg_call *call, gg_tensor **scale) {
    return sample_grid(call, scale[0]);
}

// An interpolated integer may be rounded either way, so the backend's is followed too.
static double grid_sample_kink_distance(const gg_call *call) {
    const gg_sampler *s = call->plan;
    if (s->filter.mode != GG_NEAREST)
        return gg_is_floating(call->in[0]->type) ? INFINITY : DBL_MAX;
    double nearest = DBL_MAX;
    for (int64_t p = 0; p < point_count(call); p++) {
        gg_point point = point_at(call, p);
        for (int axis = 0; axis < s->image.rank; axis++)
            nearest =
                gg_nearer_kink(nearest, gg_nearest_distance(s, &point, axis) / rate_of(s, axis));
    }
    return nearest;
}

static void grid_sample_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                     gg_kinks *kinks) {
    const grid_plan *plan = call->plan;
    const gg_sampler *s = &plan->sampler;
    gg_sample scratch = gg_sample_create(call->arena, s);
    for (int64_t p = 0; plan->channels && p < point_count(call); p++) {
        gg_probe probe = {s,
                          point_at(call, p),
                          call->in[0],
                          x_start(plan, p),
                          plan->channels,
                          dy[0]->real + y_start(plan, p),
                          plan->points,
                          1};
        for (int axis = 0; axis < s->image.rank; axis++)
            gg_sample_kink(kinks, &probe, axis, (gg_place){1, grid_position(s, p, axis)},
                           rate_of(s, axis), &scratch);
    }
}

static gg_status grid_sample_expand(gg_builder *b, gg_expansion *e) {
    const grid_plan *plan = e->call->plan;
    const gg_sampler *s = &plan->sampler;
    int rank = s->image.rank;
    gg_dtype type =
        e->x[0]->type == GG_FLOAT64 || e->x[1]->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32;
    gg_shape listed = GG_SHAPE(e->x[1]->shape.dim[0], plan->points, rank);
    gg_value *grid = gg_swap_axes(b, gg_reshape(b, gg_cast(b, e->x[1], type), &listed), 1, 2);
    gg_value *coordinates[GG_MAX_SAMPLED_AXES];
    for (int axis = 0; axis < rank; axis++) {
        gg_value *g = gg_slice(b, grid, 1, rank - 1 - axis, rank - axis);
        coordinates[axis] =
            gg_plus(b, gg_scale(b, gg_plus(b, g, 1), rate_of(s, axis)), origin_of(s));
    }
    gg_value *y = gg_emit_samples(b, s, gg_cast(b, e->x[0], type), coordinates);
    e->y[0] = gg_cast(b, gg_reshape(b, y, &e->call->out[0]->shape), e->x[0]->type);
    return GG_OK;
}

// As in PyTorch, the nearest cell gives the grid a gradient of zeros.
static void grid_sample_gradient(gg_builder *b, gg_backward *g) {
    gg_expansion_gradient(b, g, NULL);
    if (g->wants[1] && !g->dx[1])
        g->dx[1] = gg_zeros_like(b, g->x[1]);
}

static gg_status grid_sample_upgrade(gg_builder *b, gg_expansion *e) {
    const char *mode = gg_text(e->call, "mode");
    if (b->opset >= 20 && gg_starts_with(mode, "bi"))
        mode += strlen("bi");
    e->y[0] = gg_emit(b, "GridSample", GG_IN(e->x[0], e->x[1]),
                      GG_WITH(GG_A_TEXT("mode", mode), gg_same(e->call, "padding_mode"),
                              gg_same(e->call, "align_corners")));
    return GG_OK;
}

static void grid_sample_fuzz(gg_fuzz *f) {
    static const gg_fills points = {"{uniform: [-1, 1]}|{uniform: [-1.5, 1.5]}|{uniform: [-7, 7]}|"
                                    "{choice: [-1, 1, 0.3]}|{uniform: [0.9, 1.1]}|large_logits",
                                    .is_free = true};
    static const char *const names[] = {"points across", "points down", "points deep"};
    gg_shape x = gg_pick_image(f, f->version < 20 ? "2" : "2|1|3"), grid = x;
    int rank = x.rank - 2;
    for (int back = 0; back < rank; back++)
        grid.dim[rank - back] = gg_pick_count(f, names[back]);
    grid.dim[rank + 1] = rank;
    if (f->type == GG_BOOL)
        gg_fuzz_set(f, GG_A_TEXT("mode", "nearest"));
    gg_fuzz_input(f, "X", x, &gg_interpolated_values);
    gg_fuzz_input(f, "grid", grid, &points);
    bool is_cubic = gg_fuzz_attribute_is(f, "mode", f->version < 20 ? "bicubic" : "cubic");
    gg_fuzz_spend(f, (double)(16 << (is_cubic + 1) * rank) * (double)(x.dim[1] + 2) *
                         (double)gg_shape_span(&grid, 0, rank + 1));
}

const gg_op gg_op_grid_sample = {
    .name = "GridSample",
    .versions = {16, 20, 22},
    .types = GG_NUMBERS | GG_BOOLEANS,
    .inputs = {{"X", GG_T}, {"grid", GG_REAL}},
    .attributes = {{"align_corners", GG_INT},
                   {"mode", GG_TEXT, .choices = "bilinear|nearest|bicubic", .until = 20},
                   {"mode", GG_TEXT, .choices = "linear|nearest|cubic", .since = 20},
                   {"padding_mode", GG_TEXT, .choices = "zeros|border|reflection"}},
    .shape = grid_sample_shape,
    .forward = grid_sample_forward,
    .gradient = grid_sample_gradient,
    .bound = grid_sample_bound,
    .kink_distance = grid_sample_kink_distance,
    .subgradients = grid_sample_subgradients,
    .expand = grid_sample_expand,
    .upgrade = grid_sample_upgrade,
    .fuzz = grid_sample_fuzz,
};
