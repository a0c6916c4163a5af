// Drawing one case after another: whose turn it is, how large the case may be, and cutting it down
// to that.
#include "harness/run/fuzz/series.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum { MOST_WORK = 420000 };
const double gg_most_fuzz_work = MOST_WORK;

enum { MOST_ATTEMPTS = 200, ATTEMPTS_AT_A_RARE_SIZE = 8, NO_RARE_SIZE = -1 };

// A series with this many choices has a case in every round, and others in fewer.
enum { MANY_CHOICES = 16, FULL_ROUNDS = 3 };

typedef struct {
    int share; // in a thousand cases
    int rare_size;
    double most_work;
} tier;

static const tier tiers[] = {
    {750, NO_RARE_SIZE, 4000}, {70, GG_SIZE_ZERO, 4000},           {100, NO_RARE_SIZE, 30000},
    {60, GG_SIZE_LONG, 30000}, {20, GG_SIZE_VERY_LONG, MOST_WORK},
};

// A graph's nodes cost much even on the smallest tensors.
static const double graph_allowance = 6000;

static void add_series(gg_series_list *list, const char *name, gg_fuzz_subject subject) {
    gg_key key =
        gg_key_name(gg_key_name(gg_key_number((gg_key){0}, (uint64_t)list->seed), "fuzz"), name);
    gg_series series = {.subject = subject, .name = name, .key = key, .coverage = {list->arena}};
    GG_PUSH(list->arena, list->items, list->count, series);
    // In an order of the seed's, so that short searches differ in their operators too.
    int place = (int)gg_random_integer(key, 0, 0, list->count - 1);
    list->items[list->count - 1] = list->items[place];
    list->items[place] = series;
}

// A plain name means the standard operator, if there is one.
static bool is_named(gg_arena *arena, const char *glob, const gg_op *op) {
    return gg_glob_matches(glob, gg_op_full_name(arena, op)) ||
           (gg_glob_matches(glob, op->name) && !gg_op_named("", glob));
}

static gg_status operators_named(gg_arena *arena, const gg_strings *globs, gg_fuzz_subject *all) {
    for (int i = 0; i < globs->count; i++) {
        gg_suggestion nearest = {.word = globs->items[i]};
        bool matches = false;
        for (const gg_op *const *op = gg_ops; *op; op++) {
            matches |= is_named(arena, nearest.word, *op);
            gg_suggestion_offer(&nearest, gg_op_full_name(arena, *op));
        }
        GG_REQUIRE(matches, "--op: there is no operator '%s'%s", nearest.word,
                   gg_suggestion_text(&nearest));
    }
    for (const gg_op *const *op = gg_ops; *op; op++) {
        bool named = !globs->count;
        for (int i = 0; i < globs->count; i++)
            named |= is_named(arena, globs->items[i], *op);
        if (named)
            GG_PUSH(arena, all->wanted, all->wanted_count, *op);
    }
    return GG_OK;
}

gg_status gg_series_of_operators(gg_series_list *list, const gg_strings *globs, unsigned dtypes) {
    gg_fuzz_subject all = {0};
    GG_TRY(operators_named(list->arena, globs, &all));
    for (int i = 0; i < all.wanted_count; i++)
        add_series(list, gg_op_full_name(list->arena, all.wanted[i]),
                   (gg_fuzz_subject){.op = all.wanted[i], .dtypes = dtypes});
    return GG_OK;
}

gg_status gg_series_of_graphs(gg_series_list *list, const gg_strings *globs, unsigned dtypes) {
    gg_fuzz_subject subject = {.dtypes = dtypes};
    if (globs->count)
        GG_TRY(operators_named(list->arena, globs, &subject));
    add_series(list, "graph", subject);
    return GG_OK;
}

static tier tier_of(gg_key key) {
    int64_t lot = gg_random_integer(key, 0, 0, 999);
    const tier *t = tiers;
    while ((lot -= t->share) >= 0)
        t++;
    return *t;
}

// One of the larger sizes, or else of the small ones, but never the rare one.
static bool cut_a_size(gg_choices *choices, const gg_choice *rare, gg_key key) {
    gg_choice *victim = NULL;
    double most = 0;
    for (int i = 0; i < choices->count; i++) {
        gg_choice *c = &choices->items[i];
        if (c->kind != GG_CHOICE_SIZE || c->size < 2 ||
            (rare && c == gg_choice_find(choices, rare->step, rare->name)))
            continue;
        double lot = gg_random_uniform(key, i) + (c->size > 7) + (c->size > 2);
        victim = lot > most ? c : victim;
        most = MAX(most, lot);
    }
    if (victim)
        victim->size = gg_size_below(victim->size);
    return victim;
}

// The features that the first draw wanted lose some of their worth if the case ends without them.
static gg_status draw_within(gg_series *s, gg_arena *arena, gg_key key, tier t, gg_draft *draft) {
    double most_work = t.most_work + (s->subject.op ? 0 : graph_allowance);
    gg_draft_start(draft, arena, most_work);
    draft->f.key = key;
    draft->f.coverage = &s->coverage;
    bool has_rare = t.rare_size != NO_RARE_SIZE &&
                    gg_give_rare_size(&draft->f, &s->sizes, (gg_rare_size)t.rare_size);
    const gg_choice *rare = has_rare ? draft->f.given.items : NULL;
    gg_status status = gg_draft_draw(draft, &s->subject);
    if (status != GG_OK)
        gg_coverage_add(&s->coverage, gg_features_of(arena, &s->coverage, &draft->f.made),
                        GG_WANTED);
    for (uint64_t cuts = 0; status != GG_OK && draft->f.work > most_work; cuts++) {
        gg_choices choices = draft->f.made;
        if (!cut_a_size(&choices, rare, gg_key_number(key, cuts)))
            break;
        gg_draft_start(draft, arena, most_work);
        draft->f.key = key;
        draft->f.coverage = &s->coverage;
        draft->f.given = choices;
        status = gg_draft_draw(draft, &s->subject);
    }
    return status;
}

static void remember(gg_series *s, gg_arena *lasting, const gg_fuzz *f) {
    gg_coverage_add(&s->coverage, gg_features_of(f->arena, &s->coverage, &f->made), GG_DRAWN);
    s->most_choices = MAX(s->most_choices, f->made.count);
    for (int i = 0; i < f->made.count; i++) {
        gg_choice size = f->made.items[i];
        if (size.kind != GG_CHOICE_SIZE || gg_choice_find(&s->sizes, size.step, size.name))
            continue;
        size.name = gg_text_copy(lasting, size.name);
        GG_PUSH(lasting, s->sizes.items, s->sizes.count, size);
    }
}

static bool draw_case(gg_series_list *list, gg_series *s, gg_arena *arena, gg_fuzzed *next) {
    gg_key own = gg_key_number(s->key, (uint64_t)s->count);
    tier t = tier_of(own);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        gg_arena scratch = {0};
        gg_draft draft;
        gg_key key = gg_key_number(own, (uint64_t)attempt);
        if (attempt == ATTEMPTS_AT_A_RARE_SIZE)
            t = (tier){.rare_size = NO_RARE_SIZE, .most_work = 30000};
        bool is_valid = draw_within(s, &scratch, key, t, &draft) == GG_OK;
        if (is_valid) {
            remember(s, list->arena, &draft.f);
            *next = (gg_fuzzed){.series = s,
                                .number = ++s->count,
                                .key = key,
                                .choices = gg_choices_copy(arena, &draft.f.made),
                                .operators = gg_draft_operators(arena, &draft)};
            next->name = gg_format(arena, "fuzz_%s[%" PRId64 "]", s->name, next->number);
            next->yaml = gg_draft_yaml(arena, &draft, next->name, list->seed);
        } else if (draft.f.work <= draft.f.most_work) {
            s->refused++;
            snprintf(s->refusal, sizeof s->refusal, "%s", gg_error_message());
        }
        gg_arena_free(&scratch);
        if (is_valid)
            return true;
    }
    s->is_over = true;
    return false;
}

// An operator with few choices would soon repeat itself.
static bool takes_turn(const gg_series *s, int64_t round) {
    double share = s->is_unlisted ? 0.1 : (double)s->most_choices / MANY_CHOICES;
    return round < FULL_ROUNDS || gg_random_uniform(s->key, round) < share * share;
}

bool gg_series_next(gg_series_list *list, gg_arena *arena, gg_fuzzed *next) {
    for (int over = 0; over < list->count; list->turn++) {
        gg_series *s = &list->items[list->turn % list->count];
        if (!s->is_over && takes_turn(s, list->turn / list->count) &&
            draw_case(list, s, arena, next)) {
            list->turn++;
            return true;
        }
        over = s->is_over ? over + 1 : 0;
    }
    return false;
}
