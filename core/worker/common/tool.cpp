#include "worker/common/tool.h"

#include "base/descriptor.h"
#include "base/write.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>
#include <sys/mman.h>

namespace irscope {
namespace {

/// A file with a path for a child to open but no name on disk, so that a killed worker leaves nothing behind.
class MemoryFile {
public:
    [[nodiscard]] bool write(std::string_view content) const { return writeAll(file_.number(), content); }
    [[nodiscard]] llvm::StringRef path() const { return path_; }
    [[nodiscard]] std::string content() const {
        const auto buffer = llvm::MemoryBuffer::getFile(path_);
        return buffer ? (*buffer)->getBuffer().str() : "";
    }

private:
    Descriptor file_{memfd_create("irscope", 0)};
    std::string path_ = "/proc/self/fd/" + std::to_string(file_.number());
};

/// Looks for the messages of LLVM, the C++ runtime, the dynamic loader and posix_spawn. Text from the source
/// must not match: a quoted line is indented, and a diagnostic has a position such as ":3:".
bool ranOutOfMemory(const std::string &messages) {
    const llvm::Regex position(":[0-9]+:");
    const llvm::Regex sign(
        "^(LLVM ERROR: out of memory|terminate called .*bad_alloc|out of memory|"
        "[^ ].*([Cc]annot allocate (memory|TLS)|failed to map segment|cannot map zero-fill))");
    return llvm::any_of(llvm::split(messages, '\n'),
                        [&](llvm::StringRef line) { return sign.match(line) && !position.match(line); });
}

} // namespace

Result<std::string> runTool(const std::vector<std::string> &names, const std::vector<std::string> &arguments,
                            const std::string &input, const std::string &complaint, ToolOutput output) {
    for (const std::string &name : names) {
        const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
        if (!program || !llvm::sys::fs::can_execute(*program))
            continue;
        std::vector<llvm::StringRef> command = {*program};
        command.insert(command.end(), arguments.begin(), arguments.end());
        const MemoryFile in, out, err;
        if (!in.write(input))
            return Failure{
                (llvm::Twine(complaint) + ": cannot write the input of " + name + ": " + std::strerror(errno))
                    .str()};
        if (output == ToolOutput::File)
            command.insert(command.end(), {"-o", out.path()});
        const llvm::StringRef printed = output == ToolOutput::File ? err.path() : out.path();
        std::string trouble;
        const int status = llvm::sys::ExecuteAndWait(*program, command, std::nullopt,
                                                     {in.path(), printed, err.path()}, 0, 0, &trouble);
        if (status != 0 && ranOutOfMemory(err.content() + trouble))
            llvm::report_bad_alloc_error("a compiler ran out of memory");
        if (status != 0)
            return Failure{complaint + ":\n" + llvm::StringRef(err.content() + trouble).rtrim().str()};
        llvm::errs() << err.content();
        return out.content();
    }
    return Failure{complaint + ": " + names.front() + " is not installed, or not on the PATH"};
}

} // namespace irscope
