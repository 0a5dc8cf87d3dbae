/// The text of an edit, parsed into the live module as a second function beside the one that it is to
/// replace.
#pragma once

#include "base/result.h"
#include "syntax/global_references.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/IR/ValueHandle.h>

#include <optional>

namespace llvm {
class Module;
class StructType;
} // namespace llvm

namespace irscope {

/// What an edit may name as the input does, although passes renumber it or stop using it.
struct InputNames {
    [[nodiscard]] static InputNames of(llvm::Module &module);

    std::vector<llvm::WeakVH> unnamedGlobals;
    std::vector<llvm::StructType *> types;
};

class ParsedEdit {
public:
    ParsedEdit(std::string text, llvm::Module &module, const InputNames &input);

    /// The module's function that the text knows by that name or number; null if there is none.
    [[nodiscard]] llvm::Function *findFunction(const std::string &name);

    /// What else the text declares or defines joins the module. Failures read "edit:LINE:COLUMN: error: ...".
    [[nodiscard]] std::optional<Failure> parse(llvm::Function &live);
    [[nodiscard]] std::optional<Failure> verify() const;

    /// It has no name and no uses.
    [[nodiscard]] llvm::Function &function() const { return *function_; }
    [[nodiscard]] const std::vector<llvm::GlobalValue *> &additions() const { return additions_; }
    /// Those that the text defines.
    [[nodiscard]] std::vector<llvm::MDNode *> nodes() const;
    /// The number that the text gives an unnamed block or instruction.
    [[nodiscard]] std::optional<unsigned> numberOf(const llvm::Value &value) const;
    /// The unnamed globals that were found by nothing but their number at this step.
    [[nodiscard]] const std::vector<std::string> &ambiguousGlobals() const { return unsure_; }

    /// At a function, block or instruction of the text.
    [[nodiscard]] Failure errorAt(const llvm::Value &value, const std::string &cause) const;

private:
    [[nodiscard]] llvm::GlobalValue *resolve(const GlobalReference &mention);
    [[nodiscard]] std::optional<Failure> checkMentions(const llvm::Function &live);
    [[nodiscard]] std::optional<Failure> runParser();
    [[nodiscard]] std::size_t offsetOf(const llvm::Value &value) const;
    [[nodiscard]] std::size_t offsetOf(unsigned line, unsigned column) const;
    [[nodiscard]] Failure errorAt(std::size_t offset, const std::string &cause) const;

    llvm::Module &module_;
    const InputNames &input_;
    std::string text_;
    std::vector<std::size_t> lineStarts_;
    std::vector<GlobalReference> mentions_;
    std::map<std::string, std::string> origins_;
    std::vector<std::size_t> prefixed_; ///< The offsets of the numbers that the parser gets as names.
    std::vector<std::string> unsure_;

    llvm::SlotMapping slots_;
    llvm::AsmParserContext places_;
    llvm::Function *function_ = nullptr;
    std::vector<llvm::GlobalValue *> additions_;
};

} // namespace irscope
