/// Images on Vulkan and the OpenCL target's output, both judged by PoCL, and kernels of darktable and ufo.
#include "fixture.h"
#include "support/cli.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

struct Argument {
    QString description; ///< As tests/cases/gpu/opencl_host.c has it.
    QByteArray bytes;
};
using Arguments = QList<Argument>;

enum Shape : std::uint8_t { Line, Plane, Volume, Lines, Planes, Texels };
enum Order : std::uint16_t { R = 0x10B0, Rgba = 0x10B5 };
enum DataType : std::uint16_t { Unorm8 = 0x10D2, Signed16 = 0x10D8, Unsigned8 = 0x10DA, Float = 0x10DE };

/// An image of 5 x 4 x 3 seeded texels, as far as its shape has these axes.
Argument image(Shape shape, bool isWritable = false, Order order = Rgba, DataType type = Float) {
    const int height = shape == Plane || shape == Volume || shape == Planes ? 4 : 1;
    const int depth = shape == Volume || shape == Lines || shape == Planes ? 3 : 1;
    const int size = 5 * height * depth * (order == R ? 1 : 4) *
                     (type == Float      ? 4
                      : type == Signed16 ? 2
                                         : 1);
    return {QString::asprintf("image %d %d %d 5 %d %d %d", shape, order, type, height, depth, isWritable),
            randomBuffer(shape, true).left(size)};
}

Arguments shapes(bool isWritable = false, Order order = Rgba) {
    Arguments all;
    for (const Shape shape : {Line, Plane, Volume, Lines, Planes})
        all << image(shape, isWritable, order);
    return all;
}

Argument sampler(int bits) {
    return {"sampler " + QString::number(bits), "none"};
}

Argument buffer(bool floats = true) {
    return {"", randomBuffer(7, floats).repeated(10)};
}

template <typename Number>
Argument value(Number first, auto... rest) {
    const Number lanes[] = {first, rest...};
    return {"value", QByteArray(reinterpret_cast<const char *>(lanes), sizeof lanes)};
}

QString caseFile(const QString &name) {
    return source("tests/cases/gpu/opencl/" + name);
}

Buffers onPocl(const QString &program, const QString &kernel, std::array<int, 3> size,
               const Arguments &arguments) {
    Launch launch{.groups = size};
    for (const Argument &argument : arguments) {
        launch.buffers << argument.bytes;
        launch.descriptions << argument.description;
    }
    Buffers after = runOnPocl(program, kernel, launch);
    for (qsizetype index = after.size() - 1; index >= 0; --index)
        if (arguments[index].description == "value")
            after.removeAt(index);
    return after;
}

/// Acts as a host that sets only the specialisation constants that the export has asked for.
Buffers onVulkan(const QByteArray &warnings, const QString &kernel, std::array<int, 3> size,
                 const Arguments &arguments) {
    Launch launch{.groups = size};
    for (const auto &[description, bytes] : arguments) {
        if (description == "value") {
            launch.pushed += QByteArray(-launch.pushed.size() & (bytes.size() - 1), 0) + bytes;
            continue;
        }
        const QStringList words = description.split(' ');
        for (int property = 0; property < 3; ++property)
            if (const QString id = QString::number(2000 + 10 * launch.buffers.size() + property);
                warnings.contains("constant " + id.toUtf8()))
                launch.constants << id + '=' + words.value(property == 2 ? 1 : 2 + property);
        launch.buffers << bytes;
        launch.descriptions << description;
    }
    return runOnVulkan(readFile(scratch("out.spv")), kernel, launch);
}

Outcome exportTo(const QString &target, const QString &path, const QStringList &options = {}) {
    return cli(QStringList{"export", path, "--target", target, "-o", scratch("out.spv")} + options);
}

QByteArray validationErrors(const QString &environment, const QString &path = scratch("out.spv")) {
    const Outcome verdict = run(hasNewerDriver() ? cached("test-drivers/bin/spirv-val") : "spirv-val",
                                {"--target-env", environment, path});
    return verdict.status == 0 ? "" : "spirv-val: " + verdict.err;
}

} // namespace

Q_DECLARE_METATYPE(Argument)

class OpenCl : public QObject {
    Q_OBJECT

private slots:
    void imagesAgreeWithPocl_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<bool>("floats");
        const auto row = [](const QString &kernel, const QString &variant, const Arguments &arguments,
                            bool floats = true) {
            QTest::newRow(qPrintable(kernel + variant))
                << caseFile("images.cl") << kernel << arguments << floats;
        };
        for (const int bits : {0x12, 0x24, 0x15, 0x27, 0x19})
            row("given", QString::asprintf(" %#x", bits),
                shapes() << sampler(bits) << buffer() << value(1 - bits % 2));
        row("given", " one channel", shapes(false, R) << sampler(0x12) << buffer() << value(1));
        row("fixed", "", shapes() << buffer());
        row("whole", "", shapes() << image(Texels) << sampler(0x12) << buffer());
        row("measure", "", shapes(false, R) << image(Texels) << buffer(), false);
        row("paint", "", shapes(true) << image(Texels, true));
        row("integers", "",
            {image(Plane, false, Rgba, Unsigned8), image(Plane, false, Rgba, Signed16),
             image(Plane, true, Rgba, Unsigned8), image(Plane, true, Rgba, Signed16), sampler(0x14)},
            false);

        const auto packaged = [](const char *file, const char *kernel, const Arguments &arguments) {
            QTest::newRow(kernel) << cached("test-kernels/") + file << kernel << arguments << true;
        };
        const Argument in = image(Plane), out = image(Plane, true), width = value(5), height = value(4);
        packaged("darktable/atrous.cl", "eaw_decompose",
                 {in, out, out, width, height, value(0), value(0.001F), buffer()});
        packaged("darktable/bspline.cl", "blur_2D_Bspline_vertical", {in, out, width, height, value(1)});
        packaged("darktable/blurs.cl", "convolve", {in, in, out, width, height, value(1)});
        packaged("ufo/rescale.cl", "rescale",
                 {image(Plane, false, R), buffer(), sampler(0x22), value(2.0F), value(4.0F)});
        packaged("ufo/pad.cl", "pad",
                 {image(Plane, false, R), sampler(0x19), buffer(), value(7, 7), value(3, 2)});
        packaged("ufo/backproject.cl", "backproject_tex",
                 {image(Plane, false, R), buffer(), buffer(), buffer(), value(0), value(0), value(0),
                  value(4), value(2.0F)});
    }

    void imagesAgreeWithPocl() {
        QFETCH(QString, path);
        QFETCH(QString, kernel);
        QFETCH(Arguments, arguments);
        QFETCH(bool, floats);
        if (!QFileInfo::exists(path))
            QSKIP("packaging/test-kernels has not unpacked the kernels");
        const Outcome outcome = exportTo("vulkan", path, {"--kernel", kernel});
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(validationErrors("vulkan1.3"), "");
        if (!hasPocl())
            QSKIP("packaging/test-kernels has not installed PoCL");
        const std::array size = path.endsWith("images.cl") ? std::array{60, 1, 1} : std::array{5, 4, 1};
        QCOMPARE(difference(onVulkan(outcome.err, kernel, size, arguments),
                            onPocl(path, kernel, size, arguments), floats),
                 "");
    }

    /// PoCL 7 gives alpha 0 here, and OpenCL C's section on the border colour says 1.
    void theBorderOfAnImageWithoutAlphaIsOpaque() {
        const Outcome outcome = exportTo("vulkan", writeScratch("border.cl", R"(
            constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
            kernel void k(image2d_t red, image2d_t all, global float4 *out) {
                out[0] = read_imagef(red, border, (int2)(-1, 0));
                out[1] = read_imagef(all, border, (int2)(-1, 0));
            })"));
        QVERIFY2(outcome.status == 0, outcome.err);
        const Buffers after =
            onVulkan(outcome.err, "k", {1, 1, 1}, {image(Plane, false, R), image(Plane), buffer()});
        QCOMPARE(after.value(2).left(32), value(0.0F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 0.0F, 0.0F).bytes);
    }

    void helpersFetchTheirImagesAndSamplers() {
        const QString passes = "--passes=function(sroa),map-resources,direct-resource-access<specialize>";
        for (const char *kernel : {"given", "fixed"}) {
            const Outcome outcome = exportTo("vulkan", caseFile("images.cl"),
                                             {passes, "--kernel", kernel, "--vulkan-version", "1.1"});
            QVERIFY2(outcome.status == 0, outcome.err);
            QCOMPARE(validationErrors("vulkan1.1"), "");
            QVERIFY(run("spirv-dis", {scratch("out.spv")}).out.contains("OpFunctionCall %v4float %look"));
        }
    }

    void aHelperThatOutlastsItsKernelLosesNoBinding() {
        const QJsonValue warnings =
            cliJson({"graph", caseFile("images.cl"), "--target=vulkan", "--kind=resources",
                     "--passes=function(sroa),map-resources,direct-resource-access<specialize>"})["warnings"];
        QCOMPARE(strings(warnings, "message").filter("given."), QStringList());
    }

    void reflectionNamesImagesAndSamplersEvenIfUnused() {
        const QString path = writeScratch("all.cl", R"(
            kernel void k(image2d_t a, int n, sampler_t s, global float4 *b, write_only image3d_t c, sampler_t idle,
                          image1d_buffer_t d, write_only image1d_buffer_t e) {
                *b = read_imagef(a, s, (float2)n);
                write_imagef(e, n, 1);
            })");
        const Outcome outcome = exportTo("vulkan", path, {"--reflect", scratch("out.json")});
        QVERIFY2(outcome.status == 0 && !outcome.err.contains("constant 20"), outcome.err);
        const QJsonValue bindings = QJsonDocument::fromJson(readFile(scratch("out.json")))["bindings"];
        QCOMPARE(strings(bindings, "name").join(' '), "k.a k.s k.b k.c k.idle k.d k.e");
        QCOMPARE(strings(bindings, "descriptor_type").join(' '),
                 "sampled_image sampler storage_buffer storage_image sampler uniform_texel_buffer "
                 "storage_texel_buffer");
    }

    void unsupportedImageFunctionsAreRefusedByLine() {
        const Outcome outcome =
            exportTo("vulkan",
                     writeScratch("levels.cl", "kernel void k(image2d_t a, global int *o) {\n"
                                               "    *o = get_image_num_mip_levels(a);\n}"),
                     {"--cflag=-cl-std=CL2.0"});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("levels.cl:2") && outcome.err.contains("get_image_num_mip_levels"),
                 outcome.err);
    }

    void poclRunsTheOpenClTarget_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<Arguments>("arguments");
        const Argument words = buffer(false), reals = buffer();
        QTest::newRow("all") << "all-vector.cl" << "k" << Arguments{words, reals};
        QTest::newRow("atom_") << "atomic-imports.cl" << "k" << Arguments{words};
        QTest::newRow("atomics") << "atomics.cl" << "k" << Arguments{words, words};
        QTest::newRow("convert_uint") << "convert-sign.cl" << "k" << Arguments{reals, words};
        QTest::newRow("count-down loop") << "countdown.cl" << "k" << Arguments{words, reals};
        QTest::newRow("null") << "null.cl" << "k" << Arguments{words, words};
        QTest::newRow("channels") << "channels.cl" << "k" << Arguments{words, image(Plane, false, R, Unorm8)};
        QTest::newRow("image") << "grey.cl" << "grey"
                               << Arguments{words, image(Plane, true, Rgba, Unorm8), value(5)};
    }

    void poclRunsTheOpenClTarget() {
        QFETCH(QString, file);
        QFETCH(QString, kernel);
        QFETCH(Arguments, arguments);
        const Outcome outcome = exportTo("opencl", caseFile(file));
        QVERIFY2(outcome.status == 0 && !outcome.err.contains("imports "), outcome.err);
        QCOMPARE(validationErrors("opencl1.2"), "");
        if (!hasPocl())
            QSKIP("packaging/test-kernels has not installed PoCL");
        const std::array size = kernel == "k" ? std::array{16, 1, 1} : std::array{5, 4, 1};
        QCOMPARE(difference(onPocl(scratch("out.spv"), kernel, size, arguments),
                            onPocl(caseFile(file), kernel, size, arguments), false),
                 "");
    }

    void openClAtomicsKeepTheirScopeAndOrder() {
        const Outcome outcome = exportTo("opencl", caseFile("atomic-scopes.cl"), {"--cflag=-cl-std=CL2.0"});
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(validationErrors("opencl2.0"), "");
        // The device is scope 1 and the workgroup 2. 0x10 is seq_cst, 0x100 local and 0x200 global memory.
        const QString text = run("spirv-dis", {scratch("out.spv")}).out;
        QVERIFY(text.contains(QRegularExpression(R"(OpAtomicIAdd %uint %\w+ %uint_1 %uint_784 %uint_1\n)")));
        QVERIFY(text.contains("OpControlBarrier %uint_2 %uint_1 %uint_528\n"));
        QVERIFY(!text.contains(" Import\n"));
    }

    void importsGetAWarning() {
        const Outcome outcome = exportTo(
            "opencl", writeScratch("open.cl", "int f(int); kernel void k(global int *o) { *o = f(1); }"));
        QVERIFY2(outcome.status == 0 && outcome.err.contains("imports f,"), outcome.err);
    }

    void cppForOpenClIsKnownByItsExtension() {
        const Outcome outcome = exportTo("vulkan", caseFile("templates.clcpp"));
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(validationErrors("vulkan1.3"), "");
    }

    void aRefusedKernelDoesNotBlockItsSibling() {
        const QString path = caseFile("one-bad-sibling.cl");
        QCOMPARE(exportTo("vulkan", path, {"--kernel", "plain"}).status, 0);
        QCOMPARE(validationErrors("vulkan1.3"), "");
        QVERIFY(exportTo("vulkan", path, {"--kernel", "plian"}).err.contains("Did you mean 'plain'"));
        for (const QStringList &options : {QStringList(), QStringList{"--kernel", "talkative"}})
            QVERIFY(exportTo("vulkan", path, options).err.contains("printf"));
    }

    void twoKernelsPassOneBinding() {
        const QString path = caseFile("same-binding-two-kernels.cl");
        const QString passes = "--passes=function(sroa),map-resources,direct-resource-access";
        QVERIFY(cli({"remarks", path, passes}).out.contains("@bump now fetches binding 0"));
        QCOMPARE(cliJson({"graph", path, passes, "--kind=resources"})["warnings"], QJsonArray());
        const Outcome outcome = exportTo("vulkan", path, {passes, "--reflect", scratch("out.json")});
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(
            strings(QJsonDocument::fromJson(readFile(scratch("out.json")))["bindings"], "name").join(' '),
            "a.x b.y");
        const Launch launch{.groups = {1, 1, 1}, .buffers = {value(2.0F).bytes}};
        QCOMPARE(runOnVulkan(readFile(scratch("out.b.spv")), "b", launch), Buffers{value(3.0F).bytes});
    }

    void packagedKernelsExport_data() {
        QTest::addColumn<QString>("path");
        QStringList paths;
        for (QDirIterator files(cached("test-kernels"), {"*.cl"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            paths << files.next();
        if (paths.isEmpty())
            QSKIP("packaging/test-kernels has not unpacked the kernels");
        // Clang rejects these: they are templates, need a macro from their host, or chain a comparison.
        // piv.cl has no kernel.
        paths.removeIf([](const QString &path) {
            return QStringList{"bin-voxels", "dfi", "med-mad-reject-2d", "median", "ocl-1liner-skel", "piv"}
                .contains(QFileInfo(path).baseName());
        });
        paths.sort();
        for (const QString &path : sample(paths, 6))
            QTest::newRow(qPrintable(path.section('/', -2))) << path;
    }

    void packagedKernelsExport() {
        QFETCH(QString, path);
        const Outcome forOpenCl = exportTo("opencl", path);
        QVERIFY2(forOpenCl.status == 0 && !forOpenCl.err.contains("imports "), forOpenCl.err);
        QCOMPARE(validationErrors("opencl1.2"), "");
        const Outcome outcome = exportTo("vulkan", path, {"--reflect", scratch("out.json")});
        QVERIFY2(outcome.status == 0, outcome.err);
        const QStringList files =
            strings(QJsonDocument::fromJson(readFile(scratch("out.json")))["entry_points"], "file");
        QVERIFY(!files.isEmpty());
        for (const QString &file : files)
            QCOMPARE(validationErrors("vulkan1.3", scratch(QFileInfo(file).fileName())), "");
    }
};

QTEST_GUILESS_MAIN(OpenCl)
#include "opencl.moc"
