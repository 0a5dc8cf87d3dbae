/// Loaded into opt, which otherwise writes its dumps with a system call for every word.
#include <llvm/Support/raw_ostream.h>

namespace {

__attribute__((constructor)) void bufferErrors() {
    llvm::errs().SetBufferSize(1 << 16);
}

} // namespace
