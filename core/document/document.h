/// What the user has set up, with undo, and the run that follows from it.
#pragma once

#include "client/run.h"

#include <QUndoStack>

namespace irscope {

class Checkpoints;
class FileWatch;
class Notebook;

/// What a command line can ask for that needs a run before it can be put into the settings.
struct PendingOptions {
    struct Edit {
        StepIndex after{}; ///< Numbered as in the run with the skips and the edits before this one.
        std::string file;  ///< What messages call the text.
        std::string text;
    };

    std::vector<std::string> disabled;
    std::vector<StepIndex> skipped; ///< Numbered as in the run without skips.
    std::vector<Edit> edits;
};

class Document : public QObject {
    Q_OBJECT

public:
    Document();
    ~Document() override;

    /// Takes a new input and forgets the undo history. Nothing runs until `start`.
    void open(Input input, Settings settings, PendingOptions pendingOptions = {});
    /// Starts a new run in place of the old one.
    void start();
    /// Reads the file again, compiles it again if it is source, and starts a run.
    void reload();
    /// Lets the input read files, now that the user trusts its document, and starts a run.
    void endConfinement();
    /// From now on, reloads whenever the file changes, and runs again whenever a plugin does.
    void watch();

    /// Takes this for what the source compiles to with the settings as they are.
    void setCompiled(std::string module);
    /// What the source compiles to with the settings as they are; null if that is not known yet.
    [[nodiscard]] const std::string *compiled() const;

    /// An undoable change of the settings, followed by a run. Nothing happens if `change` changes nothing.
    void edit(const QString &description, const std::function<void(Settings &)> &change);
    /// A target's stages keep their edits.
    void setPipelineText(const std::string &text);
    /// The typed stage keeps its edits, and so do spirv-opt's passes from one GPU target to the other.
    /// The old target's default pipeline becomes the new one's.
    void setTarget(const std::string &target);
    /// "1.1", "1.2" or "1.3".
    void setVulkanVersion(const std::string &version);
    /// The flags of spirv-opt for a GPU target's last stage.
    void setSpirvPasses(const std::string &flags);
    /// Skips a step of `trace`, or stops skipping it. The failure says why it cannot be skipped.
    [[nodiscard]] std::optional<Failure> toggleSkip(const Trace &trace, StepIndex step);

    /// Runs again as far as `step`, and has the module there written out. See export.h for files.
    [[nodiscard]] std::unique_ptr<Run> exportAt(StepIndex step, ExportFormat format,
                                                const std::string &kernel = {}) const;

    /// What a run of the document as it is would be asked. Source that is already compiled comes as its
    /// module, and a function that is already isolated as the module that is left.
    [[nodiscard]] RunRequest request() const;
    /// Why nothing can be run again, changed or exported, as a sentence; empty if it can.
    [[nodiscard]] QString whyReadOnly() const;

    [[nodiscard]] bool isOpen() const { return !input_->name.empty(); }
    [[nodiscard]] const Input &input() const { return *input_; }
    [[nodiscard]] const Settings &settings() const { return settings_; }
    /// Null before the first `start`.
    [[nodiscard]] Run *run() const { return run_.get(); }
    /// Whether another run must follow this one, which only finds the steps that the wishes mean.
    [[nodiscard]] bool hasPendingOptions() const {
        return !pendingOptions_.skipped.empty() || !pendingOptions_.edits.empty();
    }
    /// Whether a run is under way, or another must follow it to grant the wishes.
    [[nodiscard]] bool isBusy() const { return run_ && (run_->isRunning() || hasPendingOptions()); }
    /// Why the last run failed, or a wish could not be granted.
    [[nodiscard]] std::optional<Failure> failure() const;
    /// Whether that is a wish, or a file that could not be read, and not the run itself.
    [[nodiscard]] bool hasInputError() const { return inputError_.has_value(); }
    /// Runs an event loop until it is not busy.
    void wait();
    QUndoStack &undoStack() { return undo_; }
    [[nodiscard]] Notebook &notebook() const { return *notebook_; }

    Limits limits;
    /// The least time between two checkpoints of a run; 0 for none. They pay only if there are reruns.
    double checkpointSeconds = 0;

signals:
    void opened();
    void settingsChanged();
    void runStarted();
    void progressed();
    void finished();
    void pluginRebuilt(const QString &path);

private:
    class Edit;

    /// Everything that the compiled form of a source file depends on, apart from the file.
    [[nodiscard]] std::vector<std::string> compileKey() const;
    /// The same for the module that an isolated function leaves.
    [[nodiscard]] std::vector<std::string> isolationKey() const;
    [[nodiscard]] std::shared_ptr<const Input> asInput(std::string module) const;
    /// The request, and apart from it its input, which is slow to copy.
    [[nodiscard]] std::pair<RunRequest, std::shared_ptr<const Input>> requestAndInput() const;
    void runEnded();
    void resolveSkips(const Trace &trace);
    void resolveEdit(const Trace &trace);
    /// Where the run ended in an edit that came from a file, the failure with its place in that file.
    [[nodiscard]] std::optional<Failure> failureOfEditFile() const;
    void watchFiles();
    void fileTouched(const QString &path);

    std::shared_ptr<const Input> input_ = std::make_shared<Input>();
    Settings settings_;
    PendingOptions pendingOptions_;
    std::optional<Failure> inputError_;
    std::shared_ptr<const Input> compiled_;
    std::vector<std::string> compiledKey_;
    std::shared_ptr<const Input> isolated_;
    std::vector<std::string> isolatedKey_;
    std::vector<std::pair<FunctionEdit, std::string>> editFiles_;
    std::unique_ptr<Run> run_;
    QUndoStack undo_;
    std::unique_ptr<Notebook> notebook_;
    std::unique_ptr<Checkpoints> checkpoints_;
    std::unique_ptr<FileWatch> watch_;
};

} // namespace irscope
