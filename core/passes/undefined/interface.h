/// What code from `detect-undefined` and the checker that it calls agree on. This header needs no LLVM.
#pragma once

#include <array>
#include <cstdint>

namespace irscope::undefined {

enum class Severity : std::uint8_t {
    None,
    Unspecified, ///< The code is valid, but a pass may change the value.
    Undef,
    Poison, ///< Also immediate undefined behaviour.
};

/// The order matters: the three groups are the severities, and `provesFault` tests ranges.
enum class Cause : std::uint8_t {
    None,
    FastMath,
    Contraction,
    InexactMaths,
    Address,
    NanBits,
    SignOfZero,
    Freeze,
    KnownToOptimiser,
    MaybeUninitialised,
    Dereferenceable,
    Builtin,
    Signature,
    FailedAllocation,
    LargeObject,
    EscapedPoison,
    Thread,
    Environment,
    ComparisonSize,
    Dangling,
    Constructor,
    TooLong,
    Unchecked,

    Uninitialised,
    UndefConstant,
    TypePunning,

    PoisonConstant,
    SignedOverflow,
    UnsignedOverflow,
    Inexact,
    OversizedShift,
    NotDisjoint,
    Negative,
    DifferentSigns,
    Conversion,
    NanOrInfinity,
    LaneIndex,
    Argument,
    Attribute,
    Metadata,
    NotInBounds,
    OffsetFromNull,
    Division,
    Unreachable,
    Assumption,
    Null,
    OutOfBounds,
    Lifetime,
    Misaligned,
    Constant,
    ForbiddenAccess,
    NoAlias,
    Overlap,
    BadFree,
    Format,
    InvalidInput, ///< Generated arguments do not suit the function.
};

/// Returns what the instruction does, to follow a subject such as "the addition at line 4".
[[nodiscard]] constexpr const char *describe(Cause cause) {
    constexpr std::array texts = {
        "",
        "has fast-math flags, which let passes change its result",
        "may be fused or not, which changes its result",
        "computes a maths function, which passes may round differently",
        "depends on where an object is in memory",
        "gives a NaN, whose sign and payload passes may change",
        "may give either zero",
        "freezes an undefined value",
        "asks what the optimiser knows",
        "reads memory that a library may have left uninitialised",
        "passes a pointer that is not as dereferenceable as its attribute says",
        "calls a function that passes may remove or replace",
        "calls a function with another signature",
        "fails to allocate, and passes may remove an allocation",
        "makes an object that is too large to check",
        "gives a library a value that is not well defined",
        "runs in a second thread, and data races are not checked",
        "uses errno or the floating-point environment, which passes need not keep",
        "compares strings or memory, and only the sign of that is fixed",
        "leaves a pointer to an object that is gone",
        "uses a global that a constructor or another module gives its value",
        "takes too long",
        "cannot be checked",
        "reads uninitialised memory",
        "uses undef",
        "reads memory that was written as another type (strict aliasing)",
        "uses poison",
        "overflows (nsw)",
        "wraps round (nuw)",
        "loses bits that are not zero (exact)",
        "shifts by the width of its type or more",
        "has operands with a bit in common (disjoint)",
        "has a negative operand (nneg)",
        "compares values of different signs (samesign)",
        "converts a number that the integer type cannot hold",
        "meets a NaN or an infinity (nnan, ninf)",
        "names an element that the vector lacks",
        "has an argument for which it is not defined",
        "breaks an attribute (nonnull, range, align or nofpclass)",
        "reads a value that its type does not allow (!range, !nonnull or !align)",
        "points outside its object (inbounds)",
        "adds an offset to a null pointer (inbounds)",
        "divides by zero, or overflows",
        "is reached, although it is marked as unreachable",
        "assumes something that is false",
        "accesses memory through a null pointer",
        "accesses memory outside its object",
        "accesses an object whose lifetime has ended",
        "accesses memory at a misaligned address",
        "writes to a constant",
        "accesses memory in a function that is declared not to (const, pure)",
        "accesses memory that is also accessed through another pointer (restrict, noalias)",
        "copies between regions that overlap",
        "frees what is not a live allocation",
        "has arguments that do not fit its format",
        "does not suit the generated arguments",
    };
    static_assert(texts.size() == std::size_t(Cause::InvalidInput) + 1);
    return texts.at(std::size_t(cause));
}

/// A local's number in the whole module, from 1. Added code has 0.
using Site = std::uint32_t;

/// Says why a value is not well defined, and where that came about; 0 if it is well defined. Of two origins,
/// the larger number is at least as severe.
using Origin = std::uint32_t;

constexpr unsigned causeBits = 6;
constexpr unsigned siteBits = 24;
constexpr Site lastSite = (1U << siteBits) - 1;

[[nodiscard]] constexpr Origin lowestOrigin(Severity severity) {
    return Origin(severity) << (causeBits + siteBits);
}
[[nodiscard]] constexpr Origin originOf(Cause cause, Site site) {
    const Severity severity = cause < Cause::Uninitialised    ? Severity::Unspecified
                              : cause < Cause::PoisonConstant ? Severity::Undef
                                                              : Severity::Poison;
    return lowestOrigin(severity) | site << causeBits | Origin(cause);
}
[[nodiscard]] constexpr Severity severityOf(Origin origin) {
    return Severity(origin >> (causeBits + siteBits));
}
[[nodiscard]] constexpr Cause causeOf(Origin origin) {
    return Cause(origin & ((1U << causeBits) - 1));
}
[[nodiscard]] constexpr Site siteOf(Origin origin) {
    return origin >> causeBits & lastSite;
}

/// Uninitialised memory and undef have this value in each byte. No UTF-8 text holds it.
constexpr std::uint8_t fillByte = 0xC1;

/// Names the object that a pointer is based on; 0 if that is not known. The n-th global has the number n.
using Provenance = std::uint64_t;
/// Stands in `State::pointers` where a function has no such argument.
constexpr Provenance absentPointer = UINT64_MAX;

/// The calls from the code to the checker. The comments give their arguments, and their result after "->".
enum class Hook : std::uint8_t {
    Use,       ///< Origin, a Severity that does not count.
    Stop,      ///< Origin. Unless it is 0, the code cannot go on.
    Unchecked, ///< Site.
    Enter,     ///< Site, 1 if the function must only read memory and 2 if not even that -> frame.
    Leave,     ///< Frame.
    Unwind,    ///< Frame, which goes on after an exception.
    Iterate,   ///< Nothing. Each iteration of a loop calls it.
    Alloca,    ///< Address, size, Site, the address of a byval argument's source -> Provenance.
    Lifetime,  ///< Provenance, whether it starts.
    NoAlias,   ///< Provenance of an argument -> Provenance.
    Load,      ///< Address, Provenance, the address's Origin, Site, Access.
    Store,     ///< The same.
    Offset,    ///< Base, Provenance, result, Site -> Origin.
    Compare,   ///< Two Provenances, whether the addresses are equal or their order matters, Site -> Origin.
    Address,   ///< Address, Provenance, Site -> Origin.
    Dereferenceable, ///< Address, Provenance, size, Site.
    Escape,          ///< Provenance, Site, whether the library may write.
    Library,         ///< Library, Site, a size. `State::pointers` has the pointers -> Origin.
    Allocated,       ///< Address, Site -> Provenance. It follows the Library hook of an allocation.
};

/// What a library function does with its first two pointers and its size.
enum class Library : std::uint8_t {
    Copy,
    Move,
    Set,
    Read,
    Update,
    CompareBytes,
    FindByte,
    ReadStrings,
    CopyString,
    CopyPaddedString,
    AppendString,
    Allocate, ///< If there is a pointer, it is reallocated.
    AllocateZeroed,
    DuplicateString,
    Free,
};

enum class LaneKind : std::uint8_t { Integer, Float, Pointer };

/// A load or store of a scalar or a vector. It fits in one argument.
struct Access {
    std::uint16_t laneSize = 0; ///< In bytes.
    std::uint16_t lanes = 1;
    std::uint16_t tag = 0; ///< The number of its TBAA tag, from 1.
    std::uint8_t alignmentLog = 0;
    LaneKind kind = LaneKind::Integer;
};

constexpr std::size_t largestAccess = 1024;
constexpr std::size_t passedBytes = 4096;

/// The variables through which the code and the checker exchange more than a hook's arguments.
struct State {
    std::uint64_t (*hook)(std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
                          std::uint64_t);
    /// The function that `passed` is meant for, and the one that has written its result's shadow there.
    std::uint64_t callee;
    std::uint64_t returner;
    struct Pointer {
        std::uint64_t address;
        Provenance provenance;
    } pointers[2];
    /// What is stored, and the shadow of what is loaded or stored. For a pointer, `bits` is its provenance,
    /// and otherwise it marks the bits that are not well defined.
    std::uint8_t value[largestAccess];
    std::uint8_t bits[largestAccess];
    Origin origins[largestAccess];
    std::uint8_t passed[passedBytes];
};

struct GlobalInfo {
    std::uint8_t *address;
    std::uint64_t size;
    std::uint64_t isConstant;
    const char *name;
};

/// A part of a global whose initial value is undef, or a pointer into a global.
struct InitialPart {
    Provenance global;
    std::uint64_t offset;
    std::uint64_t size;
    Provenance target; ///< 0 for undef.
};

struct FunctionInfo {
    const char *name;
    std::uint64_t firstSite;
};

/// Describes a module to the checker. All fields have 64 bits, so that the pass need not know C++'s layout.
struct ModuleInfo {
    State *state;
    const GlobalInfo *globals;
    std::uint64_t globalCount;
    const InitialPart *initialParts;
    std::uint64_t initialPartCount;
    const FunctionInfo *functions;
    std::uint64_t functionCount;
    /// Bit `a * tagCount + b` is set if TBAA says that tags a and b do not alias.
    const std::uint8_t *disjointTags;
    std::uint64_t tagCount;
};

/// A program calls this function of the checker's library with its ModuleInfo.
constexpr const char *startFunction = "irscope_start_checking";

} // namespace irscope::undefined
