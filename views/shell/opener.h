/// The ways of getting an input into the window: a dialog, a drop, the clipboard, recent files and examples.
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
        std::string pass; ///< It opens at the first step of this one; without one, on the whole run.
        std::string target;
    };

    Opener(Document &document, Workbench &workbench);

    [[nodiscard]] static const std::vector<Example> &examples();
    [[nodiscard]] static QStringList recentFiles();

    /// The limits among these options stay for the files that are opened later.
    void open(const RunOptions &options);
    void openPath(const QString &path);
    void openExample(const Example &example);
    void askForFile();
    /// A file if that is what the data names, else its text, taken to be of the format.
    void openData(const QMimeData &data, Input::Format format = Input::Format::Ir);
    void paste(Input::Format format = Input::Format::Ir);

    /// Puts a file first among the recent ones.
    static void remember(const QString &path);

    void addTo(QMenu &menu);

signals:
    void exampleOpened(const irscope::Opener::Example &example);
    void failed(const QString &message);

private:
    bool openText(Input input, RunOptions options = {});

    Document &document_;
    Workbench &workbench_;
};

} // namespace irscope
