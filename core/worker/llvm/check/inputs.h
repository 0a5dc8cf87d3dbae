/// Makes up the values that a call reads: edge values, the function's own constants, and random ones.
#pragma once

#include "model/check.h"
#include "worker/llvm/check/harness.h"

namespace irscope::check {

/// Returns the value's listed form in `input`. If it has none, one is generated, which depends only on the
/// seed, the place and the values before it.
[[nodiscard]] GeneratedValue valueFor(const CallInput &input, GeneratedValue place, const Entry &entry);

/// Returns the value's place without its bits.
[[nodiscard]] GeneratedValue placeOf(GeneratedValue::Place place, std::string owner, std::uint32_t offset,
                                     const Lane &lane);
/// Returns the name of the buffer that a pointer has unless it shares another's.
[[nodiscard]] std::string ownBuffer(const GeneratedValue &pointer);
[[nodiscard]] bool isSamePlace(const GeneratedValue &first, const GeneratedValue &second);

/// Returns inputs in which each argument in turn has each edge value and each constant, and then random ones.
[[nodiscard]] std::vector<CallInput> inputsFor(const Entry &entry);

/// Makes the values smaller for as long as `stillFails`, which may also add and remove values.
void shrink(CallInput &input, llvm::function_ref<bool(CallInput &)> stillFails);

/// Returns a number as a literal in C would give it, with a sign if it has more than one bit.
[[nodiscard]] std::string textOfNumber(std::string_view bytes, std::uint32_t width, bool isFloat);
/// Returns a text such as "%p + 8".
[[nodiscard]] std::string textOfAddress(const std::string &object, std::int64_t offset);
/// Returns a text such as "[%p + 8]", for the memory at that address.
[[nodiscard]] std::string textOfMemory(const std::string &object, std::int64_t offset);
[[nodiscard]] std::int64_t offsetOf(const GeneratedValue &pointer);

} // namespace irscope::check
