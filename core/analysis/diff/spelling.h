/// Reads LLVM IR without the spellings that changed between versions of LLVM.
#pragma once

#include "model/listing.h"

namespace irscope {

/// Returns true if the modules name different major versions of their compiler, or one has a spelling that
/// the other's LLVM has replaced.
[[nodiscard]] bool areOfDifferentVersions(const Trace &a, const Trace &b);

struct NeutralLine {
    enum class Kind : std::uint8_t {
        Code,
        Ignored,     ///< Such as debug information, attribute groups and the declarations of intrinsics.
        PointerCast, ///< A cast or a zero offset that changes only the type of a pointer. It stands for its
                     ///< operand.
    };

    Kind kind = Kind::Code;
    std::uint64_t hash = 0; ///< Of the text without its references.
};

/// `callee` is the name of the function that the line calls or declares; only that of an intrinsic matters.
[[nodiscard]] NeutralLine neutralOf(const LineTemplate &line, std::string_view callee);
[[nodiscard]] NeutralLine neutralOf(const Line &line);

/// Returns a line of x86 assembly without the fill byte that older versions give `.p2align`.
[[nodiscard]] std::string_view withoutFillByte(std::string_view text);

/// Returns an intrinsic's name without the types that its pointers point to, and any other name as it is.
[[nodiscard]] std::string neutralNameOf(std::string_view name);

/// Removes the lines that are not code. The users of a pointer cast get its operand.
void removeSpellings(Listing &listing);

} // namespace irscope
