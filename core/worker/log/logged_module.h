/// Tracks the module that a log describes, and attributes each change that a dump shows to a step.
#pragma once

#include "worker/log/annotations.h"
#include "worker/log/dump_reader.h"
#include "worker/log/logged_global.h"
#include "worker/log/pending_steps.h"

#include <llvm/ADT/StringMap.h>

namespace irscope::log {

/// A pass can change more than its dump shows: a loop pass changes the rest of the function, the inliner
/// deletes dead functions, and any pass adds declarations. Such a change appears in a later dump. It is
/// attributed to the step that probably made it, because the later pass may have done nothing.
class LoggedModule {
public:
    struct DumpContext {
        std::optional<StepIndex> after; ///< The step that the dump comes after, if it says so.
        bool promisesChange = false;    ///< The log leaves out the dumps of passes that change nothing.
        bool continuesLoop = false;
    };

    LoggedModule(Tables &tables, Annotations &annotations, PendingSteps &pendingSteps);

    void read(const Dump &dump, DumpContext dumpContext);
    /// Reads the dump of a loop or of a region.
    void readBlocks(const Dump &dump, ValueId function, DumpContext dumpContext);
    /// If the dump is of a different module than the last, adds a step that holds all the differences.
    void switchModule(const Dump &dump);

    /// If the dump shows the work of the machine outliner, and the log has no step for that, adds one.
    void expectOutliner(const Dump &dump);

    /// Records `step` as the last pass run on its unit. Later changes to the unit are attributed to it.
    void stepStarted(StepIndex step);
    void markUnknownChange(StepIndex step);
    void remove(ValueId function, StepIndex step);

    /// Adds a version, and so a name, for each function that a banner named but no dump showed.
    void finish();

    /// Returns the id of the named function, and creates the function if it is not known yet.
    ValueId function(const std::string &name, bool isNamed = true);
    [[nodiscard]] bool mayHaveFunction(const std::string &name) const;
    [[nodiscard]] const std::string &nameOf(ValueId id) const { return byId_.at(id)->name; }
    /// Returns the function that contains a dumped loop or region whose banner names none. With `isSure`,
    /// that is `likely` unless the pass has finished with that function.
    [[nodiscard]] ValueId ownerOf(const Dump &blocks, ValueId likely, bool isSure);

private:
    using MaybeStep = std::optional<StepIndex>;

    struct Member {
        LoggedGlobal global;
        std::string name;
        bool isAlive = false;
        bool isDumped = false;
        bool bodyDropped = false;      ///< The inliner has emptied it and will delete it between two passes.
        std::uint64_t contentHash = 0; ///< Ignores its name and what function passes change.
        std::uint64_t seenIn = 0;      ///< The line of the last dump that had it.
        bool callsOutlined = false;
        bool hasMachineLocations = false;
        int undumpedPasses = 0; ///< How many passes may have changed its machine code since its last dump.
        /// The banner of its last dump, if that was of its top-level region, which a pass visits last.
        std::optional<std::pair<DumpBanner::Kind, std::string>> lastRegion;
        MaybeStep created;        ///< The step that its first version is on.
        MaybeStep changed;        ///< The step that its latest version is on.
        MaybeStep covered;        ///< The last step whose unit it was in.
        MaybeStep maybeChangedBy; ///< The last step that may have changed more of it than was dumped.
        MaybeStep gainedUser;     ///< The last step that added a reference to it.
        MaybeStep lostUser;       ///< The last step on an SCC that removed a reference to it.
        MaybeStep userChanged;    ///< The last step that changed one of its users.
    };

    /// The reason why the pass just before the dump may not have caused a difference.
    enum class AttributionHint : std::uint8_t { None, SideEffect, Dead };

    Member *addMember(const std::string &name, bool isNamed, Version::Kind kind);
    Member &member(const std::string &name, bool isNamed, Version::Kind kind);
    ValueId globalId(llvm::StringRef printed);
    void update(Member &member, llvm::StringRef text, const Dump::Piece &piece);
    void readPreamble(const Dump &dump);
    void renumber(const Dump &dump);
    void removeAbsent(const Dump &dump);
    [[nodiscard]] MaybeStep precedingStep(const Member &member);
    StepIndex attribute(Member &member, const DumpComparison &result, AttributionHint hint);
    StepIndex unloggedStep(const char *pass = "[not logged]");
    void record(Member &member, StepIndex step, const std::vector<ValueId> &oldReferences);
    StepIndex addVersion(Member &member, StepIndex step, const Version &version);
    void attributeToModulePass(Member &member, llvm::StringRef text, DumpComparison &result);
    void addLateVersion(Member &member, StepIndex step, const Version &version, DumpComparison &result);
    void addRemoval(Member &member, StepIndex step);
    void expectChangesInCallers(const Member &callee, StepIndex step);
    void addEmptyVersions(StepIndex step);
    void remove(Member &member, StepIndex step);
    void note(StepIndex step, const std::string &text);

    Tables &tables_;
    Annotations &annotations_;
    PendingSteps &pendingSteps_;
    const StepIndex input_ = pendingSteps_.latest(); ///< The step that has the module before its passes.
    TextId argumentPromotion_;
    std::deque<Member> members_; ///< The first is the preamble.
    llvm::StringMap<Member *> byName_;
    std::vector<Member *> byNumber_;
    llvm::DenseMap<ValueId, Member *> byId_;
    std::vector<Member *> unversioned_; ///< Globals that are referred to but have no version yet.
    std::vector<ValueId> order_;
    std::string name_; ///< The module's name; empty until the whole module has been dumped.
    llvm::StringMap<std::size_t> typeIndices_;
    std::vector<std::string> types_;
    std::uint64_t typesHash_ = 0;
    DumpContext dumpContext_;
    MaybeStep lastChange_;
    MaybeStep lastOnModule_;
    MaybeStep outliner_;             ///< The step of the machine outliner.
    bool isReadingBlocks_ = false;   ///< The dump is of a loop or a region.
    bool awaitsMachineCode_ = false; ///< The dump follows a pass on a module that has machine code.
    MaybeStep unlogged_; ///< The step that this dump has added for passes that the log leaves out.
};

} // namespace irscope::log
