// Stands in for the last script of a study's page: shows it, uses it as a reader would, and leaves only a text of what it saw.

const seen = [], firstName = () => document.querySelector("#lines td").textContent;
const heading = (name) => [...document.querySelectorAll("#lines th")].find((th) => th.textContent.split(" ")[0] === name);
showReport();
seen.push(`summary: ${byId("summary").textContent}`, `table lines: ${document.querySelectorAll("#lines tr").length - 1}`);

for (const order of ["widest", "narrowest"]) {
    heading("free").click();
    seen.push(`${order}: ${firstName()}`);
}
for (const [axis, name] of [["x", "a"], ["y", "free"]]) Object.assign(byId(`column-${axis}`), { value: name }).onchange();
seen.push(`plotted: ${byId("pointed").textContent}`);

// The point that lies highest is the last in the rising table.
const canvas = document.querySelector("canvas"), { left, top: upper, width } = canvas.getBoundingClientRect();
const pixel = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.findIndex((x, i) => i % 4 === 3 && x) >> 2;
const at = { clientX: left + (pixel % canvas.width) * width / canvas.width, clientY: upper + pixel / canvas.width * width / canvas.width };
canvas.dispatchEvent(new MouseEvent("mousemove", at));
seen.push(`pointed at: ${byId("pointed").textContent}`);
canvas.dispatchEvent(new MouseEvent("click", at));
seen.push(`clicked: ${firstName()}`);

document.querySelector("#failures button").click();
seen.push(`failed: ${firstName()}. ${byId("shown").textContent}`);
document.querySelector("#codes button").click();
seen.push(byId("shown").textContent);
Object.assign(byId("search"), { value: "<IMG" }).oninput();
seen.push(`found: ${firstName()}`);
seen.push(`bad numbers: ${document.querySelector("svg").outerHTML.match(/NaN|Infinity/g)?.length ?? 0}`);
seen.push(`links and loads: ${document.querySelectorAll("[src], [href], [onerror]").length}`);
document.documentElement.textContent = `${seen.join("\n")}\n`;
