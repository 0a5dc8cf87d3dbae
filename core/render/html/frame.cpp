#include "render/html/diff_table.h"
#include "render/html/page.h"
#include "render/html/pictures.h"

#include <QCryptographicHash>

namespace irscope {
namespace {

/// Without JavaScript, and in print, all sections are shown one below the other.
constexpr const char *style = R"css(
*{box-sizing:border-box}
body{margin:0;background:var(--paper);color:var(--ink);font:16px/1.45 system-ui,sans-serif}
table,code,svg{font-family:"JetBrains Mono","DejaVu Sans Mono",Menlo,Consolas,monospace;font-variant-ligatures:none}
body>header{display:flex;flex-wrap:wrap;gap:6px 12px;align-items:center;padding:8px 16px;background:var(--panel);border-bottom:1px solid var(--rule)}
h1{flex:1;margin:0;font-size:1.05em;overflow-wrap:anywhere}
h1 small{font-weight:normal;color:var(--faint)}
nav{display:none;gap:6px;min-width:0}
button,select{font:inherit;color:inherit;background:var(--paper);border:1px solid var(--faint);border-radius:4px;padding:3px 10px}
button:disabled{opacity:.45}
select{width:20em;min-width:0}
section{border-bottom:1px solid var(--rule)}
section>header{padding:10px 16px;overflow-wrap:anywhere}
h2{margin:0;font-size:1.3em}
p{margin:.4em 0 0;max-width:62em;white-space:pre-line}
code{font-size:.9em;background:var(--panel);border-radius:3px;padding:0 .2em}
.place{color:var(--faint);font-size:.9em;max-width:none}
.place span{margin-left:1em;color:var(--mark);white-space:nowrap}
.notice{padding:.3em .6em;border-left:3px solid var(--changed);background:var(--changed-row)}
.views>p{margin:8px 16px}
table{width:100%;border-collapse:collapse;table-layout:fixed;font-size:13px;line-height:1.4}
col.sign{width:2.4ch}
th{position:sticky;top:0;background:var(--panel);color:var(--faint);font:13px/1.8 system-ui,sans-serif;text-align:left;padding:0 8px}
td{padding:0 0 0 6ch;text-indent:-6ch;white-space:pre-wrap;overflow-wrap:anywhere;vertical-align:top}
td:nth-child(odd){padding:0;text-indent:0;text-align:center;color:var(--mark);user-select:none}
td:nth-child(3){border-left:1px solid var(--rule)}
td.none,.none+td,td.fold{background:var(--panel)}
td.fold{color:var(--faint);padding-left:3ch;text-align:left}
td.added,td.removed,td.changed,td.moved,:is(.added,.removed,.changed,.moved)+td{background:var(--row)}
td.marked{box-shadow:inset 4px 0 var(--accent)}
b,i,u{font:inherit;text-decoration:none}
ins,del{text-decoration:none;background:var(--strong);border-bottom:1px solid var(--mark)}
mark{color:inherit;background:var(--accent-strong);outline:1px solid var(--accent);border-radius:2px}
figure{margin:12px 16px;text-align:center}
figcaption{color:var(--faint);font-size:.9em;text-align:left}
svg{max-width:100%;height:auto}
svg text{white-space:pre}
@media screen{
.live body,.live main,.live section.current{display:flex;flex-direction:column;min-height:0}
.live body{height:100vh}
.live main,.live section.current,.live .views{flex:1}
.live nav{display:flex}
.live section{display:none;border:0}
.live section>header{max-height:45vh;overflow:auto;flex:none}
.live .views{overflow:auto;border-top:1px solid var(--rule);outline:0}
figure{overflow-x:auto}
svg{max-width:none}
figure.fits svg{max-width:100%}
}
@media print{
*{print-color-adjust:exact;-webkit-print-color-adjust:exact}
section+section{break-before:page}
tr,figure{break-inside:avoid}
table{font-size:9px}
svg{max-height:90vh}
}
)css";

constexpr const char *script = R"js(
"use strict";
const root = document.documentElement;
const scenes = [...document.querySelectorAll("section")];
const [previous, next, list, theme] = ["previous", "next", "scenes", "theme"].map(id => document.getElementById(id));
let at = 0;
function show(index) {
  at = Math.max(0, Math.min(scenes.length - 1, index || 0));
  scenes.forEach((scene, i) => scene.classList.toggle("current", i === at));
  list.selectedIndex = at;
  previous.disabled = at === 0;
  next.disabled = at === scenes.length - 1;
  const views = scenes[at].querySelector(".views");
  if (!document.activeElement.matches("nav :enabled")) views.focus({preventScroll: true});
  const row = views.querySelector(".marked"), figure = views.firstElementChild;
  if (row) {
    row.scrollIntoView({block: "center"});
  } else if (figure && figure.dataset.x) {
    const box = figure.querySelector("svg").getBoundingClientRect();
    figure.scrollLeft = figure.dataset.x * box.width - figure.clientWidth / 2;
    views.scrollTop = figure.dataset.y * box.height - views.clientHeight / 3;
  }
}
function go(index) {
  show(index);
  location.replace("#" + (at + 1));
}
previous.onclick = () => go(at - 1);
next.onclick = () => go(at + 1);
list.onchange = () => go(list.selectedIndex);
theme.onclick = () => {
  const dark = getComputedStyle(root).colorScheme === "dark";
  root.classList.toggle("light", dark);
  root.classList.toggle("dark", !dark);
};
addEventListener("keydown", event => {
  const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(at + step);
});
const follow = () => show(parseInt(location.hash.slice(1), 10) - 1);
addEventListener("hashchange", follow);
root.classList.add("live");
follow();
)js";

QString coloursOf(const Theme &theme, const HtmlPictures &pictures) {
    QString css = theme.isDark ? "color-scheme:dark;" : "color-scheme:light;";
    const auto add = [&](const QString &name, const QColor &colour) {
        css += "--" + name + ':' + colour.name() + ';';
    };
    for (const auto &[name, colour] : {std::pair("paper", theme.background),
                                       {"panel", theme.panel},
                                       {"ink", theme.text},
                                       {"faint", theme.dimText},
                                       {"rule", theme.border}})
        add(name, colour);
    for (const auto &[name, colour] : {std::pair("accent", theme.accent),
                                       {"added", theme.added},
                                       {"removed", theme.removed},
                                       {"changed", theme.changed},
                                       {"moved", theme.moved}}) {
        add(name, colour);
        add(name + QString("-row"), theme.tint(colour, 0.13F));
        add(name + QString("-strong"), theme.tint(colour, Theme::maxTint));
    }
    for (std::size_t i = 0; i < theme.tokens.size(); ++i)
        add('t' + QString::number(i), theme.tokens[i]);
    return css + pictures.colours(theme.isDark);
}

QString stylesOf(const HtmlPictures &pictures) {
    QString css = QStringLiteral(":root{%1}\n@media screen{:root.dark{%2}}\n"
                                 "@media screen and (prefers-color-scheme:dark){:root:not(.light){%2}}\n")
                      .arg(coloursOf(Theme::light(), pictures), coloursOf(Theme::dark(), pictures));
    for (const auto &[selector, mark] : {std::pair(".added,.added+td,ins", "added"),
                                         {".removed,.removed+td,del", "removed"},
                                         {".changed,.changed+td", "changed"},
                                         {".moved,.moved+td", "moved"}})
        css += QStringLiteral("%1{--mark:var(--%2);--row:var(--%2-row);--strong:var(--%2-strong)}\n")
                   .arg(selector, mark);
    for (std::size_t i = 0; i < Theme().tokens.size(); ++i)
        css += QStringLiteral(".t%1{color:var(--t%1)}").arg(i);
    for (const auto &[kind, name] : shortTags)
        css += QStringLiteral("%1{color:var(--t%2)}").arg(name).arg(number(kind));
    return css + style + pictures.rules();
}

} // namespace

QString wrapInPage(const HtmlReport &report, const QString &sections, const HtmlPictures &pictures) {
    QString options;
    for (std::size_t i = 0; i < report.sections.size(); ++i)
        options += QStringLiteral("<option>%1 of %2: ").arg(i + 1).arg(report.sections.size()) +
                   escaped(report.sections[i].title);
    // The Content Security Policy allows only this script, by its hash, and no network requests.
    const QString hash = QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64();
    return QStringLiteral(R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%1'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="irscope">
<title>%2</title>
<style>
%3</style>
<body>
<header><h1>%2 <small>%4</small></h1>
<nav><button id="previous" title="Left arrow">Previous</button><select id="scenes" aria-label="Go to">%5</select>
<button id="next" title="Right arrow">Next</button><button id="theme">Light/dark</button></nav></header>
<main>
%6</main>
<script>%7</script>
</html>
)html")
        .arg(hash, escaped(report.title), stylesOf(pictures), escaped(report.subtitle), options, sections,
             QString(script));
}

} // namespace irscope
