// Cutting a fuzzed failure down to a case that a person can read, and finding what it needs.
#pragma once

#include "harness/run/fuzz/series.h"
#include "harness/run/job.h"

// Judges the one case of a YAML text, which `path` names. The caller frees the result.
void gg_run_yaml(const char *path, const char *yaml, gg_device *device,
                 const gg_run_options *options, gg_result *result);

// For a run that only asks how a case fails: no known failures, no explanation and no dump.
gg_run_options gg_quiet_options(const gg_run_options *options);

typedef struct gg_small_case {
    const char *mark;  // what tells it from the other bugs of its kernel: its needs, or its nodes
    const char *title; // from the cause and the mark; the case's name, if it fails under it
    const char *name, *yaml;
    gg_choices needs;     // those with whose plain option it passes
    const char *wording;  // of them: "only with rows = 1, and float16"
    gg_strings operators; // of its nodes
} gg_small_case;

// False if it does not fail with this cause on a new instance of the backend. Shrinking stops at
// the deadline, which is a time of gg_seconds_now.
bool gg_shrink_fuzzed(gg_arena *arena, const gg_fuzzed *failed, int64_t seed, const char *cause,
                      gg_device *device, const gg_run_options *options, double deadline,
                      gg_small_case *small);

// A file's or a case's name from a text: "MatMul_forward_depth_64".
const char *gg_name_from(gg_arena *arena, const char *text);
