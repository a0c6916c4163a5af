// The set of valid gradients, as a range for each element on a kink. Elements that tie form a
// group, whose total cannot change by more than the backend's rounding.
#include "reference/program/kinks.h"

#include "reference/program/bound.h"

typedef struct range {
    double down, up;
} range;

// Of a sum.
typedef struct terms {
    double count, total, magnitudes, squares;
} terms;

typedef struct freedom {
    gg_place place;
    range range, alone; // alone: the part of the range that comes from kinks, and not from ties
    double shift, rounding;
    bool tied, at_nan;
    struct freedom *parent; // towards the root of its group; NULL in the root
    struct {
        bool open; // a member's gradient is not known, so the total is free
        range alone;
        terms stored; // the backend's gradients of its members
        double excess, error, weight;
    } group; // in the root
} freedom;

struct gg_kinks {
    const gg_call *call;
    freedom ***by_place; // for each input, allocated at its first kink
    terms **terms;       // the same: the cotangents that each element's gradient sums
    freedom **all;
    int64_t count;
    bool routes_a_nan; // a cotangent that goes to the winners of a maximum is NaN
};

static freedom *freedom_at(gg_kinks *kinks, gg_place place) {
    gg_arena *arena = kinks->call->arena;
    if (!kinks->by_place[place.input])
        kinks->by_place[place.input] =
            GG_NEW(arena, freedom *, kinks->call->in[place.input]->count);
    freedom **slot = &kinks->by_place[place.input][place.position];
    if (!*slot) {
        *slot = GG_NEW(arena, freedom, 1);
        (*slot)->place = place;
        GG_PUSH(arena, kinks->all, kinks->count, *slot);
    }
    return *slot;
}

static terms *terms_at(gg_kinks *kinks, gg_place place) {
    if (!kinks->terms[place.input])
        kinks->terms[place.input] =
            GG_NEW(kinks->call->arena, terms, kinks->call->in[place.input]->count);
    return &kinks->terms[place.input][place.position];
}

static void add_term(terms *sum, double term) {
    *sum = (terms){sum->count + 1, sum->total + term, sum->magnitudes + fabs(term),
                   sum->squares + term * term};
}

static void widen(range *r, double a, double b) {
    r->down += fmin(fmin(a, b), 0);
    r->up += fmax(fmax(a, b), 0);
}

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

void gg_kink(gg_kinks *kinks, gg_place place, double dy, double taken, double left, double right) {
    freedom *f = freedom_at(kinks, place);
    f->at_nan |= isnan(dy);
    widen(&f->range, dy * (left - taken), dy * (right - taken));
    widen(&f->alone, dy * (left - taken), dy * (right - taken));
    add_term(terms_at(kinks, place), dy * fmax(fabs(left), fabs(right)));
}

void gg_nan_kink(gg_kinks *kinks, gg_place place) {
    freedom_at(kinks, place)->at_nan = true;
}

static freedom *root_of(freedom *member) {
    while (member->parent) {
        if (member->parent->parent)
            member->parent = member->parent->parent;
        member = member->parent;
    }
    return member;
}

void gg_tie(gg_kinks *kinks, const gg_place *places, int64_t count, double dy, gg_sharing sharing) {
    for (int64_t i = 0; i < count; i++)
        add_term(terms_at(kinks, places[i]), dy);
    freedom *root = NULL;
    kinks->routes_a_nan |= isnan(dy);
    for (int64_t i = 0; count > 1 && i < count; i++) {
        double taken = sharing == GG_EQUALLY ? 1 / (double)count : i == 0;
        freedom *member = freedom_at(kinks, places[i]);
        widen(&member->range, -dy * taken, dy * (1 - taken));
        member->tied = true;
        member->at_nan |= isnan(dy);
        member = root_of(member);
        if (root && member != root)
            member->parent = root;
        else
            root = member;
    }
}

// What rounding each term to the type does to a sum. Equal terms round alike, and others at random:
// this allows five standard deviations or more.
static double rounding_of_terms(gg_dtype type, const terms *t, double sum) {
    double subnormal = ldexp(t->count, gg_dtype_describe(type)->min_exponent);
    return gg_unit_roundoff(type) *
           (subnormal + fmin(t->magnitudes, fabs(sum) + 3 * sqrt(t->squares)));
}

// How far a backend's sum of its shares of these terms may be off, before it is stored: the bound
// of any sum, and in a half type the rounding of each share. The rule's own bound does not cover
// that, since the rule may give this element none of them.
static double summing_error(gg_dtype type, const terms *t, double sum) {
    double unit = gg_unit_roundoff(type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32);
    double error = GG_BOUND_FACTOR * unit * (t->magnitudes + sqrt(t->count) * fabs(sum));
    if (t->count > 1 && gg_unit_roundoff(type) > unit)
        error += rounding_of_terms(type, t, sum);
    return isfinite(error) ? error : 0;
}

// The inverse of gg_shifted, as far as there is one.
static double shift_between(double from, double to) {
    if (isnan(from) && !isnan(to))
        return to == 0 ? -0.0 : to;
    return isfinite(from) ? to - from : 0;
}

// The element moves as near to the backend's value as its range lets it, or onto that value if
// it is only a rounding beyond.
static void approach(gg_kinks *kinks, freedom *f, const gg_tensor *expected,
                     const gg_tensor *actual) {
    freedom *root = root_of(f);
    root->group.open |= !expected || !actual || f->at_nan;
    if (!expected || !actual)
        return;
    double want = expected->real[f->place.position], got = actual->real[f->place.position];
    if (f->at_nan) {
        f->shift = shift_between(want, got);
        return;
    }
    gg_dtype type = kinks->call->in[f->place.input]->type;
    const terms *t = terms_at(kinks, f->place);
    double error = summing_error(type, t, got);
    double gap = got - want, nearest = clamp(gap, f->range.down, f->range.up);
    f->shift = isnan(gap) || isinf(nearest) ? 0 : fabs(gap - nearest) <= error ? gap : nearest;
    double stored = isfinite(got) ? got : 0;
    f->rounding = error + gg_unit_roundoff(type) * fabs(stored);
    add_term(&root->group.stored, stored);
    root->group.excess += f->shift;
    root->group.error += error;
    widen(&root->group.alone, f->alone.down, f->alone.up);
}

static double room_of(freedom *f) {
    return fmax(root_of(f)->group.excess > 0 ? f->shift - f->range.down : f->range.up - f->shift,
                0);
}

static double rounding_of(freedom *f) {
    return room_of(f) > 0 ? f->rounding : 0;
}

// Takes each group's excess from its members, in proportion to a weight and as far as they have
// room.
static void take_back(const gg_kinks *kinks, double (*weight)(freedom *f)) {
    double *taken = GG_NEW(kinks->call->arena, double, kinks->count);
    for (int64_t i = 0; i < kinks->count; i++)
        root_of(kinks->all[i])->group.weight += weight(kinks->all[i]);
    for (int64_t i = 0; i < kinks->count; i++) {
        freedom *f = kinks->all[i], *root = root_of(f);
        if (root->group.excess != 0 && root->group.weight > 0)
            taken[i] =
                clamp(root->group.excess * weight(f) / root->group.weight, -room_of(f), room_of(f));
    }
    for (int64_t i = 0; i < kinks->count; i++) {
        freedom *f = kinks->all[i], *root = root_of(f);
        f->shift -= taken[i];
        root->group.excess -= taken[i];
        root->group.weight = 0;
    }
}

// What the members' moves add to a group's total is taken back, unless rounding explains it. It
// falls first on those that round most: a broadcast element sums many shares, and the elements that
// it ties with may be exact.
static void settle(gg_kinks *kinks, gg_tensor *const *expected, gg_tensor *const *actual) {
    for (int64_t i = 0; i < kinks->count; i++) {
        freedom *f = kinks->all[i];
        approach(kinks, f, expected[f->place.input], actual[f->place.input]);
    }
    for (int64_t i = 0; i < kinks->count; i++) {
        freedom *f = kinks->all[i];
        f->group.excess -= clamp(f->group.excess, f->group.alone.down, f->group.alone.up);
        gg_dtype type = kinks->call->in[f->place.input]->type;
        double rounding =
            f->group.error + rounding_of_terms(type, &f->group.stored, f->group.stored.total);
        if (!f->tied || f->group.open || fabs(f->group.excess) <= rounding)
            f->group.excess = 0;
    }
    take_back(kinks, rounding_of);
    take_back(kinks, room_of);
}

// An element that lost gets 0 if a kernel selects, and NaN if it multiplies by a mask.
static void open_losers(gg_kinks *kinks, int input, const gg_tensor *expected,
                        const gg_tensor *actual) {
    for (gg_place at = {input, 0}; at.position < expected->count; at.position++)
        if (isnan(expected->real[at.position]) != isnan(actual->real[at.position]) &&
            !isnan(terms_at(kinks, at)->total))
            gg_nan_kink(kinks, at);
}

gg_status gg_subgradient_shifts(const gg_call *call, const gg_tensor *const *dy,
                                gg_tensor *const *expected, gg_tensor *const *actual,
                                gg_tensor **shifts) {
    gg_kinks kinks = {.call = call,
                      .by_place = GG_NEW(call->arena, freedom **, call->input_count),
                      .terms = GG_NEW(call->arena, terms *, call->input_count)};
    call->op->subgradients(call, dy, &kinks);
    for (int k = 0; kinks.routes_a_nan && k < call->input_count; k++)
        if (expected[k] && actual[k])
            open_losers(&kinks, k, expected[k], actual[k]);
    settle(&kinks, expected, actual);
    for (int k = 0; k < call->input_count; k++)
        shifts[k] = NULL;
    for (int64_t i = 0; i < kinks.count; i++) {
        const freedom *f = kinks.all[i];
        int k = f->place.input;
        if (f->shift == 0 && !(f->at_nan && signbit(f->shift)))
            continue;
        if (!shifts[k])
            GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &call->in[k]->shape, &shifts[k]));
        shifts[k]->real[f->place.position] = f->shift;
    }
    return GG_OK;
}
