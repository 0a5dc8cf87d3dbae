#include "worker/spirv/binary.h"

#include "protocol/input_detection.h"
#include "worker/common/text_input.h"
#include "worker/spirv/library.h"

#include <llvm/ADT/bit.h>
#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

namespace irscope::spirv {
namespace {

using Validator = spvtools::ValidatorOptions;

const std::map<std::string, void (Validator::*)(bool)> &relaxations() {
    static const std::map<std::string, void (Validator::*)(bool)> setters = {
        {"before-hlsl-legalization", &Validator::SetBeforeHlslLegalization},
        {"relax-block-layout", &Validator::SetRelaxBlockLayout},
        {"relax-logical-pointer", &Validator::SetRelaxLogicalPointer},
        {"relax-struct-store", &Validator::SetRelaxStructStore},
        {"scalar-block-layout", &Validator::SetScalarBlockLayout},
        {"skip-block-layout", &Validator::SetSkipBlockLayout},
        {"workgroup-scalar-block-layout", &Validator::SetWorkgroupScalarBlockLayout}};
    return setters;
}

std::string library() {
    return std::string("irscope's SPIRV-Tools ") + spvSoftwareVersionString();
}

Result<spv_target_env> environmentFor(const std::string &name, const std::string &version) {
    // The library matches only the start of a name, and would take 1.10 for 1.1.
    if (const auto environment = environmentNamed("spv" + version); environment && version.size() == 3)
        return *environment;
    if (version.find_first_of("123456789") != 0 || version.find('.') == std::string::npos)
        return Failure{name + ": '" + version + "' is not a version of SPIR-V"};
    return Failure{name + ": this module is SPIR-V " + version + ", which is too new for " + library()};
}

/// Returns a hint that the module may be too new: the library reports unknown words as invalid.
std::string hintAfter(const std::string &message) {
    const bool mayBeNew = message.starts_with("Invalid") && !message.starts_with("Invalid instruction");
    return mayBeNew ? "\nIf the module is sound, it is too new for " + library() + "." : "";
}

Result<Words> loadBinary(const std::string &name, const std::string &bytes) {
    Words words = wordsOf(bytes);
    if (words.size() < headerWords || bytes.size() % sizeof(Words::value_type) != 0)
        return Failure{name + ": the SPIR-V binary is cut short: it ends after " +
                       std::to_string(bytes.size()) + " bytes, in the middle of " +
                       (words.size() < headerWords ? "its header" : "a word")};
    if (words.front() != spv::MagicNumber)
        std::ranges::transform(words, words.begin(), [](std::uint32_t word) { return llvm::byteswap(word); });
    if (const Result<spv_target_env> environment = environmentFor(name, versionOf(words)); !environment)
        return environment.failure();
    if (const Result<std::string> text = disassemble(words); !text)
        return Failure{name + ": the SPIR-V binary is damaged or cut short: " + text.failure().message +
                       hintAfter(text.failure().message)};
    return words;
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
    const Result<spv_target_env> environment =
        version.empty() ? newestEnvironment : environmentFor(name, version);
    if (!environment)
        return environment.failure();

    spvtools::SpirvTools tools(*environment);
    std::string error = name + ": this is not SPIR-V";
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char *, const spv_position_t &at, const char *cause) {
            error = errorAt(name, int(at.line) + 1, int(at.column) + 1, cause, lineAt(text, at.line)) +
                    hintAfter(cause);
        });
    Words words;
    if (!tools.Assemble(text, &words))
        return Failure{noBreakSpaceError(name, text).value_or(error)};
    if (words.size() == headerWords)
        return Failure{name + ": there are no SPIR-V instructions in it"};
    return loadBinary(name, bytesOf(words));
}

} // namespace

Words wordsOf(const std::string &bytes) {
    Words words(bytes.size() / sizeof(Words::value_type));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Words::value_type));
    return words;
}

std::string bytesOf(const Words &words) {
    return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(Words::value_type)};
}

std::string stringIn(std::span<const std::uint32_t> words, std::size_t first) {
    const auto rest = words.subspan(std::min(first, words.size()));
    const std::string_view bytes(reinterpret_cast<const char *>(rest.data()), rest.size_bytes());
    return std::string(bytes.substr(0, bytes.find('\0')));
}

std::vector<std::string> relaxationNames() {
    std::vector<std::string> names;
    for (const auto &[name, setter] : relaxations())
        names.push_back(name);
    return names;
}

std::optional<std::string> validate(const Words &words, const ValidationRules &rules) {
    std::string messages;
    spvtools::SpirvTools tools(environmentNamed(rules.environment).value_or(newestEnvironment));
    tools.SetMessageConsumer(collectInto(messages));
    Validator options;
    for (const std::string &name : rules.relaxations)
        (options.*relaxations().at(name))(true);
    return tools.Validate(words.data(), words.size(), options) ? std::nullopt : std::optional(messages);
}

Result<std::string> disassemble(const Words &words, Layout layout) {
    std::string messages;
    std::string text;
    spvtools::SpirvTools tools(newestEnvironment);
    tools.SetMessageConsumer(collectInto(messages));
    const std::uint32_t options =
        layout == Layout::Bare ? SPV_BINARY_TO_TEXT_OPTION_NO_HEADER : SPV_BINARY_TO_TEXT_OPTION_INDENT;
    if (!tools.Disassemble(words, &text, options | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
        return Failure{messages};
    return text;
}

std::string versionOf(const Words &words) {
    return std::to_string(words.at(1) >> 16 & 0xFF) + '.' + std::to_string(words.at(1) >> 8 & 0xFF);
}

Result<Words> load(const std::string &name, std::string bytes) {
    return isSpirvBinary(bytes) ? loadBinary(name, bytes) : assemble(name, plainText(std::move(bytes)));
}

} // namespace irscope::spirv
