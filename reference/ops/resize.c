// Resize and its forerunner Upsample: interpolation along one axis after another.
//
// The shape rules turn the attributes, scales and sizes of any version into a `resampling` for each
// axis. That gives a sparse matrix from the cells of the input to those of the output, which the
// forward pass and the bound multiply by, and the gradient by its transpose.
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/narrow.h"
#include "reference/kernels/sampling.h"

typedef enum {
    HALF_PIXEL,
    HALF_PIXEL_SYMMETRIC,
    PYTORCH_HALF_PIXEL,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TF_HALF_PIXEL_FOR_NN,
    TF_CROP_AND_RESIZE,
} transformation_mode;

typedef enum { PREFER_FLOOR, PREFER_CEIL, FLOOR, CEIL } nearest_mode;

// In the order of transformation_mode and nearest_mode.
static const char *const transformations[] = {
    "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
    "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"};
static const char *const nearest_modes[] = {"round_prefer_floor", "round_prefer_ceil", "floor",
                                            "ceil"};

// What a node asks for along one axis.
typedef struct {
    int64_t from, to;
    double over, under; // the scale is over / under, kept apart so that ties are exact
    double start, end;  // of the crop
    transformation_mode transformation;
    gg_filter filter;
    nearest_mode nearest;
    bool antialias, exclude_outside;
} resampling;

typedef struct {
    resampling along[GG_MAX_RANK];
    int axes[GG_MAX_RANK], axis_count; // that roi, scales and sizes refer to
} resize_plan;

static bool is_identity(const resampling *r) {
    return r->from == r->to && r->over == r->under && r->start == 0 && r->end == 1;
}

static int choice_of(const gg_call *call, const char *name, const char *const *choices) {
    int choice = 0;
    while (!gg_is(call, name, choices[choice]))
        choice++;
    return choice;
}

// Upsample, and Resize at opset 10: the coordinates are asymmetric.
static bool is_legacy(const gg_call *call) {
    return call->version < 11;
}

static gg_status start_plan(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    resize_plan *plan = GG_PLAN(call, resize_plan);
    resampling r = {.over = 1,
                    .under = 1,
                    .end = 1,
                    .transformation = ASYMMETRIC,
                    .filter = {gg_interpolation_of(call), gg_float(call, "cubic_coeff_a")},
                    .nearest = FLOOR,
                    .antialias = gg_int(call, "antialias"),
                    .exclude_outside = gg_int(call, "exclude_outside")};
    if (!is_legacy(call)) {
        r.transformation =
            (transformation_mode)choice_of(call, "coordinate_transformation_mode", transformations);
        r.nearest = (nearest_mode)choice_of(call, "nearest_mode", nearest_modes);
    }
    GG_REQUIRE(call->in[0]->type != GG_BOOL || r.filter.mode == GG_NEAREST,
               "booleans cannot be interpolated in mode '%s'", gg_text(call, "mode"));
    gg_ints axes = gg_int_list(call, "axes");
    unsigned mask;
    GG_TRY(gg_axes(axes, x->rank, &mask));
    plan->axis_count = axes.count ? (int)axes.count : x->rank;
    for (int i = 0; i < plan->axis_count; i++)
        GG_TRY(gg_axis(axes.count ? axes.at[i] : i, x->rank, &plan->axes[i]));
    for (int axis = 0; axis < x->rank; axis++) {
        r.from = r.to = x->dim[axis];
        plan->along[axis] = r;
    }
    return GG_OK;
}

static gg_status check_count(const char *name, int64_t count, int64_t needed) {
    GG_REQUIRE(count == needed, "%s has %" PRId64 " values, but needs %" PRId64, name, count,
               needed);
    return GG_OK;
}

static gg_status read_crop(resize_plan *plan, const gg_tensor *roi) {
    if (!plan->axis_count || plan->along[0].transformation != TF_CROP_AND_RESIZE)
        return GG_OK;
    GG_TRY(check_count("roi", roi ? roi->count : 0, 2 * (int64_t)plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        resampling *r = &plan->along[plan->axes[i]];
        r->start = roi->real[i];
        r->end = roi->real[plan->axis_count + i];
        GG_REQUIRE(fabs(r->start) <= FLT_MAX && fabs(r->end) <= FLT_MAX,
                   "roi goes from %g to %g, but must be finite", r->start, r->end);
    }
    return GG_OK;
}

// The size is computed in float32, in which 10 * 0.7f is 7. At opset 10 the nearest cell of a
// smaller image is the next one up, as ONNX's tests of that time had it.
static gg_status read_scales(const gg_call *call, const double *scales, int64_t count) {
    resize_plan *plan = call->plan;
    GG_TRY(check_count("scales", count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        resampling *r = &plan->along[plan->axes[i]];
        r->over = gg_round(GG_FLOAT32, scales[i]);
        GG_REQUIRE(r->over > 0 && isfinite(r->over),
                   "a scale is %g, but must be positive and finite", r->over);
        double cropped =
            gg_round(GG_FLOAT32, (double)r->from * gg_round(GG_FLOAT32, r->end - r->start));
        if (!is_identity(r))
            r->to = gg_saturate(GG_INT64, floor(gg_round(GG_FLOAT32, cropped * r->over)));
        if (is_legacy(call) && r->over < 1)
            r->nearest = CEIL;
    }
    return GG_OK;
}

// All the listed axes take the smallest of their scales, or the largest.
static void keep_aspect_ratio(resize_plan *plan, bool smallest) {
    resampling common = plan->along[plan->axes[0]];
    for (int i = 1; i < plan->axis_count; i++) {
        const resampling *r = &plan->along[plan->axes[i]];
        if ((r->over / r->under < common.over / common.under) == smallest)
            common = *r;
    }
    for (int i = 0; i < plan->axis_count; i++) {
        resampling *r = &plan->along[plan->axes[i]];
        r->over = common.over;
        r->under = common.under;
        r->to = gg_saturate(GG_INT64, floor((double)r->from * r->over / r->under + 0.5));
    }
}

static gg_status read_sizes(const gg_call *call, const gg_tensor *sizes) {
    resize_plan *plan = call->plan;
    GG_TRY(check_count("sizes", sizes->count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        resampling *r = &plan->along[plan->axes[i]];
        r->to = sizes->integer[i];
        GG_REQUIRE(r->to >= 0 && (r->from || !r->to),
                   "an axis of %" PRId64 " cannot be resized to %" PRId64, r->from, r->to);
        if (r->from) {
            r->over = (double)r->to;
            r->under = (double)r->from;
        }
    }
    if (gg_starts_with(gg_text(call, "keep_aspect_ratio_policy"), "not_"))
        keep_aspect_ratio(plan, gg_is(call, "keep_aspect_ratio_policy", "not_larger"));
    return GG_OK;
}

static gg_status set_resized_output(gg_call *call) {
    gg_shape y = call->in[0]->shape;
    for (int axis = 0; axis < y.rank; axis++)
        y.dim[axis] = ((const resize_plan *)call->plan)->along[axis].to;
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

static gg_status resize_shape(gg_call *call) {
    const gg_tensor *scales = call->in[is_legacy(call) ? 1 : 2], *sizes = call->in[3];
    bool scaled = scales && scales->count, sized = sizes && sizes->count;
    GG_REQUIRE(scaled != sized, "it needs exactly one of scales and sizes");
    GG_TRY(start_plan(call));
    GG_TRY(read_crop(call->plan, call->in[1]));
    GG_TRY(scaled ? read_scales(call, scales->real, scales->count) : read_sizes(call, sizes));
    return set_resized_output(call);
}

static gg_status upsample_shape(gg_call *call) {
    const gg_attribute *listed = gg_node_attribute(call->node, "scales");
    double scales[GG_MAX_RANK] = {1, 1, gg_float(call, "height_scale"),
                                  gg_float(call, "width_scale")};
    int64_t count = listed ? listed->count : call->in[1] ? call->in[1]->count : 4;
    for (int64_t i = 0; i < MIN(count, GG_MAX_RANK); i++) {
        scales[i] = listed ? listed->floats[i] : call->in[1] ? call->in[1]->real[i] : scales[i];
        GG_REQUIRE(scales[i] >= 1, "a scale is %g, but must be 1 or more", scales[i]);
    }
    GG_TRY(start_plan(call));
    GG_TRY(read_scales(call, scales, count));
    return set_resized_output(call);
}

// Output cell j lies at origin + (j + phase) * over / under.
typedef struct {
    double origin, phase, over, under;
} line;

static line line_of(const resampling *r) {
    double from = (double)r->from, to = (double)r->to;
    const line halves = {-0.5, 0.5, r->under, r->over};
    switch (r->transformation) {
    case HALF_PIXEL:
        return halves;
    case HALF_PIXEL_SYMMETRIC:
        return (line){(from - to * r->under / r->over) / 2 - 0.5, 0.5, r->under, r->over};
    case PYTORCH_HALF_PIXEL:
        return to > 1 ? halves : (line){.under = 1};
    case ALIGN_CORNERS:
        return (line){0, 0, from - 1, fmax(to - 1, 1)};
    case ASYMMETRIC:
        return (line){0, 0, r->under, r->over};
    case TF_HALF_PIXEL_FOR_NN:
        return (line){0, 0.5, r->under, r->over};
    default:
        return to > 1 ? (line){r->start * (from - 1), 0, (r->end - r->start) * (from - 1), to - 1}
                      : (line){(r->start + r->end) / 2 * (from - 1), .under = 1};
    }
}

typedef struct {
    double at, extent;
    bool exact; // float32 gets it right, by multiplying or by dividing
} coordinate;

static bool is_single(double x) {
    return gg_round(GG_FLOAT32, x) == x;
}

static coordinate coordinate_of(const resampling *r, int64_t j) {
    line l = line_of(r);
    double travel = ((double)j + l.phase) * l.over / l.under;
    double centre = r->transformation == HALF_PIXEL_SYMMETRIC ? (double)r->from / 2 : 0;
    bool exact_step = travel == 0 || is_single(l.over / l.under) || is_single(l.under / l.over);
    return (coordinate){l.origin + travel, fabs(l.origin) + fabs(travel) + centre,
                        exact_step && is_single(l.origin) && is_single(travel)};
}

static int64_t clamp(const resampling *r, double cell) {
    return (int64_t)fmin(fmax(cell, 0), (double)r->from - 1);
}

static int64_t nearest_cell(const resampling *r, double at) {
    const double cells[] = {[PREFER_FLOOR] = ceil(at - 0.5),
                            [PREFER_CEIL] = floor(at + 0.5),
                            [FLOOR] = floor(at),
                            [CEIL] = ceil(at)};
    return clamp(r, cells[r->nearest]);
}

static bool is_outside(const resampling *r, double at) {
    return r->transformation == TF_CROP_AND_RESIZE && !(at >= 0 && at <= (double)r->from - 1);
}

static double slack_of(coordinate c) {
    return c.exact ? 0 : gg_coordinate_slack(c.extent);
}

enum {
    ROW_OUTSIDE = 1, // of the crop: it takes the extrapolation value
    ROW_OPEN = 2,    // within rounding of the crop's leaving the image
};

static int64_t state_of(const resampling *r, coordinate c) {
    bool open = is_outside(r, c.at - slack_of(c)) != is_outside(r, c.at + slack_of(c));
    return is_outside(r, c.at) * ROW_OUTSIDE | open * ROW_OPEN;
}

// Row j has `width` entries, from j * width on. Those to spare have a weight and an error of 0.
typedef struct {
    int64_t rows, width;
    gg_tensor *columns, *weights, *errors;
    int64_t *state; // of each row
    int64_t *rival; // of a row's nearest cell: what a rounded coordinate may give, or that cell
} sparse_matrix;

static void fill_nearest(const resampling *r, coordinate c, sparse_matrix *m, int64_t j) {
    int64_t cell = nearest_cell(r, c.at), below = nearest_cell(r, c.at - slack_of(c));
    m->columns->integer[j] = cell;
    m->weights->real[j] = 1;
    m->rival[j] = below != cell ? below : nearest_cell(r, c.at + slack_of(c));
}

// With antialias the filter is this many times wider.
static double stretch_of(const resampling *r) {
    return r->antialias ? fmax(r->under / r->over, 1) : 1;
}

// Cells beyond the image repeat its edge, unless they are excluded. Those just out of reach get an
// error, since a rounded coordinate may reach them.
static void fill_row(const resampling *r, coordinate c, sparse_matrix *m, int64_t j) {
    int64_t *columns = m->columns->integer + j * m->width;
    double *weights = m->weights->real + j * m->width, *errors = m->errors->real + j * m->width;
    double stretch = stretch_of(r), total = 0;
    double reach =
        gg_filter_radius(r->filter) * stretch + fmin(gg_coordinate_slack(c.extent), 0.25);
    for (int64_t t = 0; t < m->width; t++) {
        double cell = ceil(c.at - reach) + (double)t;
        columns[t] = clamp(r, cell);
        if (cell > c.at + reach || (r->exclude_outside && (double)columns[t] != cell))
            continue;
        total += weights[t] = gg_filter_weight(r->filter, (cell - c.at) / stretch);
        errors[t] = fabs(weights[t]) + gg_filter_error(r->filter, (c.extent + 1) / stretch);
    }
    for (int64_t t = 0; (r->antialias || r->exclude_outside) && total != 0 && t < m->width; t++) {
        weights[t] /= total;
        errors[t] /= fabs(total);
    }
}

static gg_status create_matrix(gg_arena *arena, gg_dtype type, int64_t rows, int64_t width,
                               sparse_matrix *m) {
    *m = (sparse_matrix){.rows = rows, .width = width};
    GG_TRY(gg_tensor_create_in(arena, GG_INT64, &GG_SHAPE(rows, width), &m->columns));
    return gg_tensor_create_in(arena, type, &m->columns->shape, &m->weights);
}

// Neither size may be 0.
static gg_status matrix_of(gg_arena *arena, const resampling *r, sparse_matrix *m) {
    bool nearest = r->filter.mode == GG_NEAREST;
    double width = nearest ? 1 : floor(2 * gg_filter_radius(r->filter) * stretch_of(r) + 0.5) + 1;
    GG_TRY(create_matrix(arena, GG_FLOAT64, r->to, gg_saturate(GG_INT64, width), m));
    GG_TRY(gg_tensor_create_in(arena, GG_FLOAT64, &m->columns->shape, &m->errors));
    m->state = GG_NEW(arena, int64_t, r->to);
    m->rival = GG_NEW(arena, int64_t, r->to);
    for (int64_t j = 0; j < r->to; j++) {
        coordinate c = coordinate_of(r, j);
        m->state[j] = state_of(r, c);
        if (!(m->state[j] & ROW_OUTSIDE))
            (nearest ? fill_nearest : fill_row)(r, c, m, j);
    }
    return GG_OK;
}

// One pass of the tensor through the matrix of an axis, as [outer, cells, inner].
typedef struct {
    sparse_matrix matrix;
    int64_t outer, from, inner;
    gg_shape result;
} pass;

static gg_status start_pass(const gg_call *call, const gg_shape *x, int axis, pass *p) {
    const resampling *r = &((const resize_plan *)call->plan)->along[axis];
    *p = (pass){.outer = gg_shape_span(x, 0, axis),
                .from = r->from,
                .inner = gg_shape_span(x, axis + 1, x->rank),
                .result = *x};
    p->result.dim[axis] = r->to;
    return matrix_of(call->arena, r, &p->matrix);
}

// y += M x, for the matrix with these entries.
static void multiply(const pass *p, const gg_tensor *entries, const gg_tensor *x, gg_tensor *y) {
    const sparse_matrix *m = &p->matrix;
    double *to = y->real;
    for (int64_t o = 0; o < p->outer; o++)
        for (int64_t j = 0; j < m->rows; j++, to += p->inner)
            for (int64_t t = j * m->width; t < (j + 1) * m->width; t++) {
                const double *from = x->real + (o * p->from + m->columns->integer[t]) * p->inner;
                double entry = entries->real[t];
                for (int64_t i = 0; entry != 0 && i < p->inner; i++)
                    to[i] += entry * from[i];
            }
}

static void copy_nearest(const pass *p, const gg_tensor *x, gg_tensor *y) {
    gg_element *to = y->elements;
    for (int64_t o = 0; o < p->outer; o++)
        for (int64_t j = 0; j < p->matrix.rows; j++, to += p->inner)
            memcpy(to, x->elements + (o * p->from + p->matrix.columns->integer[j]) * p->inner,
                   (size_t)p->inner * sizeof *to);
}

static bool is_nearest(const gg_call *call) {
    return gg_interpolation_of(call) == GG_NEAREST;
}

static bool is_resized(const gg_call *call, int axis) {
    return !is_identity(&((const resize_plan *)call->plan)->along[axis]);
}

// Fills each element whose row along some axis has this state.
static gg_status fill_rows(const gg_call *call, int64_t state, gg_element fill, gg_tensor *y) {
    for (int axis = 0; axis < y->shape.rank; axis++) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        GG_TRY(start_pass(call, &y->shape, axis, &p));
        for (int64_t j = 0; j < p.matrix.rows; j++)
            for (int64_t o = 0; p.matrix.state[j] & state && o < p.outer; o++)
                for (int64_t i = 0; i < p.inner; i++)
                    y->elements[(o * p.matrix.rows + j) * p.inner + i] = fill;
    }
    return GG_OK;
}

static gg_status input_as_doubles(const gg_call *call, const gg_tensor **x) {
    *x = call->in[0];
    if (gg_is_floating((*x)->type))
        return GG_OK;
    gg_tensor *converted;
    GG_TRY(gg_tensor_convert(call->in[0], GG_FLOAT64, &converted));
    *x = gg_tensor_keep(call->arena, converted);
    return GG_OK;
}

static gg_element element_of(gg_dtype type, double x) {
    if (gg_is_floating(type))
        return (gg_element){.real = x};
    return (gg_element){.integer = type == GG_BOOL ? x != 0 : gg_saturate(type, gg_round_even(x))};
}

static gg_status resize_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    bool nearest = is_nearest(call);
    if (!nearest)
        GG_TRY(input_as_doubles(call, &x));
    for (int axis = x->shape.rank - 1; axis >= 0; axis--) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        gg_tensor *next;
        GG_TRY(start_pass(call, &x->shape, axis, &p));
        GG_TRY(gg_tensor_create_in(call->arena, x->type, &p.result, &next));
        if (nearest)
            copy_nearest(&p, x, next);
        else
            multiply(&p, p.matrix.weights, x, next);
        x = next;
    }
    for (int64_t i = 0; i < y->count; i++)
        y->elements[i] = x->type == y->type ? x->elements[i] : element_of(y->type, x->real[i]);
    return fill_rows(call, ROW_OUTSIDE, element_of(y->type, gg_float(call, "extrapolation_value")),
                     y);
}

// Each pass takes the sizes S = |x| to |W| S, and the errors E to |W| E + errors S.
static gg_status interpolation_bound(const gg_call *call, gg_tensor *scale) {
    const gg_tensor *sizes, *errors = NULL, *y = call->out[0];
    GG_TRY(input_as_doubles(call, &sizes));
    GG_TRY(gg_magnitudes(call->arena, sizes, &sizes));
    for (int axis = y->shape.rank - 1; axis >= 0; axis--) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        const gg_tensor *weights;
        gg_tensor *next_sizes, *next_errors;
        GG_TRY(start_pass(call, &sizes->shape, axis, &p));
        GG_TRY(gg_magnitudes(call->arena, p.matrix.weights, &weights));
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &p.result, &next_sizes));
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &p.result, &next_errors));
        multiply(&p, weights, sizes, next_sizes);
        multiply(&p, p.matrix.errors, sizes, next_errors);
        if (errors)
            multiply(&p, weights, errors, next_errors);
        sizes = next_sizes;
        errors = next_errors;
    }
    for (int64_t i = 0; errors && i < y->count; i++)
        scale->real[i] = gg_interpolation_scale(y->type, gg_tensor_at(y, i), errors->real[i]);
    return GG_OK;
}

// Where a coordinate is within rounding of a tie, either neighbour is a valid nearest cell.
typedef struct {
    sparse_matrix along[GG_MAX_RANK];
    int tied_axes;
    gg_place *places; // that one element of the output may read, the reference's own first
} rivals;

static gg_status find_rivals(const gg_call *call, rivals *r) {
    const resize_plan *plan = call->plan;
    *r = (rivals){0};
    for (int axis = 0; is_nearest(call) && call->out[0]->count && axis < call->out[0]->shape.rank;
         axis++) {
        sparse_matrix *m = &r->along[axis];
        GG_TRY(matrix_of(call->arena, &plan->along[axis], m));
        r->tied_axes +=
            memcmp(m->rival, m->columns->integer, (size_t)m->rows * sizeof *m->rival) != 0;
    }
    r->places = GG_NEW(call->arena, gg_place, 1 << r->tied_axes);
    return GG_OK;
}

static int64_t list_rivals(const gg_call *call, const rivals *r, int64_t position) {
    gg_shape at = gg_shape_locate(&call->out[0]->shape, position);
    int64_t count = 1;
    r->places[0].position = 0;
    for (int axis = 0; axis < at.rank; axis++) {
        const sparse_matrix *m = &r->along[axis];
        int64_t j = at.dim[axis], cell = m->columns->integer[j], shift = m->rival[j] - cell;
        if (m->state[j] & ROW_OUTSIDE)
            return 0;
        for (int64_t i = 0; i < count; i++) {
            r->places[i].position = r->places[i].position * call->in[0]->shape.dim[axis] + cell;
            if (shift)
                r->places[count + i].position = r->places[i].position + shift;
        }
        count *= shift ? 2 : 1;
    }
    return count;
}

static gg_status nearest_bound(const gg_call *call, gg_tensor *scale) {
    const gg_tensor *x = call->in[0], *y = call->out[0];
    rivals r;
    GG_TRY(find_rivals(call, &r));
    for (int64_t i = 0; r.tied_axes && i < y->count; i++)
        for (int64_t k = list_rivals(call, &r, i) - 1; k > 0; k--)
            scale->real[i] =
                fmax(scale->real[i], gg_scale_admitting(y, i, x, r.places[k].position));
    return GG_OK;
}

// No floating input moves across such a tie, or across the rounding of an interpolated integer, but
// the reference has to follow the backend's choice.
static double resize_kink_distance(const gg_call *call) {
    if (!is_nearest(call) && !gg_is_floating(call->in[0]->type))
        return DBL_MAX;
    rivals r;
    return find_rivals(call, &r) == GG_OK && r.tied_axes ? DBL_MAX : INFINITY;
}

static void resize_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    rivals r;
    if (find_rivals(call, &r) != GG_OK)
        return;
    for (int64_t i = 0; r.tied_axes && i < dy[0]->count; i++)
        gg_tie(kinks, r.places, list_rivals(call, &r, i), dy[0]->real[i], GG_TO_THE_FIRST);
}

static gg_status resize_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY((is_nearest(call) ? nearest_bound : interpolation_bound)(call, scale[0]));
    return fill_rows(call, ROW_OPEN, (gg_element){.real = INFINITY}, scale[0]);
}

// The matrix's transpose, with only columns and weights, the latter of this type.
static gg_status adjoint_of(gg_arena *arena, const resampling *r, gg_dtype type,
                            sparse_matrix *adjoint) {
    sparse_matrix m;
    gg_tensor *used;
    GG_TRY(matrix_of(arena, r, &m));
    GG_TRY(gg_tensor_create_in(arena, GG_INT64, &GG_SHAPE(r->from), &used));
    int64_t width = 1;
    for (int64_t i = 0; i < m.weights->count; i++) {
        int64_t count = used->integer[m.columns->integer[i]] += m.weights->real[i] != 0;
        width = MAX(width, count);
    }
    GG_TRY(create_matrix(arena, type, r->from, width, adjoint));
    for (int64_t i = 0; i < m.weights->count; i++) {
        if (m.weights->real[i] == 0)
            continue;
        int64_t row = m.columns->integer[i], slot = row * width + --used->integer[row];
        adjoint->columns->integer[slot] = i / m.width;
        adjoint->weights->real[slot] = m.weights->real[i];
    }
    return GG_OK;
}

// Each cell gathers the cotangents of the outputs that read it.
static gg_value *emit_adjoint(gg_builder *b, const resampling *r, gg_value *dy, int axis) {
    sparse_matrix m;
    gg_status status = b->status == GG_OK ? adjoint_of(b->arena, r, dy->type, &m) : b->status;
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    gg_shape result = dy->shape;
    result.dim[axis] = r->from;
    gg_shape flat = GG_SHAPE(gg_shape_span(&result, 0, axis), r->to,
                             gg_shape_span(&result, axis + 1, result.rank));
    gg_value *read =
        gg_emit(b, "Gather", GG_IN(gg_reshape(b, dy, &flat), gg_constant(b, m.columns)),
                GG_WITH(GG_AN_INT("axis", 1)));
    gg_value *weights = gg_reshape(b, gg_constant(b, m.weights), &GG_SHAPE(m.rows, m.width, 1));
    return gg_reshape(b, gg_reduce(b, "ReduceSum", gg_mul(b, read, weights), 1U << 2), &result);
}

static void resize_gradient(gg_builder *b, gg_backward *g) {
    const resize_plan *plan = g->call->plan;
    if (!g->call->out[0]->count) {
        g->dx[0] = gg_zeros_like(b, g->x[0]);
        return;
    }
    gg_value *dx = gg_widen(b, g->dy[0]);
    for (int axis = 0; axis < g->x[0]->shape.rank; axis++)
        if (is_resized(g->call, axis))
            dx = emit_adjoint(b, &plan->along[axis], dx, axis);
    gg_set_gradient(b, g, 0, dx);
}

// The axes of a legacy node that round one way.
static gg_value *emit_legacy(gg_builder *b, const gg_call *call, gg_value *x,
                             nearest_mode nearest) {
    const resize_plan *plan = call->plan;
    gg_tensor *scales;
    gg_status status =
        gg_tensor_create_in(b->arena, GG_FLOAT32, &GG_SHAPE(plan->axis_count), &scales);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    bool any = false;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        scales->real[axis] = plan->along[axis].nearest == nearest ? plan->along[axis].over : 1;
        any |= scales->real[axis] != 1;
    }
    return !any ? x
                : gg_emit(
                      b, "Resize", GG_IN(x, NULL, gg_constant(b, scales)),
                      GG_WITH(GG_A_TEXT("mode", gg_interpolation_of(call) == GG_NEAREST ? "nearest"
                                                                                        : "linear"),
                              GG_A_TEXT("coordinate_transformation_mode", "asymmetric"),
                              GG_A_TEXT("nearest_mode", nearest_modes[nearest])));
}

static gg_status resize_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    if (is_legacy(call)) {
        e->y[0] = emit_legacy(b, call, emit_legacy(b, call, e->x[0], CEIL), FLOOR);
        return GG_OK;
    }
    if (gg_is(call, "coordinate_transformation_mode", "tf_half_pixel_for_nn"))
        return GG_FAIL(GG_UNSUPPORTED, "tf_half_pixel_for_nn has no equivalent after opset 12");
    gg_value *inputs[4];
    for (int k = 0; k < GG_COUNT(inputs); k++)
        inputs[k] = k == 0 || (call->in[k] && call->in[k]->count) ? e->x[k] : NULL;
    e->y[0] = gg_emit(b, "Resize", (gg_values){inputs, GG_COUNT(inputs)},
                      (gg_attributes){call->node->attributes, call->node->attribute_count});
    return GG_OK;
}

#define GEOMETRY (GG_SINGLE | GG_SHAPING | GG_NO_GRADIENT)
#define TRANSFORMATIONS "half_pixel|pytorch_half_pixel|align_corners|asymmetric|tf_crop_and_resize"
#define RESIZE_FAMILY                                                                              \
    .types = GG_NUMBERS | GG_BOOLEANS, .forward = resize_forward, .gradient = resize_gradient,     \
    .bound = resize_bound, .kink_distance = resize_kink_distance,                                  \
    .subgradients = resize_subgradients, .upgrade = resize_upgrade

// Gives x, and the axes to resize in rising order.
static int pick_resized(gg_fuzz *f, gg_shape *x, int64_t *axes) {
    enum { CHANNELS_FIRST, CHANNELS_LAST, ANY_AXES };
    static const char layouts[] = "channels first|channels last|any axes";
    gg_pick_rarely(f, "layout", layouts, 2);
    int layout = gg_pick_index(f, "layout", layouts), count = 0;
    *x = layout == ANY_AXES ? gg_pick_filled_shape(f, 1, 4) : gg_pick_image(f, "2|1|3");
    int first = layout == CHANNELS_FIRST ? 2 : layout == CHANNELS_LAST;
    for (int axis = first; axis < x->rank - (layout == CHANNELS_LAST); axis++)
        if (layout != ANY_AXES || axis == x->rank - 1 || gg_fuzz_random(f, "axes", axis, 0, 2))
            axes[count++] = axis;
    if (layout == CHANNELS_LAST && !f->source)
        *x = gg_channels_last(*x);
    return count;
}

// Each factor is exact or rounds up in float32, so that no precision gives another size.
static double pick_factor(gg_fuzz *f, int64_t from, bool is_last) {
    bool only_grows = gg_equal(f->op->name, "Upsample");
    const char *name =
        is_last || !gg_pick_flag(f, "factors that differ") ? "factor" : "other factor";
    const char *factor = gg_pick(
        f, name, only_grows ? "2|3|1.5|1.1|1|8" : "2|0.5|3|1.5|0.75|0.3|1.1|1|8|to any size");
    double value;
    if (!gg_parse_real(factor, &value))
        return ((double)gg_pick_count(f, is_last ? "new size" : "other new size") + 0.5) /
               (double)from;
    return value * (double)from < 1 ? 1.5 / (double)from : value;
}

static void fuzz_crop(gg_fuzz *f, const bool *is_resized, int count) {
    static const double crops[][2] = {{0.25, 0.75}, {0, 1}, {0.1, 0.8}, {-0.3, 1.4}, {0.9, 0.2}};
    int form = gg_pick_index(f, "crop", "the middle|all|uneven|over the edges|mirrored");
    double roi[2 * GG_MAX_RANK];
    for (int i = 0; i < 2 * count; i++)
        roi[i] = crops[is_resized[i % count] ? form : 1][i / count];
    gg_fuzz_floats(f, "roi", roi, 2 * (int64_t)count);
}

// Leaves out the attributes that have no effect. Returns whether there is a crop.
static bool pick_method(gg_fuzz *f) {
    if (f->type == GG_BOOL)
        gg_fuzz_omit(f, "mode");
    bool nearest = gg_fuzz_attribute_is(f, "mode", "nearest");
    bool crops = gg_fuzz_attribute_is(f, "coordinate_transformation_mode", "tf_crop_and_resize");
    if (!gg_fuzz_attribute_is(f, "mode", "cubic"))
        gg_fuzz_omit(f, "cubic_coeff_a");
    if (!crops || f->type == GG_BOOL)
        gg_fuzz_omit(f, "extrapolation_value");
    gg_fuzz_omit(f, nearest ? "antialias" : "nearest_mode");
    if (nearest)
        gg_fuzz_omit(f, "exclude_outside");
    else if (f->version >= 11)
        gg_pick_rarely(f, "exclude_outside", "default|1", 2);
    return crops;
}

// A crop comes with sizes: the text and ONNX's shape inference disagree on what scales then give.
static void resize_fuzz(gg_fuzz *f) {
    gg_shape x;
    int64_t axes[GG_MAX_RANK], sizes[GG_MAX_RANK];
    double scales[GG_MAX_RANK], cells = 1;
    bool is_resized[GG_MAX_RANK] = {0}, crops = pick_method(f);
    int resized = pick_resized(f, &x, axes);
    bool is_listed = gg_fuzz_has(f, "axes") && gg_pick_rare_flag(f, "axes", 2);
    bool is_sized = crops || gg_fuzz_wants(f, "sizes");
    int count = is_listed ? resized : x.rank;
    for (int i = 0; i < resized; i++)
        is_resized[is_listed ? i : axes[i]] = true;
    for (int i = 0; i < count; i++) {
        int axis = is_listed ? (int)axes[i] : i;
        scales[i] = is_resized[i] ? pick_factor(f, x.dim[axis], axis == axes[resized - 1]) : 1;
        sizes[i] = (int64_t)(scales[i] * (double)x.dim[axis]);
        cells *= fmax(scales[i], 1);
    }
    for (int i = 0; is_listed && i < count; i++)
        axes[i] = gg_spell_axis(f, (int)axes[i], x.rank);
    gg_fuzz_input(f, "X", x, &gg_interpolated_values);
    if (is_listed)
        gg_fuzz_ints(f, "axes", axes, count);
    if (!is_listed || !is_sized)
        gg_fuzz_omit(f, "keep_aspect_ratio_policy");
    if (crops)
        fuzz_crop(f, is_resized, count);
    else if (f->version == 11)
        gg_fuzz_floats(f, "roi", scales, 0);
    if (is_sized)
        gg_fuzz_ints(f, "sizes", sizes, count);
    if (!is_sized || f->version == 11)
        gg_fuzz_floats(f, "scales", scales, is_sized ? 0 : count);
    gg_fuzz_spend(f, 64 * cells * (double)gg_shape_count(&x));
}

const gg_op gg_op_resize = {
    .name = "Resize",
    .versions = {10, 11, 13, 18, 19},
    .inputs = {{"X", GG_T},
               {"roi", GEOMETRY | GG_OPTIONAL, .since = 11},
               {"scales", GEOMETRY | GG_OPTIONAL},
               {"sizes", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 11}},
    .attributes = {{"mode", GG_TEXT, .choices = "nearest|linear", .until = 11},
                   {"mode", GG_TEXT, .choices = "nearest|linear|cubic", .since = 11},
                   {"coordinate_transformation_mode", GG_TEXT,
                    .choices = TRANSFORMATIONS "|tf_half_pixel_for_nn", .since = 11, .until = 13},
                   {"coordinate_transformation_mode", GG_TEXT, .choices = TRANSFORMATIONS,
                    .since = 13, .until = 19},
                   {"coordinate_transformation_mode", GG_TEXT,
                    .choices = TRANSFORMATIONS "|half_pixel_symmetric", .since = 19},
                   {"nearest_mode", GG_TEXT,
                    .choices = "round_prefer_floor|round_prefer_ceil|floor|ceil", .since = 11},
                   {"cubic_coeff_a", GG_FLOAT, -0.75, .since = 11, .tries = "default|-0.5"},
                   {"exclude_outside", GG_INT, .since = 11},
                   {"extrapolation_value", GG_FLOAT, .since = 11, .tries = "default|10"},
                   {"antialias", GG_INT, .since = 18},
                   {"axes", GG_INT_LIST, .since = 18},
                   {"keep_aspect_ratio_policy", GG_TEXT,
                    .choices = "stretch|not_larger|not_smaller", .since = 18}},
    .shape = resize_shape,
    RESIZE_FAMILY,
    .fuzz = resize_fuzz,
};

const gg_op gg_op_upsample = {
    .name = "Upsample",
    .versions = {1, 7, 9, 10},
    .inputs = {{"X", GG_T}, {"scales", GEOMETRY, .since = 9}},
    .attributes = {{"mode", GG_TEXT, .choices = "nearest|bilinear", .until = 7},
                   {"mode", GG_TEXT, .choices = "nearest|linear", .since = 7},
                   {"height_scale", GG_FLOAT, .required = true, .until = 7},
                   {"width_scale", GG_FLOAT, .required = true, .until = 7},
                   {"scales", GG_FLOAT_LIST, .required = true, .since = 7, .until = 9}},
    .shape = upsample_shape,
    RESIZE_FAMILY,
    .fuzz = resize_fuzz,
    .fuzz_types = (GG_NUMBERS | GG_BOOLEANS) & ~GG_TYPE_BIT(GG_BFLOAT16),
    .fuzz_until = 10,
};
