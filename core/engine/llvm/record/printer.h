/// Prints each kind of line of LLVM IR as a shape. What it finds to fill the holes is added to `fillers`.
#pragma once

#include "engine/llvm/record/shape_builder.h"

namespace llvm {
class DbgRecord;
class GlobalValue;
} // namespace llvm

namespace irscope {

class Printer {
public:
    explicit Printer(const llvm::Module &module);
    ~Printer();

    [[nodiscard]] Shape print(const llvm::Instruction &instruction, Fillers &fillers);
    [[nodiscard]] Shape print(const llvm::DbgRecord &record, Fillers &fillers);
    /// The comments above a global or function, then its own line.
    [[nodiscard]] std::vector<Shape> print(const llvm::GlobalValue &global, Fillers &fillers);
    /// What follows "!0 = " or "attributes #0 = ".
    [[nodiscard]] Shape define(Filler annotation, Fillers &fillers);

    struct PreambleLine {
        std::string key; ///< Stays the same when the line changes.
        Shape shape;
        Fillers fillers;
    };

    /// The lines that belong to the module itself. The types among them are always the input's.
    [[nodiscard]] std::vector<PreambleLine> preamble();

private:
    ShapeBuilder start(LineKind kind, Fillers &fillers) { return {kind, fillers, module_, types_}; }
    void attach(ShapeBuilder &builder, llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments,
                llvm::StringRef separator);
    void dropDefaultAddressSpace(std::string &text) const;

    const llvm::Module &module_;
    TypeNumbers types_;
    std::unique_ptr<llvm::Function> desk_; ///< In no module. Copies of instructions lie in it to be printed.
    llvm::SmallVector<llvm::StringRef> kindNames_;
};

} // namespace irscope
