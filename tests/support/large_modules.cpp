#include "support/large_modules.h"

#include "support/passes_fixture.h"

namespace irscope::test {

QByteArray largeFunction(const QString &shape, int size) {
    const QString read = "  load atomic i32, ptr %p acquire, align 4\n";
    const QString write = "  store atomic i32 1, ptr %p release, align 4\n";
    QString text = "define void @f(i1 %c, i32 %n, ptr %p) {\nentry:\n  br label %b0\n";
    if (shape == "switch") {
        text += "b0:\n" + read + "  switch i32 %n, label %b0 [\n";
        for (int block = 1; block < size; ++block)
            text += QString("    i32 %1, label %b%1\n").arg(block);
        text += "  ]\n";
    }
    for (int block = shape == "switch" ? 1 : 0; block < size; ++block) {
        const QString label = QString("b%1").arg(block);
        const QString next = QString("b%1").arg(shape == "switch" ? size : block + 1);
        if (shape == "atomics" && block % 2 == 0)
            text += label + ":\n" + read + "  br i1 %c, label %" + label + ", label %" + next + "\n";
        else
            text += label + ":\n" + (shape == "chain" ? "" : write) + "  br label %" + next + "\n";
    }
    return (text + QString("b%1:\n  ret void\n}\n").arg(size)).toUtf8();
}

QByteArray manyAccesses(int count) {
    QString globals;
    QString body = "define void @f(ptr %p0) {\n%slot = alloca ptr\n";
    for (int each = 0; each < count; ++each) {
        globals += QString("@g%1 = global i32 0\n").arg(each);
        body += QString("%p%2 = getelementptr i32, ptr %p%1, i32 1\n store ptr %p%2, ptr %slot\n"
                        "%v%1 = load i32, ptr %p%2\n store i32 %v%1, ptr @g%1\n")
                    .arg(each)
                    .arg(each + 1);
    }
    return (globals + body + "ret void\n}").toUtf8();
}

QByteArray longChains(int length) {
    QString kernel = "%p0 = getelementptr i32, P %b, i32 %n\n call void @h0(P %a, P %b)\n";
    QString helpers =
        QString("define internal void @h%1(P %p, P %q) { store i32 1, P %p  store i32 2, P %q  ret void }\n")
            .arg(length);
    for (int link = length - 1; link >= 0; --link)
        helpers += QString("define internal void @h%1(P %p, P %q) { call void @h%2(P %p, P %q)  ret void }\n")
                       .arg(link)
                       .arg(link + 1);
    for (int link = 0; link < length; ++link)
        kernel += QString("%p%2 = getelementptr i32, P %p%1, i32 1  call void @h0(P %a, P %p%2)\n")
                      .arg(link)
                      .arg(link + 1);
    return kernelModule(kernel, helpers);
}

} // namespace irscope::test
