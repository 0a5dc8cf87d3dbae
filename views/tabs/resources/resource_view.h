/// The Resources tab: the graph, with the bindings, warnings and remarks beside it.
#pragma once

#include "analysis/resources/warnings.h"
#include "render/resources/picture.h"
#include "views/widgets/appearance.h"
#include "views/widgets/layout_runner.h"
#include "views/widgets/view.h"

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

    ResourceView(Selection &selection, const Appearance &appearance);

    [[nodiscard]] bool isBusy() const override;
    /// Null while there is none.
    [[nodiscard]] std::shared_ptr<const Picture> picture() const { return picture_; }

signals:
    /// The selection is now on something that the user wants to read.
    void showTextRequested();

protected:
    void refresh() override;

private:
    /// What has been worked out of one trace.
    struct TraceAnalysis {
        explicit TraceAnalysis(const Trace &trace) : states(trace) {}

        ResourceGraphCache states;
        ResourceWarnings warnings{states};
        std::optional<std::pair<StepIndex, StepIndex>> steps; ///< Those that `whole` compares.
        bool isAgainstBaseline = false;                       ///< The first of them is the baseline's.
        ResourceGraph whole;
        std::optional<ResourceGraphCache> baselineStates;
    };

    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] ResourceGraph graphToShow();
    void rebuild();
    void present(Picture picture);
    void showNothing(const QString &message);
    [[nodiscard]] ResourceHit hitAt(QPointF point) const;
    [[nodiscard]] QString describeAt(QPointF point) const;
    void choose(ResourceHit hit);
    void walk(int direction);
    void goTo(Site site);
    void showMenu(QPointF point, QPoint onDesktop);
    void exportPicture();

    const Appearance &appearance_;
    Canvas *canvas_;
    BindingTable *table_;
    ResourceNotes *notes_;
    QAction *wholeModule_ = nullptr;
    QAction *showsChanges_ = nullptr;
    LayoutRunner layouter_;
    QTimer pending_;
    qint64 lastCost_ = 0; ///< Of a rebuild, in milliseconds.
    std::unique_ptr<TraceAnalysis> findings_;
    std::shared_ptr<const Picture> picture_;
    int marked_ = -1; ///< The selected function's node, until the keys move on from it.
    bool clickedFunction_ = false;
};

} // namespace irscope
