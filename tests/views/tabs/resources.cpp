/// The Resources tab in the real window, driven by mouse events.
#include "render/resources/direction.h"
#include "render/routes.h"
#include "support/programs.h"
#include "views/shell/main_window.h"
#include "views/tabs/resources/resource_view.h"
#include "views/widgets/canvas.h"

#include <QAccessible>
#include <QFileDialog>
#include <QListWidget>
#include <QMenu>
#include <QSettings>
#include <QTest>
#include <QToolBar>
#include <QTreeWidget>

using namespace irscope;

namespace {

constexpr auto rewrite = "function(sroa),map-resources,direct-resource-access,deadargelim";

struct Window : MainWindow {
    Window(const QString &file, const std::string &passes, std::optional<std::string> function = {}) {
        showView("resources");
        show();
        open({.file = test::source(file).toStdString(),
              .passes = passes,
              .function = std::move(function),
              .givenOptions = {"--view"}});
        settle();
    }

    void settle() {
        if (!QTest::qWaitFor([this] { return !isBusy() && view.picture(); }, 60'000))
            qFatal("the window does not settle");
    }

    void goToPass(const std::string &pass) {
        for (StepIndex step{1}; step <= selection.reached(); step = next(step))
            if (selection.trace()[selection.trace()[step].start.pass] == pass)
                selection.goTo(step);
        settle();
    }

    [[nodiscard]] int node(const std::string &name) const {
        const auto &nodes = view.picture()->graph.nodes;
        const auto found = std::ranges::find(nodes, name, &ResourceNode::name);
        return found == nodes.end() ? -1 : static_cast<int>(found - nodes.begin());
    }

    [[nodiscard]] QPoint at(const Rect &box) const {
        canvas.fit();
        return canvas.toScreen(toQt(box).center()).toPoint();
    }
    [[nodiscard]] QPoint at(const std::string &name) const {
        return at(view.picture()->geometry.nodes.at(node(name)));
    }

    void click(QPoint point) {
        QTest::mouseClick(&canvas, Qt::LeftButton, {}, point);
        settle();
    }

    void press(const char *action) {
        QTest::mouseClick(view.findChild<QToolBar *>()->widgetForAction(view.findChild<QAction *>(action)),
                          Qt::LeftButton);
        settle();
    }

    /// The function and the line that are selected.
    [[nodiscard]] QString place() {
        QString text =
            QString::fromStdString(selection.trace().nameAt(selection.function(), selection.step()));
        for (const Line &line : selection.comparison()->after.lines)
            if (line.value == selection.value())
                return text + ": " + QString::fromStdString(flattened(line.text));
        return text;
    }

    [[nodiscard]] QStringList rows() const {
        QStringList rows;
        for (QTreeWidgetItemIterator row(&table); *row; ++row)
            rows << (*row)->text(0) + "|" + (*row)->text(1) + "|" + (*row)->text(2);
        return rows;
    }

    ResourceView &view = *findChild<ResourceView *>();
    Canvas &canvas = *view.findChild<Canvas *>();
    QTreeWidget &table = *view.findChild<QTreeWidget *>();
    QListWidget &notes = *view.findChild<QListWidget *>();
};

} // namespace

class ResourcesTab : public QObject {
    Q_OBJECT

private slots:
    void init() {
        qputenv("IRSCOPE_WORKER", test::built("bin/irscope-worker").toLocal8Bit());
        QCoreApplication::setOrganizationName("irscope-test");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, test::scratch("settings"));
        QSettings().clear();
    }

    void theRewriteFitsOneScreen() {
        Window window("resources/examples/shared-buffer.cl", rewrite);
        window.goToPass("direct-resource-access");
        QVERIFY(window.canvas.minimap().isEmpty());
        QVERIFY(window.canvas.zoom() > 0.7);
    }

    void theGraphRunsAlongTheLongerSideOfItsRoom() {
        const Graph chain{.nodes = {{100, 100}, {100, 100}, {100, 100}}, .edges = {{0, 1}, {1, 2}}};
        QVERIFY(fitsBetterSideways(chain, {400, 120}));
        QVERIFY(!fitsBetterSideways(chain, {120, 400}));
    }

    void screenReadersGetTheNodes() {
        const Window window("resources/examples/shared-buffer.cl", rewrite);
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(&window.canvas);
        QCOMPARE(list->childCount(), std::ssize(window.view.picture()->graph.nodes));
        const QAccessibleInterface *kernel = list->child(window.node("filter"));
        QVERIFY(kernel && kernel->text(QAccessible::Name).contains("filter"));
        QVERIFY(!kernel->text(QAccessible::Description).isEmpty());
    }

    void clicksOnAnEdgeWalkThroughItsInstructions() {
        Window window("resources/examples/shared-buffer.cl", rewrite);
        window.goToPass("direct-resource-access");
        QStringList places;
        for (int i = 0; i < 2; ++i) {
            window.showView("resources");
            window.settle();
            const auto &[graph, geometry] = *window.view.picture();
            const auto edge = std::ranges::find_if(graph.edges, [](const ResourceEdge &one) {
                return one.changeKind == ChangeKind::Added && one.uses.reads;
            });
            window.click(window.at(geometry.edges.at(edge - graph.edges.begin()).label));
            QVERIFY(window.findChild<View *>("text")->isVisible());
            QVERIFY(window.selection.block() != ValueId::None);
            places << window.place().section(',', 0, 0);
        }
        QCOMPARE(places, QStringList({"pair: %1 = load float", "pair: %2 = load float"}));
    }

    void aClickOnAFunctionMovesTheNeighbourhood() {
        Window window("tests/cases/gpu/kernels.cl", rewrite, "smooth");
        window.goToPass("direct-resource-access");
        QCOMPARE(window.node("shifted_difference.out"), -1);
        window.click(window.at("shifted_difference"));
        QVERIFY(window.view.isVisible());
        QVERIFY(window.node("shifted_difference.out") >= 0);
        QCOMPARE(window.node("saxpy"), -1);
        window.press("wholeModule");
        QVERIFY(window.node("saxpy") >= 0);
        window.click(window.at("shifted_difference"));
        QVERIFY(!window.view.isVisible());
    }

    void itSaysWhyReadClampedIsRefused() {
        Window window("tests/cases/gpu/kernels.cl", rewrite, "smooth");
        for (int round = 0; round < 2; ++round) {
            QVERIFY(window.notes.isVisible());
            const QString first = window.notes.item(0)->text();
            QVERIFY2(first.startsWith("Not done") && first.contains("read_clamped") &&
                         first.contains("shifted_difference.left"),
                     qPrintable(first));
            window.goToPass("direct-resource-access");
        }
    }

    void aWarningLeadsToItsStep() {
        Window window("tests/cases/inputs/bindings-vanish-when-dead.spvasm",
                      "--eliminate-dead-variables --eliminate-dead-code-aggressive");
        QCOMPARE(window.notes.count(), 2);
        QTest::mouseClick(window.notes.viewport(), Qt::LeftButton, {},
                          window.notes.visualItemRect(window.notes.item(0)).center());
        window.settle();
        QCOMPARE(number(window.selection.step()), 1U);
        QCOMPARE(window.notes.count(), 1);
        QCOMPARE(window.rows(),
                 QStringList({"result|(0, 0)|(0, 0)", "0: uint|at 0|at 0", "− never_touched|(0, 1)|dropped",
                              "0: uint|at 0|—", "read_and_dropped|(1, 0)|(1, 0)", "0: uint|at 0|at 0"}));
        window.press("resourceChanges");
        QCOMPARE(window.node("never_touched"), -1);
    }

    void aRowOfTheTableLeadsToAnAccess() {
        Window window("tests/cases/inputs/bindings-collide-after-split.spvasm",
                      "--descriptor-scalar-replacement");
        QCOMPARE(window.rows(), QStringList({"− layers|(0, 0)|split", "+ layers[0]|(0, 0)|(0, 0)",
                                             "mask|(0, 1)|(0, 1) !", "+ layers[1]|(0, 0)|(0, 1) !"}));
        QTest::mouseClick(window.table.viewport(), Qt::LeftButton, {},
                          window.table.visualItemRect(window.table.topLevelItem(2)).center());
        QVERIFY(!window.view.isVisible());
        QVERIFY2(window.place().contains("OpImageSampleImplicitLod"), qPrintable(window.place()));
    }

    void theMenuListsEveryInstruction() {
        Window window("tests/cases/inputs/bindings-used-indirectly.spvasm", "");
        const QPoint point = window.at("step");
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, window.canvas.mapToGlobal(point));
        QCoreApplication::sendEvent(&window.canvas, &event);
        auto *menu = window.view.findChild<QMenu *>(QString(), Qt::FindDirectChildrenOnly);
        QVERIFY(menu);
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().front()).center());
        QVERIFY2(window.place().startsWith("count_hit: ") && window.place().contains("OpLoad"),
                 qPrintable(window.place()));
    }

    void anotherFileReplacesTheGraph() {
        Window window("tests/cases/gpu/blur.comp", "");
        QVERIFY(window.node("unused") >= 0);
        window.open(
            {.file = test::source("tests/cases/gpu/light.frag").toStdString(), .givenOptions = {"--view"}});
        window.settle();
        QCOMPARE(window.node("unused"), -1);
        QVERIFY(window.node("scene") >= 0);
    }

    void theGraphIsExported() {
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        Window window("tests/cases/gpu/blur.comp", "");
        for (const auto &[name, mark] :
             {std::pair("a.svg", "params</text>"), std::pair("a.dot", "digraph resources"),
              std::pair("a.png", "PNG")}) {
            window.press("exportResources");
            QFileDialog *dialog = window.findChildren<QFileDialog *>().last();
            dialog->setFocus();
            dialog->selectFile(test::scratch(name));
            static_cast<QDialog *>(dialog)->accept();
            QVERIFY2(test::readFile(test::scratch(name)).contains(mark), name);
        }
    }
};

QTEST_MAIN(ResourcesTab)
#include "resources.moc"
