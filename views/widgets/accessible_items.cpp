#include "views/widgets/accessible_items.h"

#include <QAccessibleWidget>
#include <QVariant>
#include <QWidget>

#include <map>

namespace irscope {
namespace {

constexpr const char *itemsProperty = "accessibleItems";

const AccessibleItems *itemsOf(const QObject *object) {
    return object ? static_cast<AccessibleItems *>(object->property(itemsProperty).value<void *>()) : nullptr;
}

/// The item at one index. It stays valid while the list is that long.
class ItemInterface : public QAccessibleInterface, public QAccessibleActionInterface {
public:
    ItemInterface(QWidget &widget, int index) : widget_(widget), index_(index) {}

    [[nodiscard]] int index() const { return index_; }

    bool isValid() const override { return itemsOf(&widget_) && index_ < itemsOf(&widget_)->count(); }
    QObject *object() const override { return nullptr; }
    QWindow *window() const override { return parent()->window(); }
    QAccessibleInterface *parent() const override { return QAccessible::queryAccessibleInterface(&widget_); }
    QAccessibleInterface *child(int) const override { return nullptr; }
    QAccessibleInterface *childAt(int, int) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface *) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text, const QString &) override {}

    QString text(QAccessible::Text which) const override {
        return which == QAccessible::Name          ? item().name
               : which == QAccessible::Description ? item().description
                                                   : QString();
    }

    QRect rect() const override { return item().rect.translated(widget_.mapToGlobal(QPoint())); }

    QAccessible::State state() const override {
        QAccessible::State state;
        state.selectable = state.focusable = true;
        state.selected = isValid() && itemsOf(&widget_)->current() == index_;
        state.focused = state.selected && widget_.hasFocus();
        state.offscreen = !widget_.rect().intersects(item().rect);
        return state;
    }

    void *interface_cast(QAccessible::InterfaceType type) override {
        return type == QAccessible::ActionInterface ? static_cast<QAccessibleActionInterface *>(this)
                                                    : nullptr;
    }
    QStringList actionNames() const override { return {pressAction()}; }
    QStringList keyBindingsForAction(const QString &) const override { return {}; }
    void doAction(const QString &name) override {
        if (name == pressAction() && isValid() && itemsOf(&widget_)->select)
            itemsOf(&widget_)->select(index_);
    }

private:
    [[nodiscard]] AccessibleItems::Item item() const {
        return isValid() ? itemsOf(&widget_)->item(index_) : AccessibleItems::Item();
    }

    QWidget &widget_;
    int index_;
};

class ListInterface : public QAccessibleWidget {
public:
    explicit ListInterface(QWidget *widget) : QAccessibleWidget(widget, QAccessible::List) {}
    ~ListInterface() override {
        for (const auto &[index, id] : children_)
            QAccessible::deleteAccessibleInterface(id);
    }

    int childCount() const override { return itemsOf(object()) ? itemsOf(object())->count() : 0; }

    QAccessibleInterface *child(int index) const override {
        if (index < 0 || index >= childCount())
            return nullptr;
        const auto [known, isNew] = children_.try_emplace(index);
        if (isNew)
            known->second = QAccessible::registerAccessibleInterface(new ItemInterface(*widget(), index));
        return QAccessible::accessibleInterface(known->second);
    }

    int indexOfChild(const QAccessibleInterface *child) const override {
        const auto *item = dynamic_cast<const ItemInterface *>(child);
        return item && item->parent() == this ? item->index() : -1;
    }

    QAccessibleInterface *childAt(int x, int y) const override {
        const QPoint point = widget()->mapFromGlobal(QPoint(x, y));
        for (int index = 0, count = childCount(); index < count; ++index)
            if (itemsOf(object())->item(index).rect.contains(point))
                return child(index);
        return nullptr;
    }

    QAccessibleInterface *focusChild() const override {
        return itemsOf(object()) && widget()->hasFocus() ? child(itemsOf(object())->current()) : nullptr;
    }

private:
    mutable std::map<int, QAccessible::Id> children_; ///< The items that were asked for, by index.
};

QAccessibleInterface *interfaceFor(const QString &, QObject *object) {
    return itemsOf(object) ? new ListInterface(static_cast<QWidget *>(object)) : nullptr;
}

} // namespace

AccessibleItems::AccessibleItems(QWidget &widget) : widget_(widget) {
    QAccessible::installFactory(interfaceFor); // Qt ignores a factory that it has already.
    widget.setProperty(itemsProperty, QVariant::fromValue<void *>(this));
}

AccessibleItems::~AccessibleItems() {
    widget_.setProperty(itemsProperty, {});
}

void AccessibleItems::notifyReplaced() const {
    if (!QAccessible::isActive())
        return;
    QAccessibleEvent event(&widget_, QAccessible::ObjectReorder);
    QAccessible::updateAccessibility(&event);
}

void AccessibleItems::notifyCurrentChanged() const {
    if (!QAccessible::isActive() || !widget_.hasFocus() || current() < 0)
        return;
    QAccessibleEvent event(&widget_, QAccessible::Focus);
    event.setChild(current());
    QAccessible::updateAccessibility(&event);
}

} // namespace irscope
