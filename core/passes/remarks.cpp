#include "passes/remarks.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/ScopedPrinter.h>

using namespace llvm;

namespace irscope {
namespace {

template <typename Remark>
void emit(const char *pass, const Value &where, const char *tag, const std::string &message) {
    const auto *instruction = dyn_cast<Instruction>(&where);
    Remark remark = instruction ? Remark(pass, tag, instruction) : Remark(pass, tag, cast<Function>(&where));
    remark << message;
    // A remark keeps only the instruction's block, so these arguments identify the instruction.
    if (instruction)
        remark << DiagnosticInfoOptimizationBase::setExtraArgs()
               << DiagnosticInfoOptimizationBase::Argument("Inst", StringRef(instruction->getOpcodeName()))
               << DiagnosticInfoOptimizationBase::Argument("InstName", instruction->getName());
    where.getContext().diagnose(remark);
}

const Function &ownerOf(const Value &value) {
    if (const auto *argument = dyn_cast<Argument>(&value))
        return *argument->getParent();
    if (const auto *block = dyn_cast<BasicBlock>(&value))
        return *block->getParent();
    if (const auto *instruction = dyn_cast<Instruction>(&value))
        return *instruction->getFunction();
    return cast<Function>(value);
}

} // namespace

void Remarks::passed(const Value &where, const char *tag, const std::string &message) const {
    emit<OptimizationRemark>(pass_, where, tag, message);
}

void Remarks::missed(const Value &where, const char *tag, const std::string &message) const {
    emit<OptimizationRemarkMissed>(pass_, where, tag, message);
}

void Remarks::error(const Value &where, const std::string &message) const {
    hasErrors_ = true;
    const Function &function = ownerOf(where);
    const auto *instruction = dyn_cast<Instruction>(&where);
    const DiagnosticLocation location = instruction ? DiagnosticLocation(instruction->getDebugLoc())
                                                    : DiagnosticLocation(function.getSubprogram());
    const std::string text = (Twine(pass_) + ": in " + ValueNames()(function) + ": " + message).str();
    if (location.isValid())
        where.getContext().diagnose(DiagnosticInfoGenericWithLoc(text, function, location));
    else
        where.getContext().diagnose(DiagnosticInfoGeneric(text));
}

void Remarks::refuse(const Instruction &instruction, const std::string &reason) const {
    error(instruction,
          "`" + StringRef(to_string(instruction)).split(", !").first.trim().str() + "`: " + reason);
}

std::string ValueNames::operator()(const Value &value) {
    if (value.hasName())
        return (isa<GlobalValue>(value) ? "@" : "%") + value.getName().str();
    if (!isa<Argument, BasicBlock, Instruction>(value))
        return value.getNameOrAsOperand();
    if (const auto *argument = dyn_cast<Argument>(&value))
        return "%" + std::to_string(std::count_if(argument->getParent()->arg_begin(), argument,
                                                  [](const Argument &before) { return !before.hasName(); }));
    if (!numbers_.contains(&value))
        number(ownerOf(value));
    return "%" + std::to_string(numbers_[&value]);
}

void ValueNames::number(const Function &function) {
    unsigned next = 0;
    const auto count = [&](const Value &value) {
        if (!value.hasName() && !value.getType()->isVoidTy())
            numbers_[&value] = next++;
    };
    for_each(function.args(), count);
    for (const BasicBlock &block : function) {
        count(block);
        for_each(block, count);
    }
}

} // namespace irscope
