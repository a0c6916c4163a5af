#include "harness/judge/observe.h"
gg_status gg_observe_models(gg_observation *o, gg_worker *worker) {
    (void)o;
    return GG_FAIL(GG_UNSUPPORTED, "%s works at graph level", worker->spec->name);
}
