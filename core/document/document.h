/// The document: an input and its settings, with undo. It starts a new run whenever the settings change.
#pragma once

#include "client/run.h"

#include <QUndoStack>

namespace irscope {

class CheckpointStore;
class FileWatch;
class Notebook;
template <class T>
class Job;

/// Command-line options (--disable, --skip, --edit, --function) that can only become settings after a first
/// run.
struct PendingOptions {
    struct Edit {
        StepIndex after{}; ///< Numbered as in the run with the skips and the edits before this one.
        std::string file;  ///< The file name to use in messages.
        std::string text;
    };

    std::vector<std::string> disabled;
    std::vector<StepIndex> skipped; ///< Numbered as in the run without skips.
    std::vector<Edit> edits;
    std::string function; ///< Without `Settings::module`, the module that defines this function is run.
};

[[nodiscard]] std::uint64_t hashOfText(std::string_view bytes);

class Document : public QObject {
    Q_OBJECT

public:
    Document();
    ~Document() override;

    /// Sets a new input and clears the undo history. Nothing runs until `start`. If the input has a compiled
    /// module, that is cached as the result of compiling it with these settings.
    void open(Input input, Settings settings, PendingOptions pendingOptions = {});
    /// Starts a new run in place of the old one.
    void start();
    /// Reads the file again in the background, compiles it again if it is source, and starts a run.
    void reload();
    [[nodiscard]] bool isReloading() const;
    /// Lets the input read files, now that the user trusts its document, and starts a run.
    void endConfinement();
    /// From now on, reloads when the file or a dependency changes, and runs again when a plugin does.
    void watch();

    /// Replaces the input's bytes with text that the user has typed. The next `start` runs it. While the text
    /// is unsaved, a change to its file does not replace it.
    void setText(std::string bytes);
    /// Returns the hash of the bytes that were last read or saved; nothing unless the text is unsaved.
    [[nodiscard]] std::optional<std::uint64_t> savedTextHash() const { return savedTextHash_; }
    [[nodiscard]] bool hasUnsavedText() const { return savedTextHash_.has_value(); }
    /// Says which bytes were last read or saved, by their `hashOfText`. The text is unsaved if it differs.
    void setSavedText(std::uint64_t hash);
    /// Makes `path`, to which the text has been saved, the input's file, and starts a run.
    void setTextFile(const std::string &path);
    /// Returns true if the file changed while the text was unsaved, until `resolveConflict` is called.
    [[nodiscard]] bool hasConflict() const { return conflict_.has_value(); }
    /// Replaces the text with the file's, or else keeps it as an unsaved change to the file's new content.
    void resolveConflict(bool takesFile);

    /// Applies an undoable change to the settings and starts a run. Does nothing if the settings stay equal.
    /// If the change needs a capability that is off, it is not made, and `editRefused` is emitted.
    void edit(const QString &description, const std::function<void(Settings &)> &change);
    /// Calls `changeModule` as an undoable change.
    void setModule(const std::string &name);
    /// Calls `changePipelineText` as an undoable change. The text may also be an opt command line.
    void setPipelineText(const std::string &text);
    /// Calls `changeTarget` as an undoable change.
    void setTarget(const std::string &target);
    /// Sets the spirv-opt flags for a GPU target's last stage.
    void setSpirvPasses(const std::string &flags);
    /// Sets opt's passes for the LLVM IR that MLIR is translated to.
    void setLlvmPasses(const std::string &text);
    /// Skips a step of `trace`, or stops skipping it. The failure says why it cannot be skipped.
    [[nodiscard]] std::optional<Failure> toggleSkip(const Trace &trace, StepIndex step);

    /// Starts a separate run that exports the module after `step` to memory. See export.h to write files.
    [[nodiscard]] std::unique_ptr<Run> exportAt(StepIndex step, ExportFormat format,
                                                const std::string &kernel = {}) const;

    /// Returns the request for a run with the current settings. Its input has the cached module, if there is
    /// one: that of the isolated function, or else the compiled source.
    [[nodiscard]] RunRequest request() const;
    /// Returns the input, with `Input::compiled` if the cached module is the one for these settings.
    [[nodiscard]] const Input &inputFor(const Settings &settings) const { return *cachedInputFor(settings); }
    /// Returns a warning if a run with these settings would use a saved module that is of another level.
    [[nodiscard]] std::optional<std::string> moduleWarningFor(const Settings &settings) const;
    /// Returns what the input and its host allow.
    [[nodiscard]] Capabilities capabilities() const;
    /// Returns why the input or its host lacks a capability; empty if it has it.
    [[nodiscard]] QString whyNot(Capability capability) const;

    /// Returns the program that runs the passes, and its command, from the latest run that reported them.
    [[nodiscard]] const record::Host &host() const { return host_; }
    /// Returns the compiler's modules, as listed when the front end last ran; empty if it has only one.
    [[nodiscard]] const record::Modules &modules() const { return modules_; }
    /// Returns the files that the front end read when it last ran, apart from the input.
    [[nodiscard]] const std::vector<std::string> &dependencies() const { return dependencies_; }

    [[nodiscard]] bool isOpen() const { return !input_->name.empty(); }
    /// Returns the settings with the SPIRV-Tools that the run has chosen, for commands that are to repeat it.
    [[nodiscard]] Settings settingsInUse() const;
    /// Returns the input without its compiled module.
    [[nodiscard]] const Input &input() const { return *input_; }
    [[nodiscard]] const Settings &settings() const { return settings_; }
    /// Returns the current run; null before the first `start`.
    [[nodiscard]] Run *run() const { return run_.get(); }
    /// Returns true while --skip or --edit step numbers are unresolved. The run only maps them to StepKeys.
    [[nodiscard]] bool hasPendingOptions() const {
        return !pendingOptions_.skipped.empty() || !pendingOptions_.edits.empty();
    }
    /// Returns true if a run is in progress, or if pending options need another run.
    [[nodiscard]] bool isBusy() const { return run_ && (run_->isRunning() || hasPendingOptions()); }
    /// Returns why the last run failed, or why a pending option could not be applied.
    [[nodiscard]] std::optional<Failure> failure() const;
    /// Returns true if `failure` comes from a pending option or an unreadable file, not from the run.
    [[nodiscard]] bool hasInputError() const { return inputError_.has_value(); }
    /// Runs an event loop until `isBusy` is false.
    void wait();
    QUndoStack &undoStack() { return undo_; }
    [[nodiscard]] Notebook &notebook() const { return *notebook_; }

    Limits limits;
    bool tracksLocations = false; ///< See RunRequest.
    bool wantsAllRemarks = false; ///< See RunRequest.
    /// The minimum time between two checkpoints of a run; 0 for none. They are only useful for reruns.
    double checkpointSeconds = 0;

signals:
    void opened();
    /// Also emitted when the capabilities change.
    void settingsChanged();
    void editRefused(const QString &reason);
    void hostChanged();
    void modulesChanged();
    void dependenciesChanged();
    void runStarted();
    void progressed();
    void finished();
    void pluginRebuilt(const QString &path);
    /// The input has been read from its file again.
    void inputReloaded();
    /// The text, `hasUnsavedText` or `hasConflict` has changed.
    void textChanged();

private:
    class Edit;

    /// A module that a run has made of the input, and the settings of that run.
    struct CachedModule {
        std::shared_ptr<const Input> input; ///< Null if there is none.
        Settings settings;
        bool isSaved = false; ///< True if it came with the input, as from a document.
    };

    [[nodiscard]] CachedModule withModule(std::string module) const;
    [[nodiscard]] bool fits(const CachedModule &cached, const Settings &settings) const;
    [[nodiscard]] const std::shared_ptr<const Input> &cachedInputFor(const Settings &settings) const;
    /// Returns the request and its input separately, because the input is slow to copy.
    [[nodiscard]] std::pair<RunRequest, std::shared_ptr<const Input>> requestAndInput() const;
    /// Stores what the new run reports about its compiler. `compiles` is true if it runs the front end.
    void connectCompilerSignals(bool compiles);
    void runEnded();
    void resolveSkips(const Trace &trace);
    void resolveEdit(const Trace &trace);
    /// If the run failed in an edit from a file, returns the failure with its position in that file.
    [[nodiscard]] std::optional<Failure> failureOfEditFile() const;
    void watchFiles();
    void watchedFilesChanged(const QStringList &paths);
    void readFile(bool onlyIfChanged);
    void replaceInput(Result<Input> fresh);
    void rerunFromInput();
    /// Returns true if unsaved text stays in place of what was just read, and notes a conflict.
    bool keepsUnsavedText(Result<Input> &fresh);

    std::shared_ptr<const Input> input_ = std::make_shared<Input>();
    Settings settings_;
    PendingOptions pendingOptions_;
    std::optional<Failure> inputError_;
    std::optional<std::uint64_t> savedTextHash_;
    std::optional<Input> conflict_; ///< The file's new content.
    CachedModule compiled_;
    CachedModule isolated_;
    CachedModule beforeTyping_; ///< A document's module, which comes back if the typing is undone.
    record::Host host_;
    record::Modules modules_;
    record::DriverJobs driverJobs_; ///< Kept until the input is opened, reloaded or trusted.
    std::vector<std::string> dependencies_;
    bool isInputMissing_ = false;
    std::vector<std::pair<FunctionEdit, std::string>> editFiles_;
    std::unique_ptr<Run> run_;
    QUndoStack undo_;
    std::unique_ptr<Notebook> notebook_;
    std::unique_ptr<CheckpointStore> checkpoints_;
    std::unique_ptr<FileWatch> watch_;
    std::unique_ptr<Job<std::optional<Result<Input>>>> reading_; ///< Its result is empty if nothing changed.
};

} // namespace irscope
