#include "views/tabs/result/column_frame.h"

#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>

namespace irscope {

ColumnFrame::ColumnFrame(QWidget *content) : title_(named("columnTitle", plainLabel())) {
    QFont bold;
    bold.setBold(true);
    title_->setFont(bold);
    title_->setContentsMargins(6, 6, 0, 6);
    heading_ = hbox({{title_, 1}});
    heading_->setContentsMargins(0, 0, 2, 0);
    heading_->setSpacing(2);
    layOutPane(*this, {heading_, {content, 1}}, 0, {});
    setFocusProxy(content);
}

void ColumnFrame::setTitle(const QString &title) {
    title_->setText(title);
    title_->setToolTip(plainTooltip(title));
}

void ColumnFrame::addControl(QWidget *control) {
    // A control must not make its heading taller than the other columns'.
    control->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Ignored);
    heading_->addWidget(control);
}

} // namespace irscope
