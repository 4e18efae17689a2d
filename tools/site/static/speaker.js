// Improve reveal.js's speaker's window, which the deck may script because it opened it.

function improveSpeakerWindow(speaker) {
  const page = speaker.document, pane = page.querySelector("#speaker-controls");
  const notes = page.querySelector(".speaker-controls-notes .value");
  const LARGEST = 22, SMALLEST = 13; // pixels; notes that need less are scrolled
  page.head.appendChild(page.createElement("style")).textContent = `
    body:is(:not([data-speaker-layout]), [data-speaker-layout="default"]) #current-slide { width: 50%; }
    body:is(:not([data-speaker-layout]), [data-speaker-layout="default"])
      :is(#upcoming-slide, #speaker-controls) { width: 50%; }
    #speaker-controls .speaker-controls-time { font-size: 12px; margin: 0; padding-block: 4px; }
    #speaker-controls .speaker-controls-notes { padding-block: 4px; overflow-wrap: anywhere; }
    #speaker-controls .value > * { margin: 0 0 0.5em; }
    #speaker-controls .value pre { white-space: pre-wrap; }
    #speaker-controls .value :is(svg, img) { max-width: 100%; }
    #speaker-controls .value img { height: auto; }
    #speaker-controls .value :is(.sliders, .pad-host, .enlarge) { display: none; }`;

  function fitNotes() {
    pane.scrollTop = 0;
    for (let size = LARGEST; size >= SMALLEST; size--) {
      notes.style.fontSize = `${size}px`;
      if (pane.scrollHeight <= pane.clientHeight) break;
    }
  }
  new speaker.MutationObserver(fitNotes).observe(notes, { childList: true });
  new speaker.ResizeObserver(fitNotes).observe(pane, { box: "border-box" });

  // The window passes each key on without its modifiers, so Shift+Space would go forward.
  speaker.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.shiftKey) Reveal.prev();
    else Reveal.next();
  }, { capture: true });
}

(() => {
  const controls = () => [...document.querySelectorAll(".sliders :is(input, select)")];
  let speaker;
  addEventListener("message", ({ data, source }) => {
    if (source !== speaker && source?.opener === window && /"type":"connected"/.test(data)) {
      improveSpeakerWindow(speaker = source);
    } else if (speaker && source?.parent === speaker && /^{"moved"/.test(data)) {
      const { moved, value } = JSON.parse(data);
      Object.assign(controls()[moved], { value }).dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  // A control that is moved in the speaker's window moves for the room too.
  addEventListener("input", ({ target }) => {
    const moved = controls().indexOf(target);
    if (moved < 0 || parent === window) return;
    parent.opener?.postMessage(JSON.stringify({ moved, value: target.value }), "*");
  });
})();
