/// The dialog for choosing the CPU, target features and optimisation level of code generation.
#pragma once

#include "protocol/request.h"

#include <QDialog>

#include <memory>

class QComboBox;
class QLabel;
class QLineEdit;

namespace irscope {

class Run;

class ProcessorDialog : public QDialog {
public:
    ProcessorDialog(const Settings &settings, QWidget *parent);
    ~ProcessorDialog() override;

    void applyTo(Settings &settings) const;

private:
    void askForNames(const std::string &target);
    void showNames();

    QComboBox *cpu_;
    QLineEdit *features_;
    QComboBox *level_;
    QLabel *note_;
    std::unique_ptr<Run> namesRun_;
};

} // namespace irscope
