// What is wrong with each slide, measured from what is drawn and independently of fitting.js.
() => Reveal.getSlides().flatMap((slide, index) => {
  Reveal.slide(index, 0, 999);
  const faults = new Set(), floor = document.querySelector("footer a").getBoundingClientRect().top;
  let right = 0, bottom = 0;
  const measure = (box) => {
    if (box.left < 0 || box.top < 0) faults.add("off the top or left");
    right = Math.max(right, box.right - 1270);
    bottom = Math.max(bottom, box.bottom - floor);
  };
  const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, parent = text.parentElement, range = new Range();
    if (!text.data.trim() || !parent.checkVisibility() || parent.closest("mjx-container")) continue;
    range.selectNode(text);
    measure(range.getBoundingClientRect());
    const size = parseFloat(getComputedStyle(parent).fontSize) * Reveal.getScale();
    const least = parent.closest("pre, code, header p, .pad-host") ? 20 : 24;
    if (size < least) faults.add(`text of ${size} px`);
  }
  for (const item of slide.querySelectorAll("img, canvas, mjx-container > svg")) {
    if (!item.checkVisibility()) continue;
    const box = item.getBoundingClientRect();
    measure(box);
    const scale = Math.min(box.width / item.naturalWidth, box.height / item.naturalHeight);
    if (scale < 0.84) faults.add(`figure shrunk to ${scale.toFixed(2)}`);
  }
  if (right > 0) faults.add(`${Math.ceil(right)} px too wide`);
  if (bottom > 0) faults.add(`${Math.ceil(bottom)} px too tall`);
  return faults.size ? [`slide ${index + 1}, ${slide.id}: ${[...faults].join(", ")}`] : [];
})
