// Every draw is uniform, and comes from a label: an element's position, its value, or its row.
#include "harness/judge/noise/jitter.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"

#include <math.h>
#include <sys/param.h>

enum { BLOCK = 256 };

// The share of the largest possible lean that a pass takes. The limits then allow all of it.
static const double lean_share = 0.35;

typedef enum { BY_POSITION, BY_VALUE, BY_ROW } labelling;

// One tensor's draws. A row goes by its first value, so that equal rows draw alike.
typedef struct {
    const gg_tensor *x;
    gg_key key;
    labelling by;
    int64_t width, *row_labels;
} drawing;

static drawing drawing_for(gg_arena *arena, const gg_tensor *x, gg_key key, labelling by) {
    drawing d = {x, key, by, x->shape.rank ? x->shape.dim[x->shape.rank - 1] : 1};
    int64_t rows = by == BY_ROW && x->count ? x->count / d.width : 0;
    d.row_labels = rows ? GG_NEW(arena, int64_t, rows) : NULL;
    for (int64_t row = 0; row < rows; row++)
        d.row_labels[row] = x->integer[row * d.width];
    return d;
}

static void draw(const drawing *d, int64_t first, int count, double *offsets) {
    int64_t labels[BLOCK];
    for (int i = 0; d->by == BY_POSITION && i < count; i++)
        labels[i] = first + i;
    if (d->by != BY_ROW) {
        gg_random_offsets(d->key, d->by == BY_VALUE ? d->x->integer + first : labels, offsets,
                          count);
        return;
    }
    double of_rows[BLOCK];
    int64_t row = first / d->width;
    gg_random_offsets(d->key, d->row_labels + row, of_rows,
                      (int)((first + count - 1) / d->width - row + 1));
    for (int64_t i = 0, k = 0; i < count; k++)
        for (int64_t end = MIN((row + k + 1) * d->width - first, count); i < end; i++)
            offsets[i] = of_rows[k];
}

// No value changes its sign by its own rounding, and zero has none.
GG_VECTORISED static void round_block(const double *x, gg_format_bits format, const double *widths,
                                      const double *offsets, double vanishing, int count,
                                      double *y) {
    for (int i = 0; i < count; i++) {
        double size = fabs(x[i]),
               width = MIN(gg_last_place(x[i], format.precision, format.min_exponent), 2 * size);
        double moved = x[i] + MAX(width, widths[i]) * offsets[i];
        y[i] = MAX(size, widths[i]) < vanishing ? 0 * x[i] : moved;
    }
}

typedef struct {
    drawing drawing;
    gg_format_bits format;
    const double *widths;
    double vanishing, *y;
} rounding;

static void round_chunk(void *context, int64_t start, int64_t end) {
    static const double none[BLOCK];
    const rounding *r = context;
    for (int64_t first = start; first < end; first += BLOCK) {
        int count = (int)MIN(BLOCK, end - first);
        double offsets[BLOCK];
        draw(&r->drawing, first, count, offsets);
        round_block(r->drawing.x->real + first, r->format, r->widths ? r->widths + first : none,
                    offsets, r->vanishing, count, r->y + first);
    }
}

void gg_jitter(const gg_tensor *x, gg_format_bits format, const double *widths, gg_draws draws,
               gg_tensor *y) {
    gg_arena arena = {0};
    double vanishing = draws.are_shared
                           ? ldexp(1, format.min_exponent - (format.flushes ? 0 : format.precision))
                           : 0;
    labelling by = !draws.are_shared ? BY_POSITION : widths ? BY_ROW : BY_VALUE;
    gg_in_chunks(
        x->count, round_chunk,
        &(rounding){drawing_for(&arena, x, draws.key, by), format, widths, vanishing, y->real});
    gg_arena_free(&arena);
}

typedef struct {
    const gg_kernel_error *error;
    gg_format_bits format;
    double *widths;
} widening;

GG_VECTORISED static void widths_chunk(void *context, int64_t first, int64_t end) {
    const widening w = *(widening *)context;
    const double *terms = w.error->terms, *error = w.error->rounding;
    for (int64_t i = first; i < end; i++) {
        double width =
            MAX(gg_last_place(terms[i], w.format.precision, w.format.min_exponent), 2 * error[i]);
        w.widths[i] = terms[i] > 0 ? width : 0;
    }
}

gg_status gg_widths_of_sum(const gg_tensor *y, const gg_kernel_error *error, gg_format_bits format,
                           gg_tensor **widths) {
    GG_TRY(gg_tensor_allocate(GG_FLOAT64, &y->shape, widths));
    gg_in_chunks(y->count, widths_chunk, &(widening){error, format, (*widths)->real});
    return GG_OK;
}

typedef struct {
    drawing drawing;
    gg_kernel_error error;
    bool is_shared;
    double common; // functions and accumulators may lean, so a shared pass has one draw for them
} moving;

// A result that is left open must differ from the exact one, which may be a NaN itself.
GG_VECTORISED static void move_chunk(void *context, int64_t start, int64_t end) {
    const moving m = *(moving *)context;
    const gg_kernel_error error = m.error;
    const double deviations = sqrt(12);
    double offsets[BLOCK], commons[BLOCK], moves[BLOCK];
    const double *leanings = m.is_shared ? commons : offsets;
    for (int64_t i = 0; i < MIN(BLOCK, end - start); i++)
        commons[i] = m.common;
    for (int64_t first = start; first < end; first += BLOCK) {
        int count = (int)MIN(BLOCK, end - first);
        double *x = m.drawing.x->real + first;
        if (!m.is_shared || error.declared)
            draw(&m.drawing, first, count, offsets);
        for (int i = 0; i < count; i++)
            moves[i] = deviations * error.rounding[first + i] * leanings[i];
        for (int i = 0; error.declared && i < count; i++)
            moves[i] += deviations * error.declared[first + i] * offsets[i];
        for (int i = 0; error.lean && i < count; i++) {
            double drawn = 2 * leanings[i];
            moves[i] += error.lean[first + i] * (error.is_approximate ? drawn : -lean_share);
        }
        for (int i = 0; i < count; i++) {
            double moved = x[i] + moves[i] * copysign(1, x[i]), open = isnan(x[i]) ? INFINITY : NAN;
            x[i] = error.rounding[first + i] < INFINITY ? moved : open;
        }
    }
}

void gg_jitter_by(gg_tensor *y, const gg_kernel_error *error, gg_draws draws) {
    if (!error->rounding)
        return;
    gg_arena arena = {0};
    labelling by = !draws.are_shared                             ? BY_POSITION
                   : error->shared > 0 && !error->is_elementwise ? BY_ROW
                                                                 : BY_VALUE;
    moving m = {drawing_for(&arena, y, draws.key, by), *error, draws.are_shared};
    gg_random_offsets(draws.key, &(int64_t){-1}, &m.common, 1);
    gg_in_chunks(y->count, move_chunk, &m);
    gg_arena_free(&arena);
}
