// Any two methods side by side. The numbers and decisions all come from pairs.py.
const pairs = JSON.parse(document.getElementById("pairs").textContent);

// A pair's values from the side of its first method, whichever way round the table holds it.
function lookUp(columns, first, second) {
  const size = pairs.methods.length, forward = columns?.keys.indexOf(first * size + second) ?? -1;
  const at = forward >= 0 ? forward : (columns?.keys.indexOf(second * size + first) ?? -1);
  if (at < 0) return null;
  const pair = Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[at]]));
  if (forward >= 0) return pair;
  const minus = (value) => value && -value;
  return {
    ...pair, wins: pair.losses, losses: pair.wins, low: minus(pair.high), high: minus(pair.low),
    difference: minus(pair.difference), better: minus(pair.better), outcome: minus(pair.outcome),
  };
}

const pvalue = (value) => (value < 0.001 ? "p < 0.001" : `p = ${value}`);

function levelAnswer(view, pair, a, b) {
  const rows = pair.wins + pair.ties + pair.losses, [ahead, behind] = pair.better < 0 ? [b, a] : [a, b];
  const signed = (value) => `${value > 0 ? "+" : ""}${value}${view.unit}`.replaceAll("-", "−");
  if (!rows) return [`${a} and ${b} have no result in common.`, {}];
  const facts = { "Wins": `Of ${rows} ${view.rows}, ${a} wins ${pair.wins}, ties ${pair.ties} and loses ${pair.losses}.` };
  if (pair.difference !== null) {
    const bounded = pair.low !== null && pair.high !== null;
    const interval = bounded ? `, with a ${pairs.confidence} interval of ${signed(pair.low)} to ${signed(pair.high)}` : "";
    facts["Difference"] = `${a} minus ${b} is ${signed(pair.difference)}${interval}. This is ${view.difference}.`;
  }
  if (!view.tested) return [`${a} wins ${pair.wins} and ${b} wins ${pair.losses}. Nothing is tested.`, facts];
  if (pair.pvalue !== null) {
    const adjusted = view.adjustment ? `; ${pvalue(pair.pvalue_adjusted)} with ${view.adjustment} for ${view.family}` : "";
    facts["Test"] = `${pvalue(pair.pvalue)} by ${view.test}${adjusted}.`;
  }
  if (view.margin !== null) {
    facts["Margin"] = pair.equivalent
      ? `They are practically equivalent: the difference is within ±${view.margin}.`
      : `The data do not show that the difference is within ±${view.margin}.`;
  }
  if (pair.separated) return [`${ahead} scores better than ${behind}.`, facts];
  if (pair.alone) {
    return [`${ahead} scores better than ${behind} when tested alone, but not after allowing for ${view.family}.`, facts];
  }
  return [`The data cannot tell whether ${a} or ${b} scores better.`, facts];
}

function patternAnswer(view, pair, first, second) {
  const [a, b] = [pairs.methods[first], pairs.methods[second]], [ahead, behind] = pair.better < 0 ? [b, a] : [a, b];
  const facts = { "SRD": `${a} is ${view.srd[first]}% from the reference's order of the ${view.rows}, and ${b} ${view.srd[second]}%.` };
  if (pair.between !== null) facts["SRD"] += ` They are ${pair.between}% from each other.`;
  if (pair.pvalue_adjusted === null) return [`${a} against ${b}. Nothing is tested.`, facts];
  facts["Test of SRD"] = `${pair.separated ? "Separated" : "Not separated"} among all pairs (${pvalue(pair.pvalue_adjusted)}).`;
  facts["GPCM"] = `${["Neither", a, b].at(pair.outcome)} orders clearly more pairs of ${view.rows} as the reference does.`;
  if (pair.separated && pair.better) return [`${ahead} follows the reference more closely than ${behind}.`, facts];
  return [`Among all pairs, the data cannot tell whether ${a} or ${b} follows the reference more closely.`, facts];
}

function answer(view, first, second) {
  if (first === second) return ["Pick two different methods.", {}];
  const level = lookUp(view.level, first, second), pattern = lookUp(view.pattern, first, second);
  const onLevel = level && levelAnswer(view, level, pairs.methods[first], pairs.methods[second]);
  const onPattern = pattern && patternAnswer(view, pattern, first, second);
  return [(onLevel ?? onPattern ?? [pairs.absent])[0], { ...onLevel?.[1], ...onPattern?.[1] }];
}

const menu = (label, names, selectedIndex) =>
  Object.assign(element("select", { ariaLabel: label }, ...names.map((name) => new Option(name))), { selectedIndex });
const firstMenu = menu("First method", pairs.methods, pairs.start[0]);
const secondMenu = menu("Second method", pairs.methods, pairs.start[1]);
const viewMenu = Object.assign(menu("Metric", pairs.views.map((view) => view.label), 0), { hidden: pairs.views.length < 2 });
const form = element("form", {}, firstMenu, "against", secondMenu, viewMenu);
const box = element("div", { className: "verdict", role: "status" });
form.onchange = () => {
  const [headline, facts] = answer(pairs.views[viewMenu.selectedIndex], firstMenu.selectedIndex, secondMenu.selectedIndex);
  const lines = Object.entries(facts).map(([term, text]) => element("div", {}, element("dt", {}, term), element("dd", {}, text)));
  box.replaceChildren(element("p", { className: "headline" }, headline), element("dl", {}, ...lines));
};
form.onchange();
document.getElementById("picker").replaceChildren(form, box);

// A heatmap's data-cells has where its cells lie, as shares of the image, and which method each line is.
for (const image of document.querySelectorAll("img[data-cells]")) {
  const { left, top, width, height, methods } = JSON.parse(image.dataset.cells);
  const pairAt = (event) => {
    const frame = image.getBoundingClientRect();
    const line = (share) => methods[Math.floor(share * methods.length)];
    const row = line(((event.clientY - frame.top) / frame.height - top) / height);
    const column = line(((event.clientX - frame.left) / frame.width - left) / width);
    const pair = [pairs.methods.indexOf(row), pairs.methods.indexOf(column)];
    return row !== column && !pair.includes(-1) ? pair : null;
  };
  image.onmousemove = (event) => {
    const pair = pairAt(event);
    image.style.cursor = pair ? "pointer" : "";
    image.title = pair ? pair.map((at) => pairs.methods[at]).join(" against ") : "";
  };
  image.onclick = (event) => {
    const pair = pairAt(event);
    if (!pair) return;
    [firstMenu.selectedIndex, secondMenu.selectedIndex, viewMenu.selectedIndex] = [...pair, 0];
    form.onchange();
    // The answer also comes to the figure, which can be far from the menus.
    const figure = image.closest("figure"), copy = box.cloneNode(true);
    figure.querySelector(".verdict")?.remove();
    figure.append(copy);
    copy.scrollIntoView({ block: "nearest" });
  };
  image.closest("figure").querySelector("figcaption").append(element("span", { className: "hint" }, " Click a cell for that pair."));
}
