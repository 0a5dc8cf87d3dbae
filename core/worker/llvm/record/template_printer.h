/// Prints each kind of line of LLVM IR as a shape. What it finds to fill the holes is added to `operandRefs`.
#pragma once

#include "worker/llvm/record/template_builder.h"

namespace llvm {
class DbgRecord;
class GlobalValue;
} // namespace llvm

namespace irscope {

class TemplatePrinter {
public:
    explicit TemplatePrinter(const llvm::Module &module);
    ~TemplatePrinter();

    [[nodiscard]] LineTemplate print(const llvm::Instruction &instruction, OperandList &operandRefs);
    [[nodiscard]] LineTemplate print(const llvm::DbgRecord &record, OperandList &operandRefs);
    /// The comments above a global or function, then its own line.
    [[nodiscard]] std::vector<LineTemplate> print(const llvm::GlobalValue &global, OperandList &operandRefs);
    /// What follows "!0 = " or "attributes #0 = ".
    [[nodiscard]] LineTemplate define(OperandRef annotation, OperandList &operandRefs);

    [[nodiscard]] bool namesDeadFunction(const OperandList &operandRefs) const;

    struct PreambleLine {
        std::string key; ///< Stays the same when the line changes.
        LineTemplate shape;
        OperandList operandRefs;
    };

    /// The lines that belong to the module itself.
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
