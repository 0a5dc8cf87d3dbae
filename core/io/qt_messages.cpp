#include "io/qt_messages.h"

#include <QString>

namespace irscope {

void dropHeadlessWarnings() {
    static const QtMessageHandler print =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &message) {
            // Qt looks in XDG_RUNTIME_DIR to learn whether it runs in a Flatpak. irscope keeps nothing there.
            const bool isAboutRuntimeFolder =
                message.startsWith("QStandardPaths: ") && message.contains("runtime", Qt::CaseInsensitive);
            // The offscreen platform has no window manager to pass requests to.
            if (!isAboutRuntimeFolder && !message.startsWith("This plugin does not support "))
                print(type, context, message);
        });
}

} // namespace irscope
