#include "views/window/welcome.h"

#include "views/window/opener.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace irscope {

Welcome::Welcome(Opener &opener) {
    auto *column = new QVBoxLayout;
    const auto heading = [&](const QString &html) {
        column->addSpacing(12);
        column->addWidget(new QLabel(html));
    };
    const auto button = [&](QString text, const auto &act) {
        auto *widget = new QPushButton(text.replace('&', "&&"));
        connect(widget, &QPushButton::clicked, &opener, act);
        column->addWidget(widget);
    };
    column->addStretch(1);
    heading(tr("<h1>irscope</h1><p>See what each compiler pass does to your code.<br>Open a module, a source "
               "file or a compiler's log of dumps.<br>You can also drop one here, or paste it.</p>"));
    button(tr("Open…"), [&opener] { opener.askForFile(); });
    heading(tr("<b>Examples</b>"));
    for (const Opener::Example &example : Opener::examples())
        button(example.title, [&opener, &example] { opener.openExample(example); });
    const QStringList recent = Opener::recentFiles().mid(0, 5);
    if (!recent.isEmpty())
        heading(tr("<b>Recent</b>"));
    for (const QString &path : recent)
        button(QFileInfo(path).fileName(), [&opener, path] { opener.openPath(path); });
    column->addStretch(2);
    auto *layout = new QHBoxLayout(this);
    layout->addStretch();
    layout->addLayout(column);
    layout->addStretch();
}

} // namespace irscope
