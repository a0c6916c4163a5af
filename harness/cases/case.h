// Finding cases. A gg_case is light: it says where a case is and what it is called, and is loaded
// anew, as a gg_problem, for each run.
#pragma once

#include "harness/cases/yaml.h"

typedef struct gg_dim {
    const char *name;
    int64_t size;
} gg_dim;

typedef struct gg_dims {
    gg_dim *items;
    int count;
} gg_dims;

// NULL if it is not set.
const gg_dim *gg_dims_find(const gg_dims *dims, const char *name);
void gg_dims_set(gg_arena *arena, gg_dims *dims, const char *name, int64_t size);

// An integer, or the name of a dimension.
gg_status gg_dims_integer(const gg_dims *dims, const gg_yaml *node, const char *what,
                          int64_t *value);

typedef struct gg_case {
    enum { GG_CASE_YAML, GG_CASE_RECORDED, GG_CASE_BARE } kind;
    const char *name;   // with its point of the sweep: gemm[m=1]
    const char *family; // without it
    const char *path;   // of the file or folder
    const char *place;  // the same, with the line
    const char *error;  // why it cannot be read, or NULL
    bool loads_anyway;  // despite that error, which is how its other mistakes are found

    const gg_yaml *yaml;
    gg_dims dims;
    const gg_yaml **swept; // a value for each key of `sweep`
    gg_dtype *dtypes;      // none: the case's own
    int dtype_count;
    int64_t seed;
} gg_case;

typedef struct gg_cases {
    gg_case *items;
    int count;
} gg_cases;

// Appends the cases of a YAML file, with sweeps expanded. `dims` come from the command line and
// replace the cases' own. A mistake becomes a case with an error.
void gg_cases_from_yaml(gg_arena *arena, const char *path, const gg_dims *dims, gg_cases *cases);

// Searches files and folders. It fails only if a path is missing or holds no case.
gg_status gg_cases_find(gg_arena *arena, const gg_strings *paths, const gg_dims *dims,
                        gg_cases *cases);

// Whether a glob matches its name, or its name without the sweep.
bool gg_case_matches(const gg_case *c, const gg_strings *globs);
