// The result of one case on one backend, in one type and with one seed. The harness fills it, and
// reports/json.c writes it; docs/reference/results.md says what each field means to a user.
#pragma once

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/tensor/arithmetic.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

// From the gravest to the mildest.
typedef enum gg_outcome {
    GG_OUTCOME_FAIL,
    GG_OUTCOME_CRASH,
    GG_OUTCOME_TIMEOUT,
    GG_OUTCOME_XPASS,
    GG_OUTCOME_ERROR,
    GG_OUTCOME_XFAIL,
    GG_OUTCOME_UNSUPPORTED,
    GG_OUTCOME_SKIPPED,
    GG_OUTCOME_PASS,
    GG_OUTCOME_COUNT
} gg_outcome;

const char *gg_outcome_name(gg_outcome outcome);

// Whether it makes a run fail.
bool gg_outcome_is_failure(gg_outcome outcome);

typedef enum gg_phase {
    GG_PHASE_FORWARD,
    GG_PHASE_BACKWARD,
    GG_PHASE_OPTIMIZER,
    GG_PHASE_TRAINING_LOOP,
    GG_PHASE_COUNT
} gg_phase;

const char *gg_phase_name(gg_phase phase);

// The tests of a comparison: of each element, of each slice, of the whole tensor, and of its scale.
typedef enum {
    GG_TEST_ELEMENT,
    GG_TEST_SLICE,
    GG_TEST_WHOLE,
    GG_TEST_SCALE,
    GG_TEST_COUNT
} gg_test_kind;

const char *gg_test_name(gg_test_kind test);

// The worst element of a comparison, kept after its tensors are gone.
typedef struct gg_worst {
    bool known;
    gg_shape index;
    const char *expected, *actual;
    double used;       // the largest share of any test's limit
    gg_test_kind test; // that which it comes from
    double error;      // the largest finite error of any element
    double peak;       // the largest finite magnitude that was expected
    gg_dtype type;
    int64_t over, count;
    int64_t over_special; // of those that are over, how many are NaN or infinite on either side
} gg_worst;

gg_worst gg_worst_copy(gg_arena *arena, gg_worst worst);

// An rtol or an atol, as a rule gives it.
typedef struct gg_tolerance_value {
    bool given, automatic;
    double value;
} gg_tolerance_value;

typedef struct gg_tolerance {
    gg_tolerance_value rtol, atol;
    const char *place; // of the rule
} gg_tolerance;

// From the mildest to the gravest.
typedef enum { GG_TENSOR_PASS, GG_TENSOR_UNJUDGED, GG_TENSOR_FAIL } gg_tensor_status;

const char *gg_tensor_status_name(gg_tensor_status status);

typedef struct gg_tensor_verdict {
    const char *name, *type;
    gg_tensor_status status;
    bool compared; // false where the reference ran with nothing to compare it to
    gg_tolerance tolerance;
    double rtol, atol;  // with `auto` worked out
    double peak, noise; // the noise is NAN unless it was measured
    double auto_atol;   // one number that can stand for `auto`; NAN unless it was measured
    double resolution;  // the smallest relative error of scale that would fail; NAN if unknown
    gg_worst worst;
    const char *message, *warning;
} gg_tensor_verdict;

// The level of an element is 0 if it is exact, and 9 if its error over its allowance is infinite.
// Between them, 1 reaches up to 0.01, each next one ten times as far, and 8 has no end.
enum { GG_ERROR_LEVELS = 10, GG_MAP_ROWS = 32, GG_MAP_COLUMNS = 64, GG_MAP_WORST = 8 };

// One direction of a heat map. Cell k has the indices from k * step on.
typedef struct gg_map_side {
    int axis; // -1 if the tensor has too few
    int cells;
    int64_t step;
} gg_map_side;

// What a tensor's error is, and where it lies. A cell has the highest level of its elements, over
// all the other axes.
typedef struct gg_error_map {
    const char *name;
    const char *pattern; // "1.02 x expected everywhere"; NULL if there is none
    bool is_floating;
    bool is_one_factor; // as in that example
    bool is_local;      // all of the error is in one part of the tensor
    gg_shape shape;
    gg_map_side down, across;
    char cells[GG_MAP_ROWS][GG_MAP_COLUMNS + 1]; // digits
    int64_t histogram[GG_ERROR_LEVELS];
    gg_worst worst[GG_MAP_WORST]; // from the worst down; if any are over their limit, only those
    int worst_count;
} gg_error_map;

// A node of the user's model, or a training slot, at work in one phase.
typedef struct gg_site {
    const char *node, *op;
    gg_phase phase;
} gg_site;

#define GG_ENDS_IN_AN_ERROR "ends in an error"
#define GG_WRONG_FORM "wrong shape or type"

typedef struct gg_result_culprit {
    gg_site site;
    const char *message;
    gg_worst worst;
    const char *symptom; // such as those two; NULL if `worst` says all
    bool is_error;       // its message is that of the backend's error, crash or hang
    int64_t step;        // of a training case, from 1; else 0

    // These are set unless it is a training slot.
    bool is_node;
    int opset;
    const char *kernel; // within the node's body, or NULL
    gg_strings inputs, attributes, group;
} gg_result_culprit;

// A node check's worst error over its bound.
typedef struct gg_result_node {
    gg_site site;
    double used;
} gg_result_node;

// A node with work in one phase.
typedef struct gg_result_work {
    gg_site site;
    int precision;    // bits of significand of its finest floating result, or 0
    bool on_backend;  // some of that work was the backend's
    bool is_gradient; // what ONNX's Gradient operator unfolded into
} gg_result_work;

// How the nodes of one operator ran.
typedef struct gg_result_operator {
    const char *name;
    int64_t fallbacks; // the most nodes of one round that ran on the reference
    bool own_backward, graph_backward;
} gg_result_operator;

typedef struct gg_curve {
    double *values;
    int64_t count;
} gg_curve;

typedef struct gg_result_eval {
    int64_t step, epoch; // the epoch is 0 unless one ended with that step
    bool finished;
    double loss, reference_loss, used;
    double accuracy; // NAN if the model does not classify
} gg_result_eval;

typedef struct gg_result_training {
    int64_t steps, first_step;
    gg_curve loss, reference_loss, used, loss_scale, drift; // a value for each step
    int64_t *skipped;
    gg_result_eval *evals;
    int skipped_count, eval_count;
    const char *checkpoint; // the last one written, or NULL
} gg_result_training;

typedef struct gg_backend_identity {
    const char *name;
    const char *options; // what followed the colon of -b, or ""
    const char *version, *device;
    int threads;
    bool is_named; // with -b, so it must judge something
} gg_backend_identity;

// A declaration under which a failure would pass.
typedef struct gg_explanation {
    const char *op; // NULL if it is for every operator
    gg_arithmetic arithmetic;
    const char *rule; // the same, as a line of a file of rules
    bool
        is_likely; // correct kernels are known to do that, and the error is no plain factor or part
} gg_explanation;

// What the node checks of a sampled run saw.
typedef struct gg_sampling {
    int64_t nodes;           // that were cut down
    int64_t checked, of_all; // elements of the nodes' results
} gg_sampling;

// Starts as {0}. All that it points to is its own, so it outlives the case and the device.
typedef struct gg_result {
    gg_arena arena;
    const char *name, *place;
    gg_backend_identity backend;
    gg_dtype dtype;
    int64_t seed;

    gg_outcome outcome;
    gg_outcome failed_as; // of a known failure: what its outcome would have been
    bool covers_any;      // and whether its entry leaves open how it fails
    gg_strings message;   // its lines
    gg_strings notes, warnings;
    const char *reason;         // of a known failure, or NULL
    gg_result_culprit *culprit; // NULL if there is none
    gg_result_culprit *later;   // the first of each other operator and phase that is wrong too
    int later_count;
    const char *only_with;        // what the culprit passes without, as in "softcap"; or NULL
    const char *cause;            // where it is not the culprit's or the message's, or NULL
    gg_explanation *explained_by; // NULL if there is none
    double seconds, backend_seconds;

    gg_tensor_verdict *tensors; // each in its worst round
    int tensor_count;
    gg_map tensor_places; // by name

    bool has_used;
    double used;                  // the most of any tensor that was judged
    double limits[GG_TEST_COUNT]; // the largest share of each test's limit, node checks included
    gg_strings no_gradient;
    int64_t branches_followed;

    int64_t nodes_checked;
    double node_used;
    int64_t sample; // the elements asked for with --sample, or 0
    gg_sampling sampled;
    gg_strings forward; // the operators whose nodes the backend ran
    gg_result_operator *operators;
    int operator_count;
    bool probed; // with finite differences
    int probes_agreed;

    // For mutation: the work, if the run asked for it, and the rules that widened a node check.
    gg_result_work **work;
    int work_count;
    gg_map work_by_site;
    gg_strings precision_rules;

    // For the pictures of a failure.
    const gg_error_map *error_map;
    gg_result_node *node_errors;
    int node_error_count;

    gg_result_training *training; // NULL unless the case trains

    // Of a failure that `fuzz` has shrunk: "only with float16", and the file of the small case.
    const char *needs, *found;

    // Command lines, and the folder of --dump. Each may be NULL.
    const char *repro, *shrink, *dump;
} gg_result;

void gg_result_free(gg_result *result);

// Adds a line to the message.
void gg_result_say(gg_result *result, const char *format, ...) GG_PRINTF(2, 3);

// Appends to one of the result's lists, unless that has this text.
void gg_result_remark(gg_result *result, gg_strings *list, const char *text);

// Keeps it unless the tensor has had a worse verdict.
void gg_result_add_tensor(gg_result *result, const gg_tensor_verdict *verdict);

// The position of a tensor, or `tensor_count`.
int gg_result_find_tensor(const gg_result *result, const char *name);

// Its entry, which is added if there is none. Valid until the next call.
gg_result_operator *gg_result_operator_named(gg_result *result, const char *name);

void gg_result_set_error_map(gg_result *result, const gg_error_map *map);

// The first line, with * for each number and each name in quotes, and with no folders.
const char *gg_without_particulars(gg_arena *arena, const char *text);

// Whether it is more likely a looser arithmetic than a bug.
bool gg_result_is_explained(const gg_result *result);

// What is wrong, as far as one look tells: "Gelu backward", "Relu forward: loses a NaN". NULL if it
// is no failure.
const char *gg_result_symptom(gg_arena *arena, const gg_result *result);

// That, and what further tries have shown. It is equal for failures with one cause.
const char *gg_result_cause(gg_arena *arena, const gg_result *result);

// "Relu forward: loses a NaN", with the operator of the user's node.
const char *gg_culprit_name(gg_arena *arena, const gg_result_culprit *culprit);

// Shorter forms of "name:options", which also hold on another machine. The first lacks the options
// that say where a runtime is installed, and in the first two a path is only its last name.
typedef enum { GG_LABEL_SHORT, GG_LABEL_WITH_PLACES, GG_LABEL_WHOLE } gg_label_form;

const char *gg_backend_label(gg_arena *arena, const gg_backend_identity *backend,
                             gg_label_form form);

// The shortest that no other of `all` has.
const char *gg_backend_label_among(gg_arena *arena, const gg_backend_identity *backend,
                                   const gg_backend_identity *all, int count);
