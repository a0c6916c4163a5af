// The coordinates and weights of Resize.
#include "reference/resampling.h"

#include <sys/param.h>

bool gg_resampling_is_identity(const gg_resampling *r) {
    return r->from == r->to && r->over == r->under && r->start == 0 && r->end == 1;
}

// Output cell j lies at origin + (j + phase) * over / under.
typedef struct {
    double origin, phase, over, under;
} line;

static line line_of(const gg_resampling *r) {
    double from = (double)r->from, to = (double)r->to;
    const line halves = {-0.5, 0.5, r->under, r->over};
    switch (r->transformation) {
    case GG_HALF_PIXEL:
        return halves;
    case GG_HALF_PIXEL_SYMMETRIC:
        return (line){(from - to * r->under / r->over) / 2 - 0.5, 0.5, r->under, r->over};
    case GG_PYTORCH_HALF_PIXEL:
        return to > 1 ? halves : (line){.under = 1};
    case GG_ALIGN_CORNERS:
        return (line){0, 0, from - 1, fmax(to - 1, 1)};
    case GG_ASYMMETRIC:
        return (line){0, 0, r->under, r->over};
    case GG_TF_HALF_PIXEL_FOR_NN:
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

static coordinate coordinate_of(const gg_resampling *r, int64_t j) {
    line l = line_of(r);
    double travel = ((double)j + l.phase) * l.over / l.under;
    double centre = r->transformation == GG_HALF_PIXEL_SYMMETRIC ? (double)r->from / 2 : 0;
    bool exact_step = travel == 0 || is_single(l.over / l.under) || is_single(l.under / l.over);
    return (coordinate){l.origin + travel, fabs(l.origin) + fabs(travel) + centre,
                        exact_step && is_single(l.origin) && is_single(travel)};
}

static int64_t clamp(const gg_resampling *r, double cell) {
    return (int64_t)fmin(fmax(cell, 0), (double)r->from - 1);
}

static int64_t nearest_cell(const gg_resampling *r, double at) {
    const double cells[] = {[GG_PREFER_FLOOR] = ceil(at - 0.5),
                            [GG_PREFER_CEIL] = floor(at + 0.5),
                            [GG_FLOOR] = floor(at),
                            [GG_CEIL] = ceil(at)};
    return clamp(r, cells[r->nearest]);
}

static bool is_outside(const gg_resampling *r, double at) {
    return r->transformation == GG_TF_CROP_AND_RESIZE && !(at >= 0 && at <= (double)r->from - 1);
}

static double slack_of(coordinate c) {
    return c.exact ? 0 : gg_coordinate_slack(c.extent);
}

static int64_t state_of(const gg_resampling *r, coordinate c) {
    bool open = is_outside(r, c.at - slack_of(c)) != is_outside(r, c.at + slack_of(c));
    return is_outside(r, c.at) * GG_ROW_OUTSIDE | open * GG_ROW_OPEN;
}

static void fill_nearest(const gg_resampling *r, coordinate c, gg_sparse_matrix *m, int64_t j) {
    int64_t cell = nearest_cell(r, c.at), below = nearest_cell(r, c.at - slack_of(c));
    m->columns->integer[j] = cell;
    m->weights->real[j] = 1;
    m->rival[j] = below != cell ? below : nearest_cell(r, c.at + slack_of(c));
}

// With antialias the filter is this many times wider.
static double stretch_of(const gg_resampling *r) {
    return r->antialias ? fmax(r->under / r->over, 1) : 1;
}

// Cells beyond the image repeat its edge, unless they are excluded. Those just out of reach get an
// error, since a rounded coordinate may reach them.
static void fill_row(const gg_resampling *r, coordinate c, gg_sparse_matrix *m, int64_t j) {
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
                               gg_sparse_matrix *m) {
    *m = (gg_sparse_matrix){.rows = rows, .width = width};
    GG_TRY(gg_tensor_create_in(arena, GG_INT64, &GG_SHAPE(rows, width), &m->columns));
    return gg_tensor_create_in(arena, type, &m->columns->shape, &m->weights);
}

gg_status gg_resampling_matrix(gg_arena *arena, const gg_resampling *r, gg_sparse_matrix *m) {
    bool nearest = r->filter.mode == GG_NEAREST;
    double width = nearest ? 1 : floor(2 * gg_filter_radius(r->filter) * stretch_of(r) + 0.5) + 1;
    GG_TRY(create_matrix(arena, GG_FLOAT64, r->to, gg_saturate(GG_INT64, width), m));
    GG_TRY(gg_tensor_create_in(arena, GG_FLOAT64, &m->columns->shape, &m->errors));
    m->state = GG_NEW(arena, int64_t, r->to);
    m->rival = GG_NEW(arena, int64_t, r->to);
    for (int64_t j = 0; j < r->to; j++) {
        coordinate c = coordinate_of(r, j);
        m->state[j] = state_of(r, c);
        if (!(m->state[j] & GG_ROW_OUTSIDE))
            (nearest ? fill_nearest : fill_row)(r, c, m, j);
    }
    return GG_OK;
}

gg_status gg_resampling_adjoint(gg_arena *arena, const gg_resampling *r, gg_dtype type,
                                gg_sparse_matrix *adjoint) {
    gg_sparse_matrix m;
    gg_tensor *used;
    GG_TRY(gg_resampling_matrix(arena, r, &m));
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
