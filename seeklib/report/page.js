const slides = [...document.querySelectorAll(".slide")];
const element = (id) => document.getElementById(id);
const PRINTED_WIDTH = 680;
const NARROW = 520;
let current = null;

function shortened(label) {
  // Labels are escaped HTML, so an entity counts as one letter.
  const letters = label.match(/&\w+;|./gu) ?? [];
  return letters.length > 20 ? letters.slice(0, 19).join("") + "…" : label;
}

function draw(printing) {
  for (const chart of document.querySelectorAll(".chart")) {
    const width = printing ? PRINTED_WIDTH : chart.clientWidth;
    const size = `${width} ${chart.clientHeight}`;
    if (!width || chart.dataset.size === size) continue;
    chart.dataset.size = size;
    const { data, layout } = JSON.parse(chart.nextElementSibling.textContent);
    Object.assign(layout, { width, height: chart.clientHeight });
    if (width < NARROW) {
      layout.dragmode = false; // or a finger on a chart could not scroll the page
      if (layout.yaxis?.ticktext) layout.yaxis.ticktext = layout.yaxis.ticktext.map(shortened);
    } else if (current !== null) {
      layout.font = { size: 15 };
    }
    Plotly.react(chart, data, layout, { displaylogo: false, displayModeBar: false });
  }
}

function show(number) {
  current = number === null ? null : Math.max(0, Math.min(number, slides.length - 1));
  document.body.classList.toggle("presenting", current !== null);
  slides.forEach((slide, place) => slide.classList.toggle("current", place === current));
  element("place").textContent = `${current + 1} / ${slides.length}`;
  if (current !== null) scrollTo(0, 0);
  draw();
}

function leave() {
  const last = slides[current];
  if (document.fullscreenElement) document.exitFullscreen();
  show(null);
  last?.scrollIntoView();
}

element("present").onclick = () => {
  show(0);
  document.documentElement.requestFullscreen?.().catch(() => {}); // a frame or a phone may refuse
};
element("back").onclick = () => show(current - 1);
element("forward").onclick = () => show(current + 1);
element("leave").onclick = leave;
// In a frame, the link itself would load the page around it.
for (const link of document.querySelectorAll("header li a")) {
  link.onclick = (event) => {
    event.preventDefault();
    const slide = document.querySelector(link.getAttribute("href"));
    if (current === null) slide.scrollIntoView();
    else show(slides.indexOf(slide));
  };
}
addEventListener("keydown", (event) => {
  if (current === null) return;
  const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (event.key === "Escape") leave();
  if (!step) return;
  event.preventDefault();
  show(current + step);
});
addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
addEventListener("resize", () => draw(matchMedia("print").matches));
addEventListener("beforeprint", () => {
  if (current !== null) leave();
  draw(true);
});
addEventListener("afterprint", () => draw());
draw();
