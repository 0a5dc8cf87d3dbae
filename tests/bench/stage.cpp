#include "stage.h"

#include "probes.h"

#include <QAction>
#include <QTest>

namespace irscope::workbench {

Stage::Stage() {
    window.findChild<QAction *>("animate")->setChecked(false); // So that the first picture is the last.
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("the window did not open");
}

void Stage::open(const RunOptions &options) {
    bool isOpen = false;
    window.open(options, [&] { isOpen = true; });
    await([&] { return isOpen || !window.isBusy(); });
}

void Stage::await(const std::function<bool()> &isDone) {
    while (!isDone()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    QCoreApplication::sendPostedEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    if (const std::optional<Failure> failure = window.lastError())
        qFatal("%s", failure->message.c_str());
}

void Stage::settle() {
    await([this] { return !window.isBusy() && window.selection.isCurrent(); });
}

double Stage::record(const RunOptions &options) {
    return millisecondsOf([&] {
               open(options);
               settle();
           }) /
           1000;
}

double Stage::press(Qt::Key key) {
    return millisecondsOf([&] {
        QTest::keyClick(window.focusWidget(), key);
        settle();
    });
}

} // namespace irscope::workbench
