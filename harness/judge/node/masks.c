// Adopting a mask, and the test of its rate.
#include "harness/judge/node/masks.h"

#include <inttypes.h>
#include <math.h>

enum { RATIO = 1, MASK = 1 };

static double ratio_of(const gg_operation *dropout, gg_tensor *const *inputs) {
    return dropout->input_count > RATIO && inputs[RATIO] ? inputs[RATIO]->real[0] : 0.5;
}

// By Bernstein's inequality, an honest mask is further off in one draw of 10^12.
static double most_deviation(int64_t count, double ratio) {
    double odds = log(2e12), variance = (double)count * ratio * (1 - ratio);
    return odds / 3 + sqrt(odds * odds / 9 + 2 * odds * variance);
}

static void check_rate(gg_device_run *run, const gg_operation *dropout, const gg_tensor *mask,
                       const gg_tensor *y, double ratio) {
    int64_t dropped = 0;
    for (int64_t i = 0; i < mask->count; i++)
        dropped += !mask->integer[i];
    double expected = ratio * (double)mask->count, most = most_deviation(mask->count, ratio);
    if (run->culprit.operation || fabs((double)dropped - expected) <= most)
        return;
    gg_blame(run, dropout, "unlikely random numbers",
             gg_format(run->arena,
                       "its mask drops %" PRId64 " of %" PRId64
                       " elements, but a ratio of %g drops %.0f, give or take at most %.0f",
                       dropped, mask->count, ratio, expected, most));
    run->culprit.first_result = gg_tensor_keep(run->arena, gg_tensor_retain(y));
}

bool gg_adopt_mask(gg_device_run *run, const gg_operation *operation, gg_tensor *const *inputs,
                   const gg_node_outputs *attempts) {
    if (operation->role != GG_KERNEL || !gg_equal(operation->call.op->name, "Dropout") ||
        operation->call.version < 12 || operation->output_count <= MASK ||
        !operation->outputs[MASK])
        return false;
    const gg_shape *shape = &operation->outputs[MASK]->shape;
    gg_tensor *mask = attempts->items[0].outputs[MASK];
    const gg_tensor *passed_on = attempts->passed_on ? attempts->passed_on[MASK] : mask;
    if (gg_compare_form(run->arena, GG_BOOL, shape, mask) ||
        gg_compare_form(run->arena, GG_BOOL, shape, passed_on) ||
        gg_compare(mask, passed_on, &(gg_allowance){0}).over)
        return false;
    ((gg_operation *)operation)->call.mask = gg_tensor_keep(run->arena, gg_tensor_retain(mask));
    check_rate(run, operation, mask, attempts->items[0].outputs[0], ratio_of(operation, inputs));
    return true;
}
