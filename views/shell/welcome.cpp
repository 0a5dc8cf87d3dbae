#include "views/shell/welcome.h"

#include "views/shell/document_controller.h"
#include "views/shell/opener.h"
#include "views/tools/lessons/lessons.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace irscope {

Welcome::Welcome(Opener &opener, Workbench &workbench) {
    auto *page = new QWidget;
    const auto button = [&](QBoxLayout *column, QString text, const auto &act) {
        auto *widget = new QPushButton(text.replace('&', "&&"));
        connect(widget, &QPushButton::clicked, &opener, act);
        column->addWidget(widget);
        return widget;
    };
    auto *columns = new QHBoxLayout;
    columns->setSpacing(28);
    const auto addColumn = [&](const QString &heading, const QString &about) {
        auto *column = new QVBoxLayout;
        column->setSpacing(5);
        column->addStrut(34 * fontMetrics().averageCharWidth());
        column->setAlignment(Qt::AlignTop);
        column->addWidget(new QLabel(QStringLiteral("<b>%1</b><br>%2").arg(heading, about)));
        columns->addLayout(column, 1);
        return column;
    };

    QBoxLayout *column = addColumn(tr("Your own code"), tr("A module, source or log"));
    button(column, tr("Open…"), [&opener] { opener.askForFile(); });
    const QStringList recent = Opener::recentFiles().mid(0, 8);
    if (!recent.isEmpty()) {
        column->addSpacing(10);
        column->addWidget(new QLabel(tr("<b>Recent</b>")));
    }
    for (const QString &path : recent) {
        const QString name = fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle,
                                                      32 * fontMetrics().averageCharWidth());
        button(column, name, [&opener, path] { opener.openPath(path); })->setToolTip(plainTooltip(path));
    }
    column = addColumn(tr("Lessons"), tr("Guided tours, easiest first"));
    for (const Lesson &lesson : lessons())
        button(column, lesson.title, [&workbench, &lesson] { openSaved(workbench, lesson.path); });
    column = addColumn(tr("Examples"), tr("To explore on your own"));
    for (const Opener::Example &example : Opener::examples())
        button(column, example.title, [&opener, &example] { opener.openExample(example); });

    auto *middle = new QVBoxLayout;
    middle->addStretch(1);
    middle->addWidget(new QLabel(tr("<h1>irscope</h1><p>See what each compiler pass does to your code. Open "
                                    "a file, drop one here, or paste it.</p>")));
    middle->addSpacing(14);
    middle->addLayout(columns);
    middle->addStretch(2);
    auto *layout = new QHBoxLayout(page);
    layout->addStretch();
    layout->addLayout(middle);
    layout->addStretch();
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setWidget(page);
}

} // namespace irscope
