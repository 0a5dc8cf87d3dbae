/// Tells screen readers about the lines or blocks that a widget draws itself.
#pragma once

#include <QRect>
#include <QString>

#include <functional>

class QWidget;

namespace irscope {

/// As a member of a widget, makes it a list for screen readers. The callbacks supply the list's items.
class AccessibleItems {
public:
    struct Item {
        QString name;
        QRect rect; ///< In the widget's coordinates. It may lie outside the widget.
        QString description;
    };

    explicit AccessibleItems(QWidget &widget);
    ~AccessibleItems();
    AccessibleItems(const AccessibleItems &) = delete;
    AccessibleItems &operator=(const AccessibleItems &) = delete;

    /// Call this after the items were replaced.
    void notifyReplaced() const;
    /// Call this after the user moved to another item.
    void notifyCurrentChanged() const;

    std::function<int()> count = [] { return 0; };
    std::function<Item(int index)> item;
    /// Returns the index of the selected item, or -1.
    std::function<int()> current = [] { return -1; };
    /// Selects an item, as a click on it does.
    std::function<void(int index)> select;

private:
    QWidget &widget_;
};

} // namespace irscope
