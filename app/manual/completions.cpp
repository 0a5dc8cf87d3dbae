#include "manual/outline.h"

#include <string_view>

namespace irscope::manual {
namespace {

std::string backslashed(const std::string &text, std::string_view special) {
    std::string result;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos)
            result += '\\';
        result += letter == '\n' ? ' ' : letter;
    }
    return result;
}

std::string zshWord(const std::string &text) {
    std::string word = "'";
    for (const char letter : text)
        word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + '\'';
}

std::string fishWord(const std::string &text) {
    return '\'' + backslashed(text, "\\'") + '\'';
}

/// Returns the arms of a `case` on "COMMAND OPTION", where OPTION is the option being given a value, if any.
std::string bashArms(const std::string &name, const CommandSpec &command) {
    std::string arms;
    std::vector<std::string> flags;
    for (const Option &option : command.options) {
        flags.insert(flags.end(), option.flags.begin(), option.flags.end());
        if (option.flags.empty() || option.value.empty())
            continue;
        arms += "    '" + name + " '" + join(option.flags, (" | '" + name + " '").c_str()) + ") " +
                (option.takesPath() ? "compopt -o default" : "words='" + join(option.choices, " ") + '\'') +
                " ;;\n";
    }
    std::vector<std::string> commands;
    commands.reserve(command.commands.size());
    for (const CommandSpec &inner : command.commands)
        commands.push_back(inner.name);
    return arms + "    '" + name + " '*)\n        if [[ $word == -* ]]; then\n            words='" +
           join(flags, " ") + "'\n        else\n            " +
           (commands.empty() ? "compopt -o default" : "words='" + join(commands, " ") + '\'') +
           "\n        fi\n        ;;\n";
}

std::string zshArguments(const CommandSpec &command) {
    std::string text;
    for (const Option &option : command.options) {
        const std::string action = option.takesPath()       ? "_files"
                                   : option.choices.empty() ? " "
                                                            : '(' + join(option.choices, " ") + ')';
        const std::string value = option.value.empty() ? "" : ':' + option.value + ':' + action;
        if (option.flags.empty())
            text += " \\\n    " + zshWord((option.required ? "" : ":") + value);
        for (const std::string &flag : option.flags) {
            std::string spec = (option.repeats ? "*" : "") + flag;
            spec += value.empty() ? "" : flag.starts_with("--") ? "=" : "+";
            spec += '[' + backslashed(option.help, "\\[]:") + ']' + value;
            text += " \\\n    " + zshWord(spec);
        }
    }
    return text;
}

std::string fishLines(const std::string &start, const CommandSpec &command) {
    std::string text;
    for (const Option &option : command.options) {
        if (option.flags.empty())
            continue;
        text += start;
        for (const std::string &flag : option.flags)
            text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
        if (!option.value.empty())
            text += option.takesPath() ? " -r -F" : " -x";
        if (!option.choices.empty())
            text += " -a " + fishWord(join(option.choices, " "));
        text += " -d " + fishWord(option.help) + '\n';
    }
    return text;
}

} // namespace

std::string bashCompletion(const CommandSpec &program) {
    std::string text = "# shellcheck shell=bash\n_" + program.name + R"(() {
    local command='' word=$2 option=$3 words=''
    # Bash splits --option=value into three words.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=''
    # A command and its files follow two dashes.
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        compopt -o default
        COMPREPLY=()
        [[ $option == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word" | sort -u)
        return 0
    fi
)";
    if (!program.commands.empty())
        text += "    ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]] && command=${COMP_WORDS[1]}\n";
    text += "    case \"$command $option\" in\n" + bashArms("", program);
    for (const CommandSpec &command : program.commands)
        text += bashArms(command.name, command);
    return text +
           "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -F _" +
           program.name + ' ' + program.name + '\n';
}

std::string zshCompletion(const CommandSpec &program) {
    std::string text = "#compdef " + program.name + R"(

# A command follows two dashes.
local dashes=${words[(i)--]}
if ((dashes < CURRENT)); then
    shift $dashes words
    ((CURRENT -= dashes))
    _normal
    return
fi

)";
    if (program.commands.empty())
        return text + "_arguments" + zshArguments(program) + '\n';
    text += "local curcontext=$curcontext state state_descr line\nlocal -A opt_args\nlocal -a choices=(\n";
    for (const CommandSpec &command : program.commands)
        text += "    " + zshWord(command.name + ':' + command.summary) + '\n';
    text += ")\n_arguments -C" + zshArguments(program) +
            " \\\n    ': :->command' '*:: :->arguments' && return\n\ncase $state:$line[1] in\n"
            "command:*) _describe command choices ;;\n";
    for (const CommandSpec &command : program.commands)
        text += "arguments:" + command.name + ") _arguments" + zshArguments(command) + " ;;\n";
    return text + "esac\n";
}

std::string fishCompletion(const CommandSpec &program) {
    const std::string start = "complete -c " + program.name;
    const std::string afterDashes =
        start + " -n 'test (commandline -opc)[-1] = --' -a '(__fish_complete_command)'\n";
    if (program.commands.empty())
        return afterDashes + fishLines(start, program);
    const std::string first = start + " -n __fish_use_subcommand";
    std::string text = afterDashes + fishLines(first, program);
    for (const CommandSpec &command : program.commands) {
        text += first + " -f -a " + command.name + " -d " + fishWord(command.summary) + '\n';
        text += fishLines(start + " -n 'contains -- " + command.name + " (commandline -opc)[2]'", command);
    }
    return text;
}

} // namespace irscope::manual
