// Tables that weigh a signal or its spectrum: the Hann, Hamming and Blackman windows, and
// MelWeightMatrix. An integer `output_datatype` truncates.
#include "reference/kernels/kit.h"

// How near to a whole number float32 arithmetic may land on either side of it.
static const double NEARLY_WHOLE = 0x1p-19;

static gg_status set_table(gg_call *call, const gg_shape *shape) {
    gg_dtype type;
    GG_TRY(gg_type_attribute(call, "output_datatype", GG_NUMBERS, GG_FLOAT32, &type));
    gg_set_output(call, 0, type, shape);
    return GG_OK;
}

static void store(gg_tensor *y, int64_t position, double weight) {
    if (gg_is_floating(y->type))
        y->real[position] = weight;
    else
        y->integer[position] = gg_saturate(y->type, weight);
}

static gg_status window_shape(gg_call *call) {
    int64_t size = 0;
    GG_TRY(gg_require_integer(call, 0, &size));
    return set_table(call, &GG_SHAPE(size));
}

static int64_t period_of(const gg_call *call) {
    return call->out[0]->count - !gg_int(call, "periodic");
}

// w[n] = a0 - a1 cos(2 pi n / N) + a2 cos(4 pi n / N). For N = 0 that is undefined, and 1 here.
static gg_status cosine_window(gg_call *call, double a0, double a1, double a2) {
    int64_t period = period_of(call);
    for (int64_t n = 0; n < call->out[0]->count; n++) {
        double half_turns = period ? 2 * (double)n / (double)period : 1;
        store(call->out[0], n, a0 - a1 * gg_cospi(half_turns) + a2 * gg_cospi(2 * half_turns));
    }
    return GG_OK;
}

// The terms add up to 1 and cancel, and an angle of up to 2 pi is rounded before a cosine that
// counts for a half. An integer may fall short of 1 at the peak.
static gg_status window_bound(const gg_call *call, gg_tensor **scale) {
    int64_t period = period_of(call);
    for (int64_t n = 0; n < scale[0]->count; n++) {
        double turns = (double)n / (double)MAX(period, 1), off_peak = turns - 0.5;
        scale[0]->real[n] = !period ? INFINITY
                            : gg_is_floating(call->out[0]->type)
                                ? 1 + 3 * turns
                                : off_peak * off_peak < NEARLY_WHOLE;
    }
    return GG_OK;
}

// A symmetric window of one sample divides by zero.
static void window_fuzz(gg_fuzz *f) {
    int64_t size = gg_pick_count(f, "size");
    if (size == 1)
        gg_fuzz_omit(f, "periodic");
    gg_fuzz_int(f, "size", size)->type = gg_pick_flag(f, "a size in int32") ? GG_INT32 : GG_INT64;
}

// An integer type is not fuzzed: it keeps only the peaks, which may round either way.
#define TABLE_TYPE                                                                                 \
    { "output_datatype", GG_INT, GG_FLOAT32, .tries = "default|float16|bfloat16|float64" }
#define WINDOW_FAMILY                                                                              \
    .versions = {17}, .inputs = {{"size", GG_INDEX | GG_SHAPING}},                                 \
    .attributes = {TABLE_TYPE, {"periodic", GG_INT, 1}}, .shape = window_shape,                    \
    .bound = window_bound, .fuzz = window_fuzz, .fuzz_types = GG_TYPE_BIT(GG_FLOAT32)

static gg_status hann_forward(gg_call *call) {
    return cosine_window(call, 0.5, 0.5, 0);
}

const gg_op gg_op_hann_window = {.name = "HannWindow", .forward = hann_forward, WINDOW_FAMILY};

static const double OLD_ALPHA = 25.0 / 46, OLD_BETA = 21.0 / 46;

static gg_status hamming_forward(gg_call *call) {
    return call->version < 29
               ? cosine_window(call, OLD_ALPHA, OLD_BETA, 0)
               : cosine_window(call, gg_float(call, "alpha"), gg_float(call, "beta"), 0);
}

// With any coefficients the terms add up to |alpha| + |beta|, and any weight may be nearly whole.
static gg_status hamming_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(window_bound(call, scale));
    int64_t period = period_of(call);
    if (call->version < 29 || !period)
        return GG_OK;
    double alpha = gg_float(call, "alpha"), beta = gg_float(call, "beta");
    double size = fabs(alpha) + fabs(beta), room = size * NEARLY_WHOLE;
    for (int64_t n = 0; n < scale[0]->count; n++) {
        double weight = alpha - beta * gg_cospi(2 * (double)n / (double)period);
        scale[0]->real[n] = gg_is_floating(call->out[0]->type)
                                ? size * scale[0]->real[n]
                                : trunc(weight + room) - trunc(weight - room);
    }
    return GG_OK;
}

static gg_status hamming_upgrade(gg_builder *b, gg_expansion *e) {
    e->y[0] = gg_emit(b, "HammingWindow", GG_IN(e->x[0]),
                      GG_WITH(gg_same(e->call, "output_datatype"), gg_same(e->call, "periodic"),
                              GG_A_FLOAT("alpha", OLD_ALPHA), GG_A_FLOAT("beta", OLD_BETA)));
    return GG_OK;
}

const gg_op gg_op_hamming_window = {
    .name = "HammingWindow",
    .versions = {17, 29},
    .inputs = {{"size", GG_INDEX | GG_SHAPING}},
    .attributes = {TABLE_TYPE,
                   {"periodic", GG_INT, 1},
                   {"alpha", GG_FLOAT, 0.54F, .since = 29},
                   {"beta", GG_FLOAT, 0.46F, .since = 29}},
    .shape = window_shape,
    .forward = hamming_forward,
    .bound = hamming_bound,
    .upgrade = hamming_upgrade,
    .fuzz = window_fuzz,
    .fuzz_types = GG_TYPE_BIT(GG_FLOAT32),
};

static gg_status blackman_forward(gg_call *call) {
    return cosine_window(call, 0.42, 0.5, 0.08);
}

const gg_op gg_op_blackman_window = {
    .name = "BlackmanWindow", .forward = blackman_forward, WINDOW_FAMILY};

enum { BANDS, DFT_LENGTH, SAMPLE_RATE, LOWER_EDGE, UPPER_EDGE };

typedef struct {
    int64_t bands, length, rate;
} mel_plan;

static gg_status mel_shape(gg_call *call) {
    mel_plan *plan = GG_PLAN(call, mel_plan);
    GG_TRY(gg_require_integer(call, BANDS, &plan->bands));
    GG_TRY(gg_require_integer(call, DFT_LENGTH, &plan->length));
    GG_TRY(gg_require_integer(call, SAMPLE_RATE, &plan->rate));
    GG_REQUIRE(plan->length > 0 && plan->rate > 0,
               "dft_length is %" PRId64 " and sample_rate %" PRId64 ", but both must be positive",
               plan->length, plan->rate);
    GG_TRY(gg_require_scalar(call, LOWER_EDGE));
    GG_TRY(gg_require_scalar(call, UPPER_EDGE));
    return set_table(call, &GG_SHAPE(plan->length / 2 + 1, plan->bands));
}

static double bins_per_hertz(const mel_plan *plan) {
    return ((double)plan->length + 1) / (double)plan->rate;
}

// Corner k of the triangles, in bins. The text does not place them. As in ONNX's own
// implementation, they are 1 / (bands + 2) of the range apart on the mel scale, log(1 + f / 700).
static double corner(const gg_call *call, int64_t k) {
    const mel_plan *plan = call->plan;
    double low = gg_log1p(call->in[LOWER_EDGE]->real[0] / 700);
    double high = gg_log1p(call->in[UPPER_EDGE]->real[0] / 700);
    double mel = low + (high - low) * (double)k / ((double)plan->bands + 2);
    return 700 * gg_expm1(mel) * bins_per_hertz(plan);
}

// Band k rises from the bin of corner k to 1 at that of the next, and falls to that of the third.
static gg_status mel_forward(gg_call *call) {
    const mel_plan *plan = call->plan;
    double lower = call->in[LOWER_EDGE]->real[0], upper = call->in[UPPER_EDGE]->real[0];
    GG_REQUIRE(lower >= 0 && lower <= upper &&
                   corner(call, plan->bands + 1) < (double)call->out[0]->shape.dim[0],
               "the edges are %g and %g Hz, but must rise within 0 and half the sample rate", lower,
               upper);
    for (int64_t k = 0; k < plan->bands; k++) {
        int64_t left = (int64_t)corner(call, k), peak = (int64_t)corner(call, k + 1);
        int64_t right = (int64_t)corner(call, k + 2);
        for (int64_t bin = left; bin <= MIN(right, plan->length / 2); bin++)
            store(call->out[0], bin * plan->bands + k,
                  bin == peak  ? 1
                  : bin < peak ? (double)(bin - left) / (double)(peak - left)
                               : (double)(right - bin) / (double)(right - peak));
    }
    return GG_OK;
}

// A corner within rounding of the edge of a bin may fall in either bin, which leaves its bands
// open. Its rounding is relative to f + 700 Hz, except that 0 Hz is exact.
static gg_status mel_bound(const gg_call *call, gg_tensor **scale) {
    const mel_plan *plan = call->plan;
    GG_TRY(gg_bound_rounded(call, scale));
    for (int64_t k = 0; k < plan->bands + 2; k++) {
        double place = corner(call, k), size = place + 700 * bins_per_hertz(plan);
        if (round(place) == 0 || fabs(place - round(place)) > NEARLY_WHOLE * size)
            continue;
        for (int64_t band = MAX(k - 2, 0); band <= MIN(k, plan->bands - 1); band++)
            for (int64_t i = band; i < scale[0]->count; i += plan->bands)
                scale[0]->real[i] = INFINITY;
    }
    return GG_OK;
}

// In hertz. No corner moves faster than (upper + 700) / (lower + 700) times an edge.
static double mel_kink_distance(const gg_call *call) {
    const mel_plan *plan = call->plan;
    double speed = (call->in[UPPER_EDGE]->real[0] + 700) / (call->in[LOWER_EDGE]->real[0] + 700);
    double nearest = DBL_MAX;
    for (int64_t k = 0; k < plan->bands + 2; k++) {
        double place = corner(call, k);
        nearest = gg_nearer_kink(nearest, (place - round(place)) / bins_per_hertz(plan) / speed);
    }
    return nearest;
}

static void mel_fuzz(gg_fuzz *f) {
    gg_dtype type = gg_pick_flag(f, "sizes in int32") ? GG_INT32 : GG_INT64;
    int64_t rate = gg_pick_int(f, "sample_rate", "16000|8192|44100");
    gg_fuzz_int(f, "num_mel_bins", gg_pick_count(f, "num_mel_bins"))->type = type;
    gg_fuzz_int(f, "dft_length", gg_pick_count(f, "dft_length"))->type = type;
    gg_fuzz_int(f, "sample_rate", rate)->type = type;
    gg_fuzz_float(f, "lower_edge_hertz", gg_pick_real(f, "lower_edge_hertz", "0|20|1000"));
    gg_fuzz_float(f, "upper_edge_hertz",
                  gg_pick_flag(f, "an upper edge below the limit") ? 3800 : (double)rate / 2);
}

const gg_op gg_op_mel_weight_matrix = {
    .name = "MelWeightMatrix",
    .versions = {17},
    .inputs = {{"num_mel_bins", GG_INDEX | GG_SHAPING},
               {"dft_length", GG_INDEX | GG_SHAPING},
               {"sample_rate", GG_INDEX | GG_SHAPING},
               {"lower_edge_hertz", GG_SINGLE},
               {"upper_edge_hertz", GG_SINGLE}},
    .attributes = {TABLE_TYPE},
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = mel_shape,
    .forward = mel_forward,
    .bound = mel_bound,
    .kink_distance = mel_kink_distance,
    .fuzz = mel_fuzz,
    .fuzz_types = GG_TYPE_BIT(GG_FLOAT32),
};
