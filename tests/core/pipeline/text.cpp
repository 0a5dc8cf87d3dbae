/// The parser of pipeline text, on examples and on seeded random input.
#include "pipeline/text.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;

namespace {

template <class T>
const T &pick(QRandomGenerator &random, const std::vector<T> &choices) {
    return choices[random.bounded(int(choices.size()))];
}

std::vector<PipelineElement> randomList(QRandomGenerator &random, int depth) {
    const std::vector<std::pair<std::string, std::string>> passes = {
        {"gvn", ""},       {"function", "eager-inv"},           {"sroa", "a;b=1"},
        {"require", "aa"}, {"print<da>", "normalized-results"}, {"é", "mode=<x>"}};
    std::vector<PipelineElement> list(random.bounded(1, 4));
    for (PipelineElement &element : list) {
        std::tie(element.name, element.parameters) = pick(random, passes);
        element.hasList = depth > 0 && random.bounded(2) == 0;
        if (element.hasList)
            element.list = randomList(random, depth - 1);
    }
    return list;
}

bool same(const std::vector<PipelineElement> &these, const std::vector<PipelineElement> &those) {
    return std::ranges::equal(these, those, [](const PipelineElement &a, const PipelineElement &b) {
        return a.name == b.name && a.parameters == b.parameters && a.hasList == b.hasList &&
               same(a.list, b.list);
    });
}

} // namespace

class PipelineTextTest : public QObject {
    Q_OBJECT

private slots:
    void instcombineChecksItsFixpointOnlyOnRequest() {
        QCOMPARE(printPipeline(*parsePipeline(
                     "instcombine,instcombine<max-iterations=2>,instcombine<verify-fixpoint>")),
                 "instcombine<no-verify-fixpoint>,instcombine<no-verify-fixpoint;max-iterations=2>,"
                 "instcombine<verify-fixpoint>");
    }

    void aTreeSurvivesSpellingAndParsing() {
        QRandomGenerator random(1);
        for (int round = 0; round < 1000; ++round) {
            const std::vector<PipelineElement> tree = randomList(random, 4);
            const std::string text = printPipeline(tree);
            const QString spaced = QString::fromStdString(text).replace(",", " ,\n").replace("(", "\t( ");
            for (const std::string &variant : {text, spaced.toStdString()}) {
                const Result<std::vector<PipelineElement>> parsed = parsePipeline(variant);
                QVERIFY2(parsed && same(*parsed, tree), variant.c_str());
            }
        }
    }

    void damagedTextIsParsedOrRefusedWithItsColumn() {
        const std::vector<std::string> pieces = {"",  "<",  ">",  "(",    ")",    ",",
                                                 " ", "\v", "<>", "\xff", {'\0'}, "instcombine"};
        QRandomGenerator random(2);
        int accepted = 0;
        constexpr int rounds = 20'000;
        for (int round = 0; round < rounds; ++round) {
            std::string text = printPipeline(randomList(random, 2));
            for (int damage = random.bounded(1, 4); damage > 0; --damage)
                text.replace(random.bounded(int(text.size()) + 1), random.bounded(3), pick(random, pieces));
            const Result<std::vector<PipelineElement>> parsed = parsePipeline(text);
            if (!parsed) {
                const std::string prefix = "pipeline, column ";
                QVERIFY2(parsed.failure().message.starts_with(prefix), text.c_str());
                const std::size_t column = std::stoul(parsed.failure().message.substr(prefix.size()));
                QVERIFY2(column >= 1 && column <= text.size() + 1, text.c_str());
                continue;
            }
            ++accepted;
            const Result<std::vector<PipelineElement>> again = parsePipeline(printPipeline(*parsed));
            QVERIFY2(again && printPipeline(*again) == printPipeline(*parsed), text.c_str());
        }
        QVERIFY(accepted > rounds / 20 && accepted < rounds / 20 * 19);
    }

    void deepNestingIsRefused() {
        std::string text;
        for (int depth = 0; depth < 100'000; ++depth)
            text += "function(";
        QVERIFY(parsePipeline(text).failure().message.ends_with("nested more than 64 deep"));
    }
};

QTEST_GUILESS_MAIN(PipelineTextTest)
#include "text.moc"
