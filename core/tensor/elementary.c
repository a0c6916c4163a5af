// Elementary functions over arrays.
#include "core/tensor/elementary.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/tensor/elementary_avx.h"

enum { NANOSECONDS_OF_A_CALL = 10 };

typedef struct {
    double (*f)(double);
    const double *x;
    double *y;
} application;

static gg_status apply_span(void *context, int64_t first, int64_t end) {
    const application *a = context;
    if (gg_widest_isa() >= GG_ISA_AVX2)
        first += gg_apply_avx(a->f, a->x + first, a->y + first, end - first);
    for (int64_t i = first; i < end; i++)
        a->y[i] = a->f(a->x[i]);
    return GG_OK;
}

void gg_apply_each(double (*f)(double), const double *x, double *y, int64_t count) {
    (void)gg_parallel(count, NANOSECONDS_OF_A_CALL, apply_span, &(application){f, x, y});
}
