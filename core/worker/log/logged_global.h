/// The last known state of one function or global, brought up to date by each dump that shows it.
#pragma once

#include "worker/log/stable_ids.h"

namespace irscope::log {

struct ParseContext {
    Tables &tables;
    Annotations &annotations;
    GlobalIds globals;
};

/// How a dump compares with what was known.
struct DumpComparison {
    bool differs = false;
    /// The difference is in code that was known exactly, so it cannot be left over from an earlier loop pass.
    bool isRecent = false;
    /// A loop's values are numbered otherwise, so something has changed, if not in the loop.
    bool isRenumbered = false;
    /// The dump is of the top-level region, so no change to the function's instructions is left to be seen.
    bool isTopLevel = false;
    /// The last version, with its blocks in their true order. The dump of a region does not give that order.
    std::optional<Version> reordered;
    /// If the dump is the first to call outlined functions: the last version, with the blocks that call them.
    std::optional<Version> outlined;
};

class LoggedGlobal {
public:
    /// Known only by its name, which is empty for something that is printed as a number.
    LoggedGlobal(const std::string &name, Version::Kind kind, Tables &tables);

    DumpComparison read(llvm::StringRef text, Version::Kind kind, Language language, ParseContext &context);
    /// Reads a loop or a region. `continues` says that the last dump is likely to have been of the same loop.
    DumpComparison readBlocks(llvm::StringRef text, bool isRegion, bool continues, ParseContext &context);

    /// A pass has changed it, and the log does not show how.
    void loseTrack();
    /// The same text may mean something else from now on.
    void forgetText() { text_ = gist_ = 0; }

    [[nodiscard]] const Version &version() const { return version_; }
    [[nodiscard]] ValueId id() const { return version_.id; }
    /// Whether some of its lines use what no dump has defined, or what a loop no longer has.
    [[nodiscard]] bool hasLooseEnds() const { return !body_.unseen.empty(); }
    /// The globals that it names, sorted.
    [[nodiscard]] const std::vector<ValueId> &mentions() const { return mentions_; }
    /// How many lines of a loop's dump are in blocks that it has too.
    [[nodiscard]] std::size_t linesSharedWith(const FunctionRows &loop) const;

private:
    bool readAsSame(llvm::StringRef text, Annotations &annotations);
    void noteContents(llvm::ArrayRef<Tag> tags, Annotations &annotations);
    void nameWhatIsGone(const std::vector<Argument> &candidates, Tables &tables);
    [[nodiscard]] Version inCurrentOrder(Version old, const FunctionRows &oldBody) const;
    [[nodiscard]] Version withOutlinedBlocks(Version old, const FunctionRows &oldBody) const;
    bool publish(ParseContext &context);

    Version version_;
    FunctionRows body_;
    std::vector<ValueId> mentions_;
    std::uint64_t text_ = 0; ///< A hash of the last dump.
    std::uint64_t gist_ =
        0; ///< Of the last whole one, whatever its tags are numbered; 0 once it is outdated.
    std::uint64_t edition_ = 0; ///< Of the definitions that came with it.
    std::vector<AnnotationId> tagIds_;
    Contents contents_;
    llvm::DenseMap<std::pair<ValueId, TemplateId>, InstructionIndex> commentedLabels_;
    bool isOrderGuessed_ = false; ///< The dump of a region has changed it since it was last dumped whole.
    std::vector<ValueId> shown_;  ///< The blocks of the last dump, if that was of a loop.
    std::vector<std::uint64_t> recent_; ///< Their wordings.
};

} // namespace irscope::log
