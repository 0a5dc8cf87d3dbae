/// A save dialog in which the chosen kind of file supplies the extension.
#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace irscope {

/// Returns at once. Each filter ends as in "Object file (*.o)". `stem` may be any text.
void askWhereToSave(QWidget &parent, const QString &title, const QString &stem, const QStringList &filters,
                    std::function<void(const QString &)> chosen);

} // namespace irscope
