/* scripts/sanitize links this into every program, to keep the OpenGL driver's own habits out of the reports.
 */
#define HOOK __attribute__((visibility("default"), no_sanitize("address", "thread")))

/* Once a driver is unloaded, whatever its globals pointed to looks like a leak. */
HOOK int dlclose(void *library) {
    (void)library;
    return 0;
}

/* Mesa is not instrumented, so the sanitizer cannot see how its threads synchronise. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
HOOK const char *__tsan_default_suppressions(void) {
    return "race:swrast_dri.so\n";
}
