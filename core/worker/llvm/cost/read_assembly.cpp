#include "worker/llvm/cost/read_assembly.h"

#include "worker/llvm/codegen/loop_widths.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Mangler.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/Regex.h>

namespace irscope {
namespace {

struct AssemblyBlock {
    llvm::StringRef label;  ///< Such as "BB0_3"; empty if nothing jumps to it.
    llvm::StringRef source; ///< The name of its IR block.
    llvm::StringRef header; ///< The label of the header of the innermost loop around it.
    bool headsInnermost = false;
    std::string instructions;
};

/// Reads up to the end of the function.
std::vector<AssemblyBlock> blocksIn(llvm::StringRef text) {
    static const llvm::Regex start(R"(^(\.?L(BB[0-9_]+)|[#/;@]+ %bb\.[0-9]+):[^%]*%?([^ ]*))");
    std::vector<AssemblyBlock> blocks(1);
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
        if (line.contains("-- End function"))
            break;
        if (llvm::SmallVector<llvm::StringRef, 4> parts; start.match(line, &parts))
            blocks.push_back({parts[2], parts[3]});
        AssemblyBlock &block = blocks.back();
        if (line.contains("This Inner Loop Header:"))
            std::tie(block.header, block.headsInnermost) = std::pair(block.label, true);
        else if (line.contains("in Loop: Header="))
            block.header = line.split("Header=").second.split(' ').first;
        else if (line.size() > 1 && line.front() == '\t' && llvm::isAlpha(line[1]))
            block.instructions.append(line).push_back('\n');
    }
    return blocks;
}

std::vector<LoopCost> loopsOf(llvm::Function &function, llvm::StringRef text) {
    // Before LLVM 18, an `or` that stands for an `add` has no flag to say so.
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (auto *bits = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
            bits &&
            llvm::haveNoCommonBitsSet(bits->getOperand(0), bits->getOperand(1), function.getDataLayout()))
            bits->setIsDisjoint(true);
    LoopWidths widths;
    findLoopWidths(function, widths);
    const std::vector<AssemblyBlock> blocks = blocksIn(text);
    std::vector<LoopCost> loops;
    llvm::StringMap<std::size_t> indices;
    for (const AssemblyBlock &block : blocks)
        if (block.headsInnermost && indices.try_emplace(block.label, loops.size()).second)
            loops.push_back({.header = ".L" + block.label.str(), .block = block.source.str()});
    for (const AssemblyBlock &block : blocks) {
        const auto index = indices.find(block.header);
        if (index == indices.end())
            continue;
        LoopCost &loop = loops[index->second];
        loop.assembly += block.instructions;
        if (const auto width = widths.find(function.getValueSymbolTable()->lookup(block.source));
            width != widths.end()) {
            loop.sourceIterations = width->second.sourceIterations;
            loop.isRemainder = width->second.isRemainder;
        }
    }
    return loops;
}

} // namespace

Costs costsIn(std::string assembly, llvm::Module &optimised) {
    Costs costs{.triple = optimised.getTargetTriple().str(), .assembly = std::move(assembly)};
    if (const auto *abi = llvm::dyn_cast_or_null<llvm::MDString>(optimised.getModuleFlag("target-abi")))
        costs.abi = abi->getString();
    llvm::StringMap<llvm::StringRef> texts;
    constexpr llvm::StringLiteral begin = "-- Begin function ";
    for (llvm::StringRef rest = costs.assembly; !(rest = rest.split(begin).second).empty();)
        texts[rest.split('\n').first] = rest;
    for (llvm::Function &function : optimised) {
        const auto text = texts.find(llvm::GlobalValue::dropLLVMManglingEscape(function.getName()));
        if (function.isDeclaration() || text == texts.end())
            continue;
        llvm::SmallString<64> symbol;
        llvm::Mangler().getNameWithPrefix(symbol, &function, /*CannotUsePrivateLabel=*/false);
        const auto valueOf = [&](const char *name) {
            return function.getFnAttribute(name).getValueAsString().str();
        };
        const std::string tuned = valueOf("tune-cpu");
        costs.functions.push_back(
            {.name = function.getName().str(),
             .symbol = symbol.str().str(),
             .processor = tuned.empty() || tuned == "generic" ? valueOf("target-cpu") : tuned,
             .features = valueOf("target-features"),
             .stackBytes = -1,
             .spills = -1,
             .reloads = -1,
             .registers = -1,
             .loops = loopsOf(function, text->second)});
    }
    return costs;
}

} // namespace irscope
