#include "worker/common/fatal_errors.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

namespace irscope {

void reportFatalErrors(Channel &channel) {
    llvm::remove_fatal_error_handler();
    llvm::install_fatal_error_handler(
        [](void *to, const char *reason, bool) {
            static_cast<Channel *>(to)->finish(
                Failure{llvm::StringRef(reason).rtrim().str(), Failure::Kind::CompilerCrash});
        },
        &channel);
    llvm::outs().SetUnbuffered();
}

} // namespace irscope
