// Set the maths, fit each slide, then start reveal.js.

const INTERACTIVE = ".sliders, .pad-host";
const TAKES_TAPS = `${INTERACTIVE}, footer, a, summary, .progress, .pause-overlay`;
const BACK_STRIP = 0.15; // a tap in this share of the width, at the left, goes back

const focusedControl = () => document.activeElement.closest(INTERACTIVE) && document.activeElement;

// A control keeps the keys that it uses, but Space and a presenter's clicker still turn the slide.
function passOnSpareKeys(event) {
  const control = focusedControl();
  const isSpare = event.key === " "
    ? control?.matches("[type=range], canvas")
    : ["PageDown", "PageUp", "Escape"].includes(event.key);
  if (!control || !isSpare) return;
  event.preventDefault();
  event.stopPropagation();
  control.blur();
  document.dispatchEvent(new KeyboardEvent("keydown", event));
}

function turnOnTaps() {
  const turn = (back) => (back ? Reveal.prev() : Reveal.next());
  let pressed; // a drag that starts on a control may end, and so click, elsewhere
  addEventListener("pointerdown", (event) => (pressed = event.target), { capture: true });
  Reveal.getRevealElement().addEventListener("click", (event) => {
    if ([pressed, event.target].some((part) => part?.closest(TAKES_TAPS))) return;
    // Choosing a slide in the overview prevents the default.
    if (Reveal.isOverview() || event.defaultPrevented || !getSelection().isCollapsed) return;
    event.preventDefault(); // a label would pass the click on, and it would count twice
    turn(event.clientX < BACK_STRIP * innerWidth);
  });
  for (const button of document.querySelectorAll("footer button")) {
    button.addEventListener("click", (event) => {
      turn(button.matches(".back"));
      if (event.detail) button.blur(); // after a mouse click, Space must not press it again
    });
  }
}

window.MathJax = {
  options: { enableMenu: false },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      await Promise.all([livePictures, ...[...document.fonts].map((font) => font.load())]);
      // The speaker's window lacks the style that hides this copy for screen readers.
      document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
      document.querySelectorAll(".slides > section").forEach(fit);
      await Reveal.initialize({
        width: 1280, height: 720, margin: 0, center: false, display: "flex",
        hash: true, slideNumber: "c/t", controls: false, transition: "none",
        scrollActivationWidth: null, pdfSeparateFragments: false, plugins: [RevealNotes],
        keyboardCondition: () => !focusedControl(),
      });
      Reveal.on("slidechanged", () => focusedControl()?.blur());
      addEventListener("keydown", passOnSpareKeys, { capture: true });
      turnOnTaps();
    },
  },
};
