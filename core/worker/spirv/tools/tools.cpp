#include "worker/spirv/tools/tools.h"

namespace irscope::spirv {
namespace {

std::unique_ptr<const Tools> &chosen() {
    static std::unique_ptr<const Tools> installed;
    return installed;
}

} // namespace

const Tools &tools() {
    return chosen() ? *chosen() : linkedTools();
}

void useTools(std::unique_ptr<const Tools> installed) {
    chosen() = std::move(installed);
}

} // namespace irscope::spirv
