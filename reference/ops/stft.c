// STFT: the DFT of each whole frame of a signal, times a window. Nothing is padded.
#include "reference/kernels/fourier.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

enum { SIGNAL, STEP, WINDOW, LENGTH };

typedef struct {
    int64_t step, length, frames, bins;
} stft_plan;

static gg_status stft_shape(gg_call *call) {
    const gg_shape *signal = &call->in[SIGNAL]->shape;
    const gg_tensor *window = call->in[WINDOW];
    GG_REQUIRE(signal->rank == 3 && (signal->dim[2] == 1 || signal->dim[2] == 2),
               "the signal has shape %s, but must be [batch, length, 1 or 2]",
               GG_SHAPE_TEXT(signal));
    stft_plan *plan = GG_PLAN(call, stft_plan);
    plan->length = window ? window->count : signal->dim[1];
    GG_TRY(gg_require_integer(call, STEP, &plan->step));
    GG_TRY(gg_require_integer(call, LENGTH, &plan->length));
    GG_REQUIRE(plan->step > 0, "frame_step is %" PRId64 ", but must be positive", plan->step);
    GG_REQUIRE(plan->length > 0 && plan->length <= signal->dim[1],
               "a frame has %" PRId64 " samples, but needs from 1 to the signal's %" PRId64,
               plan->length, signal->dim[1]);
    GG_REQUIRE(!window || gg_shape_equal(&window->shape, &GG_SHAPE(plan->length)),
               "the window has shape %s, but must be [%" PRId64 "]", GG_SHAPE_TEXT(&window->shape),
               plan->length);
    plan->frames = (signal->dim[1] - plan->length) / plan->step + 1;
    plan->bins = gg_int(call, "onesided") ? plan->length / 2 + 1 : plan->length;
    gg_set_output(call, 0, call->in[SIGNAL]->type,
                  &GG_SHAPE(signal->dim[0], plan->frames, plan->bins, 2));
    return GG_OK;
}

static gg_status each_frame(const gg_call *call, gg_fourier_use *use, const gg_tensor *y) {
    const stft_plan *plan = call->plan;
    const gg_tensor *x = call->in[SIGNAL], *window = call->in[WINDOW];
    int64_t parts = x->shape.dim[2];
    gg_fourier f;
    GG_TRY(gg_fourier_start(call->arena, plan->length, false, &f));
    for (int64_t i = 0; i < x->shape.dim[0] * plan->frames; i++) {
        int64_t start = i / plan->frames * x->shape.dim[1] + i % plan->frames * plan->step;
        gg_fourier_load(&f, (gg_samples){x->real + start * parts, plan->length, parts, parts});
        for (int64_t n = 0; window && n < plan->length; n++) {
            f.signal[n].real *= window->real[n];
            f.signal[n].imaginary *= window->real[n];
        }
        use(&f, (gg_samples){y->real + i * plan->bins * 2, plan->bins, 2, 2});
    }
    return GG_OK;
}

static gg_status stft_forward(gg_call *call) {
    return each_frame(call, gg_fourier_transform, call->out[0]);
}

static gg_status stft_bound(const gg_call *call, gg_tensor **scale) {
    return each_frame(call, gg_fourier_bound, scale[0]);
}

// For the gradient.
static gg_status stft_expand(gg_builder *b, gg_expansion *e) {
    const stft_plan *plan = e->call->plan;
    gg_value *starts = gg_progression(b, 0, plan->step, plan->frames, 1);
    gg_value *places = gg_add(b, starts, gg_progression(b, 0, 1, plan->length, 0));
    gg_value *frames =
        gg_emit(b, "Gather", GG_IN(e->x[SIGNAL], places), GG_WITH(GG_AN_INT("axis", 1)));
    if (e->x[WINDOW])
        frames = gg_mul(b, frames, gg_reshape(b, e->x[WINDOW], &GG_SHAPE(plan->length, 1)));
    gg_value *spectra = gg_emit(b, "DFT", GG_IN(frames), GG_WITH(GG_AN_INT("axis", 2)));
    e->y[0] = gg_slice(b, spectra, 2, 0, plan->bins);
    return GG_OK;
}

// A complex signal has no one-sided spectrum.
static void stft_fuzz(gg_fuzz *f) {
    enum { WINDOW_ALONE, LENGTH_ALONE };
    int64_t batch = gg_pick_count(f, "batch"), frames = gg_pick_count(f, "frames");
    int64_t length = gg_pick_count(f, "frame_length");
    const int64_t steps[] = {1, length, howmany(length, 4), length + 3};
    int64_t step =
        steps[gg_pick_index(f, "frame_step", "1|a frame|a quarter of a frame|more than a frame")];
    int64_t rest = step > 1 && gg_pick_flag(f, "samples left over") ? step - 1 : 0;
    bool is_complex = gg_fuzz_attribute(f, "onesided") == 0 && gg_pick_flag(f, "a complex signal");
    gg_fuzz_input(f, "signal", GG_SHAPE(batch, length + (frames - 1) * step + rest, 1 + is_complex),
                  &gg_summed_values);
    gg_fuzz_int(f, "frame_step", step);
    int given = gg_pick_index(f, "given", "a window|frame_length|both");
    if (given != LENGTH_ALONE)
        gg_fuzz_input(f, "window", GG_SHAPE(length), &gg_values_within_one);
    if (given != WINDOW_ALONE)
        gg_fuzz_int(f, "frame_length", length);
    gg_fuzz_spend(f, 2 * (double)(batch * frames) * gg_fourier_cost(length));
}

const gg_op gg_op_stft = {
    .name = "STFT",
    .versions = {17},
    .types = GG_FLOATS,
    .inputs = {{"signal", GG_T},
               {"frame_step", GG_INDEX | GG_SHAPING},
               {"window", GG_T | GG_OPTIONAL},
               {"frame_length", GG_INDEX | GG_OPTIONAL | GG_SHAPING}},
    .attributes = {{"onesided", GG_INT, 1}},
    .shape = stft_shape,
    .forward = stft_forward,
    .bound = stft_bound,
    .expand = stft_expand,
    .fuzz = stft_fuzz,
};
