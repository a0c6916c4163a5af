// A mixed-radix fast Fourier transform, and its rounding bound.
#include "reference/kernels/fourier.h"

#include "core/tensor/elementary.h"

#include <sys/param.h>

enum { LONGEST_UNREDUCED = 64 };

gg_status gg_fourier_start(gg_arena *arena, int64_t length, bool inverse, gg_fourier *f) {
    gg_tensor *memory;
    gg_shape shape = GG_SHAPE(4, length, 2);
    GG_TRY(gg_shape_check(&shape));
    GG_TRY(gg_tensor_create_in(arena, GG_FLOAT64, &shape, &memory));
    gg_complex *at = (gg_complex *)memory->real;
    *f = (gg_fourier){length, inverse, at, at + length, at + 2 * length, at + 3 * length};
    for (int64_t k = 0; k < length; k++) {
        double half_turns = 2 * (double)k / (double)length, sine = gg_sinpi(half_turns);
        f->roots[k] = (gg_complex){gg_cospi(half_turns), inverse ? sine : -sine};
    }
    return GG_OK;
}

void gg_fourier_load(const gg_fourier *f, gg_samples x) {
    for (int64_t n = 0; n < f->length; n++)
        f->signal[n] = (gg_complex){n < x.count ? x.at[n * x.step] : 0,
                                    n < x.count && x.parts == 2 ? x.at[n * x.step + 1] : 0};
}

static int64_t smallest_factor(int64_t n) {
    for (int64_t factor = 2; factor <= n / factor; factor++)
        if (n % factor == 0)
            return factor;
    return n;
}

// y[k] = sum over j of w^(jk) x[j * step], with w the n-th root of unity. For n = p m that is
// the sum over r < p of w^(rk) Y_r[k mod m], where Y_r transforms every p-th sample from r on.
static void transform(const gg_fourier *f, const gg_complex *x, int64_t step, gg_complex *y) {
    int64_t n = f->length / step;
    if (n == 1) {
        *y = *x;
        return;
    }
    int64_t p = smallest_factor(n), m = n / p;
    for (int64_t r = 0; r < p; r++)
        transform(f, x + r * step, step * p, y + r * m);
    for (int64_t k = 0; k < n; k++) {
        const gg_complex *parts = y + k % m;
        gg_complex sum = parts[0];
        for (int64_t r = 1, power = k; r < p; r++, power += power + k < n ? k : k - n) {
            gg_complex w = f->roots[power * step], z = parts[r * m];
            sum.real += w.real * z.real - w.imaginary * z.imaginary;
            sum.imaginary += w.real * z.imaginary + w.imaginary * z.real;
        }
        f->spare[k] = sum;
    }
    for (int64_t k = 0; k < n; k++)
        y[k] = f->spare[k];
}

static void store(gg_samples y, int64_t k, gg_complex z) {
    y.at[k * y.step] = z.real;
    if (y.parts == 2)
        y.at[k * y.step + 1] = z.imaginary;
}

static double divisor_of(const gg_fourier *f) {
    return f->inverse ? (double)f->length : 1;
}

void gg_fourier_transform(const gg_fourier *f, gg_samples y) {
    double divisor = divisor_of(f);
    transform(f, f->signal, 1, f->result);
    for (int64_t k = 0; k < y.count; k++)
        store(y, k, (gg_complex){f->result[k].real / divisor, f->result[k].imaginary / divisor});
}

static double magnitude(gg_complex z) {
    return fabs(z.real) + fabs(z.imaginary);
}

// Each of log2 N stages spreads an error of about u ||x|| over all bins, and the stages that make
// the largest bin make others beside it. Other lengths than powers of two go through sines of
// angles up to pi N (Bluestein's chirp), whose rounding costs about u N ||x||. That is allowed up
// to N = LONGEST_UNREDUCED; beyond it, a kernel has to reduce its angles. With an infinity or a
// NaN, each algorithm has its own result.
void gg_fourier_bound(const gg_fourier *f, gg_samples scale) {
    double squares = 0, peak = 0, stages = 1;
    transform(f, f->signal, 1, f->result);
    for (int64_t n = 0; n < f->length; n++) {
        gg_complex x = f->signal[n];
        squares += x.real * x.real + x.imaginary * x.imaginary;
        peak = MAX(peak, magnitude(f->result[n]));
    }
    for (int64_t n = f->length; n > 1; n /= 2)
        stages++;
    double angles = f->length & (f->length - 1) ? (double)MIN(f->length, LONGEST_UNREDUCED) : 0;
    double size = isfinite(squares)
                      ? ((sqrt(stages) + angles) * sqrt(squares) + peak) / divisor_of(f)
                      : INFINITY;
    for (int64_t k = 0; k < scale.count; k++)
        store(scale, k, (gg_complex){size, size});
}

double gg_fourier_cost(int64_t length) {
    int64_t factors = 0, rest = length;
    for (int64_t factor = 2; factor * factor <= rest; factor++)
        for (; rest % factor == 0; rest /= factor)
            factors += factor;
    return 4 * (double)length * (double)(factors + rest);
}
