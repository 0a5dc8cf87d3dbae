#include "analysis/history/spirv_origins.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "base/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>

namespace irscope {
namespace {

/// Each row has the opcodes of LLVM and SPIR-V for one kind of operation, where their names differ.
constexpr std::array<std::string_view, 22> operations = {
    " add iadd ",
    " sub isub ",
    " mul imul ",
    " urem umod ",
    " fneg fnegate ",
    " shl shiftleftlogical ",
    " lshr shiftrightlogical ",
    " ashr shiftrightarithmetic ",
    " and bitwiseand logicaland ",
    " or bitwiseor logicalor ",
    " xor bitwisexor ",
    " icmp iequal inotequal slessthan ulessthan sgreaterthan ugreaterthan slessthanequal ulessthanequal "
    "sgreaterthanequal ugreaterthanequal ",
    " fcmp fordequal funordnotequal fordlessthan fordgreaterthan fordlessthanequal fordgreaterthanequal ",
    " sext zext trunc sconvert uconvert ",
    " fpext fptrunc fconvert ",
    " sitofp uitofp fptosi fptoui convertstof convertutof convertftos convertftou ",
    " getelementptr accesschain inboundsaccesschain ptraccesschain inboundsptraccesschain ",
    " extractelement extractvalue compositeextract vectorextractdynamic ",
    " insertelement insertvalue shufflevector compositeinsert vectorinsertdynamic vectorshuffle ",
    " call functioncall extinst ",
    " br branch branchconditional ",
    " ret return returnvalue ",
};

std::uint64_t operationOf(std::string_view text, Language language) {
    if (language == Language::Spirv)
        text.remove_prefix(std::min(text.find("Op") + 2, text.size()));
    text = withoutLeading(text, " =");
    if (text.starts_with("tail "))
        text.remove_prefix(text.find(' ') + 1);
    const std::string word = ' ' + lowerCase(std::string(text.substr(0, text.find_first_of(" ,")))) + ' ';
    const auto row =
        std::ranges::find_if(operations, [&](std::string_view one) { return one.find(word) != one.npos; });
    return Hash().add(row == operations.end() ? std::string_view(word) : *row).value();
}

struct Operations {
    std::vector<ValueId> instructions;
    std::vector<std::uint64_t> kinds;
};

Operations operationsOf(const Trace &trace, const Block &block, Language language) {
    Operations found;
    for (const InstructionIndex index : block.instructions)
        if (const LineTemplate &line = trace[trace[index].lineTemplate]; line.kind == LineKind::Instruction) {
            found.instructions.push_back(trace[index].id);
            found.kinds.push_back(operationOf(line.text, language));
        }
    return found;
}

} // namespace

std::vector<std::pair<ValueId, ValueId>> originsOf(const Trace &trace, const Version &spirv,
                                                   const Version &llvm) {
    // The disassembler turns punctuation into underscores, and adds a number to a name that is taken.
    std::unordered_map<std::string, BlockIndex> sources;
    for (const BlockIndex block : llvm.blocks) {
        std::string name = trace[trace[block].name];
        std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
        sources.emplace(std::move(name), block);
    }
    if (!llvm.blocks.empty() && !spirv.blocks.empty())
        sources.insert_or_assign(trace[trace[spirv.blocks.front()].name], llvm.blocks.front());

    std::vector<std::pair<ValueId, ValueId>> origins;
    for (const BlockIndex block : spirv.blocks) {
        const std::string &name = trace[trace[block].name];
        auto source = sources.find(name);
        if (const std::size_t suffix = name.rfind('_');
            source == sources.end() && suffix != std::string::npos && isAllDigits(name.substr(suffix + 1)))
            source = sources.find(name.substr(0, suffix));
        if (source == sources.end())
            continue;
        const Operations made = operationsOf(trace, trace[block], Language::Spirv);
        const Operations given = operationsOf(trace, trace[source->second], Language::Llvm);
        int done = 0;
        for (const auto &[own, origin] : commonSubsequence(made.kinds, given.kinds))
            for (; done <= own; ++done)
                origins.emplace_back(made.instructions[done], given.instructions[origin]);
    }
    return origins;
}

} // namespace irscope
