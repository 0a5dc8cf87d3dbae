/// Content hashes of recorded code that are comparable across traces: they ignore ids and local names.
#pragma once

#include "analysis/diff/spelling.h"
#include "model/sparse_array.h"

#include <unordered_map>

namespace irscope {

class Trace;

/// A trace at one step.
struct TraceSnapshot {
    const Trace &trace;
    StepIndex step{};
    ValueId subject{}; ///< A function that is compared with the other side's subject, whatever their names.
    bool isExact = false; ///< True if spellings that changed between versions of LLVM count as differences.
};

/// Returns true if the two are compared without such spellings. See spelling.h.
[[nodiscard]] bool ignoresSpelling(TraceSnapshot a, TraceSnapshot b);

/// Returns a snapshot whose subject is the function of that name; without one for an empty or unknown name.
[[nodiscard]] TraceSnapshot snapshotOf(const Trace &trace, StepIndex step, const std::string &subject,
                                       bool isExact = false);

/// Computes and caches content hashes. Not thread-safe.
class ContentHasher {
public:
    /// Functions and globals are identified by their version at that step, or else at the nearest step.
    explicit ContentHasher(TraceSnapshot state, bool ignoresSpelling = false);

    /// Returns a hash that identifies a function or global: of its name, or of its content if the name is
    /// only a number or does not matter (as for a string literal).
    [[nodiscard]] std::uint64_t symbolOf(ValueId id);
    /// Hashes an attribute group, or a metadata node together with the nodes that it refers to directly.
    [[nodiscard]] std::uint64_t of(AnnotationId id) { return contentOf(id, false); }
    /// Hashes a version, ignoring numbering and the names of locals. Returns 0 for null.
    [[nodiscard]] std::uint64_t of(const Version *version);

    /// Hashes an instruction's opcode, its callee, and whether it has vectors. Returns 0 for a line that does
    /// not count as an instruction.
    [[nodiscard]] std::uint64_t operationOf(const Instruction &instruction, const Version &owner);

    const TraceSnapshot snapshot;
    const bool ignoresSpelling;

private:
    [[nodiscard]] std::uint64_t of(TemplateId id);
    [[nodiscard]] std::uint64_t contentOf(AnnotationId id, bool isNested);
    [[nodiscard]] std::uint64_t describe(ValueId id, int depth = 0);
    [[nodiscard]] std::uint64_t of(const Instruction &instruction);
    [[nodiscard]] NeutralLine neutralOf(const Instruction &instruction, const Version &owner);
    /// Hashes the lines of a version of LLVM IR without their spellings.
    [[nodiscard]] std::uint64_t neutralHashOf(const Version &version);
    [[nodiscard]] std::uint32_t positionOf(ValueId local);
    void forgetPositions();

    /// True if no debug info is emitted. Code that only moved to another source line is then the same code.
    const bool ignoresDebugInfo_;
    std::vector<std::uint64_t> templates_;
    std::unordered_map<std::uint64_t, NeutralLine> neutralLines_;
    std::unordered_map<TemplateId, std::pair<std::uint64_t, bool>> opcodes_; ///< With true for a call.
    std::unordered_map<ValueId, std::uint64_t> descriptions_;
    std::unordered_map<ValueId, std::uint64_t> symbols_;
    std::unordered_map<std::uint64_t, std::uint64_t> annotations_;
    std::unordered_map<const Version *, std::uint64_t> versions_;
    SparseArray<ValueId, std::uint32_t> positions_; ///< From 1, by first use in the current version.
    std::vector<ValueId> mentioned_;
};

/// Returns true if a module-level line only gives a name: `source_filename`, or `OpName` of a SPIR-V local.
[[nodiscard]] bool isOnlyAName(std::string_view text, bool mentionsLocal);

} // namespace irscope
