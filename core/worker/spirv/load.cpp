#include "worker/spirv/load.h"

#include "protocol/input_detection.h"
#include "worker/common/text_input.h"
#include "worker/spirv/tools/tools.h"

#include <llvm/ADT/bit.h>

#include <algorithm>
#include <sstream>

namespace irscope::spirv {
namespace {

/// Completes "this module is ...".
std::string tooNew() {
    return "too new for " + tools().description() +
           ". Install a newer SPIRV-Tools, from the Vulkan SDK or conda-forge, and put it on the PATH or "
           "name "
           "its folder with --spirv-tools";
}

std::optional<Failure> checkVersion(const std::string &name, const std::string &version) {
    // The library matches only the start of a name, and would take 1.10 for 1.1.
    if (version.size() == 3 && tools().hasEnvironment("spv" + version))
        return std::nullopt;
    if (version.find_first_of("123456789") != 0 || version.find('.') == std::string::npos)
        return Failure{name + ": '" + version + "' is not a version of SPIR-V"};
    return Failure{name + ": this module is SPIR-V " + version + ", which is " + tooNew()};
}

/// SPIRV-Tools reports the words that it does not know as invalid.
bool mayBeNew(const std::string &message) {
    return message.starts_with("Invalid") && !message.starts_with("Invalid instruction");
}

/// Returns true if the instructions fill the module exactly, which after damage they seldom do.
bool isWhole(const Words &words) {
    const std::vector<std::span<const std::uint32_t>> instructions = instructionsOf(words);
    return !instructions.empty() && &instructions.back().back() == &words.back();
}

Result<Words> loadBinary(const std::string &name, const std::string &bytes) {
    Words words = wordsOf(bytes);
    if (words.size() < headerWords || bytes.size() % sizeof(Words::value_type) != 0)
        return Failure{name + ": the SPIR-V binary is cut short: it ends after " +
                       std::to_string(bytes.size()) + " bytes, in the middle of " +
                       (words.size() < headerWords ? "its header" : "a word")};
    if (words.front() != spv::MagicNumber)
        std::ranges::transform(words, words.begin(), [](std::uint32_t word) { return llvm::byteswap(word); });
    if (std::optional<Failure> failure = checkVersion(name, versionOf(words)))
        return *failure;
    const Result<std::string> text = tools().disassemble(words, Layout::Bare);
    if (text)
        return words;
    const std::string &cause = text.failure().message;
    if (mayBeNew(cause) && isWhole(words))
        return Failure{name + ": this module is " + tooNew() + ". This one says: " + cause};
    return Failure{name + ": the SPIR-V binary is damaged or cut short: " + cause};
}

std::string lineAt(const std::string &text, std::size_t index) {
    std::istringstream stream(text);
    std::string line;
    for (std::size_t i = 0; i <= index; ++i)
        if (!std::getline(stream, line))
            return {};
    return line;
}

/// The assembler takes a no-break space for part of a word, so its own message names another cause or line.
std::optional<std::string> noBreakSpaceError(const std::string &name, const std::string &text) {
    std::istringstream stream(text);
    int number = 1;
    for (std::string line; std::getline(stream, line); ++number)
        if (const std::size_t at = line.find("\xC2\xA0"); at < line.find_first_of(";\""))
            return errorAt(name, number, int(at) + 1, "unexpected no-break space", line);
    return std::nullopt;
}

Result<Words> assemble(const std::string &name, const std::string &text) {
    if (text.find('\0') != std::string::npos)
        return Failure{name + ": this is a binary file, but it does not start with SPIR-V's magic number"};
    const std::string version = declaredSpirvVersion(text);
    if (std::optional<Failure> failure = version.empty() ? std::nullopt : checkVersion(name, version))
        return *failure;
    const auto [words, error, line, column] = tools().assemble(text, version, NumericIds::Renumbered);
    if (!error.empty())
        return Failure{
            noBreakSpaceError(name, text)
                .value_or(
                    errorAt(name, line, column, error, lineAt(text, line - 1)) +
                    (mayBeNew(error) ? "\nIf that is spelt right, the module is " + tooNew() + '.' : ""))};
    if (words.size() == headerWords)
        return Failure{name + ": there are no SPIR-V instructions in it"};
    return loadBinary(name, bytesOf(words));
}

} // namespace

Result<Words> load(const std::string &name, std::string bytes) {
    return isSpirvBinary(bytes) ? loadBinary(name, bytes) : assemble(name, plainText(std::move(bytes)));
}

} // namespace irscope::spirv
