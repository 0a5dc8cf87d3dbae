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

    [[nodiscard]] bool namesDeadFunction(const Fillers &fillers) const;

    struct PreambleLine {
        std::string key; ///< Stays the same when the line changes.
        Shape shape;
        Fillers fillers;
    };

    /// The lines that belong to the module itself.
    [[nodiscard]] std::vector<PreambleLine> preamble();

    TypeNumbers types;
    DeadFunctions deadFunctions;

private:
    ShapeBuilder start(LineKind kind, Fillers &fillers) {
        return {kind, fillers, module_, types, deadFunctions};
    }
    void attach(ShapeBuilder &builder, llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments,
                llvm::StringRef separator);
    void dropDefaultAddressSpace(std::string &text) const;

    const llvm::Module &module_;
    /// Copies of instructions are printed in these functions, which are in no module. The second is variadic.
    std::array<std::unique_ptr<llvm::Function>, 2> scratch_;
    llvm::SmallVector<llvm::StringRef> kindNames_;
};

} // namespace irscope
