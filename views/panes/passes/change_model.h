/// The rows of the pass list's Changes mode: the listed steps, under the titles of their stages.
///
/// A pass that the user has unticked, moved or added has a row even if it has no listed step, so that the
/// edit can be seen and taken back.
#pragma once

#include "pipeline/edit.h"
#include "views/panes/passes/listed_steps.h"
#include "views/widgets/appearance.h"

#include <QAbstractListModel>

#include <unordered_map>

namespace irscope {

class ChangeModel : public QAbstractListModel {
    Q_OBJECT

public:
    struct Row {
        enum class Kind : std::uint8_t { Step, Pass, Heading };

        Kind kind = Kind::Step;
        StepIndex step{};
        NodeId node{}; ///< None for the input, an edit, a log's step or the set-up of a loop adaptor.
        Stage stage = Stage::Optimise;
        bool operator==(const Row &) const = default;
    };

    ChangeModel(const Document &document, const Selection &selection, const ListedSteps &steps,
                const Appearance &appearance, QObject *parent);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

    [[nodiscard]] const Row &at(int row) const { return rows_.at(row); }
    /// Returns the row of the selected step, or -1 if it has none.
    [[nodiscard]] int selectedRow() const;
    /// Returns the node's row that is nearest to row `near`, or -1.
    [[nodiscard]] int rowOf(NodeId id, int near) const;
    /// Gives this node a row whatever it does, until another node is kept.
    void keep(NodeId id);

    /// Returns the place in the pipeline just before or after a row; none if no pass can go there.
    [[nodiscard]] std::optional<InsertPoint> insertPointAt(int row, bool after) const;
    /// Returns the place that takes a row's pass past the pass that is listed above (-1) or below (+1) it.
    [[nodiscard]] std::optional<InsertPoint> insertPointPast(int row, int direction) const;

signals:
    void nodeToggled(irscope::NodeId id, bool enabled);
    void rowsUpdated();

private:
    struct IndexedNode {
        const PassNode *node = nullptr;
        int order = 0;           ///< The position in the pipeline, with containers before their children.
        bool isReachable = true; ///< False inside a container that is unticked.
    };

    void indexNodes(const std::vector<PassNode> &nodes, bool isReachable);
    [[nodiscard]] const IndexedNode *find(NodeId id) const;
    [[nodiscard]] std::vector<const IndexedNode *> editedNodesWithoutSteps() const;
    [[nodiscard]] std::vector<Row> makeRows() const;
    void update();
    [[nodiscard]] QString nameOf(const Row &row) const;
    [[nodiscard]] QString effectOf(const Row &row) const;
    [[nodiscard]] QString tooltipOf(const Row &row) const;
    [[nodiscard]] QVariant colourOf(const Row &row) const;

    const Document &document_;
    const Selection &selection_;
    const ListedSteps &steps_;
    const Appearance &appearance_;
    Pipeline pipeline_;
    std::unordered_map<NodeId, IndexedNode> nodes_;
    std::vector<Row> rows_;
    NodeId kept_{};
};

} // namespace irscope
