/// The window's document as a file: opening it, saving it, and knowing whether it has changed since.
#pragma once

#include "document/format/saved.h"
#include "workspace/bookmarks.h"
#include "workspace/options.h"

namespace irscope {

class Workbench;
struct PreparedInput;

class DocumentController : public QObject {
    Q_OBJECT

public:
    explicit DocumentController(Workbench &workbench);

    [[nodiscard]] static DocumentController &of(Workbench &workbench);

    /// From now on there is a user to ask. Until then changes are dropped unasked, and a document that needs
    /// consent is refused.
    void enablePrompts() { promptsEnabled_ = true; }
    [[nodiscard]] bool promptsEnabled() const { return promptsEnabled_; }

    /// Opens `options.file`, be it a document or not, and starts the run. Gives whether it did.
    bool open(const RunOptions &options);
    /// The same for what is no file.
    bool open(Input input, const RunOptions &options);
    /// Opens a copy of unsaved work, as changes to the file `origin`, which may be empty.
    bool recover(const QString &copy, const QString &origin, bool isTrusted);

    /// Whether a file is being read, which will take the place of whatever is open by then.
    [[nodiscard]] bool isReading() const { return isReading_; }

    /// Each gives whether it was saved.
    bool save();
    bool saveAs();

    /// Where Save writes; empty if it has to ask.
    [[nodiscard]] const QString &file() const { return file_; }
    /// Empty unless the document has one of its own.
    [[nodiscard]] const std::string &title() const { return title_; }
    /// To move about in a run is no change.
    [[nodiscard]] bool isModified() const;
    /// With what the user has declined put back.
    [[nodiscard]] Saved snapshot() const;

signals:
    /// What `snapshot` or `isModified` gives may be different now.
    void changed();
    /// The window closes, and the user has said what is to become of the changes.
    void closing();

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    [[nodiscard]] bool confirmDiscardChanges();
    [[nodiscard]] Result<Input> readWhilePainting(const QString &path);
    [[nodiscard]] std::optional<PreparedInput> prepare(Result<Input> file, const RunOptions &options);
    bool enter(PreparedInput prepared, const RunOptions &options);
    void forget();
    /// Whether the document is confined, and can be trusted without opening it again.
    [[nodiscard]] bool isTrustable() const;
    void askForTrust(const std::string &reason);
    void askIfFileWasRefused();
    [[nodiscard]] bool awaitSettings();
    bool saveTo(const QString &path);
    [[nodiscard]] QString name() const;
    void showTitle();

    Workbench &workbench_;
    BookmarkNavigator navigator_;
    bool promptsEnabled_ = false;
    bool isReading_ = false;
    QString file_;
    std::string title_;
    Bookmark wanted_; ///< The document's selection, which stands until a run has it.
    bool awaitsBaseline_ = false;
    std::size_t savedInput_ = 0;  ///< Its hash.
    QStringList consentKeys_;     ///< Of the runs that were confined when the document was opened.
    bool hasOwnBaseline_ = false; ///< Whether the baseline is the one that came with the document.
    bool hasAsked_ = false;       ///< Whether the user has been asked to trust the document.
    /// As they were before their requests were declined.
    std::optional<SavedRun> declined_;
    std::optional<SavedRun> declinedBaseline_;
};

/// Asks first if there are changes that would be lost. A path may be a resource (":/..."), which is trusted
/// and leaves the document without a file to save over. Gives whether it was opened.
bool openSaved(Workbench &workbench, const QString &path);

} // namespace irscope
