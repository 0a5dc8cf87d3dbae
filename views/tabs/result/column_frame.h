/// One column of the Result tab: a heading with a title and a few controls, above the content.
#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace irscope {

class ColumnFrame : public QWidget {
public:
    explicit ColumnFrame(QWidget *content);

    void setTitle(const QString &title);
    /// Adds a control at the right of the heading.
    void addControl(QWidget *control);

private:
    QLabel *title_;
    QBoxLayout *heading_;
};

} // namespace irscope
