// A plug-in that was linked without a library that it needs.
#include <gradgate/backend.h>

__attribute__((visibility("default"))) const gg_backend *vendor_table(void);

const gg_backend *gradgate_backend(void) {
    return vendor_table();
}
