#include "views/shell/saved_layout.h"

#include "views/widgets/appearance.h"

#include <QMainWindow>
#include <QScreen>
#include <QSettings>

namespace irscope {
namespace {

/// Qt ignores a saved state with another version. Raise it when the set of docks changes.
constexpr int panesVersion = 2;

} // namespace

bool restoreLayout(QMainWindow &window, Appearance &appearance) {
    const QSettings settings;
    constexpr QSize titleBar(0, 32);
    if (!window.restoreGeometry(settings.value("window/geometry").toByteArray()))
        window.resize(window.size().boundedTo(window.screen()->availableSize() - titleBar));
    if (const QString theme = settings.value("window/theme").toString(); !theme.isEmpty())
        appearance.setTheme(Theme::named(theme.toStdString()));
    appearance.setCodePixels(settings.value("window/codePixels", appearance.codePixels()).toInt());
    return restorePanes(window);
}

void saveLayout(const QMainWindow &window, Appearance &appearance, bool withPanes) {
    appearance.setPresenting(false);
    QSettings settings;
    settings.setValue("window/geometry", window.saveGeometry());
    if (withPanes)
        settings.setValue("window/panes", window.saveState(panesVersion));
    settings.setValue("window/theme", Theme::names.at(number(appearance.theme().kind)));
    settings.setValue("window/codePixels", appearance.codePixels());
}

bool restorePanes(QMainWindow &window) {
    return window.restoreState(QSettings().value("window/panes").toByteArray(), panesVersion);
}

} // namespace irscope
