/// An index of a SPIR-V module, which may be invalid: looks up definitions, names, decorations and types.
#pragma once

#include "worker/spirv/statements.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>

namespace irscope::spirv {

[[nodiscard]] inline bool isArray(const Statement &type) {
    return type.opcode == spv::Op::OpTypeArray || type.opcode == spv::Op::OpTypeRuntimeArray;
}

[[nodiscard]] inline bool isAccessChain(const Statement &statement) {
    using enum spv::Op;
    return statement.opcode == OpAccessChain || statement.opcode == OpInBoundsAccessChain ||
           statement.opcode == OpPtrAccessChain || statement.opcode == OpInBoundsPtrAccessChain;
}

[[nodiscard]] inline bool isAtomic(const Statement &statement) {
    using enum spv::Op;
    const spv::Op opcode = statement.opcode;
    return (opcode >= OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFlagTestAndSet ||
           opcode == OpAtomicFlagClear || opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT ||
           opcode == OpAtomicFAddEXT;
}

class Declarations {
public:
    using Id = std::uint32_t;

    /// `statements` must outlive this object.
    explicit Declarations(std::span<const Statement> statements);

    [[nodiscard]] std::span<const Statement> statements() const { return statements_; }
    /// Returns the statements before the first function.
    [[nodiscard]] std::span<const Statement> globals() const { return globals_; }
    /// Returns the statements of each function, from its OpFunction on.
    [[nodiscard]] const std::vector<std::span<const Statement>> &functions() const { return functions_; }
    /// Returns the definition of an id, or an OpNop if there is none.
    [[nodiscard]] const Statement &operator[](Id id) const;
    /// Returns the type of a composite's part, or an OpNop. It is declared before the composite, so a loop
    /// over nested types ends on any input.
    [[nodiscard]] const Statement &partOf(const Statement &composite, std::size_t member = 0) const;
    /// Returns the type itself if it is no array, or else that of its innermost elements.
    [[nodiscard]] const Statement &withoutArrays(const Statement &type) const;
    /// Returns the variable or other pointer that a pointer is made from by access chains and casts.
    [[nodiscard]] const Statement &baseOf(Id pointer) const;
    /// Returns true if the value is a pointer of this storage class.
    [[nodiscard]] bool pointsInto(Id value, spv::StorageClass storage) const;

    static constexpr std::uint32_t whole = UINT32_MAX; ///< As `member`: the id itself, not a member.
    [[nodiscard]] std::string name(Id id, std::uint32_t member = whole) const;
    /// Returns the decoration's first operand, 0 if it takes none, or nothing if it is absent.
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                                          std::uint32_t member = whole) const;
    /// Returns the value of a constant, the default of a specialisation constant or of simple arithmetic on
    /// such, or else 0.
    [[nodiscard]] std::uint32_t valueOf(Id constant, int depth = 0) const;
    /// Prints a type in GLSL syntax, where GLSL has a name for it.
    [[nodiscard]] std::string printType(Id type, int depth = 0) const;

private:
    void note(const Statement &statement);
    void copyDecorations(Id group, Id target, std::uint32_t member);
    [[nodiscard]] std::string prefixOf(Id scalar) const;
    [[nodiscard]] std::string printImageType(const Statement &image, bool isCombined) const;

    using Target = std::pair<Id, std::uint32_t>;

    std::span<const Statement> statements_;
    std::span<const Statement> globals_;
    std::vector<std::span<const Statement>> functions_;
    llvm::DenseMap<std::uint64_t, const Statement *> definitions_;
    std::map<Target, std::string> names_;
    std::map<Target, std::map<spv::Decoration, std::uint32_t>> decorations_;
};

} // namespace irscope::spirv
