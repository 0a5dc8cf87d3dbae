#include "views/panes/passes/change_model.h"

#include "pipeline/stages.h"
#include "views/panes/passes/pass_row.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QTimer>

#include <unordered_set>

namespace irscope {

using Kind = ChangeModel::Row::Kind;

ChangeModel::ChangeModel(const Document &document, const Selection &selection, const ListedSteps &steps,
                         const Appearance &appearance, QObject *parent)
    : QAbstractListModel(parent), document_(document), selection_(selection), steps_(steps),
      appearance_(appearance) {
    connect(&document, &Document::opened, this, [this] { kept_ = NodeId::None; });
    connect(&document, &Document::settingsChanged, this, [this] {
        if (pipeline_.source != document_.settings().pipeline.source)
            kept_ = NodeId::None;
        pipeline_ = document_.settings().pipeline;
        nodes_.clear();
        if (document_.whyNot(Capability::Skip).isEmpty())
            indexNodes(pipeline_.passes, true);
        update();
    });
    connect(&steps, &ListedSteps::rebuilt, this, [this] {
        beginResetModel();
        rows_ = makeRows();
        endResetModel();
        emit rowsUpdated();
    });
    connect(&steps, &ListedSteps::grew, this, &ChangeModel::update);
    connect(&steps, &ListedSteps::filterChanged, this, &ChangeModel::update);
    connect(&document, &Document::finished, this, &ChangeModel::update);
    connect(&selection, &Selection::faultsChanged, this, &ChangeModel::update);
    connect(&appearance, &Appearance::changed, this, &ChangeModel::update);
}

void ChangeModel::indexNodes(const std::vector<PassNode> &nodes, bool isReachable) {
    for (const PassNode &node : nodes) {
        nodes_.emplace(node.id, IndexedNode{&node, int(nodes_.size()), isReachable});
        indexNodes(node.children, isReachable && node.enabled);
    }
}

const ChangeModel::IndexedNode *ChangeModel::find(NodeId id) const {
    const auto found = nodes_.find(id);
    return found != nodes_.end() && selection_.hasNodesOf(pipeline_) ? &found->second : nullptr;
}

void ChangeModel::keep(NodeId id) {
    kept_ = id;
    update();
}

std::vector<const ChangeModel::IndexedNode *> ChangeModel::editedNodesWithoutSteps() const {
    std::unordered_set<NodeId> wanted;
    for (const auto &[id, indexed] : nodes_) {
        const PassNode &node = *indexed.node;
        const bool isEdited = node.moved || (node.sourceIndex == 0 && node.stage == sourceStage(pipeline_));
        if (indexed.isReachable && (!node.enabled || id == kept_ || (isEdited && !node.isContainer())) &&
            steps_.matches(node.name) && find(id))
            wanted.insert(id);
    }
    for (auto step = steps_.steps().begin(); !wanted.empty() && step != steps_.steps().end(); ++step)
        if (const StepStart &start = selection_.trace()[*step].start; start.runReason != RunReason::LoopSetUp)
            wanted.erase(start.node);
    std::vector<const IndexedNode *> nodes;
    nodes.reserve(wanted.size());
    for (const NodeId id : wanted)
        nodes.push_back(find(id));
    std::ranges::sort(nodes, {}, &IndexedNode::order);
    return nodes;
}

std::vector<ChangeModel::Row> ChangeModel::makeRows() const {
    std::vector<Row> rows;
    if (steps_.steps().empty())
        return rows;
    Stage stage = sourceStage(pipeline_);
    const auto add = [&](Kind kind, StepIndex step, NodeId id, const IndexedNode *indexed) {
        if (indexed && indexed->node->stage > stage) {
            stage = indexed->node->stage;
            rows.push_back({.kind = Kind::Heading, .stage = stage});
        }
        rows.push_back({kind, step, id, stage});
    };
    const std::vector<const IndexedNode *> edited = editedNodesWithoutSteps();
    auto pending = edited.begin();
    const auto addEditedBefore = [&](int order) {
        for (; pending != edited.end() && (*pending)->order <= order; ++pending)
            add(Kind::Pass, {}, (*pending)->node->id, *pending);
    };
    for (const StepIndex step : steps_.steps()) {
        if (step > selection_.reached() || !steps_.matches(step))
            continue;
        const StepStart &start = selection_.trace()[step].start;
        const IndexedNode *indexed = start.runReason == RunReason::Edit ? nullptr : find(start.node);
        if (indexed)
            addEditedBefore(indexed->order);
        add(Kind::Step, step, indexed && start.runReason != RunReason::LoopSetUp ? start.node : NodeId::None,
            indexed);
    }
    addEditedBefore(int(nodes_.size()));
    return rows;
}

// Replaces only the rows that differ, so that the view keeps its place and a click in progress.
void ChangeModel::update() {
    const std::vector<Row> fresh = makeRows();
    const int first = int(std::ranges::mismatch(rows_, fresh).in1 - rows_.begin());
    const int tail =
        int(std::mismatch(rows_.rbegin(), rows_.rend() - first, fresh.rbegin(), fresh.rend() - first).first -
            rows_.rbegin());
    if (const int end = int(rows_.size()) - tail; end > first) {
        beginRemoveRows({}, first, end - 1);
        rows_.erase(rows_.begin() + first, rows_.begin() + end);
        endRemoveRows();
    }
    if (const int end = int(fresh.size()) - tail; end > first) {
        beginInsertRows({}, first, end - 1);
        rows_ = fresh;
        endInsertRows();
    }
    if (!rows_.empty())
        emit dataChanged(index(0), index(rowCount() - 1));
    emit rowsUpdated();
}

int ChangeModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : int(rows_.size());
}

int ChangeModel::selectedRow() const {
    if (selection_.isWholeRun() || selection_.comparesRuns())
        return -1;
    const StepIndex step = selection_.step();
    const NodeId node = selection_.trace()[step].start.node;
    const auto row = std::ranges::find_if(rows_, [&](const Row &row) {
        return row.kind == Kind::Step ? row.step == step : row.kind == Kind::Pass && row.node == node;
    });
    return row == rows_.end() ? -1 : int(row - rows_.begin());
}

int ChangeModel::rowOf(NodeId id, int near) const {
    int best = -1;
    for (int row = 0; id != NodeId::None && row < rowCount(); ++row)
        if (rows_[row].node == id && (best < 0 || std::abs(row - near) < std::abs(best - near)))
            best = row;
    return best;
}

std::optional<InsertPoint> ChangeModel::insertPointAt(int row, bool after) const {
    const Row &shown = at(row);
    if (shown.kind == Kind::Heading) {
        const auto first = std::ranges::lower_bound(pipeline_.passes, shown.stage, {}, &PassNode::stage);
        return InsertPoint{NodeId::None, std::size_t(first - pipeline_.passes.begin())};
    }
    if (shown.kind == Kind::Step && shown.step == StepIndex::Input)
        return InsertPoint();
    // The set-up of a loop adaptor has the adaptor's node, and comes before the passes in it.
    const IndexedNode *indexed =
        find(shown.kind == Kind::Step ? selection_.trace()[shown.step].start.node : shown.node);
    if (!indexed || isFixed(pipeline_, *indexed->node))
        return std::nullopt;
    if (after && shown.node == NodeId::None && indexed->node->isContainer())
        return InsertPoint{indexed->node->id, 0};
    InsertPoint point = *insertPointBefore(pipeline_, indexed->node->id);
    point.index += after;
    return point;
}

std::optional<InsertPoint> ChangeModel::insertPointPast(int row, int direction) const {
    const IndexedNode *moving = find(at(row).node);
    for (row += direction; moving && row >= 0 && row < rowCount(); row += direction)
        if (const IndexedNode *other = find(rows_[row].node);
            other && (other->order - moving->order) * direction > 0)
            return insertPointAt(row, direction > 0);
    return std::nullopt;
}

QString ChangeModel::nameOf(const Row &row) const {
    if (row.kind == Kind::Heading)
        return titleOf(row.stage);
    if (row.kind == Kind::Pass)
        return find(row.node) ? displayName(find(row.node)->node->name) : QString();
    if (row.step == StepIndex::Input)
        return tr("Input");
    const Trace &trace = selection_.trace();
    const StepStart &start = trace[row.step].start;
    const TextId detail =
        steps_.function() == ValueId::None && start.level != Level::Module ? start.unit : start.loop;
    const QString pass = (row.step == steps_.divergence() ? "◆ " : "") + displayName(trace[start.pass]);
    if (start.runReason == RunReason::SkippedOptnone)
        return pass + " · optnone";
    return detail == TextId::Empty ? pass : pass + " · " + appearance_.nameOf(trace[detail]);
}

QString ChangeModel::effectOf(const Row &row) const {
    const IndexedNode *indexed = find(row.node);
    if (indexed && !indexed->node->enabled)
        return tr("off");
    if (row.kind != Kind::Step)
        return row.kind == Kind::Pass && !document_.isBusy() ? tr("no change") : QString();
    const Trace &trace = selection_.trace();
    const Step &step = trace[row.step];
    const ValueId function = steps_.function();
    if (row.step == StepIndex::Input)
        return QString::number(sizeAt(trace, function, row.step));
    if (step.failed)
        return tr("failed");
    if (!selection_.faultOf(row.step).empty())
        return tr("wrong");
    if (step.skipped())
        return tr("skipped");
    if (step.validationError != TextId::Empty)
        return tr("invalid");
    if (!changes(step, function)) {
        const Trace::StepOutput &output = trace.outputOf(row.step);
        return !output.output.empty()    ? tr("output")
               : !output.remarks.empty() ? tr("remark")
                                         : tr("no change");
    }
    if (step.changedWithoutDump && step.changed.empty())
        return tr("no dump");
    if (function != ValueId::None &&
        !(trace.versionAt(function, row.step) && trace.versionAt(function, previous(row.step))))
        return trace.versionAt(function, row.step) ? tr("created") : tr("removed");
    return signedNumber(sizeAt(trace, function, row.step) - sizeAt(trace, function, previous(row.step)));
}

QString ChangeModel::tooltipOf(const Row &row) const {
    const Trace &trace = selection_.trace();
    QStringList lines;
    if (row.kind == Kind::Step && row.step != StepIndex::Input) {
        const StepStart &start = trace[row.step].start;
        lines << tr("Step %1: %2 on %3")
                     .arg(QString::number(number(row.step)), displayName(trace[start.pass]),
                          appearance_.nameOf(trace[start.unit]))
              << tr("Instructions: %L1 → %L2")
                     .arg(sizeAt(trace, steps_.function(), previous(row.step)))
                     .arg(sizeAt(trace, steps_.function(), row.step));
        if (start.runReason == RunReason::LoopSetUp)
            lines << tr("Required: %1").arg(displayName(whyNotSkippable(start.runReason, trace[start.pass])));
        if (const std::string fault = selection_.faultOf(row.step); !fault.empty())
            lines << appearance_.nameOf(fault);
        if (const TextId error = trace[row.step].validationError; error != TextId::Empty)
            lines << tr("The module is invalid after it: %1").arg(QString::fromStdString(trace[error]));
        if (row.step == steps_.divergence())
            lines << tr("Here it diverges from the baseline");
    } else if (row.kind == Kind::Step) {
        lines
            << tr("Instructions before the first pass: %L1").arg(sizeAt(trace, steps_.function(), row.step));
    }
    if (const IndexedNode *indexed = find(row.node))
        lines << describe(pipeline_, *indexed->node, document_.host().passes);
    return lines.isEmpty() ? QString() : plainTooltip(lines.join('\n'));
}

QVariant ChangeModel::colourOf(const Row &row) const {
    const Theme &theme = appearance_.theme();
    if (row.kind != Kind::Step || row.step == StepIndex::Input)
        return row.kind == Kind::Step ? theme.text : theme.dimText;
    const Step &step = selection_.trace()[row.step];
    return step.failed || !selection_.faultOf(row.step).empty()      ? theme.removed
           : step.skipped() || step.validationError != TextId::Empty ? theme.changed
           : changes(step, steps_.function())                        ? theme.text
                                                                     : theme.dimText;
}

QVariant ChangeModel::data(const QModelIndex &index, int role) const {
    // Just before a reset, the rows are still those of the old trace.
    if (!index.isValid() || at(index.row()).step > selection_.reached())
        return {};
    const Row &row = at(index.row());
    const IndexedNode *indexed = find(row.node);
    const PassNode *node = indexed ? indexed->node : nullptr;
    switch (role) {
    case Qt::DisplayRole:
        return nameOf(row);
    case Qt::AccessibleTextRole:
        return (nameOf(row) + ' ' + effectOf(row)).trimmed();
    case Qt::ToolTipRole:
        return tooltipOf(row);
    case Qt::ForegroundRole:
        return colourOf(row);
    case Qt::CheckStateRole:
        return node && !node->required ? QVariant(node->enabled ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::DecorationRole:
        return (node ? node->required
                     : row.kind == Kind::Step &&
                           selection_.trace()[row.step].start.runReason == RunReason::LoopSetUp)
                   ? icon("lock")
                   : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setBold(row.kind == Kind::Step && row.step == StepIndex::Input);
        font.setStrikeOut(node && !(node->enabled && indexed->isReachable));
        font.setItalic(node && node->isContainer());
        return font;
    }
    case PassRowDelegate::NodeRole:
        return number(row.node);
    case PassRowDelegate::MovableRole:
        return node && !isFixed(pipeline_, *node) && document_.whyNot(Capability::Reorder).isEmpty();
    case PassRowDelegate::EffectRole:
        return effectOf(row);
    case PassRowDelegate::HeadingRole:
        return row.kind == Kind::Heading;
    default:
        return {};
    }
}

Qt::ItemFlags ChangeModel::flags(const QModelIndex &index) const {
    const Qt::ItemFlags flags = QAbstractListModel::flags(index);
    return data(index, Qt::CheckStateRole).isValid() ? flags | Qt::ItemIsUserCheckable : flags;
}

bool ChangeModel::setData(const QModelIndex &index, const QVariant &value, int role) {
    if (role != Qt::CheckStateRole || !(flags(index) & Qt::ItemIsUserCheckable))
        return false;
    // Emit later: the receiver changes the rows, and the view is still using this one.
    QTimer::singleShot(0, this, [this, id = at(index.row()).node, enabled = value.toInt() == Qt::Checked] {
        emit nodeToggled(id, enabled);
    });
    return true;
}

} // namespace irscope
