// Once the maths is set: keep it readable on a narrow screen, and go to the line that was cited.

addEventListener("load", async () => {
  const LEAST_SCALE = 0.75;
  document.querySelectorAll(".run-here").forEach((note) => {
    note.classList.toggle("from-folder", location.protocol === "file:");
  });
  await window.MathJax?.startup?.promise;

  for (const formula of document.querySelectorAll("article :is(td, th, div.math) mjx-container > svg")) {
    const width = formula.getAttribute("width");
    formula.style.setProperty("--least-width", `calc(${LEAST_SCALE} * ${width})`);
  }

  // A table of formulas that has no room for its columns puts each row's cells one after another.
  const tables = [...document.querySelectorAll("table.docutils:not(.derivation)")].filter(
    (table) => table.querySelector("td mjx-container"),
  );
  function stackTables() {
    for (const table of tables) {
      table.classList.remove("stacked");
      table.classList.toggle("stacked", table.offsetWidth > table.parentElement.clientWidth);
    }
  }
  stackTables();
  addEventListener("resize", stackTables);
  document.querySelector("tr:target")?.scrollIntoView({ behavior: "instant" });
});
