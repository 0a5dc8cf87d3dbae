/// What is known of a log's module, and which step each difference that a dump shows belongs to.
#pragma once

#include "worker/log/dump_reader.h"
#include "worker/log/logged_global.h"
#include "worker/log/pending_steps.h"

#include <llvm/ADT/StringMap.h>

namespace irscope::log {

/// A pass can change more than its dump shows: a loop pass the rest of the function, the inliner the function
/// that it has made dead, any pass the declarations. That comes to light in a later dump, and is put on the
/// step that is likely to have done it, since the later pass may have done nothing.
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
    /// If the dump is of another module than the last, puts all that differs on a step of its own.
    void changeTo(const Dump &dump);

    /// If the dump shows the work of the machine outliner, and the log has no step for that, adds one.
    void expectOutliner(const Dump &dump);

    /// Says that a step has begun. Until the next on the same unit, what changes there is its doing.
    void stepStarted(StepIndex step);
    void loseTrack(StepIndex step);
    void remove(ValueId function, StepIndex step);

    /// Gives a name to the functions that banners have named and no dump has shown.
    void finish();

    /// Made if it is not known yet.
    ValueId function(const std::string &name, bool isNamed = true);
    [[nodiscard]] bool mayHaveFunction(const std::string &name) const;
    [[nodiscard]] const std::string &nameOf(ValueId id) const { return byId_.at(id)->name; }
    /// For the dump of a loop or region that does not say where it is. With `isSure`, the owner is `likely`
    /// unless the pass has finished with that function.
    [[nodiscard]] ValueId ownerOf(const Dump &blocks, ValueId likely, bool isSure);

private:
    using When = std::optional<StepIndex>;

    struct Member {
        LoggedGlobal part;
        std::string name;
        bool isAlive = false;
        bool isDumped = false;
        bool bodyDropped = false; ///< The inliner has emptied it, and will delete it between two passes.
        std::uint64_t contentHash =
            0; ///< A hash of its text, without its name and what passes on functions alter.
        std::uint64_t seenIn = 0; ///< The line of the last dump that had it.
        bool callsOutlined = false;
        bool hasMachineLocations = false;
        int undumpedPasses = 0; ///< How many passes may have changed its machine code since its last dump.
        /// The banner of its last dump, if that was of its top-level region, which a pass visits last.
        std::optional<std::pair<DumpBanner::Kind, std::string>> lastRegion;
        When created;        ///< The step that its first version is on.
        When changed;        ///< The step that its latest version is on.
        When covered;        ///< The last step whose unit it was in.
        When maybeChangedBy; ///< The last step that may have changed more of it than was dumped.
        When gainedUser;     ///< The last step after which something named it that had not before.
        When lostUser;       ///< The last step on an SCC after which something had stopped naming it.
        When userChanged;    ///< The last step that changed something which names it.
    };

    /// Why a difference may not be the doing of the pass just before the dump.
    enum class AttributionHint : std::uint8_t { None, SideEffect, Dead };

    Member &member(const std::string &name, bool isNamed, Version::Kind kind);
    ValueId global(llvm::StringRef printed);
    void update(Member &member, llvm::StringRef text, const Dump::Piece &piece);
    void readPreamble(const Dump &dump);
    void renumber(const Dump &dump);
    void removeAbsent(const Dump &dump);
    [[nodiscard]] When suspect(const Member &member);
    StepIndex blame(Member &member, const DumpComparison &reading, AttributionHint hint);
    StepIndex stepForTheUnlogged(const char *pass);
    void record(Member &member, StepIndex step, const std::vector<ValueId> &formerMentions);
    StepIndex addVersion(Member &member, StepIndex step, const Version &version);
    void blameModulePass(Member &member, llvm::StringRef text, DumpComparison &reading);
    void addLateVersion(Member &member, StepIndex step, const Version &version, DumpComparison &reading);
    void addRemoval(Member &member, StepIndex step);
    void expectChangesInCallers(const Member &callee, StepIndex step);
    void introduce(StepIndex step);
    void remove(Member &member, StepIndex step);
    void note(StepIndex step, const std::string &text);

    Tables &tables_;
    Annotations &annotations_;
    PendingSteps &pendingSteps_;
    TextId argumentPromotion_;
    std::deque<Member> members_; ///< The first is the preamble.
    llvm::StringMap<Member *> byName_;
    std::vector<Member *> byNumber_;
    llvm::DenseMap<ValueId, Member *> byId_;
    std::vector<Member *> newcomers_; ///< Named somewhere, and on no step yet.
    std::vector<ValueId> order_;
    std::string name_; ///< Empty until a dump has shown all of it.
    llvm::StringMap<std::size_t> typePlaces_;
    std::vector<std::string> types_;
    std::uint64_t typesText_ = 0;
    DumpContext dumpContext_;
    When lastChange_;
    When lastOnModule_;
    When outliner_;                  ///< The step of the machine outliner.
    bool isReadingBlocks_ = false;   ///< The dump is of a loop or a region.
    bool awaitsMachineCode_ = false; ///< The dump follows a pass on a module that has machine code.
    When unlogged_; ///< The step that this dump has added for passes that the log leaves out.
};

} // namespace irscope::log
