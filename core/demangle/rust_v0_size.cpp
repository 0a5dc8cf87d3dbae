#include "base/text.h"
#include "demangle/schemes.h"

#include <utility>

namespace irscope {
namespace {

/// Walks the grammar of Rust's v0 scheme through all back references, and counts the characters that it
/// reads.
class SizeCheck {
public:
    explicit SizeCheck(std::string_view text) : text_(text) {}

    bool passes() {
        item();
        return isValid_;
    }

private:
    static constexpr int deepest = 200;

    /// Returns 0 after any error, which ends every loop.
    char take() {
        isValid_ = isValid_ && at_ < text_.size() && charactersLeft_-- > 0;
        return isValid_ ? text_[at_++] : '\0';
    }
    [[nodiscard]] char peek() const { return isValid_ && at_ < text_.size() ? text_[at_] : '\0'; }
    bool takeIf(char c) { return peek() == c && take(); }
    bool continuesList() { return isValid_ && !takeIf('E'); }

    std::size_t base62() {
        constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        if (takeIf('_'))
            return 0;
        std::size_t value = 0;
        for (char c = take(); c != '_' && isValid_; c = take())
            value = value * digits.size() + digits.find(c);
        return value + 1;
    }

    void optionalNumber(char tag) {
        if (takeIf(tag))
            base62();
    }

    /// A binder's number is printed as that many lifetimes.
    void binder() {
        if (takeIf('G'))
            charactersLeft_ -= int(std::min(base62(), longestSymbol));
    }

    void identifier() {
        takeIf('u');
        std::size_t length = 0;
        if (!takeIf('0'))
            while (isDigit(peek()))
                length = length * 10 + (take() - '0');
        takeIf('_');
        while (length-- > 0 && take()) {
        }
    }

    void follow(void (SizeCheck::*rule)()) {
        const std::size_t target = base62();
        isValid_ = isValid_ && ++depth_ < deepest;
        if (!isValid_)
            return;
        const std::size_t next = std::exchange(at_, target);
        (this->*rule)();
        at_ = next;
        --depth_;
    }

    void constant() {
        if (takeIf('B'))
            follow(&SizeCheck::constant);
        else if (take() != 'p')
            while (isValid_ && take() != '_') {
            }
    }

    /// Reads a path, a type or a generic argument. Their tags are distinct.
    void item() {
        isValid_ = isValid_ && ++depth_ < deepest;
        switch (const char tag = take()) {
        case 'N':
            take();
            item();
            [[fallthrough]];
        case 'C':
            optionalNumber('s');
            identifier();
            break;
        case 'M':
        case 'X':
        case 'Y':
            optionalNumber('s');
            for (int i = tag == 'X' ? 3 : 2; i > 0; --i)
                item();
            break;
        case 'I':
        case 'T':
            while (continuesList())
                item();
            break;
        case 'A':
            item();
            [[fallthrough]];
        case 'K':
            constant();
            break;
        case 'R':
        case 'Q':
        case 'S':
        case 'P':
        case 'O':
            optionalNumber('L');
            item();
            break;
        case 'F':
            binder();
            takeIf('U');
            if (takeIf('K') && !takeIf('C'))
                identifier();
            while (continuesList())
                item();
            item();
            break;
        case 'D':
            for (binder(); continuesList();) {
                if (takeIf('p'))
                    identifier();
                item();
            }
            optionalNumber('L');
            break;
        case 'L':
            base62();
            break;
        case 'B':
            follow(&SizeCheck::item);
            break;
        default:
            isValid_ = isValid_ && tag >= 'a' && tag <= 'z';
        }
        --depth_;
    }

    std::string_view text_;
    std::size_t at_ = 0;
    int charactersLeft_ = 100'000;
    int depth_ = 0;
    bool isValid_ = true;
};

} // namespace

bool isModerateRustV0(std::string_view symbol) {
    return symbol.starts_with("_R") && SizeCheck(symbol.substr(2)).passes();
}

} // namespace irscope
