/// The start page, shown until an input is open: a new editor, recent files, lessons and examples.
#pragma once

#include <QScrollArea>

namespace irscope {

class Opener;
class Workbench;

class Welcome : public QScrollArea {
    Q_OBJECT

public:
    Welcome(Opener &opener, Workbench &workbench);

protected:
    /// Focuses the first language, so that Enter gives an editor.
    void showEvent(QShowEvent *event) override;

private:
    QWidget *first_ = nullptr;
};

} // namespace irscope
