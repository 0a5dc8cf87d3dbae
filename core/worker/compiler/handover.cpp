#include "worker/compiler/handover.h"

#include "base/descriptor.h"
#include "base/encoding.h"
#include "base/write.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <atomic>
#include <cstring>
#include <fcntl.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;

const char *fileOf(HandoverFolder::Mark mark) {
    return std::array{"loaded", "started", "returned"}.at(static_cast<std::size_t>(mark));
}

/// Both clang and rustc put a backslash before the characters that they escape.
std::string unescape(llvm::StringRef path) {
    std::string plain;
    for (std::size_t i = 0; i < path.size(); ++i)
        plain += path[i] == '\\' && i + 1 < path.size() ? path[++i] : path[i];
    return plain;
}

} // namespace

void DependencyLog::send(Channel &channel) const {
    if (file.empty())
        return;
    std::vector<std::string> paths = known;
    const std::string text = readScratchFile(file).value_or("");
    // rustc ends its rules with an empty one for each file.
    for (llvm::StringRef line : llvm::split(text, '\n'))
        if (!line.empty() && (!file.ends_with(".d") || (!line.starts_with('#') && line.consume_back(":"))))
            paths.push_back(unescape(line));
    std::set<std::string> files;
    std::error_code error;
    const std::string scratch = fs::canonical(fs::path(file).parent_path(), error);
    for (const std::string &path : paths)
        if (const std::string real = fs::canonical(fs::path(directory) / path, error);
            !error && !real.starts_with(scratch + '/'))
            files.insert(real);
    channel.send(record::Dependencies{{files.begin(), files.end()}});
}

bool HandoverFolder::start(const Handover &handover) const {
    std::error_code error;
    fs::remove_all(path_, error);
    fs::create_directories(path_ / "seen", error);
    return writeScratchFile(path_ / "handover", encoding::encode(handover));
}

Handover HandoverFolder::handover() const {
    return encoding::decode<Handover>(readScratchFile(path_ / "handover").value_or(""));
}

void HandoverFolder::set(Mark mark, bool isSet) const {
    std::error_code error;
    if (isSet)
        fs::create_directory(path_ / fileOf(mark), error);
    else
        fs::remove(path_ / fileOf(mark), error);
}

bool HandoverFolder::has(Mark mark) const {
    std::error_code error;
    return fs::exists(path_ / fileOf(mark), error);
}

void HandoverFolder::add(const SeenModule &module) const {
    static std::atomic<int> count;
    if (!writeScratchFile(path_ / "seen" / std::to_string(++count), encoding::encode(module)))
        llvm::report_fatal_error("irscope cannot write to " + llvm::Twine(path_.string()),
                                 /*gen_crash_diag=*/false);
}

std::vector<SeenModule> HandoverFolder::modules() const {
    std::vector<SeenModule> modules;
    std::error_code error;
    for (const fs::directory_entry &entry : fs::directory_iterator(path_ / "seen", error))
        if (const std::optional<std::string> bytes = readScratchFile(entry.path()); bytes && !bytes->empty())
            modules.push_back(encoding::decode<SeenModule>(*bytes));
    return modules;
}

Failure cannotWrite(const fs::path &scratchFile) {
    return {"cannot write the temporary file " + scratchFile.string() + ": " + std::strerror(errno)};
}

bool isOfSystem(const std::string &path) {
    return path.starts_with("/usr/lib") || path.starts_with("/usr/bin/") || path.starts_with("/lib");
}

bool writeScratchFile(const fs::path &path, std::string_view bytes) {
    // A file that is cut short must not be taken for a whole one.
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (file && writeAll(file.number(), bytes))
        return true;
    std::error_code error;
    fs::remove(path, error);
    return false;
}

std::optional<std::string> readScratchFile(const fs::path &path) {
    const auto buffer =
        llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false, /*RequiresNullTerminator=*/false);
    return buffer ? std::optional((*buffer)->getBuffer().str()) : std::nullopt;
}

} // namespace irscope
