// The page is complete without this. Users' text only ever goes in as text nodes.
"use strict";

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function copyButton(text) {
  const button = element("button", { type: "button", className: "action", hidden: !navigator.clipboard }, "Copy");
  button.onclick = async () => {
    button.textContent = await navigator.clipboard.writeText(text()).then(() => "Copied", () => "Not copied");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return button;
}

// The rows on show, for a spreadsheet. As in the CSV files, text that it would run starts with an apostrophe.
function asTabbedText(table) {
  const field = (cell) => {
    const text = cell.textContent.replace(/\s+/g, " ").trim();
    if (cell.matches("td") && /^[−+-]?[\d.]+(e[−+-]?\d+)?$/.test(text)) return text.replaceAll("−", "-");
    return /^[=+\-@"]/.test(text) ? `'${text}` : text;
  };
  const rows = [...table.rows].filter((row) => !row.hidden);
  return rows.map((row) => [...row.cells].map(field).join("\t")).join("\n");
}

function addSorting(table) {
  const body = table.tBodies[0], rows = [...body.rows], headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });
  const number = (text) => parseFloat(text.replaceAll("−", "-").replace(/^[<>]|,/g, "")) - (text[0] === "<" ? 1e-12 : 0);
  headings.forEach((heading, column) => {
    const words = heading.matches(".words, .prose th");
    const button = element("button", { type: "button", title: "Sort" }, ...heading.childNodes);
    heading.append(button);
    button.onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => {
        const text = row.cells[column].textContent, key = words ? text : number(text);
        return { row, key, blank: key === "" || Number.isNaN(key) };
      });
      keyed.sort((a, b) => a.blank - b.blank || sign * (words ? collator.compare(a.key, b.key) : a.key - b.key) || 0);
      body.append(...keyed.map(({ row }) => row));
    };
  });
}

function searchBox(table) {
  const rows = [...table.tBodies[0].rows];
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const box = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search the table" });
  const count = element("span", { className: "quiet", role: "status" });
  box.oninput = () => {
    const wanted = plain(box.value.trim());
    for (const row of rows) row.hidden = !plain((table.closest(".prose") ? row : row.cells[0]).textContent).includes(wanted);
    count.textContent = wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  };
  return [count, box];
}

for (const block of document.querySelectorAll(".table")) {
  const table = block.querySelector("table"), downloads = block.querySelector(".downloads");
  addSorting(table);
  downloads.prepend(copyButton(() => asTabbedText(table)));
  if (table.tBodies[0].rows.length > 12) downloads.before(...searchBox(table));
}

// A table or figure fades at its right edge while there is more to scroll to.
for (const box of document.querySelectorAll(".scroll")) {
  box.onscroll = () => box.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  new ResizeObserver(box.onscroll).observe(box);
}

for (const paragraph of document.querySelectorAll(".copy")) paragraph.after(copyButton(() => paragraph.textContent));

// Files that travel inside the page can be saved even where it was sent without its folder.
const embedded = JSON.parse(document.getElementById("embedded").textContent);
for (const link of document.querySelectorAll("a[download]")) {
  const file = decodeURIComponent(link.getAttribute("href"));
  const address = file.endsWith(".svg") ? link.closest("figure").querySelector("img").src : embedded[file];
  if (address) Object.assign(link, { href: address, download: file.split("/").pop() });
}
