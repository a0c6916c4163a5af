// A comparison, and what it is worth.
#include "harness/judge/noise/tensor_verdict.h"

#include <inttypes.h>
#include <math.h>

static const double coarsest_resolution = 0.5;

// A single atol that correct kernels keep to, in units of the noise of the noisiest element.
static const double one_atol = 16;

bool gg_is_automatic(const gg_tensor_verdict *v) {
    return v->tolerance.rtol.automatic || v->tolerance.atol.automatic;
}

gg_scores gg_score_by_tolerance(gg_arena *arena, const gg_tensor_verdict *v,
                                const gg_noisy_tensor *t, const gg_tensor *actual) {
    if (t->noise.passes && gg_is_automatic(v))
        return gg_score_by_noise(arena, t, t->expected, actual);
    gg_allowance allowance = {
        .rtol = v->rtol, .atol = v->atol, .open = gg_noisy_slack(arena, t).open};
    return (gg_scores){.comparison = gg_compare(t->expected, actual, &allowance),
                       .allowance = allowance};
}

static gg_comparison compare_as_stated(const gg_tensor_verdict *v, const gg_noisy_tensor *t,
                                       const gg_tensor *actual) {
    gg_arena scratch = {0};
    gg_comparison c = gg_score_by_tolerance(&scratch, v, t, actual).comparison;
    gg_arena_free(&scratch);
    return c;
}

double gg_stated_resolution(const gg_tensor_verdict *v) {
    return v->peak > 0 ? v->rtol + v->atol / v->peak : NAN;
}

void gg_plan_noise(const gg_tensor_verdict *v, gg_noisy_tensor *t, const gg_tensor *actual,
                   bool always) {
    if (always || gg_is_automatic(v) || gg_stated_resolution(v) >= 1 ||
        compare_as_stated(v, t, actual).over)
        t->actual = actual;
    if (gg_is_automatic(v)) {
        t->slack.atol += v->atol;
        t->slack.rtol += v->rtol;
    }
}

gg_scores gg_read_noise(gg_tensor_verdict *v, const gg_noisy_tensor *t, const gg_tensor *actual) {
    gg_scores scores = t->scores;
    if (t->actual) {
        v->noise = t->largest_noise;
        v->auto_atol = one_atol * t->largest_noise;
    }
    if (gg_is_automatic(v))
        v->atol = t->slack.atol + GG_ELEMENT_LIMIT * t->largest_noise;
    else
        scores = (gg_scores){.comparison = compare_as_stated(v, t, actual),
                             .resolution = gg_stated_resolution(v)};
    v->resolution = scores.resolution;
    if (scores.comparison.used > 1) {
        v->status = GG_TENSOR_FAIL;
        v->message = scores.comparison.over ? NULL : scores.finding;
    }
    return scores;
}

// A check that cannot tell half of a tensor from all of it says nothing, unless the tensor is zero.
void gg_note_resolution(gg_arena *arena, gg_tensor_verdict *v, const gg_noisy_tensor *t) {
    if (!t->actual || !(v->resolution > coarsest_resolution))
        return;
    bool is_drowned = t->scores.resolution - t->scores.slack_share > coarsest_resolution;
    if (is_drowned && gg_is_true_zero(t)) {
        v->resolution = NAN;
    } else if (is_drowned) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = gg_format(arena,
                               "drowned in rounding noise: the values reach %.3g, and the noise "
                               "%.3g, so that an error of a half would pass",
                               v->peak, v->noise);
    } else if (v->resolution >= 1) {
        v->warning = gg_format(
            arena,
            "%s: a tensor of zeros would pass rtol %g, atol %g (%s), though the values reach %.3g",
            v->name, v->rtol, v->atol, v->tolerance.place, v->peak);
    }
}

void gg_note_open_elements(gg_arena *arena, gg_tensor_verdict *v, const gg_noisy_tensor *t,
                           const gg_comparison *c, const char *why, bool always) {
    gg_arena scratch = {0};
    const bool *open = gg_noisy_slack(&scratch, t).open;
    int64_t count = 0, all = t->expected->count;
    for (int64_t i = 0; open && (c->excused || always) && i < all; i++)
        count += open[i];
    gg_arena_free(&scratch);
    if (count && 2 * count >= all) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = why;
    } else if (count && v->status == GG_TENSOR_PASS) {
        v->message = gg_format(arena, "%" PRId64 " of %" PRId64 " elements are unjudged: %s", count,
                               all, why);
    } else if (c->overflowed && v->status == GG_TENSOR_PASS) {
        v->message = gg_format(arena, "%" PRId64 " elements rightly overflow %s", c->overflowed,
                               gg_dtype_name(t->noise.type));
    }
}

const char *gg_failure_text(gg_arena *arena, const gg_tensor_verdict *v) {
    if (!v->worst.over)
        return gg_format(arena, "%s%s %s", v->name, v->worst.known ? "" : ":", v->message);
    return gg_format(arena, "%s%s is %s, expected %s%s%s%s", v->name,
                     GG_SHAPE_TEXT(&v->worst.index), v->worst.actual, v->worst.expected,
                     gg_excess_text(arena, &v->worst, "limit"), v->message ? ": " : "",
                     v->message ? v->message : "");
}
