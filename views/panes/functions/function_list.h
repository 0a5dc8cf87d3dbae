/// The popup in which a function is searched for and chosen. The user's own functions come first.
#pragma once

#include "views/panes/functions/function_model.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace irscope {

class FunctionOrder;

class FunctionList : public QFrame {
    Q_OBJECT

public:
    FunctionList(Selection &selection, const Appearance &appearance, QWidget &window);

    /// Opens the list below the widget, or at the top of the window if the widget is hidden.
    void popUp(const QWidget &anchor);
    /// Selects the next (+1) or previous (-1) function in the list's order.
    void walk(int direction);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;

private:
    void makeTable();
    void showBaseline();
    /// Filters and sorts again. The best match becomes the current row, or else the selected function.
    void search();
    void choose(const QModelIndex &row);
    [[nodiscard]] int rowOfSelection() const;

    Selection &selection_;
    FunctionModel *model_;
    FunctionOrder *order_;
    QLineEdit *filter_;
    QTableView *table_;
    QCheckBox *onlyDifferent_;
    QLabel *summary_;
};

} // namespace irscope
