/// Opens a new input, or one from the file dialog, a drop, the clipboard, the recent files or the examples.
#pragma once

#include "workspace/options.h"

#include <QObject>

class QMenu;
class QMimeData;

namespace irscope {

class Workbench;
struct InputLanguage;

class Opener : public QObject {
    Q_OBJECT

public:
    struct Example {
        QString title;
        QString file;
        std::string passes;
        QString view = "text";
        std::string pass; ///< The example opens at this pass's first step; if empty, on the whole run.
        std::string target;
    };

    Opener(Document &document, Workbench &workbench);

    [[nodiscard]] static const std::vector<Example> &examples();
    [[nodiscard]] static QStringList recentFiles();

    void openPath(const QString &path);
    void openExample(const Example &example);
    void askForFile();
    /// Asks for a folder that holds a compile_commands.json.
    void askForProject();
    /// Opens an editor with a small example.
    void openNew(const InputLanguage &language);
    /// Opens an editor at the very first start. Later starts stay on the start page.
    void openAtStart();
    /// Opens the file that `data` names, or else its text. Without a language, finds it or asks for it.
    void openData(const QMimeData &data, const InputLanguage *language = nullptr);
    void paste(const InputLanguage *language = nullptr);

    /// Moves a file to the top of the recent files.
    static void remember(const QString &path);

    void addTo(QMenu &menu);

signals:
    void exampleOpened(const irscope::Opener::Example &example);
    void failed(const QString &message);

private:
    /// Opens text that has no file, and gives the focus to its editor.
    void openInEditor(Input input, RunOptions options = {});
    /// Returns true if the text, pasted over all of a new input, is opened instead as another language.
    bool openIfOtherLanguage(const QString &text);
    void askForFolder(const QString &title, bool opensRemarks);
    void askForLanguage(const QString &text);
    void openText(Input input, RunOptions options = {}, std::function<void()> opened = {});

    Document &document_;
    Workbench &workbench_;
};

} // namespace irscope
