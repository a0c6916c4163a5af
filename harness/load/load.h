// Finding cases and rules in files, and reading them.
#pragma once

#include "harness/case/loaded.h"

// Appends the cases of a YAML file, with sweeps expanded. `dims` come from the command line and
// replace the cases' own. A mistake becomes a case with an error. If `memory` has data, that is
// read in place of the file.
void gg_cases_from_yaml(gg_arena *arena, const char *path, gg_bytes memory, const gg_dims *dims,
                        gg_cases *cases);

// Searches files and folders. It fails only if a path is missing or holds no case.
gg_status gg_cases_find(gg_arena *arena, const gg_strings *paths, const gg_dims *dims,
                        gg_cases *cases);

typedef struct gg_load_options {
    gg_dtype dtype; // GG_NO_TYPE: the case's own
    int64_t seed;
    const gg_dims *dims;  // from the command line
    gg_named_list inputs; // in place of the case's own
    bool no_grad;
    bool with_eval; // read the data of `train.eval` too
} gg_load_options;

gg_status gg_case_load(gg_arena *arena, const gg_case *c, const gg_load_options *options,
                       gg_loaded_case *loaded);

// Whether any node of the case is one of these operators. True if the case cannot be read, so
// that no filter hides an error.
bool gg_case_holds(const gg_case *c, const gg_strings *operators);

// Roughly in proportion to a case's time. It reads only the case's text and the sizes of its
// files, so that every machine gets the same number.
double gg_case_cost(gg_arena *arena, const gg_case *c);

// Appends the rules of a file, or of every YAML file below a folder.
gg_status gg_rules_load(gg_arena *arena, const char *path, gg_rule_origin origin, gg_rules *rules);

// A number that is not negative, or "auto".
gg_status gg_tolerance_value_parse(const char *text, const char *what, gg_tolerance_value *setting);

// Refuses what is one slip away from a known operator's name, and so would match nothing.
gg_status gg_operator_glob_check(const char *glob);

// A list of {case, backend, dtype, status, culprit, error, sometimes, reason}.
gg_status gg_known_failures_load(gg_arena *arena, const char *path, gg_rules *expected);
