#include "views/widgets/view.h"

#include "document/files.h"
#include "views/widgets/save_dialog.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLineEdit>
#include <QToolBar>

namespace irscope {

View::View(Selection &selection) : selection_(selection) {
    connect(&selection, &Selection::locationChanged, this, &View::invalidate);
}

void View::invalidate() {
    stale_ = !isVisible();
    if (!stale_)
        refresh();
}

QAction *View::makeOption(const char *name, const QString &text, const QString &tip, bool initially) {
    QAction *action = makeSavedOption(*this, name, text, tip, initially);
    connect(action, &QAction::toggled, this, &View::invalidate);
    return action;
}

void View::addFindField(QToolBar &bar, const char *name, const QString &title) {
    find_ = new QLineEdit;
    setNames(*find_, name, title);
    find_->setPlaceholderText(title);
    find_->setClearButtonEnabled(true);
    bar.addWidget(find_);
}

void View::startFind() {
    if (!find_)
        return;
    find_->setFocus();
    find_->selectAll();
}

QBoxLayout *View::setContent(QWidget *toolbar, QWidget *content) {
    layOutPane(*this, {toolbar, {content, 1}}, 0, {});
    return static_cast<QBoxLayout *>(layout());
}

void View::savePicture(const QString &name, std::function<Drawing()> drawing,
                       std::function<std::string()> dot) {
    const auto write = [this, drawing = std::move(drawing), dot = std::move(dot)](const QString &path) {
        const QString suffix = QFileInfo(path).suffix().toLower();
        if (suffix != "svg" && suffix != "png" && suffix != "dot")
            emit failed(tr("%1: the extension names the format: use .svg, .png or .dot").arg(path));
        else if (const auto failure = writeFile(path, suffix == "svg"   ? svgOf(drawing())
                                                      : suffix == "png" ? pngOf(drawing())
                                                                        : dot()))
            emit failed(QString::fromStdString(failure->message));
    };
    askWhereToSave(*this, tr("Export the graph"), name,
                   {"SVG image (*.svg)", "PNG image (*.png)", "Graphviz source (*.dot)"}, write);
}

void View::showEvent(QShowEvent *) {
    if (std::exchange(stale_, false))
        refresh();
}

} // namespace irscope
