#include "views/widgets/save_dialog.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace irscope {

void askWhereToSave(QWidget &parent, const QString &title, const QString &stem, const QStringList &filters,
                    std::function<void(const QString &)> chosen) {
    auto *dialog = new QFileDialog(&parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useSuffix = [dialog](const QString &filter) {
        dialog->setDefaultSuffix(filter.contains("*.") ? filter.section("*.", -1).chopped(1) : QString());
    };
    useSuffix(filters.front());
    static const QRegularExpression unsafe("[^\\w-]+", QRegularExpression::UseUnicodePropertiesOption);
    dialog->selectFile(stem.left(80).replace(unsafe, "_"));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, std::move(chosen));
    dialog->open();
}

} // namespace irscope
