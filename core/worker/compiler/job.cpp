#include "worker/compiler/job.h"

#include "worker/compiler/handover.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;

void tokenizeLines(llvm::StringRef text, llvm::StringSaver &saver, llvm::SmallVectorImpl<const char *> &words,
                   bool) {
    for (const llvm::StringRef line : llvm::split(text.rtrim("\r\n"), '\n'))
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): StringSaver adds a terminator.
        words.push_back(saver.save(line.rtrim('\r')).data());
}

} // namespace

std::optional<std::string> PlanOptions::sourceText() const {
    const Input &input = request.input;
    if (hasEmptySources)
        return "";
    if (input.format == Input::Format::Command ||
        (!input.path.empty() && readScratchFile(input.path) == input.bytes))
        return std::nullopt;
    return input.bytes;
}

fs::path outputFileOf(const Job &job) {
    if (job.kind != Job::Kind::Rustc)
        return job.output;
    // What is linked has none of these extensions, and comes first.
    constexpr std::array<std::string_view, 8> extensions = {".o",   ".s",     ".ll",  ".bc",
                                                            ".mir", ".rmeta", ".dwp", ".dwo"};
    const auto rank = [&](const fs::path &file) {
        const auto *found = std::ranges::find(extensions, file.extension().string());
        return found == extensions.end() ? (job.outputIsObject ? std::ssize(extensions) : -1)
                                         : found - extensions.begin();
    };
    fs::path best;
    std::error_code error;
    for (const fs::directory_entry &entry : fs::directory_iterator(job.output, error))
        if (entry.is_regular_file(error) && entry.path().extension() != ".d" &&
            (best.empty() || rank(entry.path()) < rank(best)))
            best = entry.path();
    return best;
}

Result<Words> expandResponseFiles(const Words &command, const std::string &directory, bool isRustc) {
    llvm::SmallVector<const char *> words;
    for (const std::string &word : command)
        words.push_back(word.c_str());
    llvm::BumpPtrAllocator allocator;
    llvm::cl::ExpansionContext expansion(allocator,
                                         isRustc ? tokenizeLines : llvm::cl::TokenizeGNUCommandLine);
    if (llvm::Error error = expansion.setCurrentDir(directory).expandResponseFiles(words))
        return Failure{command.front() + ": " + llvm::toString(std::move(error))};
    return Words(words.begin(), words.end());
}

fs::path installationPrefix() {
    std::error_code error;
    return fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
}

} // namespace irscope
