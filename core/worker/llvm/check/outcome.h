/// What a caller can see of one call, and how two such outcomes differ.
#pragma once

#include "worker/checker/objects.h"

#include <llvm/ADT/StringSet.h>

#include <optional>
#include <string>

namespace irscope::check {

constexpr const char *otherMemory = "a pointer to other memory";

/// A value, or some bytes of memory.
struct Datum {
    std::vector<undefined::ByteShadow> bytes;
    std::uint32_t width = 0; ///< A number's bits; 0 for memory.
    bool isFloat = false;
    bool isScalarResult = false; ///< In anything else, undef may be padding.
    /// For a pointer, what it points to, in words that do not depend on addresses. The bytes then do not
    /// count.
    std::string target;
};

/// Returns the bytes without their shadows.
[[nodiscard]] std::string valuesOf(const Datum &datum);

/// Returns the value as a number, or a pointer's target.
[[nodiscard]] std::string textOf(const Datum &value);

/// A name such as "the result", and an offset from where that points, or else `ownValue`.
using DatumName = std::pair<std::string, std::int64_t>;
constexpr std::int64_t ownValue = INT64_MIN;
using Data = std::map<DatumName, Datum>;

/// Eight bytes of a buffer or a global that the call has written.
struct Word {
    Datum initial;
    Datum now;
};

using WrittenWords = std::map<std::int64_t, Word>; ///< By offset.

struct RecordedCall {
    std::string callee;
    bool isRemovable = false;
    Data arguments; ///< With what they point to.
    std::map<std::string, WrittenWords>
        memory; ///< What has been written so far to the named objects that it can read.
};

struct Outcome {
    enum class End : std::uint8_t { Returned, Exited, Undefined, GaveUp, Signal };

    End end = End::Returned;
    int signal = 0;
    undefined::Origin finding = 0;
    undefined::Origin doubt = 0;
    undefined::Origin reasonToGiveUp = 0;
    std::int64_t fuelUsed = 0;
    Data results; ///< With the other memory that can be reached afterwards.
    std::map<std::string, WrittenWords> memory;
    std::vector<RecordedCall> calls;
};

struct Difference {
    std::string before; ///< Such as "the result is 1".
    std::string after;
    undefined::Origin allowedBy = 0; ///< What allows the difference: the earlier value is not well defined.
    undefined::Origin poison = 0; ///< What makes the later version's value poison, if that is the difference.
};

/// Returns the most severe difference. A missing or added call of a function in `inlinable` proves no fault.
[[nodiscard]] std::optional<Difference> differenceOf(const Outcome &before, const Outcome &after,
                                                     const llvm::StringSet<> &inlinable);

} // namespace irscope::check
