/// Emits the optimisation remarks and errors of irscope's passes, and prints value names for them.
#pragma once

#include <llvm/IR/Function.h>

#include <string>
#include <unordered_map>

namespace irscope {

/// In each method, `where` is the instruction or function concerned, and `tag` is the remark's name.
class Remarks {
public:
    explicit Remarks(const char *pass) : pass_(pass) {}

    void passed(const llvm::Value &where, const char *tag, const std::string &message) const;
    void missed(const llvm::Value &where, const char *tag, const std::string &message) const;
    void error(const llvm::Value &where, const std::string &message) const;
    /// Reports an error that quotes the instruction.
    void refuse(const llvm::Instruction &instruction, const std::string &reason) const;
    /// Returns true if this object has reported an error.
    [[nodiscard]] bool hasErrors() const { return hasErrors_; }

private:
    const char *pass_;
    mutable bool hasErrors_ = false;
};

/// Prints values as IR operands: `@f`, `%x`, `%3`. A function's unnamed values are numbered once, on first
/// use, because LLVM's printer would number the whole module for each.
class ValueNames {
public:
    [[nodiscard]] std::string operator()(const llvm::Value &value);

private:
    void number(const llvm::Function &function);

    std::unordered_map<const llvm::Value *, unsigned> numbers_;
};

} // namespace irscope
