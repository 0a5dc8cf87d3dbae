/// A save dialog that adds the extension of the chosen file type.
#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace irscope {

/// Does not block. Each filter ends as in "Object file (*.o)". The suggested name `stem` may be any text.
void askWhereToSave(QWidget &parent, const QString &title, const QString &stem, const QStringList &filters,
                    std::function<void(const QString &)> chosen);

} // namespace irscope
