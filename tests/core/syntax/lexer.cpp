/// LLVM IR is split at the right places, and a line is tokenized in its own language.
#include "syntax/lexer.h"

#include "syntax/tokens.h"

#include <QTest>

using namespace irscope;

class LexerTest : public QObject {
    Q_OBJECT

private slots:
    void stringsAndCommentsHideSigils() {
        std::string joined;
        for (Lexer lexer("@\"a;b\"(%x.1,c\"\\\\\")!7#0; @c \"\n\"open"); lexer.next();)
            joined.append(lexer.lexeme()).push_back('|');
        QCOMPARE(joined, "@\"a;b\"|(|%x.1|,|c|\"\\\\\"|)|!7|#0|; @c \"|\n|\"open|");
        QCOMPARE(std::string(firstGlobalIn("define \"a@b\" void @f()")), "f");
    }

    void escapesAreDecoded() {
        QCOMPARE(unquoted("\"a\\22\\\\41\\41\\zz\""), "a\"\\41A\\zz");
        QCOMPARE(unquoted("\""), "");
        QCOMPARE(unquoted("plain"), "plain");
    }

    void theIndentDoesNotDecideTheLanguage() {
        Line line{.text = "          to label %next"};
        QVERIFY(tokenize(line).at(1).kind == Token::Kind::Type);
        line = {.text = "ret # done", .language = Language::Assembly};
        QVERIFY(tokenize(line).back().kind == Token::Kind::Comment);
    }
};

QTEST_GUILESS_MAIN(LexerTest)
#include "lexer.moc"
