/// The Resources tab: a graph of functions and the GPU resources they use, with bindings and warnings.
#pragma once

#include "analysis/resources/warnings.h"
#include "render/resources/picture.h"
#include "views/widgets/accessible_items.h"
#include "views/widgets/appearance.h"
#include "views/widgets/layout_runner.h"
#include "views/widgets/view.h"

class QSplitter;

namespace irscope {

class BindingTable;
class Canvas;
class ResourceNotes;

class ResourceView : public View {
    Q_OBJECT

public:
    struct Picture {
        ResourceGraph graph;
        Geometry geometry;
    };

    ResourceView(const Document &document, Selection &selection, const Appearance &appearance);

    [[nodiscard]] bool isBusy() const override;
    [[nodiscard]] std::shared_ptr<const Picture> picture() const { return picture_; }

protected:
    void refresh() override;

private:
    /// Cached analysis results for one trace.
    struct TraceAnalysis {
        explicit TraceAnalysis(const Trace &trace) : states(trace) {}

        ResourceGraphCache states;
        ResourceWarnings warnings{states};
        std::optional<std::pair<StepIndex, StepIndex>> steps; ///< The two steps that `whole` compares.
        bool isAgainstBaseline = false;                       ///< True if the first step is the baseline's.
        ResourceGraph whole;
        std::optional<ResourceGraphCache> baselineStates;
    };

    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] StepIndex shownStep() const;
    [[nodiscard]] AccessibleItems::Item accessibleNode(int node) const;
    [[nodiscard]] ResourceGraph graphToShow();
    void rebuild();
    /// Puts the table and the notes beside the graph, or below it.
    void placeTable(Qt::Orientation orientation);
    void makeRoomFor(Size graph);
    void present(Picture picture);
    void showNothing(const QString &message);
    [[nodiscard]] ResourceHit hitAt(QPointF point) const;
    [[nodiscard]] QString describeAt(QPointF point) const;
    void choose(ResourceHit hit);
    void moveSelection(int direction);
    void goTo(Site site);
    void showMenu(QPointF point, QPoint globalPos);
    void exportPicture();

    const Document &document_;
    const Appearance &appearance_;
    Canvas *canvas_;
    BindingTable *table_;
    ResourceNotes *notes_;
    QSplitter *splitter_ = nullptr;
    QSplitter *side_; ///< Holds the table and the notes, and is hidden when both are empty.
    QAction *wholeModule_ = nullptr;
    QAction *showsChanges_ = nullptr;
    LayoutRunner layoutRunner_;
    QTimer pending_;
    qint64 lastRebuildMs_ = 0; ///< The duration of the last rebuild, in milliseconds.
    std::unique_ptr<TraceAnalysis> analysis_;
    std::shared_ptr<const Picture> picture_;
    int marked_ = -1; ///< The highlighted node: the selected function's, until the arrow keys move it.
    bool clickedFunction_ = false;
};

} // namespace irscope
