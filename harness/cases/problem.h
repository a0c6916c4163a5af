// A case, loaded for one type and one seed: its model, its data, and what to differentiate.
#pragma once

#include "harness/cases/source.h"

typedef struct gg_named {
    const char *name;
    gg_tensor *tensor;
} gg_named;

typedef struct gg_named_list {
    gg_named *items;
    int count;
} gg_named_list;

// NULL if there is none.
gg_tensor *gg_named_find(const gg_named_list *list, const char *name);

// The tensors of one round.
typedef struct gg_data {
    gg_datum *inputs;  // one for each input of the model
    gg_tensor *target; // of the loss, once it has been drawn

    // What a recording adds. With `has_cotangents`, an output that is not listed gets none.
    gg_datum *outputs;
    int output_count;
    bool has_cotangents;
    gg_named_list cotangents, gradients;
} gg_data;

typedef struct gg_loss {
    const char *type;   // NULL if there is no loss, or the model computes its own
    const char *output; // NULL if there is no loss
    bool has_target;
    gg_source target;
    const char *place;
} gg_loss;

typedef struct gg_problem {
    gg_arena *arena;
    const gg_case *origin;
    gg_key key; // of the seed and the case's name
    gg_model model;
    const char *model_place; // goes in front of errors in the model, or ""
    gg_dtype dtype;          // that it runs in
    bool retyped;

    int rounds;
    gg_source *sources;   // one for each input of the model, unless there are data sets
    gg_data *data_sets;   // one for each round, or NULL
    gg_source *generated; // initializers that the case fills
    int generated_count;
    gg_dims dims;

    gg_strings parameters;
    gg_strings differentiated; // inputs and initializers that ask for a gradient
    bool gradients_demanded;   // by name, so an operator with no rule is an error
    const gg_yaml *no_grad;
    gg_loss loss;
    double loss_scale; // the cotangent of the loss; 0 stands for 1
    int64_t batch;     // of a training case, or 0

    // From a recording's data.json; NAN if it has none.
    double recorded_rtol, recorded_atol;
    bool rounded_constants; // the model holds its source's constants only to its own precision
    gg_strings notes, warnings;
} gg_problem;

typedef struct gg_load_options {
    gg_dtype dtype; // GG_NO_TYPE: the case's own
    int64_t seed;
    const gg_dims *dims; // from the command line
    bool no_grad;
} gg_load_options;

gg_status gg_problem_load(gg_arena *arena, const gg_case *c, const gg_load_options *options,
                          gg_problem *problem);

gg_key gg_case_key(const gg_case *c, int64_t seed);

// The key of all that is drawn in a round. Attempts after the first are redraws.
gg_key gg_problem_key(const gg_problem *problem, int round, int attempt);

gg_status gg_problem_draw(gg_arena *arena, const gg_problem *problem, int round, int attempt,
                          gg_data *data);

// Whether another attempt would give other inputs.
bool gg_problem_can_redraw(const gg_problem *problem);

// Whether any node of the case is one of these operators. True if the case cannot be read, so
// that no filter hides an error.
bool gg_case_holds(const gg_case *c, const gg_strings *operators);

// The steps of gg_problem_load, for each kind of case.
gg_status gg_problem_from_yaml(gg_problem *problem);
gg_status gg_problem_from_recording(gg_problem *problem);
gg_status gg_problem_select_gradients(gg_problem *problem);

// Gives every input of a model that was read from a file a complete source: from `inputs`, which
// may be NULL, from the model's declarations, and from what its nodes do with that input.
gg_status gg_problem_complete_inputs(gg_problem *problem, const gg_yaml *inputs);
