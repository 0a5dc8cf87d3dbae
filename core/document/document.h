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

/// Command-line options (--disable, --skip, --edit) that can only become settings after a first run.
struct PendingOptions {
    struct Edit {
        StepIndex after{}; ///< Numbered as in the run with the skips and the edits before this one.
        std::string file;  ///< The file name to use in messages.
        std::string text;
    };

    std::vector<std::string> disabled;
    std::vector<StepIndex> skipped; ///< Numbered as in the run without skips.
    std::vector<Edit> edits;
};

[[nodiscard]] std::uint64_t hashOfText(std::string_view bytes);

class Document : public QObject {
    Q_OBJECT

public:
    Document();
    ~Document() override;

    /// Sets a new input and clears the undo history. Nothing runs until `start`.
    void open(Input input, Settings settings, PendingOptions pendingOptions = {});
    /// Starts a new run in place of the old one.
    void start();
    /// Reads the file again in the background, compiles it again if it is source, and starts a run.
    void reload();
    [[nodiscard]] bool isReloading() const;
    /// Lets the input read files, now that the user trusts its document, and starts a run.
    void endConfinement();
    /// From now on, reloads whenever the file changes, and runs again whenever a plugin does.
    void watch();

    /// Caches `module` as the result of compiling the source with the current settings.
    void setCompiled(std::string module);
    /// Returns the module that the source compiles to with the current settings; null if it is not cached.
    [[nodiscard]] const std::string *compiled() const;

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
    /// Returns true if the file has changed while the text was unsaved, until the user has chosen between
    /// them.
    [[nodiscard]] bool hasConflict() const { return conflict_.has_value(); }
    /// Replaces the text with the file's, or else keeps it as an unsaved change to the file's new content.
    void resolveConflict(bool takesFile);

    /// Applies an undoable change to the settings and starts a run. Does nothing if the settings stay equal.
    void edit(const QString &description, const std::function<void(Settings &)> &change);
    /// Calls `changePipelineText` as an undoable change. The text may also be an opt command line.
    void setPipelineText(const std::string &text);
    /// Calls `changeTarget` as an undoable change.
    void setTarget(const std::string &target);
    /// Sets the spirv-opt flags for a GPU target's last stage.
    void setSpirvPasses(const std::string &flags);
    /// Skips a step of `trace`, or stops skipping it. The failure says why it cannot be skipped.
    [[nodiscard]] std::optional<Failure> toggleSkip(const Trace &trace, StepIndex step);

    /// Starts a separate run that exports the module after `step` to memory. See export.h to write files.
    [[nodiscard]] std::unique_ptr<Run> exportAt(StepIndex step, ExportFormat format,
                                                const std::string &kernel = {}) const;

    /// Returns the request for a run with the current settings. If the compiled source or the module of an
    /// isolated function is cached, the request has that module as its input.
    [[nodiscard]] RunRequest request() const;
    /// Returns why the input lacks a capability; empty if it has it.
    [[nodiscard]] QString whyNot(Capability capability) const;

    [[nodiscard]] bool isOpen() const { return !input_->name.empty(); }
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
    /// The minimum time between two checkpoints of a run; 0 for none. They are only useful for reruns.
    double checkpointSeconds = 0;

signals:
    void opened();
    void settingsChanged();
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

    /// Returns the cache key for the module of the isolated function.
    [[nodiscard]] std::vector<std::string> isolationKey() const;
    [[nodiscard]] std::shared_ptr<const Input> asInput(std::string module) const;
    /// Returns the request and its input separately, because the input is slow to copy.
    [[nodiscard]] std::pair<RunRequest, std::shared_ptr<const Input>> requestAndInput() const;
    void runEnded();
    void resolveSkips(const Trace &trace);
    void resolveEdit(const Trace &trace);
    /// If the run failed in an edit from a file, returns the failure with its position in that file.
    [[nodiscard]] std::optional<Failure> failureOfEditFile() const;
    void watchFiles();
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
    std::shared_ptr<const Input> compiled_;
    std::vector<std::string> compiledKey_;
    std::shared_ptr<const Input> isolated_;
    std::vector<std::string> isolatedKey_;
    std::vector<std::pair<FunctionEdit, std::string>> editFiles_;
    std::unique_ptr<Run> run_;
    QUndoStack undo_;
    std::unique_ptr<Notebook> notebook_;
    std::unique_ptr<CheckpointStore> checkpoints_;
    std::unique_ptr<FileWatch> watch_;
    std::unique_ptr<Job<std::optional<Result<Input>>>> reading_; ///< Its result is empty if nothing changed.
};

} // namespace irscope
