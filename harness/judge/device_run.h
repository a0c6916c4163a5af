// What was seen while a traced case ran on a backend.
#pragma once

#include "harness/case/traced.h"
#include "harness/device/device.h"
#include "harness/judge/error_map.h"
#include "harness/judge/exact_pass.h"

// As a multiple of its limit. A smaller error may slip under that after any change.
enum { GG_GROSS_ERROR = 16 };

typedef struct gg_culprit {
    const gg_operation *operation; // NULL if there is none; it may be deep in a body
    const char *message;
    const char *symptom; // in a few words; NULL if it is wrong values
    gg_worst worst;
    const gg_error_map *error_map; // NULL unless values are wrong
    const gg_tensor *first_result; // what the backend gave, if its values are wrong
    gg_phase phase;
    bool is_error;       // the message is that of the error which ended the run
    gg_operations group; // of a fault that shows only when nodes are fused

    // What the backend gave the top-level operation that holds it.
    const gg_operation *step;
    gg_tensor **step_inputs;
} gg_culprit;

// A node check's worst error over its bound.
typedef struct gg_node_error {
    const gg_operation *operation;
    double used;
} gg_node_error;

// Why a value cannot be judged, or no reason. A draw spoils only the elements that it reaches.
typedef struct gg_unjudged {
    const char *reason;
    bool is_draw;
} gg_unjudged;

typedef struct gg_device_run {
    gg_arena *arena;
    const gg_traced_case *traced;
    gg_pass_context context;
    bool node_checks;
    bool earlier_calls; // an op-level backend is to get those of drive/earlier_calls.h
    bool releases;      // nothing reads the targets that pass, once the verdict has
    int64_t sample;     // if not 0: about so many elements of each result are checked, and no more
    gg_sampling sampled;
    bool sample_in_doubt; // only the whole verdict can say whether a target is right

    gg_tensor **actual;  // by target; NULL where the backend gave none; packed until the verdict
    gg_tensor **checked; // the same, from the nodes that were checked; only `has_unseen_work` makes
                         // them differ
    bool complete;       // false if it stopped early: there is a culprit, or `stopped` says why
    const char *stopped;
    gg_culprit culprit;
    gg_culprit *later; // the first of each other operator and phase, if the run `explains`
    int later_count;
    const char *cause; // of a failure, where that says more than its culprit
    gg_strings notes;
    bool explains;                     // a failure is to be tried under other arithmetic, and the
                                       // nodes after it are still to be checked
    const gg_arithmetic *explained_by; // or NULL
    gg_ran_on *ran_on;                 // by operation
    gg_operations fallbacks;
    bool is_reference, own_autodiff;
    bool has_unseen_work;     // the targets come from a run whose nodes were not checked
    bool passed_on_unchecked; // a node's readers got other values than those that were checked
    int nodes_checked;
    int nodes_unseen; // that a graph-level backend shows neither in the model nor alone
    double node_used;
    double limits[GG_TEST_COUNT]; // the largest share of each that a passing test used
    bool backward_checked;        // the backend's backward pass was seen node by node
    gg_node_error *node_errors;   // in the order of the checks
    int node_error_count;

    gg_branch **branches;     // by operation: the backend's
    gg_tensor **shifts;       // by value
    bool *stored;             // by value
    int64_t subgradients;     // elements at which it took another than PyTorch's
    gg_unjudged *unjudged;    // by value
    const char *overflow;     // where a narrow type rightly overflowed first
    uint32_t *digests;        // by operation, of its results; the caller sets it if it wants them
    struct gg_passes *passes; // of a graph-level backend, or NULL
} gg_device_run;

void gg_device_run_start(gg_device_run *run, gg_arena *arena, const gg_traced_case *traced,
                         const gg_rules *rules, bool node_checks);

// Gives each operation its arithmetic: that of a rule, or else what the backend declares.
gg_status gg_settle_arithmetic(gg_device_run *run, gg_device *device);

// And so vouch for what the walk gave.
static inline bool gg_all_nodes_passed(const gg_device_run *run) {
    return run->nodes_checked && !run->culprit.operation && !run->passed_on_unchecked;
}

// Whether node checks saw all the work that went into a target.
static inline bool gg_nodes_cover(const gg_device_run *run, int target) {
    return run->nodes_checked && !run->nodes_unseen &&
           (run->backward_checked || !run->traced->targets[target].source);
}

// Keeps the largest shares.
void gg_note_limits(gg_device_run *run, const double *shares);

// The attempts of one operation share one error.
void gg_note_node_error(gg_device_run *run, const gg_operation *operation, double used);

// Marks what depends on random numbers as beyond judging, where two sides drew them apart.
void gg_leave_random_unjudged(gg_device_run *run, const char *consequence);

void gg_note(gg_device_run *run, const char *format, ...) GG_PRINTF(2, 3);

// Keeps the first. The texts are copied.
void gg_blame(gg_device_run *run, const gg_operation *operation, const char *symptom,
              const char *message);

// The same, with the thread's error as the message.
void gg_blame_for_error(gg_device_run *run, const gg_operation *operation);

gg_phase gg_phase_of(const gg_operation *operation);

// "y", or "the gradient of x".
const char *gg_result_name(gg_arena *arena, const gg_operation *operation, int index);

// Marks the outputs of an operation, and so all that follows from them, as beyond judging.
void gg_leave_unjudged(gg_device_run *run, const gg_operation *operation, gg_unjudged why);

// Does so if any value that the operation reads is beyond judging.
void gg_spread_unjudged(gg_device_run *run, const gg_operation *operation);
