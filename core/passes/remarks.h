/// How a pass tells the user what it did, what it left alone and what it cannot do.
#pragma once

#include <string>
#include <unordered_map>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace irscope {

/// In each method `place` is the instruction or the function concerned, and `tag` names the kind of remark.
class Remarks {
public:
    explicit Remarks(const char *pass) : pass_(pass) {}

    void did(const llvm::Value &place, const char *tag, const std::string &message) const;
    void missed(const llvm::Value &place, const char *tag, const std::string &message) const;
    void error(const llvm::Value &place, const std::string &message) const;
    /// An error that quotes the instruction.
    void refuse(const llvm::Instruction &instruction, const std::string &reason) const;

private:
    const char *pass_;
};

/// Spells values as the IR text does: `@f`, `%x`, `%3`. A function's unnamed values are numbered once, when
/// the first is asked for, because LLVM's printer would number the whole module for each.
class Names {
public:
    [[nodiscard]] std::string operator()(const llvm::Value &value);

private:
    void number(const llvm::Function &function);

    std::unordered_map<const llvm::Value *, unsigned> numbers_;
};

} // namespace irscope
