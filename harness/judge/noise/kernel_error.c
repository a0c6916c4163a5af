// The model of each kind of arithmetic. docs/reference/arithmetic.md gives the same formulas.
#include "harness/judge/noise/kernel_error.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "reference/program/bound.h"

#include <sys/param.h>

// The standard deviation of one rounding, relative to the value, in units of roundoff.
static const double one_rounding = 0.42;

// That of a library function, as a share of its bound's scale: about one unit in the last place.
static const double one_function = 1;

// Terms this alike differ by about a hundredth.
static const double all_the_same = 0.9999;

enum { BLOCK = 256 };
enum { FAST_TANH_BITS = 11, FAST_SINE_BITS = 21, WINOGRAD_REACH = 3, WINOGRAD_GROWTH = 24 };

typedef struct {
    const gg_call *call;
    const gg_arithmetic *arithmetic;
    int bits;
    const gg_tensor *y;
    gg_kernel_error *error;
} modelling;

static double unit_of(int bits) {
    return gg_power_of_two(-bits);
}

// Of a declared precision, or 0 if it takes nothing from the tensor's own.
static double coarser_unit(const modelling *m, int declared) {
    return declared && declared < m->bits ? unit_of(declared) : 0;
}

// 0 where they have no fewer bits than float32.
static double intermediate_unit(const modelling *m) {
    int bits = m->arithmetic->intermediate_bits ? m->arithmetic->intermediate_bits : m->bits;
    return bits < GG_FLOAT32_BITS ? unit_of(bits) : 0;
}

static double *numbers(const modelling *m, double **slot) {
    return *slot ? *slot : (*slot = GG_NEW(m->call->arena, double, m->y->count));
}

static bool is_named(const gg_call *call, const char *const *names) {
    while (*names && !gg_equal(*names, call->op->name))
        names++;
    return *names;
}

// Each element takes the largest within reach along an axis.
static void spread_along(const modelling *m, int64_t step, int64_t length, double *x) {
    const double *before = gg_arena_copy(m->call->arena, x, m->y->count, sizeof *x);
    for (int64_t i = 0; i < m->y->count; i++)
        for (int64_t at = i / step % length, other = MAX(at - WINOGRAD_REACH, 0);
             other <= MIN(at + WINOGRAD_REACH, length - 1); other++)
            x[i] = MAX(x[i], before[i + (other - at) * step]);
}

// The transforms mix a tile's elements and magnify their roundings, so the error is the tile's.
static void model_winograd(const modelling *m, int64_t count, double operand_unit) {
    double *sizes = GG_NEW(m->call->arena, double, m->y->count),
           *declared = numbers(m, &m->error->declared);
    for (int64_t i = 0; i < m->y->count; i++)
        sizes[i] = m->error->terms[i] + gg_finite_magnitude(m->y->real[i]);
    int64_t step = 1;
    for (int axis = m->y->shape.rank - 1; axis >= 2; step *= m->y->shape.dim[axis--])
        spread_along(m, step, m->y->shape.dim[axis], sizes);
    double unit = fmax(fmax(operand_unit, intermediate_unit(m)),
                       unit_of(GG_FLOAT32_BITS) * (1 + sqrt((double)count) / 8));
    for (int64_t i = 0; i < m->y->count; i++)
        declared[i] += WINOGRAD_GROWTH * unit * sizes[i];
}

gg_sum_factors gg_sum_factors_of(const gg_arithmetic *a, int bits, const gg_terms *terms) {
    const modelling *m = &(modelling){.arithmetic = a, .bits = bits};
    double count = (double)terms->count,
           operand = terms->are_products ? coarser_unit(m, a->operand_bits) : 0;
    gg_sum_factors f = {.of_terms = sqrt(2) * one_rounding * operand,
                        .of_result = (a->operands_cut ? 4 : 2) * operand};

    int accumulator =
        a->accumulator_bits ? MIN(a->accumulator_bits, GG_FLOAT32_BITS) : GG_FLOAT32_BITS;
    bool narrow = accumulator < GG_FLOAT32_BITS;
    bool on_tensor_cores =
        terms->are_products && (m->bits < GG_FLOAT32_BITS || operand > 0 || narrow);
    double unit = unit_of(accumulator), drift = fmin(unit * count, 1);
    if (!a->accumulator_rounds && on_tensor_cores) {
        // Every term is cut at the accumulator's last place, and the accumulator once for a block.
        f.of_sums = 0.6 * unit * sqrt(count);
        f.of_result += 4 * unit;
        f.of_alike = drift;
        f.of_partials = drift / (narrow ? 16 : 4);
    } else if (narrow && a->accumulator_rounds) {
        f.of_sums = 0.3 * unit * sqrt(count);
        f.of_alike = drift;
    }

    if (!a->accumulator_rounds)
        f.of_same = fmin(unit_of(GG_FLOAT32_BITS) * count / 2, 1);
    double stored = a->partial_sums > 1 && m->bits < GG_FLOAT32_BITS ? unit_of(m->bits) : 0;
    double finished = terms->is_finished ? intermediate_unit(m) : 0;
    f.of_sums = hypot(f.of_sums, one_rounding * hypot(stored, finished));
    f.of_result += stored;

    return f;
}

// How equal some terms are, from 0 to 1. It is 0 where float64 lost them beside a bias.
static double likeness_beside(double bias, double sum, double all_squares, double root) {
    double squares = all_squares - bias * bias;
    double alike = sum / (root * sqrt(squares));
    return squares > 0x1p-32 * all_squares ? MIN(alike, 1) : 0;
}

typedef struct {
    const double *y;
    gg_terms terms;
    gg_sum_factors factors;
    gg_kernel_error *error;
    double *same; // what terms that are all the same add to the lean; NULL if that is nothing
} summing;

// For each element of a block. `size` is the root of its terms' squares.
typedef struct {
    double y[BLOCK], size[BLOCK], alike[BLOCK], partial[BLOCK], reached[BLOCK];
} sum_sizes;

GG_VECTORISED static void size_up(const summing *s, int64_t first, int count,
                                  sum_sizes *restrict z) {
    const double *results = s->y + first, *squares = s->terms.squares + first,
                 *biases = s->terms.biases ? s->terms.biases + first : NULL;
    double root = sqrt((double)s->terms.count);
    for (int i = 0; i < count; i++) {
        double y = z->y[i] = z->reached[i] = gg_finite_magnitude(results[i]);
        double size = z->size[i] = MAX(gg_finite_magnitude(sqrt(squares[i])), y / root);
        z->alike[i] = size > 0 ? y / (root * size) : 0;
        z->partial[i] = MAX(size, y) + 0.4 * MIN(size, y);
    }
    // A bias does not make the other terms differ, and may cancel the sum that they reach.
    for (int i = 0; biases && i < count; i++) {
        double sum = gg_finite_magnitude(results[i] - biases[i]);
        z->alike[i] = MAX(z->alike[i], likeness_beside(biases[i], sum, squares[i], root));
        z->reached[i] = MAX(z->y[i], sum);
    }
}

GG_VECTORISED static void model_sum_chunk(void *context, int64_t start, int64_t end) {
    const summing s = *(summing *)context;
    const gg_kernel_error error = *s.error;
    const gg_sum_factors f = s.factors;
    double unit = unit_of(GG_FLOAT32_BITS) * sqrt((double)s.terms.count);
    for (int64_t first = start; first < end; first += BLOCK) {
        int count = (int)MIN(BLOCK, end - first);
        sum_sizes z;
        size_up(&s, first, count, &z);
        // Terms that are nearly equal round alike, so that their errors add up.
        for (int i = 0; i < count; i++) {
            double fourth = z.alike[i] * z.alike[i] * z.alike[i] * z.alike[i];
            s.terms.squares[first + i] = z.size[i];
            error.rounding[first + i] =
                unit * (0.3 * z.partial[i] + 3 * fourth * fourth * z.reached[i]);
        }
        for (int i = 0; error.declared && i < count; i++)
            error.declared[first + i] = f.of_terms * z.size[i] + f.of_sums * z.partial[i];
        for (int i = 0; error.lean && i < count; i++)
            error.lean[first + i] = f.of_result * z.y[i] + f.of_partials * (z.y[i] + z.size[i]) +
                                    f.of_alike * z.alike[i] * z.reached[i];
        for (int i = 0; s.same && i < count; i++)
            s.same[first + i] += z.alike[i] > all_the_same ? f.of_same * z.reached[i] : 0;
    }
}

static gg_status model_sum(const modelling *m) {
    gg_terms terms;
    GG_TRY(m->call->op->terms(m->call, &terms));
    gg_sum_factors f = gg_sum_factors_of(m->arithmetic, m->bits, &terms);
    m->error->shared = terms.is_finished ? intermediate_unit(m) : 0;
    gg_kernel_error *error = m->error;
    numbers(m, &error->rounding);
    if (f.of_terms + f.of_sums > 0)
        numbers(m, &error->declared);
    if (f.of_result + f.of_alike > 0)
        numbers(m, &error->lean);
    error->terms = terms.squares;
    summing s = {m->y->real, terms, f, error};
    if (f.of_same > GG_BOUND_FACTOR * unit_of(GG_FLOAT32_BITS) * sqrt((double)terms.count))
        s.same = error->lean ? error->lean : GG_NEW(m->call->arena, double, m->y->count);
    gg_in_chunks(m->y->count, model_sum_chunk, &s);
    if (s.same && !error->lean &&
        gg_tensor_peak(&(gg_tensor){GG_FLOAT64, .count = m->y->count, .real = s.same}) > 0)
        error->lean = s.same;
    if (m->arithmetic->winograd &&
        is_named(m->call, (const char *[]){"Conv", "ConvTranspose", NULL}))
        model_winograd(m, terms.count, coarser_unit(m, m->arithmetic->operand_bits));
    return GG_OK;
}

// Whether it is no function: it takes a rounding or two of the four operations, or only converts.
static bool is_plain_arithmetic(const gg_call *call) {
    return is_named(call,
                    (const char *[]){"Add", "Sub", "Mul", "Cast", "CastLike", "LeakyRelu", "PRelu",
                                     "Dropout", "Shrink", "HardSigmoid", "HardSwish", NULL});
}

static double function_unit(const modelling *m) {
    const gg_arithmetic *a = m->arithmetic;
    bool through_tanh =
        a->fast_functions &&
        is_named(m->call, (const char *[]){"Tanh", "Sigmoid", "Gelu", "Swish", "Mish", NULL});
    bool declared =
        a->function_bits && a->function_bits < GG_FLOAT32_BITS && !is_plain_arithmetic(m->call);
    return fmax(through_tanh ? unit_of(FAST_TANH_BITS) : 0,
                declared ? unit_of(a->function_bits) : 0);
}

// The fast sine and cosine have an absolute error, which grows beyond pi, and the tangent is their
// quotient. The fast power is exp2(b log2 a), whose error grows with that exponent.
static void model_intrinsic(const modelling *m) {
    const gg_call *call = m->call;
    double *lean = numbers(m, &m->error->lean), unit = 2 * unit_of(FAST_SINE_BITS);
    bool is_power = gg_equal(call->op->name, "Pow"), is_tangent = gg_equal(call->op->name, "Tan");
    m->error->is_approximate = true;
    for (int64_t i = 0; i < m->y->count; i++) {
        double y = gg_finite_magnitude(m->y->real[i]);
        if (is_power)
            lean[i] += y > 0 ? unit * y * (1 + fabs(log2(y))) : 0;
        else
            lean[i] += unit * (is_tangent ? 1 + y * y : 1) *
                       fmax(1, gg_finite_magnitude(call->in[0]->real[i]) / M_PI);
    }
}

// `steps` holds the size of what the formula rounds. Bits that are declared for intermediates also
// apply to an operator that has none of its own, and they may be cut.
static void model_formula(const modelling *m, const double *steps, double intermediate,
                          double function) {
    double *declared = intermediate > 0 ? numbers(m, &m->error->declared) : NULL;
    double leaning = 2 * function + (m->arithmetic->intermediate_bits ? 2 * intermediate : 0);
    double least = gg_power_of_two(
        gg_dtype_describe(m->y->type)->min_exponent); // under which roundings are no finer
    double *lean = leaning > 0 ? numbers(m, &m->error->lean) : NULL;
    for (int64_t i = 0; i < m->y->count; i++) {
        double size = gg_finite_magnitude(steps[i]);
        if (declared)
            declared[i] = 0.3 * intermediate * (size > 0 ? MAX(size, least) : 0);
        if (lean)
            lean[i] = leaning * size;
    }
    m->error->shared = intermediate;
    m->error->is_approximate = function > 0;
}

static gg_status model_function(modelling *m, gg_kernel_error *errors) {
    const gg_call *call = m->call;
    double intermediate =
               call->op->is_formula || m->arithmetic->intermediate_bits ? intermediate_unit(m) : 0,
           function = function_unit(m);
    if (call->op->bound == gg_bound_rounded && intermediate + function == 0)
        return GG_OK;
    gg_tensor **scales, **steps = NULL;
    GG_TRY(gg_bound_scales(call, &scales));
    gg_call formula = *call;
    formula.exact_sums = true;
    if (intermediate + function > 0)
        GG_TRY(gg_bound_scales(&formula, &steps));
    for (int k = 0; k < call->output_count; k++) {
        m->y = call->out[k];
        m->error = &errors[k];
        if (!m->y || !scales[k] || !gg_is_real(m->y->type))
            continue;
        m->error->rounding = scales[k]->real;
        for (int64_t i = 0; i < m->y->count; i++)
            m->error->rounding[i] *= one_function * unit_of(GG_FLOAT32_BITS);
        if (steps)
            model_formula(m, steps[k]->real, intermediate, function);
        if (m->arithmetic->fast_functions &&
            is_named(call, (const char *[]){"Sin", "Cos", "Tan", "Pow", NULL}))
            model_intrinsic(m);
    }
    return GG_OK;
}

gg_status gg_kernel_errors(const gg_call *call, const gg_arithmetic *arithmetic, int bits,
                           gg_kernel_error **errors) {
    *errors = GG_NEW(call->arena, gg_kernel_error, MAX(call->output_count, 1));
    modelling m = {
        .call = call, .arithmetic = arithmetic, .bits = bits, .y = call->out[0], .error = *errors};
    m.error->is_elementwise = call->op->flags & GG_OP_ELEMENTWISE;
    if (call->op->bound == gg_bound_exact)
        return GG_OK;
    bool is_sum = call->op->terms && gg_is_real(m.y->type) && m.y->count && call->in[0]->count;
    return is_sum ? model_sum(&m) : model_function(&m, *errors);
}
