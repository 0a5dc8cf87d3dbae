#include "worker/llvm/driver/compile.h"

#include "toolchain/clang.h"
#include "worker/common/tool.h"
#include "worker/llvm/driver/target.h"

#include <llvm/Support/FileSystem.h>

namespace irscope {

Result<std::string> compile(const Input &input, const Settings &settings) {
    const Result<std::string> triple = tripleFor({requestedTriple(input, settings)});
    if (!triple)
        return triple.failure();
    static char inThisProgram = 0;
    std::vector<std::string> arguments = clangArguments(
        input, settings, *triple, llvm::sys::fs::getMainExecutable("irscope-worker", &inThisProgram));
    arguments.insert(arguments.begin(), {"-fno-color-diagnostics", "-fno-crash-diagnostics"});
    return runTool({"clang-22", LLVM_TOOLS_DIR "/clang"}, arguments, input.path.empty() ? input.bytes : "",
                   input.name + " does not compile");
}

} // namespace irscope
