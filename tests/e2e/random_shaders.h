/// Generates GLSL shaders that declare random resources.
#pragma once

#include <QByteArray>
#include <QStringList>

namespace irscope::test {

/// The extensions of all stages' files.
QStringList shaderStages();

struct RandomShader {
    QByteArray text;
    QStringList usedMembers; ///< Each as "resource.member.member". Only innermost members are listed.
};

RandomShader randomShader(const QString &stage, unsigned seed);

} // namespace irscope::test
