#include "engine/llvm/record/memory.h"

namespace irscope {

TextId memoryFactsOf(const llvm::Function &, Identities &, Tables &) {
    return TextId::Empty;
}

} // namespace irscope
