#include "worker/spirv/binary.h"

#include "worker/spirv/library.h"

#include <cstring>
#include <map>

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

} // namespace

Words wordsOf(const std::string &bytes) {
    Words words(bytes.size() / sizeof(Words::value_type));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Words::value_type));
    return words;
}

std::string bytesOf(const Words &words) {
    return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(Words::value_type)};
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

} // namespace irscope::spirv
