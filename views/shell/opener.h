/// Opens an input from the file dialog, a drop, the clipboard, the recent files or the examples.
#pragma once

#include "workspace/options.h"

#include <QObject>

class QMenu;
class QMimeData;

namespace irscope {

class Workbench;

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
    /// Opens the file that `data` names, or else its text as an input of the given format.
    void openData(const QMimeData &data, Input::Format format = Input::Format::Ir);
    void paste(Input::Format format = Input::Format::Ir);

    /// Moves a file to the top of the recent files.
    static void remember(const QString &path);

    void addTo(QMenu &menu);

signals:
    void exampleOpened(const irscope::Opener::Example &example);
    void failed(const QString &message);

private:
    void openText(Input input, RunOptions options = {}, std::function<void()> opened = {});

    Document &document_;
    Workbench &workbench_;
};

} // namespace irscope
