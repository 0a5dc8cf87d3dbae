/// What a worker finds when it calls two versions of a function on the same arguments.
#pragma once

#include "model/explanation.h"

#include <array>

namespace irscope {

/// Where there are several verdicts, the last in this order counts.
enum class Verdict : std::uint8_t { Same, Unknown, Undefined, Miscompiled };

constexpr std::array verdictNames = {"same", "unknown", "undefined", "miscompiled"};

/// An instruction with undefined behaviour, or one that leaves a doubt.
struct Finding {
    std::string what;     ///< Such as "overflows (nsw)"; empty if nothing was found.
    std::string function; ///< Empty if no instruction is known.
    LocalIndex instruction = LocalIndex::None;

    explicit operator bool() const { return !what.empty(); }
};

/// A value that was made up for a call: a scalar, or one element of a vector or an aggregate.
struct GeneratedValue {
    enum class Place : std::uint8_t { Argument, Memory, Result };
    enum class Type : std::uint8_t { Integer, Float, Pointer };

    Place place = Place::Argument;
    std::string owner; ///< The name of the argument, the buffer or the call.
    std::uint32_t offset = 0;
    Type type = Type::Integer;
    std::uint32_t width = 0; ///< In bits.
    std::string bytes;  ///< The lowest first. For a pointer, its distance from where its buffer is entered.
    std::string buffer; ///< What a pointer points into; empty for null.
};

struct CallInput {
    std::uint64_t seed = 0; ///< Decides the values that are not listed.
    std::vector<GeneratedValue> values;
};

struct NamedValue {
    std::string name;
    std::string value;
};

struct FunctionCheck {
    std::string function;
    Verdict verdict = Verdict::Same;
    std::uint32_t compared = 0; ///< The number of inputs on which both versions ran and agreed.
    /// The rest is about the smallest input that was found for the verdict.
    CallInput input;
    std::vector<NamedValue> arguments;
    std::vector<NamedValue> otherInputs; ///< What it reads from memory, and gets from undefined functions.
    std::string before;                  ///< What each version does where they differ.
    std::string after;
    /// The undefined behaviour or the doubt. It is in the later version only for Miscompiled.
    Finding finding;
};

struct FunctionChecks {
    std::vector<FunctionCheck> functions;
};

} // namespace irscope
