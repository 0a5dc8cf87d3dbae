/// Exports the module at the selected step, in the background.
#pragma once

#include "workspace/selection.h"

class QAction;
class QWidget;

namespace irscope {

class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(const Document &document, const Selection &selection, QWidget &window);

    void askForFile();

    /// A checkable action: also write OUT.json, which describes the entry points and bindings of OUT.spv.
    QAction *const reflects;

signals:
    void started(irscope::Run &run);
    void done(const QString &message);
    void warningRaised(const QString &message);
    void failed(const QString &message);

private:
    void exportTo(const QString &path, StepIndex step);

    const Document &document_;
    const Selection &selection_;
    QWidget &window_;
};

} // namespace irscope
