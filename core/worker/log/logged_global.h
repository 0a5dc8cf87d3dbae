/// Holds the last known state of one function or global, and updates it from each dump that shows it.
#pragma once

#include "worker/log/stable_ids.h"

namespace irscope::log {

struct ParseContext {
    Tables &tables;
    Annotations &annotations;
    GlobalIds globals;
};

/// The result of comparing a dump with the last known state.
struct DumpComparison {
    bool differs = false;
    /// The difference is in code that was known exactly, so an earlier loop pass cannot have caused it.
    bool isRecent = false;
    /// The loop's values have new numbers, so something has changed, perhaps outside the loop.
    bool isRenumbered = false;
    /// The dump is of the top-level region, so it shows all changes to the function's instructions.
    bool isTopLevel = false;
    /// The last version, with its blocks in their true order. The dump of a region does not give that order.
    std::optional<Version> reordered;
    /// If the dump is the first to call outlined functions: the last version, with the blocks that call them.
    std::optional<Version> outlined;
};

class LoggedGlobal {
public:
    /// Creates a global of which only the name is known. `name` is empty if it is printed as a number.
    LoggedGlobal(const std::string &name, Version::Kind kind, Tables &tables);

    DumpComparison read(llvm::StringRef text, Version::Kind kind, Language language, ParseContext &context);
    /// Reads a loop or region dump. `continues` is true if the last dump was probably of the same loop.
    DumpComparison readBlocks(llvm::StringRef text, bool isRegion, bool continues, ParseContext &context);

    /// Records that a pass has changed the function in a way that the log does not show.
    void markUnknownChange();
    /// Forces the next dump to be parsed, because the same text may now mean something else.
    void forgetText() { textHash_ = untaggedHash_ = 0; }

    [[nodiscard]] const Version &version() const { return version_; }
    [[nodiscard]] ValueId id() const { return version_.id; }
    /// Returns true if a line uses a value that no dump has defined, or that was removed from a loop.
    [[nodiscard]] bool hasUndefinedValues() const { return !body_.undefined.empty(); }
    /// Returns the globals that this function or global refers to, sorted.
    [[nodiscard]] const std::vector<ValueId> &references() const { return references_; }
    /// Returns the number of lines of a loop's dump that are in blocks which this function also has.
    [[nodiscard]] std::size_t linesSharedWith(const FunctionRows &loop) const;

private:
    bool isSameAsLastDump(llvm::StringRef text, Annotations &annotations);
    void storeContentHashes(llvm::ArrayRef<Tag> tags, Annotations &annotations);
    void nameUndefinedValues(const std::vector<Argument> &candidates, Tables &tables);
    [[nodiscard]] Version inCurrentOrder(Version old, const FunctionRows &oldBody) const;
    [[nodiscard]] Version withOutlinedBlocks(Version old, const FunctionRows &oldBody) const;
    bool publish(ParseContext &context);

    Version version_;
    FunctionRows body_;
    std::vector<ValueId> references_;
    std::uint64_t textHash_ = 0;     ///< A hash of the last dump.
    std::uint64_t untaggedHash_ = 0; ///< Ignores tag numbers; 0 if outdated.
    std::uint64_t defsHash_ = 0;     ///< A hash of that dump's definitions.
    std::vector<AnnotationId> tagIds_;
    ContentHashes contents_;
    llvm::DenseMap<std::pair<ValueId, TemplateId>, InstructionIndex> commentedLabels_;
    bool isOrderGuessed_ = false;       ///< A region dump has changed the function since its last whole dump.
    std::vector<ValueId> shown_;        ///< The blocks of the last dump, if that was of a loop.
    std::vector<std::uint64_t> recent_; ///< The template hashes of those blocks.
};

} // namespace irscope::log
