/// Opens and saves the window's document and its source, and tracks its unsaved changes.
#pragma once

#include "document/format/saved.h"
#include "workspace/bookmarks.h"
#include "workspace/opening.h"

#ifndef Q_MOC_RUN
#include "client/task.h"
#endif

class QAction;

namespace irscope {

class BaselineController;
class Workbench;
enum class Answer : std::uint8_t;
struct RecoveryOrigin;

/// Returns true if `text` has no more new lines than an exercise asks for. More is the user's own work.
[[nodiscard]] bool isSmallEdit(const QString &original, const QString &text);

class DocumentController : public QObject {
    Q_OBJECT

public:
    DocumentController(Workbench &workbench, BaselineController &baselines);

    /// Allows dialogs that ask the user. Until this is called, unsaved changes are discarded without asking,
    /// and a document that needs permissions is refused.
    void enablePrompts() { promptsEnabled_ = true; }

    /// Opens `text` or, without it, `options.file`, a saved document or a plain input. On success, starts the
    /// run and calls `opened`. A later request to open or close replaces this one.
    void open(const RunOptions &options, std::function<void()> opened = {}, std::optional<Input> text = {});
    /// Like `open`, but opens a recovery copy as unsaved changes to the files that it came from.
    void recover(const QString &copy, const RecoveryOrigin &origin, std::function<void()> opened);

    /// Returns true while a file is being opened or saved, or a question waits for its answer.
    [[nodiscard]] bool isBusy() const;

    /// Returns the path that Save writes to; empty if Save has to ask for a path.
    [[nodiscard]] const QString &file() const { return file_; }
    /// Returns the title stored in the document, which may be empty.
    [[nodiscard]] const std::string &title() const { return title_; }
    /// Returns the resource path of the built-in lesson that is open; empty if it is another input.
    [[nodiscard]] const QString &lesson() const { return lesson_; }
    [[nodiscard]] const OpenProject &project() const { return project_; }
    /// Returns true if there are unsaved changes. Changing the selection does not count, and nor do the
    /// experiments in a lesson.
    [[nodiscard]] bool isModified() const;
    /// Returns the document for saving, including the settings whose permissions the user declined.
    [[nodiscard]] SavedDocument snapshot() const;
    /// Returns what a recovery copy needs beside the snapshot.
    [[nodiscard]] RecoveryOrigin origin() const;

signals:
    /// The result of `snapshot` or `isModified` may have changed.
    void changed();
    /// The window is closing, and any changes have been saved or discarded.
    void closing();
    void saveEnded();
    /// An input has been opened, and `project` is up to date.
    void loaded();

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    /// Usual saves the source if it has been edited and has a file. It saves the document if that has a file,
    /// or if the source was not saved.
    enum class SaveKind : std::uint8_t { Usual, Source, SourceAs, Document, DocumentAs };

    /// Runs `task`, which opens a file or prepares to close, and calls `succeeded` if it returns true.
    void startReplacing(Task<bool> task, std::function<void()> succeeded);
    /// Waits for any save, and offers to save changes. Returns true if the document may be replaced.
    Task<bool> confirmDiscardChanges();
    Task<bool> replace(RunOptions options, std::optional<Input> text,
                       std::optional<RecoveryOrigin> recoveredFrom);
    Task<bool> load(PreparedInput prepared, RunOptions options);
    void resetFileState();
    /// Returns true if the document is confined (sandboxed) and can be trusted without reopening it.
    [[nodiscard]] bool isTrustable() const;
    void askForTrust(const std::string &reason);
    void askIfFileWasRefused();
    /// Returns true for a lesson that the user has neither saved nor written notes or code of their own in.
    [[nodiscard]] bool isDisposable() const;
    /// Returns false for blank text that has no file, since discarding it loses nothing.
    [[nodiscard]] bool hasUnsavedText() const;
    /// Returns true if Save writes the text back to its file.
    [[nodiscard]] bool savesSource() const;
    void startSaving(SaveKind kind);
    /// Saves once `earlier`, the previous save, has ended. Returns true if all was saved.
    Task<bool> save(SaveKind kind, Task<bool> earlier);
    Task<bool> askWhereAndSave(SaveKind kind);
    Task<bool> saveDocumentTo(QString path);
    void reportSavedSource(const QString &path);
    [[nodiscard]] QString suggestedPath(const QString &filter) const;
    [[nodiscard]] QString inputName() const;
    [[nodiscard]] QString name() const;
    void showTitle();

    Workbench &workbench_;
    BaselineController &baselines_;
    BookmarkNavigator navigator_;
    QAction *save_ = nullptr;
    bool promptsEnabled_ = false;
    bool mayClose_ = false;
    bool wasSaved_ = false; ///< True if the last save succeeded.
    int revision_ = 0;      ///< Counts edits and saves, to notice those made while a file is read or written.
    QString file_;
    std::string title_;
    QString lesson_;
    QString lessonSource_;
    std::vector<Note> lessonNotes_; ///< The lesson's notes as they were when it was opened.
    OpenProject project_;
    Bookmark savedSelection_; ///< The saved selection, kept until a run reaches it.
    bool awaitsBaseline_ = false;
    std::uint64_t savedInputHash_ = 0; ///< The hash of the input at the last save.
    QStringList consentKeys_;     ///< The keys of the runs that were confined when the document was opened.
    bool hasOwnBaseline_ = false; ///< True if the baseline came with the document.
    bool hasAsked_ = false;       ///< True once the user has been asked to trust the document.
    /// The run and the baseline as they were before the user declined their permissions.
    std::optional<SavedRun> declined_;
    std::optional<SavedRun> declinedBaseline_;
    Task<bool> saving_;
    Task<bool> replacing_;
    Task<Answer> trusting_;
};

/// Opens a saved document, asking first if changes would be lost. A Qt resource path (":/...") is trusted,
/// and leaves the document without a file to save to.
void openSaved(Workbench &workbench, const QString &path);

} // namespace irscope
