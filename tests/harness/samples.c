// The indices of a sample, and the law that makes one valid: a call that is cut down along its
// labelled axes gives the same elements.
#include "tests/harness/op_cases.h"

#include "harness/judge/compare.h"
#include "harness/judge/node/picks.h"
#include "reference/program/execute.h"

Test(samples, hold_the_edges_the_last_tile_and_the_largest_element) {
    gg_tensor *x;
    GG_ASSERT_OK(gg_tensor_create_in(gg_test_arena(), GG_FLOAT32, &GG_SHAPE(3, 1000, 77), &x));
    x->real[(2 * 1000 + 517) * 77 + 31] = -9;
    const int64_t largest[] = {2, 517, 31};
    for (uint64_t seed = 0; seed < 20; seed++) {
        gg_picks picks = gg_pick_sample(gg_test_arena(), gg_key_number((gg_key){0}, seed), x,
                                        &(gg_labels){{1, 2, 3}}, 3000);
        cr_assert_null(picks.at[1]);
        for (int axis = 1; axis < 3; axis++) {
            const int64_t *at = picks.at[axis + 1];
            int64_t count = picks.count[axis + 1];
            bool has_largest = false;
            cr_assert(count == 32 && at[0] == 0 && at[count - 8] == x->shape.dim[axis] - 8);
            for (int64_t i = 1; i < count; i++) {
                cr_assert(at[i] > at[i - 1] && at[i] < x->shape.dim[axis]);
                has_largest |= at[i] == largest[axis];
            }
            cr_assert(has_largest);
        }
    }
}

static int calls_cut;

static gg_status cut_and_compare(void *name, const gg_operation *kernel, gg_call *call) {
    gg_arena *arena = call->arena;
    gg_axis_labels labels = gg_labels_of(arena, call);
    const gg_tensor *y = call->out[0];
    for (int axis = 0; y && y->count && axis < y->shape.rank; axis++) {
        int label = labels.out[0].of[axis];
        if (!label)
            continue;
        gg_picks picks = {0};
        int64_t size = y->shape.dim[axis];
        picks.at[label] = (int64_t[]){size - 1, 0};
        picks.count[label] = size > 2 ? 2 : 1;
        gg_tensor **inputs = GG_NEW(arena, gg_tensor *, call->input_count), *expected;
        for (int k = 0; k < call->input_count; k++)
            if (call->in[k])
                GG_TRY(gg_cut_to_picks(arena, (gg_tensor *)call->in[k], &labels.in[k], &picks,
                                       &inputs[k]));
        gg_call smaller;
        GG_TRY(gg_reevaluate(call, (const gg_tensor *const *)inputs, &smaller));
        for (int k = 0; k < kernel->output_count; k++) {
            if (!call->out[k])
                continue;
            GG_TRY(gg_cut_to_picks(arena, call->out[k], &labels.out[k], &picks, &expected));
            gg_allowance last_bits = {.rtol = 1e-12, .atol = 1e-12 * gg_tensor_peak(expected)};
            cr_expect(gg_shape_equal(&expected->shape, &smaller.out[k]->shape) &&
                          !gg_compare(expected, smaller.out[k], &last_bits).over,
                      "%s: %s, cut along axis %d", (const char *)name, call->op->name, axis);
        }
        calls_cut++;
    }
    return GG_OK;
}

Test(samples, a_call_that_is_cut_along_a_label_gives_the_same_elements) {
    gg_cases cases = shipped_op_cases();
    for (int i = 0; i < cases.count; i++) {
        gg_arena arena = {0};
        gg_loaded_case loaded = load_case(&arena, &cases.items[i]);
        gg_traced_case traced;
        GG_ASSERT_OK(gg_trace_case(&arena, &loaded, &(gg_trace_options){0}, &traced));
        gg_tensor **results = GG_NEW(&arena, gg_tensor *, traced.target_count);
        cr_expect(gg_execute(&(gg_pass){.wanted = gg_target_values(&traced),
                                        .wanted_count = traced.target_count,
                                        .adjust = cut_and_compare,
                                        .context = (void *)cases.items[i].name},
                             results) == GG_OK,
                  "%s: %s", cases.items[i].name, gg_error_message());
        gg_tensors_release(results, traced.target_count);
        gg_arena_free(&arena);
    }
    cr_assert_gt(calls_cut, 10000);
}
