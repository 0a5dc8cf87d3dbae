#include "views/resources/resource_notes.h"

#include "views/common/widgets.h"

#include <set>

namespace irscope {
namespace {

constexpr int stepRole = Qt::UserRole;
constexpr int mostEntries = 200;

bool rewritesResources(const std::string &pass) {
    return pass == "map-resources" || pass == "direct-resource-access";
}

} // namespace

ResourceNotes::ResourceNotes(Selection &selection) : selection_(selection) {
    setObjectName("resourceNotes");
    setAccessibleName(tr("Warnings and remarks"));
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setResizeMode(Adjust);
    setSpacing(3);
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
    if (count() == mostEntries)
        addItem(tr("There are more; choose a step to see its own."));
    if (count() > mostEntries)
        return;
    const bool isThisStep = step == selection_.step() && selection_.base() == previous(step);
    const QString when = step == StepIndex::Input ? tr(" in the input")
                         : isThisStep             ? QString()
                                                  : tr(" at %1").arg(stepTitle(selection_.trace(), step));
    auto *entry = new QListWidgetItem(heading + when + ": " + displayed(message), this);
    entry->setData(stepRole, number(step));
    entry->setForeground(colour);
}

void ResourceNotes::addRemarks(const ResourceGraph &graph, const Theme &theme) {
    const Trace &trace = selection_.trace();
    std::set<std::string> shown;
    for (const ResourceNode &node : graph.nodes)
        if (node.isFunction())
            shown.insert(node.name);
    const bool isOneStep = selection_.base() == previous(selection_.step());
    // Refusals come first, since the graph cannot show them.
    for (const bool refusals : {true, false})
        for (StepIndex step = selection_.step(); step > selection_.base(); step = previous(step)) {
            const std::vector<Remark> &remarks = trace.notes(step).remarks;
            if (remarks.empty() || !(isOneStep || rewritesResources(trace[trace[step].start.pass])))
                continue;
            for (const Remark &remark : remarks)
                if ((remark.kind == Remark::Kind::Missed) == refusals &&
                    (graph.focus < 0 || shown.contains(remark.function)))
                    add(step, refusals ? tr("Not done") : tr("Remark"), remark.message,
                        refusals ? theme.changed : theme.ink);
        }
}

void ResourceNotes::present(const ResourceGraph &graph, const std::vector<ResourceWarning> &warnings,
                            const Theme &theme) {
    clear();
    for (const ResourceWarning &warning : warnings)
        add(warning.step,
            warning.kind == ResourceWarning::Kind::Collision ? tr("! Collision") : tr("! Binding removed"),
            warning.message, theme.removed);
    addRemarks(graph, theme);
    setVisible(count() > 0);
}

} // namespace irscope
