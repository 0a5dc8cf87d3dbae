/// Parses the text of a user's edit into the running pipeline's module, as a second function beside the
/// "live" function that it will replace.
#pragma once

#include "base/result.h"
#include "llvm_versions/parser.h"
#include "syntax/global_references.h"

#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include <optional>

namespace irscope {

/// The input's unnamed globals and types, which an edit may use even after passes renumber or drop them.
struct InputNames {
    [[nodiscard]] static InputNames of(llvm::Module &module);

    std::vector<llvm::WeakVH> unnamedGlobals;
    std::vector<llvm::StructType *> types;
};

class ParsedEdit {
public:
    ParsedEdit(std::string text, llvm::Module &module, const InputNames &input);

    /// Returns the module's function that has this name or number in the text, or null.
    [[nodiscard]] llvm::Function *findFunction(const std::string &name);

    /// Parses the text, adding its other globals to the module. Failures read "edit:LINE:COLUMN: error: ...".
    [[nodiscard]] std::optional<Failure> parse(llvm::Function &live);
    [[nodiscard]] std::optional<Failure> verify() const;

    /// Returns the parsed function, which has no name and no uses.
    [[nodiscard]] llvm::Function &function() const { return *function_; }
    [[nodiscard]] const std::vector<llvm::GlobalValue *> &additions() const { return additions_; }
    /// Returns the metadata nodes that the text defines.
    [[nodiscard]] std::vector<llvm::MDNode *> nodes() const;
    /// Returns the number that an unnamed block or instruction has in the text.
    [[nodiscard]] std::optional<unsigned> numberOf(const llvm::Value &value) const;
    /// Returns the unnamed globals that could be identified only by their number at this step.
    [[nodiscard]] const std::vector<std::string> &ambiguousGlobals() const { return ambiguous_; }

    /// Returns a failure that points at a function, block or instruction in the text.
    [[nodiscard]] Failure errorAt(const llvm::Value &value, const std::string &cause) const;

private:
    [[nodiscard]] llvm::GlobalValue *resolve(const GlobalReference &ref);
    [[nodiscard]] std::optional<Failure> checkReferences(const llvm::Function &live);
    [[nodiscard]] std::optional<Failure> runParser();
    [[nodiscard]] std::size_t offsetOf(const llvm::Value &value) const;
    [[nodiscard]] std::size_t offsetOf(unsigned line, unsigned column) const;
    [[nodiscard]] Failure errorAt(std::size_t offset, const std::string &cause) const;

    llvm::Module &module_;
    const InputNames &input_;
    std::string text_;
    std::vector<std::size_t> lineStarts_;
    std::vector<GlobalReference> references_;
    std::map<std::string, std::string> origins_;
    std::vector<std::size_t> prefixed_; ///< The offsets in `text_` where the parser's copy gets a prefix.
    std::vector<std::string> ambiguous_;

    llvm::SlotMapping slots_;
    versions::ParsedLocations locations_;
    llvm::Function *function_ = nullptr;
    std::vector<llvm::GlobalValue *> additions_;
};

} // namespace irscope
