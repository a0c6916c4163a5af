// MaxRoiPool: each region is rounded to whole cells and cut into bins, which may overlap. A bin
// gives its largest element, or 0 if it lies outside the image.
#include "core/base/limit.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/sampling.h"
#include "reference/program/execute.h"

// Rounded corners beyond this are refused, so that products with a number of bins fit.
enum { FARTHEST_CELL = 1 << 30 };

static gg_status max_roi_pool_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape, *rois = &call->in[1]->shape;
    gg_ints bins = gg_int_list(call, "pooled_shape");
    GG_REQUIRE(x->rank == 4 && gg_shape_equal(rois, &GG_SHAPE(rois->dim[0], 5)),
               "the inputs have shapes %s and %s, but must be [N,C,H,W] and [R,5]",
               GG_SHAPE_TEXT(x), GG_SHAPE_TEXT(rois));
    GG_REQUIRE(bins.count == 2 && MIN(bins.at[0], bins.at[1]) > 0 &&
                   MAX(bins.at[0], bins.at[1]) <= FARTHEST_CELL,
               "pooled_shape must be two sizes from 1 to %d", FARTHEST_CELL);
    gg_set_output(call, 0, call->in[0]->type,
                  &GG_SHAPE(rois->dim[0], x->dim[1], bins.at[0], bins.at[1]));
    return GG_OK;
}

// A rectangle in one plane of X.
typedef struct {
    int64_t image, first[2], size[2];
} box;

// The box of a bin, which are numbered through all regions. Its edges are multiples of a quotient.
// `loose` adds the cell that a kernel may take in where that is inexact and an edge is whole.
static gg_status box_of(const gg_call *call, const gg_tensor *rois, int64_t bin, bool loose,
                        box *to) {
    const int64_t *x = call->in[0]->shape.dim, *bins = call->out[0]->shape.dim + 2;
    const double *roi = rois->real + bin / (bins[0] * bins[1]) * 5;
    GG_REQUIRE(roi[0] >= 0 && roi[0] < (double)x[0],
               "batch index %g is out of range for a batch of %" PRId64, roi[0], x[0]);
    to->image = (int64_t)roi[0];
    for (int axis = 0; axis < 2; axis++) {
        double first = round(gg_round(GG_FLOAT32, roi[2 - axis] * gg_float(call, "spatial_scale")));
        double last = round(gg_round(GG_FLOAT32, roi[4 - axis] * gg_float(call, "spatial_scale")));
        GG_REQUIRE(fabs(first) <= FARTHEST_CELL && fabs(last) <= FARTHEST_CELL,
                   "a region goes from %g to %g", first, last);
        int64_t n = bins[axis], i = axis ? bin % n : bin / bins[1] % n,
                length = (int64_t)fmax(last - first + 1, 1);
        double quotient = (double)length / (double)n;
        bool widen = loose && gg_round(GG_FLOAT32, quotient) != quotient;
        int64_t low = (int64_t)first + (i * length - widen) / n;
        int64_t high = (int64_t)first + howmany((i + 1) * length + widen, n);
        to->first[axis] = MAX(low, 0);
        to->size[axis] = MAX(MIN(high, x[2 + axis]) - to->first[axis], 0);
    }
    return GG_OK;
}

static int64_t area_of(const box *b) {
    return b->size[0] * b->size[1];
}

// Element i of a box, as a position in channel c of X.
static int64_t position_in(const gg_call *call, const box *b, int64_t c, int64_t i) {
    const int64_t *x = call->in[0]->shape.dim;
    return ((b->image * x[1] + c) * x[2] + b->first[0] + i / b->size[1]) * x[3] + b->first[1] +
           i % b->size[1];
}

// The same for element `position` of the output, with its channel.
static gg_status locate(const gg_call *call, int64_t position, bool loose, box *b, int64_t *c) {
    const gg_shape *y = &call->out[0]->shape;
    int64_t bins = gg_shape_span(y, 2, 4);
    *c = position / bins % y->dim[1];
    return box_of(call, call->in[1], position / bins / y->dim[1] * bins + position % bins, loose,
                  b);
}

static gg_status pool_bins(const gg_call *call, bool loose, gg_tensor *y) {
    for (int64_t position = 0; position < y->count; position++) {
        box b;
        int64_t c;
        GG_TRY(locate(call, position, loose, &b, &c));
        for (int64_t i = 0; i < area_of(&b); i++) {
            double x = call->in[0]->real[position_in(call, &b, c, i)];
            if (i == 0 || x > y->real[position] || isnan(x))
                y->real[position] = x;
        }
    }
    return GG_OK;
}

static gg_status max_roi_pool_forward(gg_call *call) {
    return pool_bins(call, false, call->out[0]);
}

// Exact, but for the maximum of the looser box, and open for a NaN.
static gg_status max_roi_pool_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(pool_bins(call, true, scale[0]));
    for (int64_t i = 0; i < scale[0]->count; i++)
        scale[0]->real[i] =
            isnan(scale[0]->real[i]) ? INFINITY : gg_scale_admitting(call->out[0], i, scale[0], i);
    return GG_OK;
}

static double max_roi_pool_kink_distance(const gg_call *call) {
    const gg_tensor *rois = call->in[1];
    double nearest = DBL_MAX, scale = gg_float(call, "spatial_scale");
    for (int64_t i = 0; i < rois->count; i += 5)
        for (int corner = 1; corner < 5; corner++) {
            double at = rois->real[i + corner] * scale;
            nearest = gg_nearer_kink(nearest, (at - floor(at) - 0.5) / scale);
        }
    return nearest;
}

static void max_roi_pool_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                      gg_kinks *kinks) {
    const gg_tensor *x = call->in[0], *y = call->out[0];
    gg_place *tied = GG_NEW(call->arena, gg_place, x->count ? gg_shape_span(&x->shape, 2, 4) : 0);
    box b;
    for (int64_t position = 0, c;
         position < y->count && locate(call, position, false, &b, &c) == GG_OK; position++) {
        int64_t count = 0;
        for (int64_t i = 0; i < area_of(&b); i++)
            if (x->real[position_in(call, &b, c, i)] == y->real[position])
                tied[count++] = (gg_place){0, position_in(call, &b, c, i)};
            else if (isnan(y->real[position]))
                gg_nan_kink(kinks, (gg_place){0, position_in(call, &b, c, i)});
        gg_tie(kinks, tied, count, dy[0]->real[position], GG_TO_THE_FIRST);
    }
}

// [bins, slots]: the cells of each bin among those of all images. Spare slots repeat the last cell,
// and an empty bin has the one past them all.
static gg_status list_cells(gg_builder *b, const gg_expansion *e, gg_tensor **table) {
    const gg_call *call = e->call;
    const gg_shape *x = &e->x[0]->shape, *y = &call->out[0]->shape;
    int64_t bins = y->dim[0] * gg_shape_span(y, 2, 4), cells = gg_shape_span(x, 2, 4), slots = 1;
    const gg_tensor *rois;
    box area;
    GG_TRY(gg_limit_check(GG_LIMIT_MEMORY, (double)bins * sizeof(gg_element)));
    GG_TRY(gg_value_known(b->program, e->x[1], &rois));
    for (int64_t bin = 0; bin < bins; bin++) {
        GG_TRY(box_of(call, rois, bin, false, &area));
        slots = MAX(slots, area_of(&area));
    }
    GG_TRY(gg_tensor_create_in(b->arena, GG_INT64, &GG_SHAPE(bins, slots), table));
    for (int64_t bin = 0; bin < bins; bin++) {
        GG_TRY(box_of(call, rois, bin, false, &area));
        int64_t last = area_of(&area) - 1, start = area.image * cells;
        area.image = 0;
        for (int64_t i = 0; i < slots; i++)
            (*table)->integer[bin * slots + i] =
                last < 0 ? x->dim[0] * cells : start + position_in(call, &area, 0, MIN(i, last));
    }
    return GG_OK;
}

// The regions count only as whole cells, which decide the shapes here.
static gg_status max_roi_pool_expand(gg_builder *b, gg_expansion *e) {
    const int64_t *x = e->x[0]->shape.dim, *y = e->call->out[0]->shape.dim;
    gg_tensor *table;
    GG_TRY(list_cells(b, e, &table));
    gg_value *planes =
        gg_reshape(b, gg_swap_axes(b, e->x[0], 0, 1), &GG_SHAPE(x[1], x[0] * x[2] * x[3]));
    planes = gg_concat(b, GG_IN(planes, gg_filled(b, planes->type, &GG_SHAPE(x[1], 1), 0)), 1);
    gg_value *read =
        gg_emit(b, "Gather", GG_IN(planes, gg_constant(b, table)), GG_WITH(GG_AN_INT("axis", 1)));
    gg_value *winners = gg_emit(b, "ArgMax", GG_IN(read), GG_WITH(GG_AN_INT("axis", 2)));
    gg_value *largest =
        gg_emit(b, "GatherElements", GG_IN(read, winners), GG_WITH(GG_AN_INT("axis", 2)));
    e->y[0] = gg_swap_axes(b, gg_reshape(b, largest, &GG_SHAPE(y[1], y[0], y[2], y[3])), 0, 1);
    return GG_OK;
}

static void max_roi_pool_fuzz(gg_fuzz *f) {
    static const gg_fills values = {"default|exact|{uniform: [-2, -1]}|negative_mean|some_nans"};
    gg_shape x = gg_pick_image(f, "2");
    int64_t bins[2];
    bins[0] = gg_pick_count(f, "rows of bins");
    bins[1] = gg_pick_count(f, "columns of bins");
    gg_fuzz_ints(f, "pooled_shape", bins, 2);
    gg_fuzz_input(f, "X", x, &values);
    double planes = (double)(gg_fuzz_regions(f, &x, true) * x.dim[1]);
    gg_fuzz_spend(f, 64 * planes * (double)(x.dim[2] + bins[0]) * (double)(x.dim[3] + bins[1]));
}

const gg_op gg_op_max_roi_pool = {
    .name = "MaxRoiPool",
    .versions = {1, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"rois", GG_T | GG_NO_GRADIENT}},
    .attributes = {{"pooled_shape", GG_INT_LIST, .required = true},
                   {"spatial_scale", GG_FLOAT, 1, .tries = "default|0.5|0.0625|0.3|2"}},
    .shape = max_roi_pool_shape,
    .forward = max_roi_pool_forward,
    .bound = max_roi_pool_bound,
    .kink_distance = max_roi_pool_kink_distance,
    .subgradients = max_roi_pool_subgradients,
    .expand = max_roi_pool_expand,
    .fuzz = max_roi_pool_fuzz,
};
