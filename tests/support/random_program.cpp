#include "support/random_program.h"

#include <QString>

#include <random>
#include <vector>

namespace irscope::test {
namespace {

class Writer {
public:
    explicit Writer(unsigned seed) : random_(seed) {}

    QString function(int number) {
        count_ = 0;
        return QString("__attribute__((noinline)) static int f%1(void) {\n%2return 0;\n}\n")
            .arg(number)
            .arg(block(0));
    }

private:
    struct Buffer {
        int id;
        int depth;
        int loops;
        bool freedEarly = false;
    };

    int below(size_t limit) { return static_cast<int>(random_() % limit); }

    static QString free(const Buffer &buffer) {
        return QString("end(%1); IRSCOPE_FREE(b%1);\n").arg(buffer.id);
    }

    QString allocate(int depth) {
        static constexpr const char *placements[] = {"AUTO", "AUTO", "STACK", "STACK", "HEAP"};
        static constexpr const char *types[] = {"char", "int", "double"};
        live_.push_back({++count_, depth, loops_});
        const QString type = types[below(3)];
        const QString placement = placements[below(5)];
        const int kind = below(8);
        const QString extent = kind == 0  ? "1"
                               : kind < 3 ? QString("n%1").arg(count_)
                                          : QString::number(1 << below(13));
        return QString("int n%1 = 1 + roll(3000);\n"
                       "%2 *b%1 = IRSCOPE_ALLOCATE_IN(IRSCOPE_%3, %2, \"b%1\"%4);\n"
                       "begin(%1, b%1, sizeof(%2) * %5);\n")
            .arg(QString::number(count_), type, placement, kind == 0 ? "" : ", " + extent, extent);
    }

    /// A buffer of an outer block ends on this path only, so the free in its own block may come second.
    QString freeOne(int depth) {
        if (live_.empty())
            return {};
        const auto buffer = live_.begin() + below(live_.size());
        QString text = free(*buffer);
        if (buffer->depth == depth)
            live_.erase(buffer);
        else if (std::exchange(buffer->freedEarly, true))
            return {};
        else
            return "if (roll(2)) {\n" + text + "}\n";
        return text;
    }

    QString leave() {
        if (loops_ == 0 || below(3) == 0)
            return "if (!roll(6)) return 0;\n";
        QString text = "if (!roll(3)) {\n";
        for (const Buffer &buffer : live_)
            if (buffer.loops == loops_)
                text += free(buffer);
        return text + (below(2) ? "break;\n}\n" : "continue;\n}\n");
    }

    QString statement(int depth) {
        const int kind = below(depth < 3 ? 12 : 9);
        if (kind < 4)
            return count_ < 200 ? allocate(depth) : "";
        if (kind < 8)
            return freeOne(depth);
        if (kind == 8)
            return leave();
        if (kind == 9) {
            const QString then = block(depth + 1);
            return "if (roll(2)) {\n" + then + "} else {\n" + block(depth + 1) + "}\n";
        }
        ++loops_;
        const QString body = block(depth + 1);
        --loops_;
        return kind == 10 ? "for (int i = roll(4); i > 0; --i) {\n" + body + "}\n"
                          : "do {\n" + body + "} while (roll(2));\n";
    }

    QString block(int depth) {
        QString text;
        for (int left = depth == 0 ? 12 : 2 + below(5); left > 0; --left)
            text += statement(depth);
        for (; !live_.empty() && live_.back().depth == depth; live_.pop_back())
            if (loops_ > 0 || below(3) > 0)
                text += free(live_.back());
        return text;
    }

    std::mt19937 random_;
    std::vector<Buffer> live_;
    int count_ = 0;
    int loops_ = 0;
};

} // namespace

QByteArray randomProgram(unsigned seed, int functions) {
    Writer writer(seed);
    QString text = "#include \"counting.h\"\n#include <stdio.h>\n";
    QString list;
    for (int i = 0; i < functions; ++i) {
        text += writer.function(i);
        list += QString("f%1, ").arg(i);
    }
    return (text + "static int (*const functions[])(void) = {" + list + R"(0};
int main(void) {
    int failed = 0;
    for (int f = 0; functions[f]; ++f)
        for (int path = 0; path < 12; ++path)
            for (int n = 1;; ++n, ++failed) {
                reset(n);
                seed(path * 7919);
                const int result = functions[f]();
                CHECK(counts.live == 0);
                if (counts.mallocs < n) {
                    CHECK(result == 0 && counts.errors == 0);
                    break;
                }
                CHECK(result == -11 && counts.errors == 1 && counts.frees == n - 1);
            }
    printf("%d", failed);
}
)")
        .toUtf8();
}

} // namespace irscope::test
