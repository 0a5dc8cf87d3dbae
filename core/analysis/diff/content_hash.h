/// Hashes of recorded code that mean the same in every trace, whatever its ids, numbers and names of locals.
#pragma once

#include "model/code.h"
#include "model/sparse_array.h"

#include <unordered_map>

namespace irscope {

class Trace;

/// A trace at one step.
struct TraceSnapshot {
    const Trace &trace;
    StepIndex step{};
};

/// Remembers what it has worked out, so one thread at a time may use it.
class ContentHasher {
public:
    /// Functions and globals are known by what they are at that step, or else at the nearest that has them.
    explicit ContentHasher(TraceSnapshot moment);

    /// Which function or global this is: its name, or its content where the name is only a number or, as for
    /// a string literal, of no consequence.
    [[nodiscard]] std::uint64_t symbolOf(ValueId id);
    /// The content of an attribute group, or of a metadata node and those that it names directly.
    [[nodiscard]] std::uint64_t of(AnnotationId id) { return contentOf(id, false); }
    /// Equal for versions that differ at most in numbering and in the names of locals. 0 for none.
    [[nodiscard]] std::uint64_t of(const Version *version);

    const TraceSnapshot snapshot;

private:
    [[nodiscard]] std::uint64_t of(TemplateId id);
    [[nodiscard]] std::uint64_t contentOf(AnnotationId id, bool isNested);
    [[nodiscard]] std::uint64_t describe(ValueId id, int depth = 0);
    [[nodiscard]] std::uint64_t of(const Instruction &instruction);
    [[nodiscard]] std::uint32_t positionOf(ValueId local);

    std::vector<std::uint64_t> templates_;
    std::unordered_map<ValueId, std::uint64_t> descriptions_;
    std::unordered_map<ValueId, std::uint64_t> symbols_;
    std::unordered_map<std::uint64_t, std::uint64_t> annotations_;
    std::unordered_map<const Version *, std::uint64_t> versions_;
    SparseArray<ValueId, std::uint32_t> positions_; ///< From 1 in order of mention in the version at hand.
    std::vector<ValueId> mentioned_;
};

/// Whether a line of a module's preamble says nothing of its code: the name of its file, or of a SPIR-V
/// local.
[[nodiscard]] bool isOnlyAName(std::string_view text, bool mentionsLocal);

} // namespace irscope
