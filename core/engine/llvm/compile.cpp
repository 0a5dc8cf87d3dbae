#include "engine/llvm/compile.h"

#include "engine/llvm/target.h"
#include "engine/tool.h"
#include "pipeline/clang.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace irscope {
namespace {

/// The folder that holds irscope/allocations.h, in a build tree and in an installed one, wherever it was
/// moved.
std::string ownHeaders() {
    static char inThisProgram = 0;
    const std::string worker = llvm::sys::fs::getMainExecutable("irscope-worker", &inThisProgram);
    const llvm::StringRef prefix = llvm::sys::path::parent_path(llvm::sys::path::parent_path(worker));
    return (prefix + "/share/irscope/include").str();
}

} // namespace

Result<std::string> compile(const Input &input, const Settings &settings) {
    const Result<std::string> triple = tripleFor(spellTarget(input, settings));
    if (!triple)
        return triple.failure();
    std::vector<std::string> arguments = clangArguments(input, settings, *triple);
    arguments.insert(arguments.begin(),
                     {"-fno-color-diagnostics", "-fno-crash-diagnostics", "-isystem", ownHeaders()});
    return runTool({"clang-22", LLVM_TOOLS_DIR "/clang"}, arguments, input.path.empty() ? input.bytes : "",
                   input.name + " does not compile");
}

} // namespace irscope
