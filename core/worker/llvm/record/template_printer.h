/// Prints each kind of LLVM IR line as a line template, and adds the placeholders' operands to `operandRefs`.
#pragma once

#include "worker/llvm/record/template_builder.h"

#include <llvm/IR/Function.h>

namespace irscope {

class TemplatePrinter {
public:
    explicit TemplatePrinter(const llvm::Module &module);

    [[nodiscard]] LineTemplate print(const llvm::Instruction &instruction, OperandList &operandRefs);
    [[nodiscard]] LineTemplate print(const llvm::DbgRecord &record, OperandList &operandRefs);
    /// Prints the comments above a function or global, then its own line.
    [[nodiscard]] std::vector<LineTemplate> print(const llvm::GlobalValue &global, OperandList &operandRefs);
    /// Prints the text that follows "!0 = " or "attributes #0 = ".
    [[nodiscard]] LineTemplate define(OperandRef annotation, OperandList &operandRefs);

    [[nodiscard]] bool namesDeadFunction(const OperandList &operandRefs) const;

    struct PreambleLine {
        std::string key; ///< Stays the same when the line changes.
        LineTemplate lineTemplate;
        OperandList operandRefs;
    };

    /// Prints the module-level lines: target, inline assembly, types, comdats and named metadata.
    [[nodiscard]] std::vector<PreambleLine> preamble();

    TypeNumbers types;
    DeadFunctions deadFunctions;

private:
    TemplateBuilder start(LineKind kind, OperandList &operandRefs) {
        return {kind, operandRefs, module_, types, deadFunctions};
    }
    void attach(TemplateBuilder &builder, llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments,
                llvm::StringRef separator);
    void dropDefaultAddressSpace(std::string &text) const;

    const llvm::Module &module_;
    /// Copies of instructions are printed in these functions, which are in no module. The second is variadic.
    std::array<std::unique_ptr<llvm::Function>, 2> scratch_;
    llvm::SmallVector<llvm::StringRef> kindNames_;
};

} // namespace irscope
