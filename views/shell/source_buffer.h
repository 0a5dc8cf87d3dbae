/// The open input's text, as editors show it. It passes edits on to the document, and marks the run's errors.
#pragma once

#include "document/languages.h"
#include "document/text_format.h"
#include "views/widgets/editor/code_document.h"

#include <QElapsedTimer>

namespace irscope {

class Workbench;
template <class T>
class Job;

class SourceBuffer : public QObject {
    Q_OBJECT

public:
    explicit SourceBuffer(Workbench &workbench);
    ~SourceBuffer() override;

    [[nodiscard]] CodeDocument &code() { return code_; }
    /// Returns false if the input is binary, a log, a command or too large to show. A notice then says so.
    [[nodiscard]] bool hasText() const { return hasText_; }
    /// Returns true if the user has changed the text since the input was opened, even if it is saved now.
    [[nodiscard]] bool wasEdited() const { return wasEdited_; }
    /// Returns true if the current run was started by typing.
    [[nodiscard]] bool isTypedRun() const { return isTypedRun_; }
    /// Returns true if the run failed on text that the user has typed, and a visible editor marks the error.
    [[nodiscard]] bool showsFailure() const;
    /// Returns true while a run or its marks wait for a pause in typing, or the text is being loaded.
    [[nodiscard]] bool isBusy() const;
    /// Starts the run that waits for a pause in typing, if there is one.
    void runNow();

signals:
    void edited();

private:
    struct Prepared;

    /// Decodes the input's bytes, and decides whether they can be edited.
    [[nodiscard]] static Prepared prepare(std::string_view bytes);
    /// With `isSameInput`, the editors keep their place and their undo history if they can.
    void showInput(bool isSameInput);
    void show(const Prepared &prepared, bool isSameInput);
    void textEdited();
    void runEnded();
    /// Returns true if the run has failed before its first step.
    [[nodiscard]] bool failsToLoad() const;
    [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
    void markDiagnostics();
    void showConflict();

    Workbench &workbench_;
    CodeDocument code_;
    TextFormat format_;
    std::unique_ptr<Job<Prepared>> preparing_;
    QTimer runDelay_;
    QTimer markDelay_;
    QElapsedTimer runClock_;
    QString runText_; ///< The text that the current run compiles.
    bool runCompiles_ = false;
    bool isStartingRun_ = false;
    bool hasText_ = false;
    bool wasEdited_ = false;
    bool isTypedRun_ = false;
    bool isShowingInput_ = false;
    bool showsConflict_ = false;
};

} // namespace irscope
