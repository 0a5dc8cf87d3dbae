/// Maps the instructions of a function to source locations, using the debug locations in the trace.
#pragma once

#include "model/trace.h"

#include <unordered_map>
#include <unordered_set>

namespace irscope {

struct SourceFile {
    std::string name;      ///< The path as it was passed to the compiler.
    std::string directory; ///< Where the compiler ran; may be empty.
    std::string text;      ///< The file's content, if the module holds it.
    bool operator==(const SourceFile &) const = default;
};

struct SourceLocation {
    std::size_t file = 0;     ///< Index into `SourceMap::files`.
    std::uint32_t line = 0;   ///< From 1.
    std::uint32_t column = 0; ///< From 1; 0 if it is not known.
    bool operator==(const SourceLocation &) const = default;
};

struct SourceLine {
    std::size_t file = 0;
    std::uint32_t line = 0;
    bool operator==(const SourceLine &) const = default;
};

/// Returns true if one of the locations is on the line: the instruction is from it, or was inlined there.
[[nodiscard]] bool includes(std::span<const SourceLocation> locations, SourceLine line);

/// Reads and caches source locations. Keep one instance for the lifetime of the trace.
class SourceMap {
public:
    struct LocatedInstruction {
        ValueId instruction{};
        ValueId block{};
        /// The instruction's own location, then each call site that it was inlined through. Never empty.
        std::span<const SourceLocation> locations;
        InstructionIndex index{};
    };

    explicit SourceMap(const Trace &trace) : trace_(trace) {}

    /// Returns the instructions that have a source location, in order. An instruction whose location a pass
    /// has dropped, as hoisting does, keeps the one that it had first.
    [[nodiscard]] std::vector<LocatedInstruction> locate(const Version &version);
    /// Does the same for one block of the version.
    [[nodiscard]] std::vector<LocatedInstruction> locate(const Version &version, BlockIndex block);
    [[nodiscard]] const std::vector<SourceFile> &files() const { return files_; }
    /// Returns the index of a file, and adds the file if it is new.
    [[nodiscard]] std::size_t indexOf(SourceFile file);

private:
    /// The first location of each instruction, in the versions of one function that have been read.
    struct FirstLocations {
        std::size_t versionsRead = 0;
        std::unordered_set<BlockIndex> blocksRead;
        std::unordered_map<ValueId, AnnotationId> byInstruction;
    };

    [[nodiscard]] AnnotationId firstLocationOf(ValueId instruction, ValueId function);
    [[nodiscard]] std::span<const SourceLocation> locationsOf(AnnotationId location);

    const Trace &trace_;
    std::vector<SourceFile> files_;
    std::unordered_map<std::string, std::size_t> filesByName_;
    std::unordered_map<AnnotationId, std::size_t> filesOfScopes_;
    std::unordered_map<AnnotationId, std::vector<SourceLocation>> locations_;
    std::unordered_map<ValueId, FirstLocations> firstLocations_;
};

} // namespace irscope
