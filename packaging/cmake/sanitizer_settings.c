/// The sanitizers' settings. They are linked in, and not in the environment, so that they hold for a program
/// started by hand and do not reach the programs that the tests compile.
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

extern char *program_invocation_short_name;

const char *__asan_default_options(void) {
    // LLVM's inline allocators would poison memory that the plain libLLVM then hands out without unpoisoning.
    return "allow_user_poisoning=0:detect_container_overflow=0:"
           // A crashing pass must end the worker by its signal, and a greedy one must see malloc fail.
           "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:allocator_may_return_null=1:"
           // Memory that waits here counts against --memory-limit.
           "quarantine_size_mb=64:print_suppressions=0";
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1";
}

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig\nleak:libdbus\n";
}

/// The worker leaves LLVM's and Graphviz's memory to the system, and the Vulkan runner leaves the driver's.
int __lsan_is_turned_off(void) {
    return strcmp(program_invocation_short_name, "irscope-worker") == 0 ||
           strcmp(program_invocation_short_name, "vulkan-runner") == 0;
}

/// See tests/support/fail-on-reports.
__attribute__((constructor)) static void redirectReports(void) {
    const char *path = getenv("IRSCOPE_SANITIZER_REPORTS");
    if (path)
        __sanitizer_set_report_path(path);
}
