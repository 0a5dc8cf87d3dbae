/// Strongly typed ids and indices, so that one kind cannot be used in place of another.
#pragma once

#include <cstdint>
#include <type_traits>

namespace irscope {

/// Steps count from 1 in execution order. Step 0 is the input.
enum class StepIndex : std::uint32_t { Input = 0 };
/// Stands for the last step of a run, whatever its number.
constexpr StepIndex lastStep{UINT32_MAX};

/// The stable id of an instruction, argument, block, function or global within one trace.
enum class ValueId : std::uint32_t { None = 0 };

/// A node of the pipeline tree. It survives edits of the tree.
enum class NodeId : std::uint32_t { None = 0 };

// Indices into a trace's tables.
enum class TextId : std::uint32_t { Empty = 0 };
enum class TemplateId : std::uint32_t {};
enum class InstructionIndex : std::uint32_t {};
enum class BlockIndex : std::uint32_t {};

/// A metadata node or an attribute group.
enum class AnnotationId : std::uint32_t { None = 0 };

template <class Id>
    requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::uint32_t number(Id id) {
    return static_cast<std::uint32_t>(id);
}

/// A virtual register of machine IR counts as a value. Its id comes from its number, and so is unique only
/// within its function.
constexpr std::uint32_t firstRegisterId = 1U << 30;

[[nodiscard]] constexpr ValueId idOfRegister(std::uint32_t index) {
    return ValueId{firstRegisterId | (index & (firstRegisterId - 1))};
}

[[nodiscard]] constexpr bool isRegister(ValueId id) {
    return number(id) >> 30 == 1;
}

[[nodiscard]] constexpr StepIndex previous(StepIndex step) {
    return step == StepIndex::Input ? step : StepIndex{number(step) - 1};
}

[[nodiscard]] constexpr StepIndex next(StepIndex step) {
    return StepIndex{number(step) + 1};
}

} // namespace irscope
