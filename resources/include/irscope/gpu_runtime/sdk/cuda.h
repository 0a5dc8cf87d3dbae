/* Lets source that includes the SDK's header compile without the SDK. */
#include <irscope/gpu_runtime.h>
