/// Registers the files that a document or a command line reads, so that no result overwrites them.
#pragma once

#include <QObject>
#include <QString>

namespace irscope {

class Document;
struct RunOptions;

/// From now on, protects what the document reads: its input, dependencies and plugins, and the files that its
/// flags name.
void protectInputs(Document &document);

/// Protects the files that the options name, for as long as `owner` exists.
void protectInputs(const RunOptions &options, QObject &owner);

/// Protects `file`, and the database and --edit files of the options, until the document opens another input.
void protectWhileOpen(Document &document, const RunOptions &options, const QString &file = {});

} // namespace irscope
