// Resizing along one axis: a sparse matrix from the cells of the input to those of the output.
#pragma once

#include "reference/sampling.h"

typedef enum gg_transformation {
    GG_HALF_PIXEL,
    GG_HALF_PIXEL_SYMMETRIC,
    GG_PYTORCH_HALF_PIXEL,
    GG_ALIGN_CORNERS,
    GG_ASYMMETRIC,
    GG_TF_HALF_PIXEL_FOR_NN,
    GG_TF_CROP_AND_RESIZE,
} gg_transformation;

typedef enum gg_nearest_mode { GG_PREFER_FLOOR, GG_PREFER_CEIL, GG_FLOOR, GG_CEIL } gg_nearest_mode;

typedef struct gg_resampling {
    int64_t from, to;
    double over, under; // the scale is over / under, kept apart so that ties are exact
    double start, end;  // of the crop
    gg_transformation transformation;
    gg_filter filter;
    gg_nearest_mode nearest;
    bool antialias, exclude_outside;
} gg_resampling;

bool gg_resampling_is_identity(const gg_resampling *r);

// Row j has `width` entries, from j * width on. Those that it does not need have weight and error
// 0.
typedef struct gg_sparse_matrix {
    int64_t rows, width;
    gg_tensor *columns, *weights, *errors;
    int64_t *state; // of each row
    int64_t
        *rival; // of a row's nearest cell: the one that a rounded coordinate may give, or itself
} gg_sparse_matrix;

enum {
    GG_ROW_OUTSIDE = 1, // of the crop: it takes the extrapolation value
    GG_ROW_OPEN = 2,    // within rounding of the crop's leaving the image
};

// Neither size may be 0.
gg_status gg_resampling_matrix(gg_arena *arena, const gg_resampling *r, gg_sparse_matrix *matrix);

// Its transpose, with only columns and weights, the latter of this type.
gg_status gg_resampling_adjoint(gg_arena *arena, const gg_resampling *r, gg_dtype type,
                                gg_sparse_matrix *adjoint);
