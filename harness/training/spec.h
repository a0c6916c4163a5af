// The `train:` block of a case. docs/training.md describes its keys.
#pragma once

#include "harness/cases/yaml.h"
#include "reference/optimizer.h"

typedef struct gg_training_spec {
    const gg_yaml *yaml;
    int64_t steps, epochs; // one of them is 0
    int64_t batch;         // 0: every input is given whole
    int64_t accumulate;
    bool shuffle, eager_reset;
    double clip_norm; // 0 for none
    gg_optimizer optimizer;

    bool linear; // the schedule; otherwise the rate is constant
    int64_t warmup;

    gg_dtype compute_type;   // GG_NO_TYPE without mixed precision
    double loss_scale;       // at the start; 1 without mixed precision
    int64_t growth_interval; // 0 if the scale is static

    int64_t ranks;
    bool reduces_each_batch;

    int64_t checkpoint_every; // steps; 0 for never

    const gg_yaml *eval; // NULL if there is none
    int64_t eval_batch;
    gg_strings fetch;
} gg_training_spec;

gg_status gg_training_spec_read(gg_arena *arena, const gg_yaml *train, gg_training_spec *spec);

// What a case with no `train:` gets: one step of sgd, with PyTorch's defaults.
gg_training_spec gg_training_defaults(void);

// PyTorch's defaults.
gg_optimizer gg_optimizer_defaults(gg_optimizer_kind kind);

// The learning rate of step `step`, from 0, in a run of `steps`.
double gg_scheduled_rate(const gg_training_spec *spec, int64_t step, int64_t steps);
