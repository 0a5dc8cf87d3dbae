#include "manual/outline.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace irscope::manual {
namespace {

/// Escapes one line for roff, which would make hyphens and quotes typographic and break pasted commands.
std::string escape(const std::string &text) {
    std::string roff = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text)
        roff += letter == '\\'   ? "\\e"
                : letter == '-'  ? "\\-"
                : letter == '\'' ? "\\(aq"
                : letter == '`'  ? "\\(ga"
                : letter == '"'  ? "\\(dq"
                                 : std::string(1, letter == '\n' ? ' ' : letter);
    return roff;
}

std::string bold(const std::string &text) {
    return "\\fB" + escape(text) + "\\fR";
}

std::string sentence(const std::string &text) {
    return escape(text) + (text.ends_with('.') ? "\n" : ".\n");
}

std::string valueOf(const Option &option) {
    return option.choices.empty() ? "\\fI" + escape(option.value) + "\\fR" : bold(join(option.choices, "|"));
}

std::string usage(const std::string &invocation, const CommandSpec &command) {
    std::string text = bold(invocation);
    for (const Option &option : command.options) {
        if (option.flags.empty())
            text += option.required ? ' ' + valueOf(option) : " [" + valueOf(option) + ']';
        else if (option.required)
            text += ' ' + bold(option.flags.front()) + ' ' + valueOf(option);
    }
    return text + " [\\fIoptions\\fR]" + (command.takesInput() ? "\n" : " \\fB\\-\\-\\fR \\fIBUILD\\fR...\n");
}

std::string entries(const std::vector<Option> &options) {
    std::string text;
    for (const Option &option : options) {
        std::vector<std::string> words;
        if (!option.flags.empty())
            words.push_back(bold(join(option.flags, ", ")));
        if (!option.value.empty())
            words.push_back(valueOf(option));
        text += ".TP\n" + join(words, " ") + '\n' + sentence(option.help);
        if (option.repeats)
            text += "May be given several times.\n";
    }
    return text;
}

/// Formats a footer. Indented lines are examples, each its own paragraph so that a long one wraps.
std::string paragraphs(const std::string &footer) {
    std::string text = footer.empty() ? "" : ".PP\n";
    std::istringstream lines(footer);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t start = line.find_first_not_of(' ');
        text += start == std::string::npos ? ".PP\n"
                : start > 0                ? ".RS 4\n" + escape(line.substr(start)) + "\n.RE\n"
                                           : escape(line) + '\n';
    }
    return text;
}

std::string commandSections(const CommandSpec &program) {
    const auto isShared = [&](const Option &option) {
        return std::ranges::all_of(program.commands, [&](const CommandSpec &command) {
            return !command.takesInput() || std::ranges::count(command.options, option) > 0;
        });
    };
    std::string text = ".SH COMMANDS\n";
    for (const CommandSpec &command : program.commands) {
        std::vector<Option> own = command.options;
        if (command.takesInput())
            std::erase_if(own, isShared);
        text += ".SS " + escape(command.name) + '\n' + usage(program.name + ' ' + command.name, command) +
                ".PP\n" + sentence(command.summary) + entries(own) + paragraphs(command.footer);
    }
    std::vector<Option> shared = program.commands.front().options;
    std::erase_if(shared, [&](const Option &option) { return !isShared(option); });
    return text + ".SH \"OPTIONS OF EVERY COMMAND\"\nThese are for all commands that take \\fIFILE\\fR.\n" +
           entries(shared);
}

constexpr const char *ending = R"(.SH ENVIRONMENT
.TP
.B IRSCOPE_WORKER
The path of \fBirscope\-worker\fR, which runs the passes and is of no use alone.
By default it is the one beside the program.
.TP
.B IRSCOPE_LIBCLC
The path of libclc's \fInvptx64\-\-.bc\fR, which has the maths functions for Vulkan.
.SH FILES
These are below the prefix of the installation, such as \fI/usr\fR.
.TP
.I share/doc/irscope
The manual, starting from \fIREADME.md\fR.
.TP
.I share/irscope/examples
Inputs to try.
.TP
.I share/irscope/plugin
A pass plugin to copy and start from.
.TP
.I lib/irscope/plugins/libirscope\-passes.so
The passes of irscope, for \fBopt \-load\-pass\-plugin\fR.
.SH "SEE ALSO"
)";

} // namespace

std::string manPage(const CommandSpec &program) {
    const bool isWindow = program.commands.empty();
    std::string title = program.name;
    std::ranges::transform(title, title.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return ".TH " + escape(title) + " 1 \"\" \"irscope " IRSCOPE_VERSION "\"\n.nh\n.ad l\n.SH NAME\n" +
           escape(program.name) + " \\- see what compiler passes do, " +
           (isWindow ? "in a window" : "from a terminal or a script") + "\n.SH SYNOPSIS\n" +
           (isWindow ? usage(program.name, program)
                     : bold(program.name) + " \\fICOMMAND\\fR \\fIFILE\\fR [\\fIoptions\\fR]\n") +
           ".br\n" + bold(program.name) + (isWindow ? "" : " \\fICOMMAND\\fR") +
           " [\\fIoptions\\fR] \\fB\\-\\-\\fR \\fICOMPILER\\fR \\fIARGUMENTS\\fR...\n"
           ".SH DESCRIPTION\n" +
           sentence(program.summary) + paragraphs(program.footer) + ".SH OPTIONS\n" +
           entries(program.options) + (isWindow ? "" : commandSections(program)) + ending +
           bold(isWindow ? "irscope-cli" : "irscope") + "(1), " + bold("opt-22") + "(1), " + bold("llc-22") +
           "(1)\n";
}

} // namespace irscope::manual
