/// An index of a SPIR-V module, which may be invalid: looks up definitions, names, decorations and types.
#pragma once

#include "worker/spirv/binary.h"

#include <spirv/unified1/spirv.hpp11>

#include <map>
#include <span>
#include <unordered_map>

namespace irscope::spirv {

class Declarations {
public:
    using Id = std::uint32_t;

    struct Operation {
        spv::Op opcode = spv::Op::OpNop;
        Id type = 0;
        Id result = 0;
        std::size_t position = 0;
        std::span<const std::uint32_t> operands; ///< The words after the type and the result.
        std::vector<Id> ids;                     ///< The operands that are ids.
        bool isOpenClBuiltin = false;
        bool isDebugInfo = false;

        /// Returns operand `i`, or 0 past the end.
        std::uint32_t operator[](std::size_t i) const { return i < operands.size() ? operands[i] : 0; }
        [[nodiscard]] std::string text(std::size_t first) const { return stringIn(operands, first); }
    };

    /// `words` must outlive this object. If the module does not parse, only its valid prefix is indexed.
    explicit Declarations(const Words &words);

    [[nodiscard]] const std::vector<Operation> &operations() const { return operations_; }
    /// Returns the definition of an id, or an OpNop if there is none.
    [[nodiscard]] const Operation &operator[](Id id) const;

    static constexpr std::uint32_t whole = UINT32_MAX; ///< As `member`: the id itself, not a member.
    [[nodiscard]] std::string name(Id id, std::uint32_t member = whole) const;
    /// Returns the decoration's first operand, 0 if it takes none, or nothing if it is absent.
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                                          std::uint32_t member = whole) const;
    /// Returns the value of a constant, the default of a specialisation constant, or else 0.
    [[nodiscard]] std::uint32_t valueOf(Id constant) const;
    /// Prints a type in GLSL syntax, where GLSL has a name for it.
    [[nodiscard]] std::string printType(Id type, int depth = 0) const;

private:
    void note(const Operation &operation);
    void copyDecorations(Id group, Id target, std::uint32_t member);
    [[nodiscard]] std::string prefixOf(Id scalar) const;
    [[nodiscard]] std::string printImageType(const Operation &image, bool isCombined) const;

    using Target = std::pair<Id, std::uint32_t>;

    std::vector<Operation> operations_;
    std::unordered_map<Id, std::size_t> definitions_;
    std::map<Target, std::string> names_;
    std::map<Target, std::map<spv::Decoration, std::uint32_t>> decorations_;
};

} // namespace irscope::spirv
