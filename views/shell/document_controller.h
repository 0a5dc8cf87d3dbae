/// Opens and saves the window's document, and tracks its unsaved changes.
#pragma once

#include "document/format/saved.h"
#include "workspace/bookmarks.h"
#include "workspace/options.h"

namespace irscope {

class BaselineController;
class Workbench;
struct PreparedInput;

class DocumentController : public QObject {
    Q_OBJECT

public:
    DocumentController(Workbench &workbench, BaselineController &baselines);

    [[nodiscard]] static DocumentController &of(Workbench &workbench);

    /// Allows dialogs that ask the user. Until this is called, unsaved changes are discarded without asking,
    /// and a document that needs permissions is refused.
    void enablePrompts() { promptsEnabled_ = true; }
    [[nodiscard]] bool promptsEnabled() const { return promptsEnabled_; }

    /// Opens `options.file`, a saved document or a plain input, and starts the run. Returns true on success.
    bool open(const RunOptions &options);
    /// Like the above, for an input that is not a file, such as pasted text.
    bool open(Input input, const RunOptions &options);
    /// Opens a recovery copy as unsaved changes to the file `origin`, which may be empty.
    bool recover(const QString &copy, const QString &origin, bool isTrusted);

    /// Returns true while a file is being read. That file will replace whatever is open by then.
    [[nodiscard]] bool isReading() const { return isReading_; }

    /// Both return true if the document was saved.
    bool save();
    bool saveAs();

    /// Returns the path that Save writes to; empty if Save has to ask for a path.
    [[nodiscard]] const QString &file() const { return file_; }
    /// Returns the title stored in the document, which may be empty.
    [[nodiscard]] const std::string &title() const { return title_; }
    /// Returns true if there are unsaved changes. Changing the selection does not count.
    [[nodiscard]] bool isModified() const;
    /// Returns the document for saving, including the settings whose permissions the user declined.
    [[nodiscard]] SavedDocument snapshot() const;

signals:
    /// The result of `snapshot` or `isModified` may have changed.
    void changed();
    /// The window is closing, and any changes have been saved or discarded.
    void closing();

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    [[nodiscard]] bool confirmDiscardChanges();
    [[nodiscard]] Result<Input> readWhilePainting(const QString &path);
    [[nodiscard]] std::optional<PreparedInput> prepare(Result<Input> file, const RunOptions &options);
    bool load(PreparedInput prepared, const RunOptions &options);
    void resetFileState();
    /// Returns true if the document is confined (sandboxed) and can be trusted without reopening it.
    [[nodiscard]] bool isTrustable() const;
    void askForTrust(const std::string &reason);
    void askIfFileWasRefused();
    [[nodiscard]] bool awaitSettings();
    bool saveTo(const QString &path);
    [[nodiscard]] QString name() const;
    void showTitle();

    Workbench &workbench_;
    BaselineController &baselines_;
    BookmarkNavigator navigator_;
    bool promptsEnabled_ = false;
    bool isReading_ = false;
    QString file_;
    std::string title_;
    Bookmark savedSelection_; ///< The saved selection, kept until a run reaches it.
    bool awaitsBaseline_ = false;
    std::size_t savedInputHash_ = 0; ///< The hash of the input at the last save.
    QStringList consentKeys_;     ///< The keys of the runs that were confined when the document was opened.
    bool hasOwnBaseline_ = false; ///< True if the baseline came with the document.
    bool hasAsked_ = false;       ///< True once the user has been asked to trust the document.
    /// The run and the baseline as they were before the user declined their permissions.
    std::optional<SavedRun> declined_;
    std::optional<SavedRun> declinedBaseline_;
};

/// Opens a saved document, asking first if changes would be lost. Returns true on success. A Qt resource
/// path (":/...") is trusted, and leaves the document without a file to save to.
bool openSaved(Workbench &workbench, const QString &path);

} // namespace irscope
