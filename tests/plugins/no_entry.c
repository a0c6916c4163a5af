// A library whose entry point is misspelt.
__attribute__((visibility("default"))) const void *gradgate_back_end(void) {
    return 0;
}
