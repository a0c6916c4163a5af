// NonMaxSuppression: for each image and class, takes boxes in the order of their scores, but for
// those that overlap a box already taken. The first of equal scores comes first. The selection
// decides the output's shape, so the shape rule makes it.
#include "reference/kernels/kit.h"

#include <stdlib.h>

enum { BOXES, SCORES, MOST, OVERLAP_LIMIT, SCORE_LIMIT };

typedef struct {
    int64_t *triples, count; // image, class and box; `count` counts the numbers
    double kink_distance;
} selection;

typedef struct {
    double score, low[2], high[2];
    int64_t index;
} candidate;

static candidate candidate_of(const double *box, bool centred, double score, int64_t index) {
    candidate c = {.score = score, .index = index};
    for (int axis = 0; axis < 2; axis++) {
        double one = centred ? box[axis] - box[axis + 2] / 2 : box[axis];
        double other = centred ? box[axis] + box[axis + 2] / 2 : box[axis + 2];
        c.low[axis] = fmin(one, other);
        c.high[axis] = fmax(one, other);
    }
    return c;
}

static int best_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static double area_of(const candidate *c) {
    return (c->high[0] - c->low[0]) * (c->high[1] - c->low[1]);
}

// Intersection over union, as a float32 like the threshold that it may equal.
static double overlap_of(const candidate *a, const candidate *b) {
    double shared = 1;
    for (int axis = 0; axis < 2; axis++)
        shared *= fmax(fmin(a->high[axis], b->high[axis]) - fmax(a->low[axis], b->low[axis]), 0);
    return shared > 0 ? gg_round(GG_FLOAT32, shared / (area_of(a) + area_of(b) - shared)) : 0;
}

static double scalar_or(const gg_call *call, int k, double fallback) {
    return call->in[k] && call->in[k]->count ? gg_tensor_at(call->in[k], 0) : fallback;
}

// Those whose score is not under the threshold, best first.
static int64_t rank_candidates(const gg_call *call, int64_t row, candidate *list) {
    selection *s = call->plan;
    const int64_t *size = call->in[SCORES]->shape.dim;
    const double *boxes = call->in[BOXES]->real + row / size[1] * size[2] * 4;
    const double *scores = call->in[SCORES]->real + row * size[2];
    double least = scalar_or(call, SCORE_LIMIT, -INFINITY);
    bool centred = gg_int(call, "center_point_box");
    int64_t count = 0;
    for (int64_t i = 0; i < size[2]; i++) {
        s->kink_distance = gg_nearer_kink(s->kink_distance, scores[i] - least);
        if (scores[i] >= least)
            list[count++] = candidate_of(boxes + 4 * i, centred, scores[i], i);
    }
    qsort(list, (size_t)count, sizeof *list, best_first);
    return count;
}

// Moving a side of a box by d moves an overlap by about d over that box's width at most.
static bool is_suppressed(const gg_call *call, const candidate *c, const candidate *taken,
                          int64_t count) {
    selection *s = call->plan;
    double limit = scalar_or(call, OVERLAP_LIMIT, 0);
    double width = fmin(fmin(c->high[0] - c->low[0], c->high[1] - c->low[1]), 1);
    for (int64_t i = 0; i < count; i++) {
        double overlap = overlap_of(c, &taken[i]);
        s->kink_distance = gg_nearer_kink(s->kink_distance, (overlap - limit) * width);
        if (overlap > limit)
            return true;
    }
    return false;
}

// A row is one class of one image. Boxes that are taken move to the front of the list.
static void select_row(const gg_call *call, int64_t row, candidate *list) {
    selection *s = call->plan;
    int64_t count = rank_candidates(call, row, list), classes = call->in[SCORES]->shape.dim[1];
    for (int64_t i = 0, taken = 0; i < count && (double)taken < scalar_or(call, MOST, 0); i++) {
        if (i + 1 < count)
            s->kink_distance = gg_nearer_kink(s->kink_distance, list[i].score - list[i + 1].score);
        if (is_suppressed(call, &list[i], list, taken))
            continue;
        list[taken++] = list[i];
        const int64_t triple[] = {row / classes, row % classes, list[i].index};
        for (int k = 0; k < GG_COUNT(triple); k++)
            GG_PUSH(call->arena, s->triples, s->count, triple[k]);
    }
}

static gg_status suppression_shape(gg_call *call) {
    const gg_shape *boxes = &call->in[BOXES]->shape, *scores = &call->in[SCORES]->shape;
    GG_REQUIRE(scores->rank == 3 &&
                   gg_shape_equal(boxes, &GG_SHAPE(scores->dim[0], scores->dim[2], 4)),
               "boxes and scores have shapes %s and %s, but must be [N,B,4] and [N,C,B]",
               GG_SHAPE_TEXT(boxes), GG_SHAPE_TEXT(scores));
    for (int k = MOST; k <= SCORE_LIMIT; k++)
        GG_REQUIRE(!call->in[k] || call->in[k]->count <= 1,
                   "input %d has shape %s, but must be a scalar", k,
                   GG_SHAPE_TEXT(&call->in[k]->shape));
    double limit = scalar_or(call, OVERLAP_LIMIT, 0);
    int64_t format = gg_int(call, "center_point_box");
    GG_REQUIRE(limit >= 0 && limit <= 1, "iou_threshold is %g, but must be from 0 to 1", limit);
    GG_REQUIRE(format == 0 || format == 1, "center_point_box is %" PRId64 ", but must be 0 or 1",
               format);
    selection *s = GG_PLAN(call, selection);
    s->kink_distance = DBL_MAX;
    int64_t rows = call->in[SCORES]->count ? gg_shape_span(scores, 0, 2) : 0;
    candidate *list = GG_NEW(call->arena, candidate, rows ? scores->dim[2] : 0);
    for (int64_t row = 0; row < rows; row++)
        select_row(call, row, list);
    gg_set_output(call, 0, GG_INT64, &GG_SHAPE(s->count / 3, 3));
    return GG_OK;
}

static gg_status suppression_forward(gg_call *call) {
    const selection *s = call->plan;
    memcpy(call->out[0]->integer, s->triples, (size_t)s->count * sizeof *s->triples);
    return GG_OK;
}

static double suppression_kink_distance(const gg_call *call) {
    return ((const selection *)call->plan)->kink_distance;
}

// The order of equal scores is open, and so is the fate of one that equals the threshold.
static void suppression_fuzz(gg_fuzz *f) {
    static const gg_fills boxes = {"{uniform: [0, 1]}|{uniform: [1, 2]}|{choice: [0, 1, 2, 4]}|"
                                   "{uniform: [0, 600]}",
                                   .is_free = true};
    int64_t batch = gg_pick_count(f, "batch"), classes = gg_pick_count(f, "classes");
    int64_t count = gg_pick_size(f, "boxes"), most = 0, scores = batch * classes * count;
    int64_t lowest = gg_pick_flag(f, "negative scores") ? -scores : 1;
    gg_fuzz_input(f, "boxes", GG_SHAPE(batch, count, 4), &boxes);
    gg_fuzz_input(f, "scores", GG_SHAPE(batch, classes, count), NULL)->fill =
        gg_format(f->arena, "{distinct: [%" PRId64 ", %" PRId64 "]}", lowest, lowest + scores);
    const char *limit =
        gg_pick(f, "max_output_boxes_per_class", "100|1|2|9223372036854775807|0|none");
    if (gg_parse_integer(limit, &most))
        gg_fuzz_int(f, "max_output_boxes_per_class", most);
    if (gg_fuzz_wants(f, "iou_threshold"))
        gg_fuzz_float(f, "iou_threshold", gg_pick_real(f, "overlap", "0.5|0.1|0.9|0|1"));
    if (gg_fuzz_wants(f, "score_threshold"))
        gg_fuzz_float(f, "score_threshold",
                      (double)gg_pick_within(f, "least score", lowest - 1, lowest + scores) + 0.5);
    gg_fuzz_spend(f, 64 * (double)scores * (double)(32 + MIN(most, count)));
}

const gg_op gg_op_non_max_suppression = {
    .name = "NonMaxSuppression",
    .versions = {10, 11},
    .inputs = {{"boxes", GG_SINGLE | GG_SHAPING},
               {"scores", GG_SINGLE | GG_SHAPING},
               {"max_output_boxes_per_class", GG_INDEX | GG_SHAPING | GG_OPTIONAL},
               {"iou_threshold", GG_SINGLE | GG_SHAPING | GG_OPTIONAL},
               {"score_threshold", GG_SINGLE | GG_SHAPING | GG_OPTIONAL}},
    .attributes = {{"center_point_box", GG_INT}},
    .shape = suppression_shape,
    .forward = suppression_forward,
    .bound = gg_bound_exact,
    .kink_distance = suppression_kink_distance,
    .fuzz = suppression_fuzz,
};
