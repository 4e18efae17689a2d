// Make a slide fit: choose its type size and, if the smallest is too large, carry the rest over.

const fit = (() => {
  // In pixels of a 1280 × 720 slide. Type stays COMFORTABLE before a figure gets its full size.
  const LARGEST = 36, COMFORTABLE = 29, SMALLEST = 26;
  const HEADLINE = { largest: 42, smallest: 34 };
  // Times a figure's saved size. Its smallest labels are 17 pixels high as saved.
  const FIGURE = { largest: 1.5, full: 1.1, smallest: 0.85, widest: 1200 };

  const tooTall = (slide) => slide.scrollHeight > slide.clientHeight + 1;
  const tooWide = (slide) => [slide, ...slide.querySelectorAll(":scope > :not(.notes)")].some(
    (box) => box.scrollWidth > box.clientWidth + 1,
  );
  const savedSize = (image, side) => Number(image.getAttribute(side));

  function sizeHeadline(headline) {
    for (let size = HEADLINE.largest; size >= HEADLINE.smallest; size -= 2) {
      headline.style.fontSize = `${size}px`;
      if (headline.offsetHeight < 2 * size) break; // it is on one line
    }
  }

  function boundPicture(picture) {
    const image = picture.querySelector("img"), height = savedSize(image, "height");
    const pad = picture.querySelector(".pad-host:not([hidden])");
    const controls = picture.querySelector(".sliders")?.offsetHeight ?? 0;
    const largest = Math.min(FIGURE.largest, FIGURE.widest / savedSize(image, "width"));
    picture.style.height = `${pad?.offsetHeight ?? largest * height + controls}px`;
    picture.style.minHeight = `${pad?.offsetHeight ?? FIGURE.smallest * height + controls}px`;
  }

  function sizeType(slide) {
    // A long line of code shrinks the code, and leaves the prose alone.
    const code = [...slide.querySelectorAll(":scope > pre, :scope > .code")];
    const lines = code.flatMap((block) => block.textContent.split("\n"));
    slide.style.setProperty("--columns", Math.max(1, ...lines.map((line) => line.length)));
    const cramped = () => [...slide.querySelectorAll(".picture img")].some(
      (image) => image.offsetParent && image.offsetHeight < FIGURE.full * savedSize(image, "height"),
    );
    for (let size = LARGEST; size >= SMALLEST; size--) {
      slide.style.fontSize = `${size}px`;
      if (!tooTall(slide) && !tooWide(slide) && !(size > COMFORTABLE && cramped())) break;
    }
  }

  // Move the last block, or a derivation's last line, to the top of `rest`, unless it is the only one.
  function carryOver(slide, rest) {
    const blocks = [...slide.querySelectorAll(":scope > :not(header, .notes)")];
    const last = blocks.at(-1), top = rest.querySelector(":scope > :not(header)");
    const rows = last?.matches(".derivation") ? [...last.tBodies[0].rows] : [];
    if (rows.length > 1 || (rows.length && top.continues === last && blocks.length > 1)) {
      const table = top.continues === last ? top : rest.insertBefore(emptyCopy(last), top);
      table.tBodies[0].prepend(rows.at(-1));
      if (rows.length === 1) last.remove();
    } else if (blocks.length > 1) {
      top.before(last);
    } else {
      return false;
    }
    return true;
  }

  function emptyCopy(table) {
    const copy = Object.assign(table.cloneNode(true), { continues: table });
    copy.tBodies[0].replaceChildren();
    return copy;
  }

  // What was carried over must not open on an empty slide.
  function showFirstStep(slide) {
    const first = slide.querySelector(":scope > :not(header)");
    const steps = [first, first.querySelector("tbody tr")].map((part) => part?.dataset.fragmentIndex);
    for (const part of slide.querySelectorAll(".fragment")) {
      if (!steps.includes(part.dataset.fragmentIndex)) continue;
      part.classList.remove("fragment");
      delete part.dataset.fragmentIndex;
    }
  }

  return function fit(slide) {
    const rest = Object.assign(slide.cloneNode(), { id: `${slide.id}-continued` });
    rest.append(...[...slide.querySelectorAll(":scope > header, :scope > .notes")].map(
      (part) => part.cloneNode(true),
    ));
    slide.style.display = "flex";
    slide.querySelectorAll("header h2").forEach(sizeHeadline);
    slide.querySelectorAll(".picture").forEach(boundPicture);
    sizeType(slide);
    let carried = false;
    while (tooTall(slide) && carryOver(slide, rest)) carried = true;
    if (carried) {
      sizeType(slide);
      showFirstStep(rest);
      slide.after(rest);
      fit(rest);
    }
    slide.style.display = "";
  };
})();
