#include "worker/spirv/tools/pass_hooks.h"

#include <cstring>

namespace irscope::spirv {

/// The start of spvtools::opt::Module.
struct ModuleHeader {
    std::uint32_t magicNumber, version, generator, bound;
};

// These are member functions of the library, with `this` as their first parameter. They are weak, since a
// shared library may hide them.
[[gnu::weak]] void
writeBinary(const ModuleHeader *module, Words *words,
            bool skipsNops) __asm__("_ZNK8spvtools3opt6Module8ToBinaryEPSt6vectorIjSaIjEEb");
[[gnu::weak]] std::uint32_t
computeIdBound(const ModuleHeader *module) __asm__("_ZNK8spvtools3opt6Module14ComputeIdBoundEv");

#define RUN_PASS "_ZN8spvtools3opt4Pass3RunEPNS0_9IRContextE"
#define CONSTRUCT_LOADER                                                                                     \
    "_ZN8spvtools3opt8IrLoaderC1ERKSt8functionIFv19spv_message_level_tPKcRK14spv_position_tS5_EEPNS0_"       \
    "6ModuleE"
[[gnu::weak]] int runPass(void *pass, void *context) __asm__("__real_" RUN_PASS);
[[gnu::weak]] void constructLoader(void *loader, const void *consumer,
                                   ModuleHeader *module) __asm__("__real_" CONSTRUCT_LOADER);
int hookOfRunPass(void *pass, void *context) __asm__("__wrap_" RUN_PASS);
void hookOfConstructLoader(void *loader, const void *consumer,
                           ModuleHeader *module) __asm__("__wrap_" CONSTRUCT_LOADER);

namespace {

/// The values of Pass::Status.
constexpr int failure = 0x00;
constexpr int successWithChange = 0x10;

struct Observation {
    const PassObserver &observer;
    ModuleHeader *module = nullptr;
    bool isInPass = false;
    bool hasChanged = false;
};

thread_local Observation *current = nullptr;

/// Writing takes new ids for debug scopes, which the passes that follow must not notice.
Words binaryOf(const Observation &observation) {
    ModuleHeader &module = *observation.module;
    const std::uint32_t bound = module.bound;
    if (observation.hasChanged)
        module.bound = computeIdBound(&module);
    Words words;
    writeBinary(&module, &words, true);
    module.bound = bound;
    return words;
}

} // namespace

void hookOfConstructLoader(void *loader, const void *consumer, ModuleHeader *module) {
    if (current && !current->module)
        current->module = module;
    constructLoader(loader, consumer, module);
}

int hookOfRunPass(void *pass, void *context) {
    // A pass may run another pass.
    if (!current || current->isInPass || !current->module || current->module->magicNumber != spv::MagicNumber)
        return runPass(pass, context);
    current->isInPass = true;
    const auto start = std::chrono::steady_clock::now();
    const int status = runPass(pass, context);
    const auto time = std::chrono::steady_clock::now() - start;
    current->isInPass = false;
    current->hasChanged |= status == successWithChange;
    if (status != failure)
        current->observer({binaryOf(*current), "", time});
    return status;
}

void observePasses(const std::function<void()> &run, const PassObserver &observer) {
    Observation observation{observer};
    Observation *const outer = std::exchange(current, &observation);
    run();
    current = outer;
}

} // namespace irscope::spirv
