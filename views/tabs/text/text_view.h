/// The Diff tab: the diff, with its options and its search field.
#pragma once

#include "views/widgets/appearance.h"
#include "views/widgets/view.h"

class QLabel;

namespace irscope {

class TextPane;

class TextView : public View {
public:
    TextView(Selection &selection, Appearance &appearance);

    void addContextAction(QAction *action) override;

protected:
    void refresh() override;
    void showEvent(QShowEvent *event) override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    /// Goes to a match as TextPane::goToMatch does; without a direction, only marks and counts them.
    void search(std::optional<int> direction);

    Appearance &appearance_;
    TextPane *pane_;
    QLabel *leftTitle_;
    QLabel *rightTitle_;
    QAction *matches_ = nullptr;
    QAction *sideBySide_;
    QAction *unified_;
    QAction *folded_;
    QAction *wraps_;
    QAction *blame_;
    QAction *remarks_;
};

} // namespace irscope
