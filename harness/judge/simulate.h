// Passes of the reference that follow given branches, and passes that round as a backend would, to
// measure noise. They serve whole programs and single composite nodes alike.
#pragma once

#include "harness/judge/rules.h"
#include "reference/execute.h"

// What a kernel that can jump was given and gave, in some run.
typedef struct gg_branch {
    gg_tensor **inputs, **outputs;
} gg_branch;

gg_branch *gg_branch_keep(gg_arena *arena, const gg_operation *kernel,
                          const gg_tensor *const *inputs, gg_tensor *const *outputs);

// A kernel at which a pass took branches that were not its own.
typedef struct gg_flip {
    const gg_operation *kernel;
    int64_t elements;
    double distance; // between its inputs and those that the branches came from
} gg_flip;

// What all passes over one program share.
typedef struct gg_world {
    const gg_program *program;
    const gg_rules *rules;
    gg_key key;

    // By value: those that the backend held in their declared type, whose range then counts; and
    // what its other subgradients add. Either may be NULL.
    const bool *stored;
    gg_tensor *const *shifts;

    // All arithmetic is in float64. Its noise is that of 24 bits, scaled down.
    bool float64;
} gg_world;

bool gg_program_is_float64(const gg_program *program);

// The bits of significand that a rule lets this kernel compute with, or 0.
int gg_world_precision(const gg_world *world, const gg_operation *kernel);

typedef struct gg_exact_pass {
    gg_pass pass;
    gg_branch *const *follow; // by operation; may be NULL
    gg_branch **record;       // by operation, in `arena`; may be NULL
    gg_arena *arena;
    gg_arena *results_in; // holds the results
    gg_flip *flips;
    int flip_count;
} gg_exact_pass;

gg_status gg_simulate_exact(const gg_world *world, gg_exact_pass *exact, gg_tensor **results);

typedef struct gg_noise {
    double largest;
    double *each; // only if asked for
    bool *open;   // elements that rounding made infinite or NaN; NULL if there are none
} gg_noise;

typedef struct gg_noise_plan {
    gg_pass pass;
    gg_tensor *const *exact;  // for each wanted value
    gg_branch *const *follow; // those of the exact pass
    bool each;

    // 0 for one pass that rounds to nearest. Otherwise passes round at random, and move each result
    // by up to this share of u times its bound's scale, which rounding the result alone misses.
    double share;
    bool only_past_peak; // and only by more than a rounding of that tensor's peak
} gg_noise_plan;

// Raises noise[i] for each wanted value, in `arena`.
gg_status gg_measure_noise(gg_arena *arena, const gg_world *world, const gg_noise_plan *plan,
                           gg_noise *noise);

// How many times its noise a tensor may be off.
double gg_noise_factor(gg_dtype type);

// The least noise of a tensor with this peak: its own rounding.
double gg_noise_floor(gg_dtype type, double peak);

// What a backend may flush to zero: the smallest normal number of its arithmetic.
double gg_smallest_normal(gg_dtype type);
