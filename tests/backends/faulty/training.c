// Each fault of training fails a shipped case, in the right phase and at the first step it can.
#include "tests/support/support.h"

Test(faulty_training, each_fault_is_blamed_on_its_phase_and_step) {
    const struct {
        const char *fault, *name, *op, *phase;
        int step;
    } faults[] = {
        {"no_bias_correction", "train_adam", "Adam", "optimizer", 1},
        {"step_counter_stuck", "train_adamw", "AdamW", "optimizer", 2},
        {"epsilon_misplaced", "train_adam", "Adam", "optimizer", 1},
        {"epsilon_inside_sqrt", "train_adam", "Adam", "optimizer", 1},
        {"decay_coupled", "train_adamw", "AdamW", "optimizer", 1},
        {"decay_on_unused", "train_sgd", "SGD", "optimizer", 1},
        {"weight_decay_skipped", "train_sgd", "SGD", "optimizer", 1},
        {"stale_gradients", "train_sgd", "reset", "training_loop", 1},
        {"lazy_reset_keeps_gradient", "train_adam", "accumulate", "training_loop", 2},
        {"accumulation_overwrites", "train_adamw", "accumulate", "training_loop", 1},
        {"accumulation_not_averaged", "train_adamw", "accumulate", "training_loop", 1},
        {"overflow_step_not_skipped", "train_float16", "AdamW", "training_loop", 1},
        {"clip_before_unscale", "train_float16", "unscale", "training_loop", 2},
        {"loss_scale_not_undone", "train_bfloat16", "unscale", "training_loop", 1},
        {"dropout_in_eval", "train_modes", "Dropout", "training_loop", 2},
        {"left_in_eval_mode", "train_modes", "BatchNormalization", "training_loop", 1},
        {"dropout_rate_inverted", "train_modes", "Dropout", "forward", 1},
        {"running_variance_unbiased", "train_modes", "BatchNormalization", "forward", 1},
    };
    for (int i = 0; i < GG_COUNT(faults); i++) {
        const char *fault = faults[i].fault;
        gg_test_run run =
            GG_GRADGATE("run", (GG_SOURCE_DIR "/cases/training/loop.yaml"), "-k", faults[i].name,
                        "-b", gg_format(gg_test_arena(), "faulty:fault=%s", fault));
        GG_ASSERT_EXIT(run, 1);
        const json_t *result = gg_test_result(&run, faults[i].name);
        cr_expect_str_eq(gg_test_text(result, "culprit.op"), faults[i].op, "%s", fault);
        cr_expect_str_eq(gg_test_text(result, "culprit.phase"), faults[i].phase, "%s", fault);
        cr_expect_eq(gg_test_number(result, "culprit.step"), faults[i].step, "%s", fault);
    }
}
