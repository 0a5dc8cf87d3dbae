#include "views/tabs/resources/resource_notes.h"

#include "views/widgets/widgets.h"

#include <QPainter>
#include <QStyledItemDelegate>

#include <set>

namespace irscope {
namespace {

constexpr int stepRole = Qt::UserRole;
constexpr int maxEntries = 200;

bool rewritesResources(const std::string &pass) {
    return pass == "map-resources" || pass == "direct-resource-access";
}

/// A word-wrapping delegate. QListWidget's own measures and draws at different widths, which cuts text off.
class WrappedText : public QStyledItemDelegate {
public:
    explicit WrappedText(QListWidget &list) : QStyledItemDelegate(&list), list_(list) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option,
                                 const QModelIndex &index) const override {
        return option.fontMetrics.boundingRect(QRect(0, 0, width(), 0), flags, index.data().toString())
            .marginsAdded({0, margin, 0, margin})
            .size()
            .expandedTo({width(), 0});
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override {
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.window());
        const QVariant brush = index.data(Qt::ForegroundRole);
        painter->setPen(brush.isValid() ? brush.value<QBrush>().color() : option.palette.text().color());
        painter->drawText(
            QRect(option.rect.x() + margin, option.rect.y() + margin, width(), option.rect.height()), flags,
            index.data().toString());
    }

private:
    static constexpr int margin = 4;
    static constexpr int flags = Qt::TextWordWrap;

    /// Returns the text width. It always leaves room for the scroll bar, so that row heights are stable.
    [[nodiscard]] int width() const {
        return list_.contentsRect().width() - list_.style()->pixelMetric(QStyle::PM_ScrollBarExtent) -
               2 * margin;
    }

    const QListWidget &list_;
};

} // namespace

ResourceNotes::ResourceNotes(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setNames(*this, "resourceNotes", tr("Warnings and remarks"));
    setWordWrap(true);
    setItemDelegate(new WrappedText(*this));
    setResizeMode(Adjust);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    const auto go = [this](const QListWidgetItem *entry) {
        if (const QVariant step = entry->data(stepRole); step.isValid())
            selection_.goTo(StepIndex{step.toUInt()});
    };
    connect(this, &QListWidget::itemClicked, this, go);
    connect(this, &QListWidget::itemActivated, this, go);
}

void ResourceNotes::add(StepIndex step, const QString &heading, const std::string &message,
                        const QColor &colour) {
    if (count() == maxEntries)
        addItem(tr("There are more; choose a step to see its own."));
    if (count() > maxEntries)
        return;
    const bool isThisStep = step == selection_.step() && selection_.base() == previous(step);
    const QString when = step == StepIndex::Input ? tr(" in the input")
                         : isThisStep             ? QString()
                                                  : tr(" at %1").arg(stepTitle(selection_.trace(), step));
    auto *entry = new QListWidgetItem(heading + when + ": " + appearance_.nameOf(message), this);
    entry->setData(stepRole, number(step));
    entry->setForeground(colour);
}

void ResourceNotes::addRemarks(const ResourceGraph &graph, StepIndex last, const Theme &theme) {
    const Trace &trace = selection_.trace();
    std::set<std::string> shown;
    for (const ResourceNode &node : graph.nodes)
        if (node.isFunction())
            shown.insert(node.name);
    const bool isOneStep = selection_.base() == previous(last);
    // Missed remarks come first, since the graph cannot show what a pass did not do.
    for (const bool missed : {true, false})
        for (StepIndex step = last; step > selection_.base(); step = previous(step)) {
            const std::vector<Remark> &remarks = trace.outputOf(step).remarks;
            if (remarks.empty() || !(isOneStep || rewritesResources(trace[trace[step].start.pass])))
                continue;
            for (const Remark &remark : remarks)
                if ((remark.kind == Remark::Kind::Missed) == missed &&
                    (graph.focus < 0 || shown.contains(remark.function)))
                    add(step, missed ? tr("Not done") : tr("Remark"), remark.message,
                        missed ? theme.changed : theme.text);
        }
}

void ResourceNotes::present(const ResourceGraph &graph, const std::vector<ResourceWarning> &warnings,
                            StepIndex last) {
    const Theme &theme = appearance_.theme();
    clear();
    const std::array headings = {tr("! Collision"), tr("! Mismatch"), tr("! Interface"),
                                 tr("! Binding removed")};
    for (const ResourceWarning &warning : warnings)
        add(warning.step, headings.at(number(warning.kind)), warning.message, theme.removed);
    addRemarks(graph, last, theme);
    setVisible(count() > 0);
}

} // namespace irscope
