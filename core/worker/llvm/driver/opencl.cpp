#include "worker/llvm/driver/opencl.h"

#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/options.h"
#include "worker/spirv/declarations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// LLVM 22 gives the null event surplus operands where a function uses it more than once.
spirv::Words withoutSurplusOperands(const spirv::Words &words) {
    constexpr std::uint32_t null = std::uint32_t(spv::Op::OpConstantNull);
    const llvm::ArrayRef all(words);
    spirv::Words kept = all.take_front(spirv::headerWords).vec();
    for (llvm::ArrayRef rest = all.drop_front(kept.size()); !rest.empty();) {
        const llvm::ArrayRef instruction = rest.take_front(std::max(1U, rest.front() >> spv::WordCountShift));
        if (instruction.size() > 3 && (instruction[0] & spv::OpCodeMask) == null)
            llvm::append_values(kept, 3U << spv::WordCountShift | null, instruction[1], instruction[2]);
        else
            llvm::append_range(kept, instruction);
        rest = rest.drop_front(instruction.size());
    }
    return kept;
}

std::vector<std::string> importedFunctions(const spirv::Words &words) {
    const Result<std::vector<spirv::Statement>> statements = spirv::statementsOf(words);
    std::vector<std::string> names;
    if (!statements)
        return names;
    const spirv::Declarations module(*statements);
    for (const spirv::Statement &each : *statements)
        if (each.opcode == spv::Op::OpDecorate &&
            spv::Decoration{each[1]} == spv::Decoration::LinkageAttributes &&
            spv::LinkageType{each.words.back()} == spv::LinkageType::Import &&
            module[each[0]].opcode == spv::Op::OpFunction)
            names.push_back(each.stringAt(2));
    return names;
}

} // namespace

spirv::Words generateForOpenCl(llvm::Module &module, const Settings &settings, Channel &channel) {
    // Loop strength reduction invents integer widths after legalize-vectors has removed them.
    setOptionUnlessGiven("disable-lsr", "true");
    spirv::Words words = withoutSurplusOperands(
        spirv::wordsOf(channel.require(generateCode(module, settings, llvm::CodeGenFileType::ObjectFile))));
    if (const std::vector<std::string> names = importedFunctions(words); !names.empty())
        channel.send(
            record::Warning{"the module imports " + llvm::join(names, ", ") +
                            ", so a driver builds it only when it is linked with their definitions"});
    return words;
}

} // namespace irscope
